// From the paths that a user names to the files that hold the rows.

import { type BigIntStats, readdirSync, realpathSync, statSync } from 'node:fs'
import { join, resolve, sep } from 'node:path'
import { RocsweepError } from '../../errors.js'
import type { FileOptions } from '../../options/types.js'
import type { Input } from '../../table/input.js'
import { printable } from '../../text.js'
import {
  emptyFolder,
  inPartOrder,
  isData,
  type Logged,
  partitionsOf,
  seriesOf,
  warningsOf,
} from '../folders.js'
import { committed } from '../table-log.js'
import { openFile, STANDARD_INPUT } from './file-source.js'
import { attempt } from './io-error.js'
import { diskTree } from './tree.js'

export interface FileInput extends Input, Logged {
  path: string
}

/** A file that has only lost its name to another is whole, for whoever has it open. */
function hasChanged(path: string, then: BigIntStats): boolean {
  const now = attempt('read', path, () => statSync(path, { bigint: true, throwIfNoEntry: false }))
  return now?.ino === then.ino && (now.size !== then.size || now.mtimeNs !== then.mtimeNs)
}

function filesIn(path: string, ancestors: readonly string[]): FileInput[] {
  const status = attempt('read', path, () => statSync(path, { bigint: true }))
  if (!status.isDirectory()) {
    // On macOS, /dev/stdin and /dev/fd/3 open where the last reader stopped, as a pipe does.
    const isStream = !status.isFile() || /^\/dev\/(?:stdin$|fd\/)/.test(path)
    const file = { path, name: path, partitions: partitionsOf(path), open: () => openFile(path) }
    if (isStream) return [file]
    return [{ ...file, size: Number(status.size), hasChanged: () => hasChanged(path, status) }]
  }
  const real = attempt('read', path, () => realpathSync(path))
  if (ancestors.includes(real)) {
    throw new RocsweepError(
      'IO_ERROR',
      `${printable(path)} links to a folder that holds it. Remove the link.`,
    )
  }
  const names = attempt('read', path, () => readdirSync(path))
  const parts = inPartOrder(names.filter(isData), (name) => name)
  return parts.flatMap((name) => filesIn(join(path, name), [...ancestors, real]))
}

/** A link may lead into a table's folder, or out of one, so a log is sought above both its ends. */
function placesOf({ path, size }: FileInput): string[] {
  if (size === undefined) return []
  const places = [resolve(path)]
  try {
    places.push(realpathSync.native(path))
  } catch {
    // A file that is open but deleted, as in /proc/self/fd, lies in no folder.
  }
  return places.map((place) => place.replaceAll(sep, '/'))
}

/** The same for every spelling of a path, and for every symbolic link to it. */
const identityOf = (file: FileInput) => placesOf(file).at(-1) ?? resolve(file.path)

/** Links to one file from `label=0` and `label=1`, as a cache may make, stand for different rows. */
function inOtherPartitions(one: FileInput, other: FileInput): boolean {
  return [...(one.partitions ?? [])].some(
    ([key, value]) => other.partitions?.has(key) && other.partitions.get(key) !== value,
  )
}

/** Keeps the first mention of each file. A repeat of standard input stays, to be refused. */
function withoutRepeats(files: readonly FileInput[]): FileInput[] {
  const kept = new Map<string, FileInput[]>()
  return files.filter((file) => {
    if (file.path === STANDARD_INPUT) return true
    const identity = identityOf(file)
    const earlier = kept.get(identity) ?? []
    const isNew = earlier.every((each) => inOtherPartitions(each, file))
    if (isNew) kept.set(identity, [...earlier, file])
    return isNew
  })
}

export function inputsOf(paths: readonly string[]): FileInput[] {
  const files = paths.flatMap((path): FileInput[] => {
    if (path === STANDARD_INPUT)
      return [{ path, name: 'standard input', open: () => openFile(path) }]
    const files = filesIn(path, [])
    if (files.length > 0) return files
    throw emptyFolder(path)
  })
  const isOneFile = files.length === 1 && files[0].path === paths[0]
  return withoutRepeats(committed(files, diskTree(), placesOf, isOneFile))
}

/** A shell's `part-*` puts part-10 before part-2, which would give rows the labels of others. */
function orderWarnings(parts: readonly FileInput[]): string[] {
  const latest = new Map<string, string>()
  for (const { path } of parts) {
    const earlier = latest.get(seriesOf(path))
    if (earlier && inPartOrder([earlier, path], (each) => each)[0] !== earlier)
      return [
        `The labels are paired row for row with the parts in the order given, which has ${printable(earlier)} before ${printable(path)}. For the order by number, give the parts in that order, or give their folder.`,
      ]
    latest.set(seriesOf(path), path)
  }
  return []
}

export function inputWarnings(
  main: readonly FileInput[],
  chooseOn: readonly FileInput[] = [],
  { labels, on }: Pick<FileOptions, 'labels' | 'on'>,
): string[] {
  const isRowForRow = labels !== undefined && on === undefined
  return [...warningsOf(main, chooseOn, identityOf), ...(isRowForRow ? orderWarnings(main) : [])]
}
