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
const OWNER_MAY_WRITE = 0o200

export interface Output<Helper = unknown> {
  path: string
  content: Iterable<string | Uint8Array>
  /** Has another thread write the same content, into an empty file that exists. */
  delegate?(helper: Helper, draft: string): Promise<void>
}

function statusOf(path: string): Stats | undefined {
  return attempt('write', path, () => statSync(path, { throwIfNoEntry: false }))
}

/**
 * Whether a helper can write the draft. A device or pipe has none, and a read-only file's is
 * read-only.
 */
function canReopenDraft(path: string): boolean {
  const existing = statusOf(path)
  return !existing || (existing.isFile() && (existing.mode & OWNER_MAY_WRITE) !== 0)
}

/** The nearest folder that exists, in which the rest of the path will be made. */
function existingFolderOf(path: string): string {
  const folder = dirname(path)
  return folder === path || existsSync(folder) ? folder : existingFolderOf(folder)
}

/** Refuses, before any work, an output that cannot be written or is the same file as an input. */
export function checkOutputs(outputs: readonly string[], inputs: readonly string[]): void {
  for (const output of outputs) {
    const target = statusOf(output)
    if (target?.isDirectory())
      throw invalidOption(`${printable(output)} is a folder. Name a file to write.`)
    if (target && !target.isFile()) continue
    // Permissions can mislead on some disks, so a real file is made as a test.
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

/** Closes the file, whatever happens. */
export async function writeContent(
  name: string,
  file: number,
  content: Output['content'],
  pause?: () => Promise<void>,
): Promise<void> {
  try {
    for (const piece of content) {
      const bytes = typeof piece === 'string' ? Buffer.from(piece) : piece
      attempt('write', name, () => writeAll(file, bytes))
      if (pause) await pause()
    }
  } finally {
    closeSync(file)
  }
}

/** This thread and the helpers each take the next output whenever they are free. */
export async function writeOutputs<Helper>(
  outputs: readonly Output<Helper>[],
  pause: () => Promise<void>,
  helpers: readonly Helper[] = [],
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

  function open(path: string): { file: number; draft?: string } {
    const existing = statusOf(path)
    // A device or a pipe cannot be replaced.
    if (existing && !existing.isFile()) return { file: openSync(path, 'w') }
    const target = existing ? realpathSync(path) : path
    const draft = join(dirname(target), `.${basename(target)}.${crypto.randomUUID()}.part`)
    mkdirSync(dirname(target), { recursive: true })
    const file = openSync(draft, 'wx', existing?.mode)
    drafts.set(draft, target)
    return { file, draft }
  }

  const waiting = new Set(outputs)
  const failures: unknown[] = []
  function fail(error: unknown): void {
    failures.push(error)
    waiting.clear()
  }
  async function pauseOrFail(): Promise<void> {
    await pause()
    if (failures.length > 0) throw failures[0]
  }

  async function writeHere(): Promise<void> {
    for (const output of waiting) {
      waiting.delete(output)
      const { file } = attempt('write', output.path, () => open(output.path))
      await writeContent(output.path, file, output.content, pauseOrFail)
    }
  }

  async function writeThere(helper: Helper): Promise<void> {
    for (const output of waiting) {
      if (!output.delegate || !canReopenDraft(output.path)) continue
      waiting.delete(output)
      const { file, draft } = attempt('write', output.path, () => open(output.path))
      closeSync(file)
      await output.delegate(helper, draft ?? output.path)
    }
  }

  try {
    const others = helpers.map((helper) => writeThere(helper).catch(fail))
    await writeHere().catch(fail)
    // A helper that is still writing after a failure is ended with its host.
    if (failures.length === 0) await Promise.all(others)
    if (failures.length > 0) throw failures[0]
    for (const [draft, target] of drafts) attempt('write', target, () => renameSync(draft, target))
  } finally {
    cleanUp()
  }
}
