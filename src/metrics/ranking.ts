// The four figures of how well scores rank. One kernel sums them all, as the pass over the points
// costs more than any of the sums.

import type { Sum } from '../backend/backend.js'
import { sumAreas } from '../backend/js/areas.js'
import { totalOf } from '../backend/sum.js'
import { SINGLE_RANGE_ROWS, type Sweep } from '../engine/sweep.js'
import { hasBothClasses, type Totals } from './fold.js'
import type { Statistic } from './statistic.js'
import { foldOf, type Sums } from './statistic.js'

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

type Weights = Pick<Totals, 'positive' | 'negative' | 'weighted'>

/** `PAIRS` is twice the pairs that a positive wins, plus those tied. */
const PAIRS = 0
const STEPS = 1
const TRAPEZOIDS = 2
const WIDEST_GAP = 3

export function addPairs(left: Pairs, right: Pairs): Pairs {
  const sum = Number(left) + Number(right)
  return sum <= Number.MAX_SAFE_INTEGER ? sum : BigInt(left) + BigInt(right)
}

export function product(left: number, right: number): Pairs {
  return left * right <= Number.MAX_SAFE_INTEGER ? left * right : BigInt(left) * BigInt(right)
}

/**
 * `within` counts the pairs inside the block. Its negatives also lose to every positive above it.
 */
export function pairsWith(within: Pairs, negatives: number, positivesAbove: number): Pairs {
  return addPairs(within, product(2 * negatives, positivesAbove))
}

export function shareOfPairs(pairs: Pairs, { positive, negative }: Weights): number {
  const all = product(2 * positive, negative)
  if (typeof all === 'number') return Number(pairs) / all
  // With 192 bits of quotient, only the conversion to a float rounds.
  return Number((BigInt(pairs) << 192n) / all) / 2 ** 192
}

/** Adds the product of two whole numbers exactly, however large it is. */
function addPairsOf(left: number, right: number, sums: Sums): void {
  const rounded = left * right
  sums.add(PAIRS, rounded)
  if (rounded > Number.MAX_SAFE_INTEGER)
    sums.add(PAIRS, Number(BigInt(left) * BigInt(right) - BigInt(rounded)))
}

export const shareOf = (sum: Sum, whole: number) => Math.min(1, totalOf(sum) / whole)

/**
 * Whether to use the kernels that skip the sort. Small inputs are swept instead, so that a single
 * metric has the same last digit as in a report.
 */
export function isWorthFiling({ total }: Sweep): boolean {
  return total.negatives + total.positives > SINGLE_RANGE_ROWS
}

const perPositive = (sums: Sums, slot: number, { positive, negative }: Weights) =>
  negative > 0 ? Math.min(1, sums.get(slot) / positive) : NaN

export const ranking: Statistic<keyof Ranking> = {
  sums: 3,
  maxima: 1,
  isBasic: true,

  add(points, first, last, totals, sums) {
    if (!hasBothClasses(totals)) return
    const { tp, fp } = points
    const areas = (points.sumAreas ?? sumAreas)(
      points,
      first,
      last,
      totals.positive,
      totals.negative,
    )
    const negatives = fp[last] - fp[first]
    if (totals.weighted) sums.add(PAIRS, areas.doubleRoc + 2 * negatives * tp[first])
    else {
      // A single tie may be any size; other blocks are small enough to count in floats.
      if (last === first + 1) addPairsOf(negatives, tp[last] - tp[first], sums)
      else sums.add(PAIRS, areas.doubleRoc)
      addPairsOf(2 * negatives, tp[first], sums)
    }
    sums.add(STEPS, areas.steps)
    sums.add(TRAPEZOIDS, areas.trapezoids)
    sums.raise(WIDEST_GAP, areas.widestGap)
  },

  figures: {
    rocAuc(sums, totals) {
      const all = 2 * totals.positive * totals.negative
      return totals.weighted || all <= Number.MAX_SAFE_INTEGER
        ? Math.min(1, sums.get(PAIRS) / all)
        : shareOfPairs(sums.getExactly(PAIRS), totals)
    },
    averagePrecision: (sums, totals) => perPositive(sums, STEPS, totals),
    prAuc: (sums, totals) => perPositive(sums, TRAPEZOIDS, totals),
    ks: (sums, { positive, negative }) => sums.get(WIDEST_GAP) / (positive * negative),
  },
}

export const rankingFold = (totals: Totals) => foldOf(ranking, totals)
