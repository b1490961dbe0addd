// From the paths that a user names to the files that hold the rows.

import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { RocsweepError } from '../../errors.js'
import type { Input } from '../../table/input.js'
import { printable } from '../../text.js'
import {
  committed,
  emptyFolder,
  inPartOrder,
  isData,
  type Logged,
  partitionsOf,
  warningsOf,
} from '../folders.js'
import { logFinder, type Tree } from '../table-log.js'
import { openFile, STANDARD_INPUT } from './file-source.js'
import { attempt } from './io-error.js'

export interface FileInput extends Input, Logged {
  path: string
}

const DISK: Tree = {
  parentOf: (path) => (dirname(path) === path ? undefined : dirname(path)),
  has: (...steps) => existsSync(join(...steps)),
  namesIn: (...steps) => attempt('read', join(...steps), () => readdirSync(join(...steps))),
  textOf: (...steps) => attempt('read', join(...steps), () => readFileSync(join(...steps), 'utf8')),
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
  const parts = inPartOrder(names.filter(isData), (name) => name)
  return parts.flatMap((name) => filesIn(join(path, name), [...ancestors, real]))
}

export function inputsOf(paths: readonly string[]): FileInput[] {
  const files = paths.flatMap((path): FileInput[] => {
    if (path === STANDARD_INPUT)
      return [{ path, name: 'standard input', open: () => openFile(path) }]
    const files = filesIn(path, [])
    if (files.length > 0) return files
    throw emptyFolder(path)
  })
  const logOf = logFinder(DISK)
  return committed(
    files,
    ({ path, size }) => (size === undefined ? undefined : logOf(resolve(path))),
    files.length === 1 && files[0].path === paths[0],
  )
}

export function inputWarnings(
  main: readonly FileInput[],
  chooseOn: readonly FileInput[] = [],
): string[] {
  return warningsOf(main, chooseOn, ({ path }) => resolve(path))
}
