// Single points of the sweep, and the folds that pick them out.

import type { Tally } from '../backend/backend.js'
import type { Points } from '../backend/points.js'
import { totalOf } from '../backend/sum.js'
import type { FloatWidth } from './float-width.js'
import { narrowed } from './float-width.js'
import { type Fold, lastPointWhere, type Totals } from './fold.js'
import type { Finish, Statistic } from './statistic.js'

/** Each class's weight at or above a threshold, and the sum of those rows' own costs, if any. */
export interface Flagged {
  tp: number
  fp: number
  tpCost: number
  fpCost: number
}

export interface Vertex extends Flagged {
  threshold: number
  /**
   * The nearest score that is not flagged, if known, or -Infinity if all are flagged. With
   * `lowerIsPositive`, it lies above the threshold once the scores are turned back.
   */
  below?: number
}

/** No score is at or above NaN, not even Infinity. */
export const FLAG_NOTHING: Vertex = { threshold: NaN, tp: 0, fp: 0, tpCost: 0, fpCost: 0 }

function vertexOf({ thresholds, tp, fp, costs }: Points, point: number): Vertex {
  return {
    threshold: thresholds[point],
    tp: tp[point],
    fp: fp[point],
    tpCost: costs?.tp[point] ?? 0,
    fpCost: costs?.fp[point] ?? 0,
  }
}

/** The last point of a block lacks `below`, which is the first score of the next block. */
export function vertexWithBelow(points: Points, point: number): Vertex {
  const vertex = vertexOf(points, point)
  if (point < points.size) vertex.below = points.thresholds[point + 1]
  return vertex
}

export function flaggedIn(tally: Tally, { negativeScale }: Totals): Flagged {
  return {
    tp: totalOf(tally.tp),
    fp: totalOf(tally.fp) * negativeScale,
    tpCost: totalOf(tally.tpCost),
    fpCost: totalOf(tally.fpCost) * negativeScale,
  }
}

/** The lowest stored score that a threshold flags, allowing for scores in a narrow float. */
export function cutoffOf(threshold: number, floatWidth: FloatWidth = 64): number {
  const narrow = narrowed(threshold, floatWidth)
  if (!(narrow < threshold && narrow > -Infinity)) return threshold
  // Only a narrow float's shortest decimal stands for it. A longer one is meant to exceed it.
  for (let digits = 1; ; digits++) {
    const decimal = Number(narrow.toPrecision(digits))
    if (narrowed(decimal, floatWidth) === narrow) return decimal === threshold ? narrow : threshold
  }
}

const FLAGGED_FIGURES: Record<keyof Flagged, Finish> = {
  tp: (sums) => sums.get(0),
  fp: (sums) => sums.get(1),
  tpCost: (sums) => sums.get(2),
  fpCost: (sums) => sums.get(3),
}

/** Like `lastBetween`, but it makes no closure, since it runs for up to a million cells. */
function lastAtLeast(
  thresholds: Float64Array,
  first: number,
  last: number,
  cutoff: number,
): number {
  let low = first
  for (let high = last; low < high; ) {
    const middle = (low + high + 1) >> 1
    if (thresholds[middle] >= cutoff) low = middle
    else high = middle - 1
  }
  return low
}

/** The totals at or above `cutoff`. They only grow down the sweep, so they are kept as maxima. */
export function flagging(cutoff: number, hasRowCosts: boolean): Statistic {
  const { tp, fp } = FLAGGED_FIGURES
  return {
    maxima: hasRowCosts ? 4 : 2,
    add({ thresholds, tp, fp, costs }, first, last, _, sums) {
      const point = lastAtLeast(thresholds, first, last, cutoff)
      if (point === first) return
      sums.raise(0, tp[point])
      sums.raise(1, fp[point])
      if (!costs || !hasRowCosts) return
      sums.raise(2, costs.tp[point])
      sums.raise(3, costs.fp[point])
    },
    figures: hasRowCosts ? FLAGGED_FIGURES : { tp, fp },
  }
}

/** The highest score under `cutoff`, or -Infinity. */
export function belowFold(cutoff: number): Fold<number, number> {
  return {
    of(points) {
      const point = lastPointWhere(points, (index) => points.thresholds[index] >= cutoff)
      return point < points.size ? points.thresholds[point + 1] : -Infinity
    },
    join: (upper, lower) => Math.max(upper, lower),
    finish: (score) => score,
  }
}

/** Whether any row has exactly this score. */
export function presenceFold(score: number): Fold<boolean, boolean> {
  return {
    of(points) {
      const point = lastPointWhere(points, (index) => points.thresholds[index] >= score)
      return point > 0 && points.thresholds[point] === score
    },
    join: (upper, lower) => upper || lower,
    finish: (isPresent) => isPresent,
  }
}

/**
 * For each test, the first point that passes it. Every point after one that passes must pass too.
 */
export function crossingsFold(
  tests: readonly ((tp: number, fp: number) => boolean)[],
): Fold<(Vertex | null)[], (Vertex | null)[]> {
  return {
    of(points) {
      const { size, tp, fp } = points
      return tests.map((test) =>
        test(tp[size], fp[size])
          ? vertexOf(points, lastPointWhere(points, (point) => !test(tp[point], fp[point])) + 1)
          : null,
      )
    },
    join: (upper, lower) => upper.map((vertex, index) => vertex ?? lower[index]),
    finish: (vertices) => vertices,
  }
}
