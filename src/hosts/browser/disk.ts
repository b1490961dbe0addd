// The engine's disk, within one open file. The engine creates files synchronously, which a browser
// cannot, so each of the engine's files is a set of extents in this one.

import type { Disk, SpillFile } from '../../engine/arena.js'
import { spilledBlocks, spilledOffsets } from '../../engine/spill.js'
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
        const offsets = spilledOffsets(runs)
        const position = reserve(8 * runs[0].columns.length * offsets[offsets.length - 1], this)
        let at = position
        for (const block of spilledBlocks(runs, buffer)) {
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
