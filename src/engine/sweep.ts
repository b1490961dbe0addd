// The sweep: the distinct scores in descending order, with each class's total at or above them.
// Every ranking metric is a fold over it.

import type { Backend, Tally } from '../backend/backend.js'
import type { Points } from '../backend/points.js'
import { totalOf } from '../backend/sum.js'
import { talliesInRows, talliesInStore } from './above.js'
import { memoryRangesOf, partsOf } from './memory-ranges.js'
import { type Engine, type Range, rangesOf, runningTotalsOf } from './ranges.js'
import { fieldsOf, type Rows } from './rows.js'
import { partitionOrThrow, type Stored } from './store.js'
import { addPartition, emptyTallies, emptyTally, tallyAt } from './tallies.js'

/** Up to this many rows are sorted as a single range. */
export const SINGLE_RANGE_ROWS = 1 << 16
/** A small block stays in the cache while it is read, and plain sums over it stay accurate. */
const SMALL_BLOCK_POINTS = 4096
const NO_CUTS = new Float64Array(0)
// Made once, since a new typed array costs as much as sweeping 50 rows.
const NOTHING = emptyTally()
const onlyRange = emptyTallies(1)

/** Rows that are ready to be swept, as often as needed. */
export interface Sweep {
  backend: Backend
  total: Tally
  ranges(ascending?: boolean): Iterable<Range>
  /** The totals at or above each ascending, distinct score. It overwrites any loaded range. */
  talliesAt(scores: Float64Array): Tally[]
}

export function sweepOf(engine: Engine, stored: Stored): Sweep {
  return {
    backend: engine.backend,
    total: tallyAt(runningTotalsOf(stored), 0),
    ranges: (ascending) => rangesOf(engine, stored, { ascending }),
    talliesAt: (scores) => talliesInStore(engine, stored, scores),
  }
}

/** The sweep of at most MAX_ROWS rows, which lasts until the backend does something else. */
export function sweepAsOneRange(backend: Backend, rows: Rows): Sweep {
  const fields = fieldsOf(rows)
  const tallies = onlyRange.fill(0)
  addPartition(tallies, backend, fields, partitionOrThrow(backend, rows, NO_CUTS))
  const total = tallyAt(tallies, 0)
  const { negatives, positives } = total
  const ranges =
    negatives + positives > 0
      ? [{ negatives, positives, fields, above: NOTHING, through: total }]
      : []
  const talliesAt = (scores: Float64Array) => talliesInRows(backend, fields, [rows], scores)
  return { backend, total, ranges: () => ranges, talliesAt }
}

/** Calls `use` with the sweep of rows in memory. The backend must do nothing else meanwhile. */
export function withSweep<Result>(
  backend: Backend,
  rows: Rows,
  use: (sweep: Sweep) => Result,
): Result {
  const count = rows.classes.length
  if (count <= SINGLE_RANGE_ROWS) return use(sweepAsOneRange(backend, rows))
  const { totals, ranges, release } = memoryRangesOf(backend, rows)
  const talliesAt = (scores: Float64Array) =>
    talliesInRows(backend, fieldsOf(rows), partsOf(rows), scores)
  try {
    return use({ backend, total: tallyAt(totals, 0), ranges, talliesAt })
  } finally {
    release()
  }
}

export function pointsOf(backend: Backend, range: Range): Points {
  return range.tie === undefined ? backend.sweep(range, range.above) : tiePoints(range.tie, range)
}

/** The one point of a range whose rows all have this score. */
function tiePoints(score: number, { above, through }: Pick<Range, 'above' | 'through'>): Points {
  const totals = (name: 'tp' | 'fp' | 'tpCost' | 'fpCost') =>
    Float64Array.of(totalOf(above[name]), totalOf(through[name]))
  return {
    size: 1,
    thresholds: Float64Array.of(NaN, score),
    tp: totals('tp'),
    fp: totals('fp'),
    costs: { tp: totals('tpCost'), fp: totals('fpCost') },
  }
}

/** The sweep, a range at a time. `ascending` reverses the blocks, but not the points in each. */
export function* blocksOf(sweep: Sweep, ascending = false): Generator<Points> {
  for (const range of sweep.ranges(ascending)) yield pointsOf(sweep.backend, range)
}

export function* smallBlocksOf(blocks: Iterable<Points>, ascending = false): Generator<Points> {
  for (const points of blocks) {
    const count = Math.ceil(points.size / SMALL_BLOCK_POINTS)
    for (let step = 0; step < count; step++) {
      const start = SMALL_BLOCK_POINTS * (ascending ? count - 1 - step : step)
      yield count === 1 ? points : blockOf(points, start)
    }
  }
}

function blockOf({ size, thresholds, tp, fp, costs, sumAreas }: Points, start: number): Points {
  return {
    sumAreas,
    size: Math.min(SMALL_BLOCK_POINTS, size - start),
    thresholds: thresholds.subarray(start),
    tp: tp.subarray(start),
    fp: fp.subarray(start),
    costs: costs && { tp: costs.tp.subarray(start), fp: costs.fp.subarray(start) },
  }
}
