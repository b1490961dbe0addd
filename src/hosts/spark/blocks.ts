// Stored rows as they cross Spark's shuffle. Spark moves blocks, not single rows, which is most of
// what makes it quick. A block holds rows of one class of one range, as float64:
//
//   class, rows, text length | each column in turn | texts
//
// Its id numbers its range among those of all the stores that a pass fills.

import type { Arena, Disk } from '../../engine/arena.js'
import { onlyKeyOf } from '../../engine/cuts.js'
import { columnsOf, widthOf } from '../../engine/rows.js'
import { slicesOf } from '../../engine/slices.js'
import type { Stored } from '../../engine/store.js'
import type { Stores } from '../../engine/workspace.js'
import { bytesOf } from '../../read/binary/cursor.js'
import { type Packet, send } from '../python/packets.js'

const HEAD = 3
/** Several times the largest slice. */
const PACKET_VALUES = 1 << 19

/** The id of a task's receipt, and of the empty block that starts each span. */
export const NO_RANGE = -1

/** The header of a packet of blocks. `ends` has the byte at which each one ends. */
export interface Blocks {
  ids: number[]
  ends: number[]
}

export function firstIdsOf(stores: Stores): Record<string, number> {
  let next = 0
  return Object.fromEntries(
    Object.entries(stores).map(([name, { cuts }]) => {
      next += cuts.length + 1
      return [name, next - cuts.length - 1]
    }),
  )
}

/** A tie whose rows have only a key is made again from its tally, so that it causes no skew. */
export function needsRows(stored: Stored, range: number): boolean {
  return widthOf(stored) > 1 || onlyKeyOf(stored.cuts, range) === undefined
}

export function sendBlocks(disk: Disk, stores: Stores): void {
  const firstIds = firstIdsOf(stores)
  let buffer = new Float64Array(PACKET_VALUES)
  let [blocks, filled]: [Blocks, number] = [{ ids: [], ends: [] }, 0]
  function flush(): void {
    if (filled > 0) send(blocks, bytesOf(buffer.subarray(0, filled)))
    ;[blocks, filled] = [{ ids: [], ends: [] }, 0]
  }
  for (const [name, stored] of Object.entries(stores)) {
    for (let range = 0; range <= stored.cuts.length; range++) {
      for (const slice of needsRows(stored, range) ? slicesOf(disk, stored, range) : []) {
        const { classes, texts } = slice
        const text = texts
          ? new Float64Array(texts.words.buffer, texts.words.byteOffset, texts.used)
          : []
        const parts = [[classes[0], classes.length, text.length], ...columnsOf(slice), text]
        const size = parts.reduce((sum, { length }) => sum + length, 0)
        if (filled + size > buffer.length) flush()
        if (size > buffer.length) buffer = new Float64Array(size)
        for (const part of parts) {
          buffer.set(part, filled)
          filled += part.length
        }
        blocks.ids.push(firstIds[name] + range)
        blocks.ends.push(8 * filled)
      }
    }
  }
  flush()
}

export function blockAt({ header: { ends }, body }: Packet<Blocks>, index: number): Float64Array {
  const start = ends[index - 1] ?? 0
  return new Float64Array(body.buffer, start, (ends[index] - start) / 8)
}

/** Adds a block to a store's runs. A `side` of -1 leaves its rows in their own class. */
export function keepBlock(
  arena: Arena,
  stored: Stored,
  range: number,
  block: Float64Array,
  side = -1,
): void {
  const [own, rows, textLength] = block
  const slot = 2 * range + (side < 0 ? own : side)
  const offsetsOf = (count: number) =>
    new Uint32Array(2 * stored.cuts.length + 3).fill(count, slot + 1)
  const columnAt = (column: number) =>
    block.subarray(HEAD + column * rows, HEAD + (column + 1) * rows)
  arena.keep(stored.runs, offsetsOf(rows), widthOf(stored), columnAt)
  if (textLength > 0)
    arena.keep(stored.textRuns, offsetsOf(textLength), 1, () => block.subarray(-textLength))
}
