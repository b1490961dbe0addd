// Sweeps each group by a score that rides along with its rows. Small groups share one sort, and make
// no object each. A large one is partitioned by score, as a whole table is.

import type { Backend, Floats, Points, Tally } from '../backend/backend.js'
import { addTo, sumOf, totalOf } from '../backend/sum.js'
import { Arena } from './arena.js'
import { rangesFor } from './cuts.js'
import type { Groups } from './groups.js'
import { type Engine, runningTotalsOf, walkRanges } from './ranges.js'
import { fieldsOf, type Rows, reusable, withoutWeightless } from './rows.js'
import { runRowsFor, Store } from './store.js'
import { blocksOf, pointsOf, sweepAsOneRange } from './sweep.js'
import { tallyAt } from './tallies.js'
import { PAUSE, type Work } from './work.js'

/**
 * A block of each group's sweep, one after another in the same arrays. Group g has the points after
 * `starts[g]` and before `starts[g + 1]`. The one at `starts[g]` has the totals above them.
 */
export interface GroupBlocks {
  points: Points
  starts: Int32Array
}

/** For each group: its whole weight in each class, and its positives' costs. */
export type GroupTotals = Record<'positive' | 'negative' | 'positiveCost', Float64Array>

/** Only a large group has more than one block. The totals are written before the first comes. */
type Visit = (blocks: GroupBlocks) => void

function writeTotals({ tp, fp, tpCost }: Tally, totals: GroupTotals): void {
  totals.positive[0] = totalOf(tp)
  totals.negative[0] = totalOf(fp)
  totals.positiveCost[0] = totalOf(tpCost)
}

const alone = (points: Points): GroupBlocks => ({
  points,
  starts: Int32Array.of(0, points.size + 1),
})

function byScore({ classes, weights, costs, riders = [] }: Rows, rider: number): Rows {
  return withoutWeightless({ classes, keys: riders[rider], weights, costs })
}

export class GroupSweeper {
  private readonly engine: Engine
  private readonly backend: Backend
  private readonly ends = reusable(Int32Array)
  private readonly starts = reusable(Int32Array)
  private readonly rows = reusable(Int32Array)
  private readonly floats = Array.from({ length: 6 }, () => reusable(Float64Array))

  constructor({ backend, space }: Engine) {
    // The groups' rows lie in the first backend's columns.
    this.backend = backend.spare()
    this.engine = { backend: this.backend, space }
  }

  *sweep(groups: Groups, rider: number, totals: GroupTotals, visit: Visit): Work {
    if (!groups.members) return yield* this.sweepLarge(groups, rider, totals, visit)
    const [rows] = groups.slices()
    if (groups.count > 1) return visit(this.sweepSmall(groups, rows, rider, totals))
    const sweep = sweepAsOneRange(this.backend, byScore(rows, rider))
    writeTotals(sweep.total, totals)
    for (const points of blocksOf(sweep)) visit(alone(points))
  }

  private *sweepLarge(groups: Groups, rider: number, totals: GroupTotals, visit: Visit): Work {
    const { backend, space } = this.engine
    const arena = new Arena(space)
    try {
      let store: Store | undefined
      for (const slice of groups.slices()) {
        const fields = fieldsOf(slice)
        const cuts = rangesFor(groups.negatives[0] + groups.positives[0])
        store ??= new Store(
          backend,
          arena,
          { fields, cuts },
          runRowsFor(fields.length, space.bufferBytes / 2),
        )
        store.add(byScore(slice, rider))
        yield PAUSE
      }
      const stored = (store as Store).finish()
      const total = tallyAt(runningTotalsOf(stored), 0)
      writeTotals(total, totals)
      for (const range of walkRanges(this.engine, stored)) {
        if (range) visit(alone(pointsOf(backend, range)))
        yield PAUSE
      }
    } finally {
      arena.release()
    }
  }

