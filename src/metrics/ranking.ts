// The four figures of how well scores rank. One kernel sums them all, as the pass over the points
// costs more than any of the sums.

import type { Points, Sum } from '../backend/backend.js'
import { sumAreas } from '../backend/js/areas.js'
import { joinSums, sumOf, totalOf } from '../backend/sum.js'
import { SINGLE_RANGE_ROWS, type Sweep } from '../engine/sweep.js'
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

/** A count that is exact at any size. It is a bigint only where it must be. */
type Pairs = number | bigint

export interface RankingSums {
  /** Twice the pairs that a positive wins, plus those tied: in rows, exactly, and by weight. */
  pairs: Pairs
  weightedPairs: Sum
  steps: Sum
  trapezoids: Sum
  widestGap: number
}

type Weights = Pick<Totals, 'positive' | 'negative' | 'weighted'>

const UNRANKED: Ranking = { rocAuc: NaN, averagePrecision: NaN, prAuc: NaN, ks: NaN }

export function addPairs(left: Pairs, right: Pairs): Pairs {
  const sum = Number(left) + Number(right)
  return sum <= Number.MAX_SAFE_INTEGER ? sum : BigInt(left) + BigInt(right)
}

export function product(left: number, right: number): Pairs {
  return left * right <= Number.MAX_SAFE_INTEGER ? left * right : BigInt(left) * BigInt(right)
}

/** `within` counts the pairs inside the block. Its negatives also lose to every positive above it. */
export function pairsWith(within: Pairs, negatives: number, positivesAbove: number): Pairs {
  return addPairs(within, product(2 * negatives, positivesAbove))
}

export function shareOfPairs(pairs: Pairs, { positive, negative }: Weights): number {
  const all = product(2 * positive, negative)
  if (typeof all === 'number') return Number(pairs) / all
  // 192 bits of quotient leave the rounding to the conversion alone.
  return Number((BigInt(pairs) << 192n) / all) / 2 ** 192
}

function rankingSumsOf(points: Points, { positive, negative, weighted }: Weights): RankingSums {
  const { size, tp, fp } = points
  const { doubleRoc, steps, trapezoids, widestGap } = (points.sumAreas ?? sumAreas)(
    points,
    positive,
    negative,
  )
  const negatives = fp[size] - fp[0]
  // A single tie may be any size; other blocks are small enough to count in floats.
  const pairs = weighted
    ? 0
    : pairsWith(size === 1 ? product(negatives, tp[1] - tp[0]) : doubleRoc, negatives, tp[0])
  return {
    pairs,
    weightedPairs: sumOf(doubleRoc + 2 * negatives * tp[0]),
    steps: sumOf(steps),
    trapezoids: sumOf(trapezoids),
    widestGap,
  }
}

function joinRankingSums(upper: RankingSums, lower: RankingSums): RankingSums {
  return {
    pairs: addPairs(upper.pairs, lower.pairs),
    weightedPairs: joinSums(upper.weightedPairs, lower.weightedPairs),
    steps: joinSums(upper.steps, lower.steps),
    trapezoids: joinSums(upper.trapezoids, lower.trapezoids),
    widestGap: Math.max(upper.widestGap, lower.widestGap),
  }
}

export const shareOf = (sum: Sum, whole: number) => Math.min(1, totalOf(sum) / whole)

/** Few rows are swept, so that a figure on its own has the same last digit as in a report. */
export function isWorthFiling({ total }: Sweep): boolean {
  return total.negatives + total.positives > SINGLE_RANGE_ROWS
}

function rankingOf(sums: RankingSums, totals: Weights): Ranking {
  if (!hasBothClasses(totals)) return { ...UNRANKED }
  const { positive, negative, weighted } = totals
  return {
    rocAuc: weighted
      ? shareOf(sums.weightedPairs, 2 * positive * negative)
      : shareOfPairs(sums.pairs, totals),
    averagePrecision: shareOf(sums.steps, positive),
    prAuc: shareOf(sums.trapezoids, positive),
    ks: sums.widestGap / (positive * negative),
  }
}

export function rankingFold(totals: Totals): Fold<Ranking, RankingSums> {
  return {
    of: (points) => rankingSumsOf(points, totals),
    join: joinRankingSums,
    finish: (sums) => rankingOf(sums, totals),
  }
}
