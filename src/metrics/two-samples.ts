// The Kolmogorov-Smirnov statistic of two samples, which are the two classes of one sweep.

import type { Points } from '../backend/points.js'
import type { Fold, Totals } from './fold.js'
import { loggingError } from './psi.js'

/** A score that holds this share of a sample is a tie, which may have been logged in two ways. */
const TIE_SHARE = 0.001

export interface Gaps {
  highest: number
  lowest: number
  /** Whether the lowest score is a tie. */
  endsInTie: boolean
  /** The gap just above the block. It is ignored if it lies between two roundings of one score. */
  above: number
  widest: number
}

/** Whether two neighbouring scores differ only by how they were logged. */
function areSame(upper: number, lower: number, isTie: boolean, isNarrow: boolean): boolean {
  const gap = upper - lower
  // Rounding to float32 moves a score much further than the few last digits of a float64.
  if (gap > Number.EPSILON && gap < 1e-12 * Math.abs(upper)) return false
  if (isNarrow && Math.fround(upper) === Math.fround(lower)) return true
  return isTie && gap <= loggingError(upper) && gap < 1e-4 * Math.min(1, Math.abs(upper))
}

/** With `isNarrow`, scores that round to the same float32 are tied. */
export function twoSampleFold(
  { positive, negative }: Totals,
  isNarrow: boolean,
): Fold<number, Gaps> {
  function of({ size, thresholds, tp, fp }: Points): Gaps {
    const gapAt = (point: number) => tp[point] / positive - fp[point] / negative
    const isTie = (point: number) => Math.abs(gapAt(point) - gapAt(point - 1)) >= TIE_SHARE
    let widest = 0
    for (let point = 1; point < size; point++) {
      const gap = Math.abs(gapAt(point))
      if (
        gap > widest &&
        !areSame(thresholds[point], thresholds[point + 1], isTie(point), isNarrow)
      )
        widest = gap
    }
    return {
      highest: thresholds[1],
      lowest: thresholds[size],
      endsInTie: isTie(size),
      above: Math.abs(gapAt(0)),
      widest,
    }
  }
  return {
    of,
    join: (upper, lower) => ({
      ...lower,
      highest: upper.highest,
      above: upper.above,
      widest: Math.max(
        upper.widest,
        lower.widest,
        areSame(upper.lowest, lower.highest, upper.endsInTie, isNarrow) ? 0 : lower.above,
      ),
    }),
    finish: ({ widest }) => Math.min(1, widest),
  }
}