  /** Sorts all the rows by score, and then deals them out to their groups, which keeps that order. */
  private sweepSmall(groups: Groups, rows: Rows, rider: number, totals: GroupTotals): GroupBlocks {
    const { backend } = this
    const { classes, weights, costs } = rows
    const count = classes.length
    const [scores, thresholds, tp, fp, tpCost, fpCost] = this.floats.map((take) =>
      take(count + groups.count),
    )
    const [ends, starts, ranked] = [
      this.ends(groups.count),
      this.starts(groups.count + 1),
      this.rows(count),
    ]
    backend.columns.keys.set((rows.riders as Floats[])[rider])
    writeFirstPlaces(groups, ends)
    deal(backend.sort(count), backend.order, groups.members as Int32Array, ends, scores, ranked)

    const points: Points = {
      size: 0,
      thresholds,
      tp,
      fp,
      costs: costs && { tp: tpCost, fp: fpCost },
    }
    if (weights || costs) sumPoints(rows, scores, ranked, ends, points, starts)
    else countPoints(classes, scores, ranked, ends, points, starts)
    points.size = starts[groups.count] - 1
    writeLast(tp, starts, totals.positive)
    writeLast(fp, starts, totals.negative)
    if (costs) writeLast(tpCost, starts, totals.positiveCost)
    else totals.positiveCost.fill(0)
    return { points, starts }
  }
}

function writeFirstPlaces({ negatives, positives }: Groups, into: Int32Array): void {
  for (let group = 0, place = 0; group < into.length; group++) {
    into[group] = place
    place += negatives[group] + positives[group]
  }
}

function writeLast(column: Float64Array, starts: Int32Array, into: Float64Array): void {
  for (let group = 0; group < into.length; group++) into[group] = column[starts[group + 1] - 1]
}

/** Each cursor starts at its group's first place, and ends past its last. */
function deal(
  sorted: Float64Array,
  order: Uint32Array,
  members: Int32Array,
  cursors: Int32Array,
  scores: Float64Array,
  ranked: Int32Array,
): void {
  for (let rank = 0; rank < ranked.length; rank++) {
    const row = order[rank]
    const place = cursors[members[row]]++
    scores[place] = sorted[rank]
    ranked[place] = row
  }
}

/** Writes every group's points. `ends` say where each group's rows end in `scores` and `ranked`. */
function countPoints(
  classes: Uint8Array,
  scores: Float64Array,
  ranked: Int32Array,
  ends: Int32Array,
  { thresholds, tp, fp }: Points,
  starts: Int32Array,
): void {
  starts[0] = 0
  for (let group = 0, place = 0, point = 0; group < ends.length; group++) {
    tp[point] = 0
    fp[point] = 0
    for (let first = place, end = ends[group], positives = 0; place < end; place++) {
      if (place === first || scores[place] !== scores[place - 1]) point++
      positives += classes[ranked[place]]
      thresholds[point] = scores[place]
      tp[point] = positives
      fp[point] = place + 1 - first - positives
    }
    starts[group + 1] = ++point
  }
}

/** Like `countPoints`, but it sums weights and costs, and passes over rows without weight. */
function sumPoints(
  { classes, weights, costs }: Rows,
  scores: Float64Array,
  ranked: Int32Array,
  ends: Int32Array,
  points: Points,
  starts: Int32Array,
): void {
  const { thresholds } = points
  const columns = [
    points.fp,
    points.tp,
    ...(points.costs ? [points.costs.fp, points.costs.tp] : []),
  ]
  starts[0] = 0
  for (let group = 0, place = 0, point = 0; group < ends.length; group++) {
    const sums = columns.map(() => sumOf(0))
    for (const column of columns) column[point] = 0
    for (let previous = NaN; place < ends[group]; place++) {
      const row = ranked[place]
      const weight = weights ? weights[row] : 1
      if (weight === 0) continue
      if (scores[place] !== previous) point++
      previous = scores[place]
      thresholds[point] = previous
      addTo(sums[classes[row]], weight)
      if (costs) addTo(sums[2 + classes[row]], costs[row])
      for (let index = 0; index < sums.length; index++) columns[index][point] = totalOf(sums[index])
    }
    starts[group + 1] = ++point
  }
}
