// Spill files. Each is private, and is unlinked as soon as it is open, so the system frees it when
// the process ends, however that happens.

import { closeSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import type { Disk, SpillFile } from '../../engine/arena.js'
import { spilledBlocks, spilledOffsets } from '../../engine/spill.js'
import { withDetails } from '../../errors.js'
import { spell } from '../../option-names.js'
import { bytesOf } from '../../read/binary/cursor.js'
import { attempt } from './io-error.js'

const BUFFER_VALUES = 1 << 17
const remedy = () =>
  `Free some space there, choose another folder with ${spell('tempDir')}, or raise ${spell('memory')}.`

export function writeAll(file: number, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length; ) written += writeSync(file, bytes, written)
}

function createSpillFile(folder: string): SpillFile {
  const guarded = <Result>(action: () => Result) =>
    withDetails({ options: ['tempDir', 'memory'] }, () =>
      attempt('write temporary data to', folder, action, remedy()),
    )
  const path = join(folder, `rocsweep-${crypto.randomUUID()}.spill`)
  const file = guarded(() => openSync(path, 'wx+', 0o600))
  guarded(() => unlinkSync(path))
  const buffer = new Float64Array(BUFFER_VALUES)
  let size = 0

  function append(values: Float64Array): void {
    guarded(() => writeAll(file, bytesOf(values)))
    size += values.byteLength
  }

  return {
    write(runs) {
      const position = size
      for (const block of spilledBlocks(runs, buffer)) append(block)
      return { offsets: spilledOffsets(runs), file, position }
    },
    close: () => closeSync(file),
  }
}

/** Threads share open files, so any of them can read what another has spilled. */
export function diskIn(folder: string): Disk {
  return {
    create: () => createSpillFile(folder),
    read(file, position, into) {
      attempt('read temporary data from', folder, () => {
        for (let filled = 0; filled < into.byteLength; ) {
          const count = readSync(file, into, filled, into.byteLength - filled, position + filled)
          if (count === 0) throw new Error('it ends too soon')
          filled += count
        }
      })
    },
  }
}
