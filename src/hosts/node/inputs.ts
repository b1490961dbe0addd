// From the paths that a user names to the files that hold the rows.

import { readdirSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { RocsweepError } from '../../errors.js'
import type { Input } from '../../table/input.js'
import { printable } from '../../text.js'
import { openFile, STANDARD_INPUT } from './file-source.js'
import { attempt } from './io-error.js'
import { logFinder, type TableLog } from './table-log.js'

const HIVE_NULL = '__HIVE_DEFAULT_PARTITION__'

export interface FileInput extends Input {
  path: string
  /** The log of a table that the file lies in, where that cannot tell whether it belongs. */
  log?: TableLog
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
  const real = attempt('read', path, () => realpathSync(path))
  if (ancestors.includes(real)) {
    throw new RocsweepError(
      'IO_ERROR',
      `${printable(path)} links to a folder that holds it. Remove the link.`,
    )
  }
  const names = attempt('read', path, () => readdirSync(path))
  // Numbers sort by value, so that part-10 follows part-9 when labels are joined row for row.
  const sortKey = (name: string) => name.replace(/\d+/g, (digits) => digits.padStart(24, '0'))
  const parts = names
    .filter(isData)
    .sort((left, right) => (sortKey(left) < sortKey(right) ? -1 : 1))
  return parts.flatMap((name) => filesIn(join(path, name), [...ancestors, real]))
}

/** Leaves out the files that a table's log does not list, or refuses where only the log could tell. */
function committed(files: FileInput[], isOneFile: boolean): FileInput[] {
  const logOf = logFinder()
  return files.flatMap((file) => {
    const log = file.size === undefined ? undefined : logOf(file.path)
    if (!log) return file
    if (log.members) return isOneFile || log.members.has(basename(file.path)) ? file : []
    if (log.format === 'Iceberg' && basename(dirname(file.path)) === 'metadata') return []
    if (log.isAppendOnly || isOneFile) return { ...file, log }
    const message = `${printable(log.folder)} is a table in the ${log.format} format, whose files may hold deleted rows. Export it as Parquet.`
    throw new RocsweepError('MALFORMED_FILE', message)
  })
}

export function inputsOf(paths: readonly string[]): FileInput[] {
  const files = paths.flatMap((path): FileInput[] => {
    if (path === STANDARD_INPUT)
      return [{ path, name: 'standard input', open: () => openFile(path) }]
    const files = filesIn(path, [])
    if (files.length > 0) return files
    throw new RocsweepError('EMPTY_INPUT', `${printable(path)}: the folder is empty of data files.`)
  })
  const kept = committed(files, files.length === 1 && files[0].path === paths[0])
  if (kept.length > 0) return kept
  throw new RocsweepError('EMPTY_INPUT', `${printable(paths[0])}: the table's log lists no file.`)
}

/** Warns of a file that is read twice, as a folder and a pattern that overlap can cause, or that may be stale. */
export function inputWarnings(
  main: readonly FileInput[],
  chooseOn: readonly FileInput[] = [],
): string[] {
  const places = new Set<string>()
  const repeated = main.filter(({ path }) => places.size === places.add(resolve(path)).size).at(0)
  const shared = chooseOn.find(({ path }) => places.has(resolve(path)))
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
