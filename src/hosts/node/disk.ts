// Spill files. Each is private, and loses its name as soon as it is open: the system then frees it
// when the process ends, however that happens.

import { closeSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import type { Disk, HeldRun, SpillFile } from '../../engine/arena.js'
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

/** The runs' values as they lie in a spill file: column by column, then slot by slot. */
function forEachStretch(runs: readonly HeldRun[], visit: (values: Float64Array) => void): void {
  for (let column = 0; column < runs[0].columns.length; column++) {
    for (let slot = 0; slot + 1 < runs[0].offsets.length; slot++) {
      for (const { offsets, columns } of runs) {
        if (offsets[slot + 1] > offsets[slot])
          visit(columns[column].subarray(offsets[slot], offsets[slot + 1]))
      }
    }
  }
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
      let buffered = 0
      forEachStretch(runs, (values) => {
        if (buffered + values.length > buffer.length) {
          append(buffer.subarray(0, buffered))
          buffered = 0
        }
        if (values.length > buffer.length) return append(values)
        buffer.set(values, buffered)
        buffered += values.length
      })
      append(buffer.subarray(0, buffered))
      const offsets = Float64Array.from(runs[0].offsets, (_, slot) =>
        runs.reduce((sum, run) => sum + run.offsets[slot], 0),
      )
      return { offsets, file, position }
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
