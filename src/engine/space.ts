import { RocsweepError } from '../errors.js'
import type { Disk, Space } from './arena.js'

const SLAB_BYTES = 8 << 20
const MIN_SLABS = 8
const BUFFER_SHARE = 0.2
const BUFFER_BYTES = { least: 4 << 20, most: 256 << 20 }

/** A budget of `bytes` for slabs and buffers. If `allocate` fails, the budget counts as spent. */
export function boundedSpace(
  bytes: number,
  disk: Disk,
  allocate: (bytes: number) => ArrayBufferLike,
): Space {
  const slabShare = bytes * (1 - BUFFER_SHARE)
  // A power of two, which the columns of whole runs fill exactly.
  const slabBytes = Math.min(SLAB_BYTES, 2 ** Math.floor(Math.log2(slabShare / MIN_SLABS)))
  const free: Float64Array[] = []
  let left = Math.floor(slabShare / slabBytes)
  return {
    slabBytes,
    get freeSlabs() {
      return left + free.length
    },
    bufferBytes: Math.min(BUFFER_BYTES.most, Math.max(BUFFER_BYTES.least, bytes * BUFFER_SHARE)),
    disk,
    takeSlab() {
      if (free.length > 0 || left <= 0) return free.pop()
      left--
      try {
        return new Float64Array(allocate(slabBytes))
      } catch {
        return undefined
      }
    },
    returnSlabs(returned) {
      for (const slab of returned) free.push(slab)
    },
  }
}

export function outOfMemory(): never {
  const message = 'Out of memory. The command line evaluates files of any size.'
  throw new RocsweepError('LIMIT_EXCEEDED', message)
}

type Slabs = Pick<Space, 'takeSlab' | 'returnSlabs'>

let idleSlabs: WeakRef<Float64Array[]> | undefined

/**
 * The array API's slabs. Fresh pages are slow to touch, so they are kept between calls, but weakly:
 * the collector takes them once the program does something else.
 */
export function scratchSlabs(): Slabs {
  const free = idleSlabs?.deref() ?? []
  idleSlabs = new WeakRef(free)
  return {
    takeSlab() {
      try {
        return free.pop() ?? new Float64Array(SLAB_BYTES / 8)
      } catch {
        return undefined
      }
    },
    returnSlabs(returned) {
      for (const slab of returned) free.push(slab)
    },
  }
}

/** A Space over those slabs, with no limit and no disk. */
export function scratchSpace(): Space {
  const disk = { create: outOfMemory, read: outOfMemory }
  return {
    ...scratchSlabs(),
    slabBytes: SLAB_BYTES,
    freeSlabs: Infinity,
    bufferBytes: BUFFER_BYTES.most,
    disk,
  }
}
