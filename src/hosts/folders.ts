// Which of a folder's files hold a table's rows, and what their paths say, on every host.

import { RocsweepError } from '../errors.js'
import { printable } from '../text.js'
import type { TableLog } from './table-log.js'

const HIVE_NULL = '__HIVE_DEFAULT_PARTITION__'

export interface Logged {
  name: string
  /** The log of a table that the file lies in, where that cannot tell whether it belongs. */
  log?: TableLog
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
  // With the lowest character for a slash, paths sort as a walk through their folders does.
  const keyOf = (path: string) =>
    path.replace(/\d+/g, (digits) => digits.padStart(24, '0')).replaceAll('/', '\0')
  return items
    .map((item) => ({ item, path: pathOf(item), key: keyOf(pathOf(item)) }))
    .sort((a, b) => ((a.key === b.key ? a.path < b.path : a.key < b.key) ? -1 : 1))
    .map(({ item }) => item)
}

export function emptyFolder(folder: string): RocsweepError {
  const message = `${printable(folder)}: the folder is empty of data files.`
  return new RocsweepError('EMPTY_INPUT', message, { file: folder })
}

/** Leaves out the files that a table's log does not list, or refuses where only the log could tell. */
export function committed<File extends Logged>(
  files: readonly File[],
  logOf: (file: File) => TableLog | undefined,
  isOneFile: boolean,
): File[] {
  const kept = files.flatMap((file) => {
    const log = logOf(file)
    if (!log) return file
    const [name, folder] = stepsOf(file.name).reverse()
    if (log.members) return isOneFile || log.members.has(name) ? file : []
    if (log.format === 'Iceberg' && folder === 'metadata') return []
    if (log.isAppendOnly || isOneFile) return { ...file, log }
    const message = `${printable(log.folder)} is a table in the ${log.format} format, whose files may hold deleted rows. Export it as Parquet.`
    throw new RocsweepError('MALFORMED_FILE', message, { file: log.folder })
  })
  if (kept.length > 0) return kept
  const file = logOf(files[0])?.folder ?? files[0].name
  const message = `${printable(file)}: the table's log lists no file.`
  throw new RocsweepError('EMPTY_INPUT', message, { file })
}

/** Warns of a file that is read twice, as a folder and a pattern that overlap can cause, or that may be stale. */
export function warningsOf<File extends Logged>(
  main: readonly File[],
  chooseOn: readonly File[],
  identityOf: (file: File) => unknown,
): string[] {
  const seen = new Set<unknown>()
  const repeated = main.filter((file) => seen.size === seen.add(identityOf(file)).size).at(0)
  const shared = chooseOn.find((file) => seen.has(identityOf(file)))
  const log = [...main, ...chooseOn].find((file) => file.log)?.log
  return [
    log &&
      `${printable(log.folder)} is a table in the ${log.format} format, but its files were read as they lie. Rows that its log does not list are counted too. To be sure, export it as Parquet.`,
    repeated &&
      `${printable(repeated.name)} is named more than once, and its rows count each time.`,
    shared &&
      `The threshold was chosen on ${printable(shared.name)}, which is also evaluated, so the figures at it are optimistic.`,
  ].filter((warning) => warning !== undefined)
}
