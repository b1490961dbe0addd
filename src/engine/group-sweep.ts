// Sweeps each group by a score that rides along with its rows. Small groups share one sort, and make
// no object each. A large one is partitioned by score, as a whole table is.

import type { Backend, Floats, Points, Sum, Tally } from '../backend/backend.js'
import { addTo, sumOf, totalOf } from '../backend/sum.js'
import { Arena } from './arena.js'
import { rangesFor } from './cuts.js'
import type { Groups } from './groups.js'
import { type Engine, runningTotalsOf, walkRanges } from './ranges.js'
import { fieldsOf, type Rows, reusable, withoutWeightless } from './rows.js'
import { runRowsFor, Store } from './store.js'
import { blocksOf, pointsOf, sweepAsOneRange } from './sweep.js'
import { rowsOf, tallyAt } from './tallies.js'
import { PAUSE, type Work } from './work.js'

/** A group's whole weight in each class, and its positives' costs. */
export interface GroupTotals {
  positive: number
  negative: number
  positiveCost: number
}

/** Hears of each group's blocks, in order, and then of its end. A weightless group has no block. */
export interface GroupVisitor {
  block(points: Points, totals: GroupTotals): void
  end(group: number, totals: GroupTotals): void
}

function totalsIn({ tp, fp, tpCost }: Tally): GroupTotals {
  return { positive: totalOf(tp), negative: totalOf(fp), positiveCost: totalOf(tpCost) }
}

function byScore({ classes, weights, costs, riders = [] }: Rows, rider: number): Rows {
  return withoutWeightless({ classes, keys: riders[rider], weights, costs })
}

export class GroupSweeper {
  private readonly engine: Engine
  private readonly backend: Backend
  private readonly ends = reusable(Int32Array)
  private readonly rows = reusable(Int32Array)
  private readonly floats = Array.from({ length: 6 }, () => reusable(Float64Array))

  constructor({ backend, space }: Engine) {
    // The groups' rows lie in the first backend's columns.
    this.backend = backend.spare()
    this.engine = { backend: this.backend, space }
  }

  *sweep(groups: Groups, rider: number, visitor: GroupVisitor): Work {
    if (!groups.members) return yield* this.sweepLarge(groups, rider, visitor)
    const [rows] = groups.slices()
    if (groups.count > 1) return this.sweepSmall(groups, rows, rider, visitor)
    const sweep = sweepAsOneRange(this.backend, byScore(rows, rider))
    const totals = totalsIn(sweep.total)
    for (const points of blocksOf(sweep)) visitor.block(points, totals)
    visitor.end(0, totals)
  }

  private *sweepLarge(groups: Groups, rider: number, visitor: GroupVisitor): Work {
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
      const totals = totalsIn(total)
      for (const range of rowsOf(total) > 0 ? walkRanges(this.engine, stored) : []) {
        if (range) visitor.block(pointsOf(backend, range), totals)
        yield PAUSE
      }
      visitor.end(0, totals)
    } finally {
      arena.release()
    }
  }

  /** Sorts all the rows by score, and then deals them out to their groups, which keeps that order. */
  private sweepSmall(groups: Groups, rows: Rows, rider: number, visitor: GroupVisitor): void {
    const { backend } = this
    const { classes, weights, costs } = rows
    const count = classes.length
    const [scores, thresholds, tp, fp, tpCost, fpCost] = this.floats.map((take) => take(count + 1))
    backend.columns.keys.set((rows.riders as Floats[])[rider])
    const ends = this.ends(groups.count)
    for (let group = 0, start = 0; group < groups.count; group++) {
      ends[group] = start
      start += groups.negatives[group] + groups.positives[group]
    }
    const ranked = this.rows(count)
    deal(backend.sort(count), backend.order, groups.members as Int32Array, ends, scores, ranked)

    const points: Points = {
      size: 0,
      thresholds,
      tp,
      fp,
      costs: costs && { tp: tpCost, fp: fpCost },
    }
    const totals = { positive: 0, negative: 0, positiveCost: 0 }
    for (let group = 0, start = 0; group < groups.count; start = ends[group++]) {
      const size =
        weights || costs
          ? sumPoints(rows, scores, ranked, start, ends[group], points)
          : countPoints(classes, scores, ranked, start, ends[group], points)
      points.size = size
      totals.positive = tp[size]
      totals.negative = fp[size]
      totals.positiveCost = costs ? tpCost[size] : 0
      if (size > 0) visitor.block(points, totals)
      visitor.end(group, totals)
    }
  }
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

/** Writes the points of the rows from `start` to `end` of `ranked`, and returns their number. */
function countPoints(
  classes: Uint8Array,
  scores: Float64Array,
  ranked: Int32Array,
  start: number,
  end: number,
  { thresholds, tp, fp }: Points,
): number {
  let size = 0
  for (let place = start, positives = 0, previous = NaN; place < end; place++) {
    const score = scores[place]
    size += +(score !== previous)
    previous = score
    positives += classes[ranked[place]]
    thresholds[size] = score
    tp[size] = positives
    fp[size] = place + 1 - start - positives
  }
  return size
}

/** Like `countPoints`, but it sums weights and costs, and passes over rows without weight. */
function sumPoints(
  { classes, weights, costs }: Rows,
  scores: Float64Array,
  ranked: Int32Array,
  start: number,
  end: number,
  { thresholds, tp, fp, costs: costSums }: Points,
): number {
  const sums: Sum[] = [sumOf(0), sumOf(0), sumOf(0), sumOf(0)]
  let size = 0
  for (let place = start, previous = NaN; place < end; place++) {
    const row = ranked[place]
    const weight = weights ? weights[row] : 1
    if (weight === 0) continue
    size += +(scores[place] !== previous)
    previous = scores[place]
    thresholds[size] = previous
    addTo(sums[classes[row]], weight)
    fp[size] = totalOf(sums[0])
    tp[size] = totalOf(sums[1])
    if (!costs || !costSums) continue
    addTo(sums[2 + classes[row]], costs[row])
    costSums.fp[size] = totalOf(sums[2])
    costSums.tp[size] = totalOf(sums[3])
  }
  return size
}
