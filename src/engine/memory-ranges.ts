// Partitions and walks rows that are all in memory. It cuts as a store does, but has no riders,
// texts, buffer or disk, which keeps those out of a bundle that needs only one metric.

import { type Backend, type Columns, MAX_ROWS } from '../backend/backend.js'
import { copyInto } from '../backend/copy.js'
import type { Floats } from '../backend/points.js'
import { cutsFor, onlyKeyOf, rangesFor } from './cuts.js'
import type { Range } from './ranges.js'
import { fieldsOf } from './rows.js'
import { outOfMemory, scratchSlabs } from './space.js'
import { partitionOrThrow } from './store.js'
import {
  addPartition,
  emptyTallies,
  rangeIn,
  type Tallies,
  talliesFrom,
  tallyAt,
} from './tallies.js'

interface MemoryRanges {
  /** For each range, the rows in it or above it. */
  totals: Tallies
  ranges(ascending?: boolean): Iterable<Range>
  release(): void
}

/** Rows that were partitioned together. */
interface MemoryRun {
  offsets: Uint32Array
  columns: Floats[]
}

/** Splits the rows into parts that fit a kernel. */
export function* partsOf(rows: Columns): Generator<Columns> {
  for (let start = 0; start < rows.classes.length; start += MAX_ROWS) {
    const part = { ...rows, classes: rows.classes.subarray(start, start + MAX_ROWS) }
    for (const field of fieldsOf(rows))
      part[field] = (rows[field] as Float64Array).subarray(start, start + MAX_ROWS)
    yield part
  }
}

/** Copies a column of one range to `target`, negatives first. */
function readRange(runs: MemoryRun[], column: number, range: number, target: Floats): void {
  let at = 0
  for (const slot of [2 * range, 2 * range + 1]) {
    for (const { offsets, columns } of runs) {
      target.set(columns[column].subarray(offsets[slot], offsets[slot + 1]), at)
      at += offsets[slot + 1] - offsets[slot]
    }
  }
}

/** `above` has the totals of any rows with higher keys than all of these. */
export function memoryRangesOf(backend: Backend, rows: Columns, above?: Tallies): MemoryRanges {
  const fields = fieldsOf(rows)
  const narrowKeys = rows.keys instanceof Float32Array ? backend.narrowKeys : undefined
  const isNarrow = !!narrowKeys
  const columns = fields.map((field) => (field === 'keys' && narrowKeys) || backend.columns[field])
  const cuts = cutsFor(rows.keys, rangesFor(rows.classes.length))
  const tallies = emptyTallies(cuts.length + 1)
  const space = scratchSlabs()
  const slabs: Float64Array[] = []
  const runs: MemoryRun[] = []
  let room: Float64Array = new Float64Array(0)

  function keep(source: Floats, count: number): Floats {
    if (room.length < count) {
      room = space.takeSlab() ?? outOfMemory()
      slabs.push(room)
    }
    const Kind = source === narrowKeys ? Float32Array : Float64Array
    const column = new Kind(room.buffer as ArrayBuffer, room.byteOffset, count)
    room = room.subarray(Math.ceil(column.byteLength / 8))
    copyInto(column, source.subarray(0, count))
    return column
  }

  for (const part of partsOf(rows)) {
    const offsets = partitionOrThrow(backend, part, cuts, isNarrow).slice(0, 2 * cuts.length + 3)
    addPartition(tallies, backend, fields, offsets)
    runs.push({ offsets, columns: columns.map((column) => keep(column, part.classes.length)) })
  }
  const totals = talliesFrom(tallies, above)

  function* ranges(ascending?: boolean): Generator<Range> {
    for (let step = 0; step <= cuts.length; step++) {
      const index = ascending ? step : cuts.length - step
      const { negatives, positives } = tallyAt(tallies, index)
      const count = negatives + positives
      if (count === 0) continue
      const tie = onlyKeyOf(cuts, index)
      if (tie === undefined && count > MAX_ROWS) {
        // The sample was poor, so this range is cut again from its own rows.
        const own = { classes: new Uint8Array(count).fill(1, negatives) } as Columns
        for (const [column, field] of fields.entries()) {
          const values = new Float64Array(count)
          readRange(runs, column, index, values)
          own[field] = values
        }
        const finer = memoryRangesOf(backend, own, rangeIn(totals, index + 1))
        try {
          yield* finer.ranges(ascending)
        } finally {
          finer.release()
        }
        continue
      }
      if (tie === undefined)
        for (const [column, target] of columns.entries()) readRange(runs, column, index, target)
      const through = tallyAt(totals, index)
      yield {
        negatives,
        positives,
        fields,
        isNarrow,
        tie,
        above: tallyAt(totals, index + 1),
        through,
      }
    }
  }

  return { totals, ranges, release: () => space.returnSlabs(slabs) }
}
