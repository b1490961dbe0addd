// The Kolmogorov-Smirnov statistic of two samples, which are the two classes of one sweep.

import type { Points } from '../backend/backend.js'
import type { Fold, Totals } from './fold.js'

export interface Gaps {
  /** The block's highest and lowest score, as they are compared. */
  highest: number
  lowest: number
  /** The gap just above the block, which does not count if it lies inside a tie. */
  above: number
  widest: number
}

function widestGap({ size, thresholds, tp, fp }: Points, totals: Totals, isNarrow: boolean) {
  const { positive, negative } = totals
  let widest = 0
  for (let point = 1; point < size; point++) {
    if (isNarrow && Math.fround(thresholds[point]) === Math.fround(thresholds[point + 1])) continue
    widest = Math.max(widest, Math.abs(tp[point] / positive - fp[point] / negative))
  }
  return widest
}

/** With `isNarrow`, scores that round to the same float32 are tied. */
export function twoSampleFold(totals: Totals, isNarrow: boolean): Fold<number, Gaps> {
  const compared = (score: number) => (isNarrow ? Math.fround(score) : score)
  return {
    of: (points) => ({
      highest: compared(points.thresholds[1]),
      lowest: compared(points.thresholds[points.size]),
      above: Math.abs(points.tp[0] / totals.positive - points.fp[0] / totals.negative),
      widest: widestGap(points, totals, isNarrow),
    }),
    join: (upper, lower) => ({
      ...upper,
      lowest: lower.lowest,
      widest: Math.max(upper.widest, lower.widest, upper.lowest > lower.highest ? lower.above : 0),
    }),
    finish: ({ widest }) => Math.min(1, widest),
  }
}
