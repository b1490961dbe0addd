// The four figures of how well scores rank. One kernel sums them all, as the pass over the points
// costs more than any of the sums.

import type { Points, Sum } from '../backend/backend.js'
import { sumAreas } from '../backend/js/areas.js'
import { joinSums, sumOf, totalOf } from '../backend/sum.js'
import { type Fold, hasBothClasses, type Totals } from './fold.js'

export interface Ranking {
  /** The chance that a positive outscores a negative, with a tie counting half. */
  rocAuc: number
  /** Each gain in recall, times the precision at which it was made. */
  averagePrecision: number
  /** The trapezoid area under the precision-recall curve, which flatters tied scores. */
  prAuc: number
  /** The Kolmogorov-Smirnov statistic: the widest gap between the two classes' distributions. */
  ks: number
}

interface Part {
  /** Twice the pairs that a positive wins, plus those tied: in rows, exactly, and by weight. */
  pairs: bigint
  weightedPairs: Sum
  steps: Sum
  trapezoids: Sum
  widestGap: number
}

const UNRANKED: Ranking = { rocAuc: NaN, averagePrecision: NaN, prAuc: NaN, ks: NaN }

/** `within` counts the pairs inside the block. Its negatives also lose to every positive above it. */
export function pairsWith(
  within: number | bigint,
  negatives: number,
  positivesAbove: number,
): bigint {
  return BigInt(within) + 2n * BigInt(negatives) * BigInt(positivesAbove)
}

export function shareOfPairs(pairs: bigint, { positive, negative }: Totals): number {
  const all = 2 * positive * negative
  if (all <= Number.MAX_SAFE_INTEGER) return Number(pairs) / all
  // 192 bits of quotient leave the rounding to the conversion alone.
  return Number((pairs << 192n) / (2n * BigInt(positive) * BigInt(negative))) / 2 ** 192
}

export function rankingFold(totals: Totals): Fold<Ranking, Part> {
  const { positive, negative, weighted } = totals

  function of(points: Points): Part {
    const { size, tp, fp } = points
    const { doubleRoc, steps, trapezoids, widestGap } = (points.sumAreas ?? sumAreas)(
      points,
      positive,
      negative,
    )
    const negatives = fp[size] - fp[0]
    // A single tie may be any size; other blocks are small enough to count in floats.
    const within = () => (size === 1 ? BigInt(negatives) * BigInt(tp[1] - tp[0]) : doubleRoc)
    return {
      pairs: weighted ? 0n : pairsWith(within(), negatives, tp[0]),
      weightedPairs: sumOf(doubleRoc + 2 * negatives * tp[0]),
      steps: sumOf(steps),
      trapezoids: sumOf(trapezoids),
      widestGap,
    }
  }

  const shareOf = (sum: Sum, whole: number) => Math.min(1, totalOf(sum) / whole)
  return {
    of,
    join: (upper, lower) => ({
      pairs: upper.pairs + lower.pairs,
      weightedPairs: joinSums(upper.weightedPairs, lower.weightedPairs),
      steps: joinSums(upper.steps, lower.steps),
      trapezoids: joinSums(upper.trapezoids, lower.trapezoids),
      widestGap: Math.max(upper.widestGap, lower.widestGap),
    }),
    finish: ({ pairs, weightedPairs, steps, trapezoids, widestGap }) =>
      hasBothClasses(totals)
        ? {
            rocAuc: weighted
              ? shareOf(weightedPairs, 2 * positive * negative)
              : shareOfPairs(pairs, totals),
            averagePrecision: shareOf(steps, positive),
            prAuc: shareOf(trapezoids, positive),
            ks: widestGap / (positive * negative),
          }
        : { ...UNRANKED },
  }
}
