// From the paths that a user names to the files that hold the rows.

import { readdirSync, realpathSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { RocsweepError } from '../errors.js'
import type { Input } from '../pipeline/host.js'
import { printable } from '../text.js'
import { openFile, STANDARD_INPUT } from './file-source.js'
import { attempt } from './io-error.js'

const HIVE_NULL = '__HIVE_DEFAULT_PARTITION__'

export interface FileInput extends Input {
  path: string
}

/** Hive writes awkward characters as %XX. */
function unescaped(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (escapes) =>
    Buffer.from(escapes.replaceAll('%', ''), 'hex').toString(),
  )
}

function partitionsOf(path: string): Map<string, string | null> {
  const partitions = new Map<string, string | null>()
  for (const folder of dirname(path).split(/[/\\]/)) {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(folder) ?? []
    if (key) partitions.set(unescaped(key), value === HIVE_NULL ? null : unescaped(value))
  }
  return partitions
}

/** Spark's own rule for what is not data: _SUCCESS, checksums, unfinished parts. */
function isData(name: string): boolean {
  return !name.startsWith('.') && (!name.startsWith('_') || name.includes('='))
}

function filesIn(path: string, ancestors: readonly string[]): FileInput[] {
  const status = attempt('read', path, () => statSync(path))
  if (!status.isDirectory()) {
    // On macOS, /dev/stdin and /dev/fd/3 open where the last reader stopped, as a pipe does.
    const isStream = !status.isFile() || /^\/dev\/(?:stdin$|fd\/)/.test(path)
    const size = isStream ? undefined : status.size
    return [{ path, name: path, size, partitions: partitionsOf(path), open: () => openFile(path) }]
  }
  const real = realpathSync(path)
  if (ancestors.includes(real)) {
    throw new RocsweepError(
      'IO_ERROR',
      `${printable(path)} links to a folder that holds it. Remove the link.`,
    )
  }
  const names = attempt('read', path, () => readdirSync(path))
  const table = names.includes('_delta_log') ? 'Delta' : names.includes('.hoodie') && 'Hudi'
  if (table) {
    const message = `${printable(path)} is a ${table} table, whose files may hold deleted rows. Export it as Parquet.`
    throw new RocsweepError('MALFORMED_FILE', message)
  }
  // Numbers sort by value, so that part-10 follows part-9 when labels are joined row for row.
  const sortKey = (name: string) => name.replace(/\d+/g, (digits) => digits.padStart(24, '0'))
  const parts = names
    .filter(isData)
    .sort((left, right) => (sortKey(left) < sortKey(right) ? -1 : 1))
  return parts.flatMap((name) => filesIn(join(path, name), [...ancestors, real]))
}

export function inputsOf(paths: readonly string[]): FileInput[] {
  return paths.flatMap((path) => {
    if (path === STANDARD_INPUT)
      return [{ path, name: 'standard input', open: () => openFile(path) }]
    const files = filesIn(path, [])
    if (files.length > 0) return files
    throw new RocsweepError('EMPTY_INPUT', `${printable(path)}: the folder is empty of data files.`)
  })
}

/** Warns of a file that is read twice, as a folder and a pattern that overlap can cause. */
export function overlapWarnings(
  main: readonly FileInput[],
  chooseOn: readonly FileInput[] = [],
): string[] {
  const places = new Set<string>()
  const repeated = main.filter(({ path }) => places.size === places.add(resolve(path)).size).at(0)
  const shared = chooseOn.find(({ path }) => places.has(resolve(path)))
  return [
    repeated &&
      `${printable(repeated.name)} is named more than once, and its rows count each time.`,
    shared &&
      `The threshold was chosen on ${printable(shared.name)}, which is also evaluated, so the figures at it are optimistic.`,
  ].filter((warning) => warning !== undefined)
}
