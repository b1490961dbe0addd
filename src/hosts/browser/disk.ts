// The engine's disk, within one open file. The engine creates files synchronously, which a browser
// cannot, so each of the engine's files is a set of extents in this one.

import type { Disk, HeldRun, SpillFile } from '../../engine/arena.js'
import { RocsweepError } from '../../errors.js'
import { bytesOf } from '../../read/binary/cursor.js'
import type { SyncFile } from './spill-files.js'

const BUFFER_VALUES = 1 << 17

interface Extent {
  start: number
  end: number
  owner: SpillFile
}

function refusal(reason: string): RocsweepError {
  const message = `This file has more rows than a browser tab may hold, and ${reason}. Raise the memory option, or use the command line.`
  return new RocsweepError('LIMIT_EXCEEDED', message, { options: ['memory'] })
}

function refuse(): never {
  throw refusal('this page has no private file system for the rest')
}

function writeAt(file: SyncFile, values: Float64Array, at: number): void {
  try {
    if (file.write(bytesOf(values), { at }) === values.byteLength) return
  } catch (cause) {
    if ((cause as Error).name !== 'QuotaExceededError')
      throw new RocsweepError('IO_ERROR', `Cannot write temporary data (${cause}).`, { cause })
  }
  throw refusal("the site's storage has no room for the rest")
}

function readAt(file: SyncFile, into: Float64Array, at: number): void {
  try {
    if (file.read(bytesOf(into), { at }) !== into.byteLength) throw new Error('it ends too soon')
  } catch (cause) {
    throw new RocsweepError('IO_ERROR', `Cannot read temporary data (${cause}).`, { cause })
  }
}

/** The runs' values as one run's: column by column, then slot by slot. Each block overwrites the last. */
function* blocksOf(runs: readonly HeldRun[], buffer: Float64Array): Generator<Float64Array> {
  let filled = 0
  for (const column of runs[0].columns.keys()) {
    for (let slot = 0; slot + 1 < runs[0].offsets.length; slot++) {
      for (const { offsets, columns } of runs) {
        for (let row = offsets[slot]; row < offsets[slot + 1]; ) {
          const count = Math.min(offsets[slot + 1] - row, buffer.length - filled)
          buffer.set(columns[column].subarray(row, row + count), filled)
          row += count
          filled = (filled + count) % buffer.length
          if (filled === 0) yield buffer
        }
      }
    }
  }
  if (filled > 0) yield buffer.subarray(0, filled)
}

/** Without a file, the disk refuses to spill. */
export function diskIn(file: SyncFile | undefined): Disk {
  if (!file) return { create: refuse, read: refuse }
  const buffer = new Float64Array(BUFFER_VALUES)
  /** In order of position. */
  let extents: Extent[] = []

  /** Takes the first gap that is large enough, and returns where it starts. */
  function reserve(bytes: number, owner: SpillFile): number {
    let [index, start] = [0, 0]
    while (index < extents.length && extents[index].start - start < bytes)
      start = extents[index++].end
    extents.splice(index, 0, { start, end: start + bytes, owner })
    return start
  }

  return {
    create: () => ({
      write(runs) {
        const offsets = Float64Array.from(runs[0].offsets, (_, slot) =>
          runs.reduce((sum, run) => sum + run.offsets[slot], 0),
        )
        const position = reserve(8 * runs[0].columns.length * offsets[offsets.length - 1], this)
        let at = position
        for (const block of blocksOf(runs, buffer)) {
          writeAt(file, block, at)
          at += block.byteLength
        }
        return { offsets, file: 0, position }
      },
      close() {
        extents = extents.filter(({ owner }) => owner !== this)
      },
    }),
    read: (_, position, into) => readAt(file, into, position),
  }
}
