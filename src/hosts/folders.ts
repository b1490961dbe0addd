// Which of a folder's files hold a table's rows, and what their paths say, on every host.

import { RocsweepError } from '../errors.js'
import { printable } from '../text.js'

const HIVE_NULL = '__HIVE_DEFAULT_PARTITION__'

export type Partitions = ReadonlyMap<string, string | null>

export interface Logged {
  name: string
  partitions?: Partitions
  /** A warning, if the table's log does not show that the file is current. */
  doubt?: string
}

const stepsOf = (path: string) => path.split(/[/\\]/)

/** Hive writes awkward characters as %XX. */
function unescaped(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (escapes) => {
    const bytes = Uint8Array.from(escapes.slice(1).split('%'), (hex) => Number.parseInt(hex, 16))
    return new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes)
  })
}

export function partitionsOf(path: string): Map<string, string | null> {
  const partitions = new Map<string, string | null>()
  for (const folder of stepsOf(path).slice(0, -1)) {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(folder) ?? []
    if (key) partitions.set(unescaped(key), value === HIVE_NULL ? null : unescaped(value))
  }
  return partitions
}

/** Spark's own rule for what is not data: _SUCCESS, checksums, unfinished parts. */
export function isData(name: string): boolean {
  return !name.startsWith('.') && (!name.startsWith('_') || name.includes('='))
}

/** Numbers sort by value, so that part-10 follows part-9 when labels are joined row for row. */
export function inPartOrder<Item>(items: readonly Item[], pathOf: (item: Item) => string): Item[] {
  // With slashes as NUL, paths sort in the order of a walk through their folders.
  const keyOf = (path: string) =>
    path.replace(/\d+/g, (digits) => digits.padStart(24, '0')).replaceAll('/', '\0')
  return items
    .map((item) => ({ item, path: pathOf(item), key: keyOf(pathOf(item)) }))
    .sort((a, b) => ((a.key === b.key ? a.path < b.path : a.key < b.key) ? -1 : 1))
    .map(({ item }) => item)
}

/** What the numbered parts of one table have in common: the path without its numbers and UUIDs. */
export function seriesOf(path: string): string {
  return path.replace(/[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\d+/gi, '*')
}

export function emptyFolder(folder: string): RocsweepError {
  const message = `${printable(folder)}: the folder is empty of data files.`
  return new RocsweepError('EMPTY_INPUT', message, { file: folder })
}

/** Warns of a file that may be stale, or that both chooses the threshold and is evaluated. */
export function warningsOf<File extends Logged>(
  main: readonly File[],
  chooseOn: readonly File[],
  identityOf: (file: File) => unknown,
): string[] {
  const choosing = new Set(chooseOn.map(identityOf))
  const shared = choosing.size > 0 ? main.find((file) => choosing.has(identityOf(file))) : undefined
  return [
    [...main, ...chooseOn].find((file) => file.doubt)?.doubt,
    shared &&
      `The threshold was chosen on ${printable(shared.name)}, which is also evaluated, so the figures at it are optimistic.`,
  ].filter((warning) => warning !== undefined)
}
