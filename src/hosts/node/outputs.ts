// Output files appear whole or not at all: each is written beside its place, and all are renamed
// once the last is complete.

import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  unlinkSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { invalidOption } from '../../input/options.js'
import { printable } from '../../text.js'
import { writeAll } from './disk.js'
import { STANDARD_INPUT } from './file-source.js'
import { attempt } from './io-error.js'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

export interface Output {
  path: string
  content: Iterable<string>
}

function statusOf(path: string): Stats | undefined {
  return attempt('write', path, () => statSync(path, { throwIfNoEntry: false }))
}

/** The nearest folder that exists, in which the rest of the path will be made. */
function existingFolderOf(path: string): string {
  const folder = dirname(path)
  return folder === path || existsSync(folder) ? folder : existingFolderOf(folder)
}

/** Refuses, before any work is done, an output that cannot be written, or that is an input under any of its names. */
export function checkOutputs(outputs: readonly string[], inputs: readonly string[]): void {
  for (const output of outputs) {
    const target = statusOf(output)
    if (target?.isDirectory())
      throw invalidOption(`${printable(output)} is a folder. Name a file to write.`)
    if (target && !target.isFile()) continue
    // Permissions do not tell of every disk, so a file is really made.
    const probe = join(existingFolderOf(output), `.rocsweep.${crypto.randomUUID()}.part`)
    attempt('write', output, () => {
      closeSync(openSync(probe, 'wx'))
      unlinkSync(probe)
    })
    if (!target) continue
    for (const input of inputs) {
      const { dev, ino } = input === STANDARD_INPUT ? fstatSync(0) : statSync(input)
      if (dev === target.dev && ino === target.ino) {
        throw invalidOption(
          `Writing ${printable(output)} would overwrite an input. Choose another place.`,
        )
      }
    }
  }
}

async function write(
  name: string,
  file: number,
  texts: Iterable<string>,
  pause: () => Promise<void>,
): Promise<void> {
  try {
    for (const text of texts) {
      attempt('write', name, () => writeAll(file, Buffer.from(text)))
      await pause()
    }
  } finally {
    closeSync(file)
  }
}

export async function writeOutputs(
  outputs: readonly Output[],
  pause: () => Promise<void>,
): Promise<void> {
  if (outputs.length === 0) return
  const drafts = new Map<string, string>()
  function cleanUp(): void {
    for (const draft of drafts.keys()) rmSync(draft, { force: true })
    for (const signal of SIGNALS) process.off(signal, stop)
    process.off('exit', cleanUp)
  }
  /** Ends the process as the signal would have, unless the program handles it itself. */
  function stop(signal: NodeJS.Signals): void {
    if (process.listenerCount(signal) > 1) return
    cleanUp()
    process.kill(process.pid, signal)
  }
  for (const signal of SIGNALS) process.on(signal, stop)
  process.on('exit', cleanUp)

  function open(path: string): number {
    const existing = statusOf(path)
    // A device or a pipe cannot be replaced.
    if (existing && !existing.isFile()) return openSync(path, 'w')
    const target = existing ? realpathSync(path) : path
    const draft = join(dirname(target), `.${basename(target)}.${crypto.randomUUID()}.part`)
    mkdirSync(dirname(target), { recursive: true })
    const file = openSync(draft, 'wx', existing?.mode)
    drafts.set(draft, target)
    return file
  }

  try {
    for (const { path, content } of outputs) {
      await write(
        path,
        attempt('write', path, () => open(path)),
        content,
        pause,
      )
    }
    for (const [draft, target] of drafts) attempt('write', target, () => renameSync(draft, target))
  } finally {
    cleanUp()
  }
}
