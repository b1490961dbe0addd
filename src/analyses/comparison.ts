// What the paired tests share: the pairs of models, and how a difference is told.

import { holm } from '../metrics/holm.js'
import type { Interval } from '../metrics/interval.js'
import { printable } from '../text.js'
import type { Comparison, Difference } from './report.js'

export type Pair = [a: number, b: number]

/** Every pair, or each other model with the one that is named. */
export function pairsOf(models: readonly { score: string }[], against?: string): Pair[] {
  const indices = [...models.keys()]
  const base = models.findIndex(({ score }) => score === against)
  if (base >= 0) return indices.filter((other) => other !== base).map((other) => [other, base])
  return indices.flatMap((first) => indices.slice(first + 1).map((second): Pair => [first, second]))
}

/** Each model adds up the rows in its own order, so sums that are equal can differ by about this much. */
const SUMMING_ERROR = 1e-12

/** Rounding alone must not look like a difference, which every replicate could then confirm. */
export function gapOf(first: number, second: number): number {
  const gap = first - second
  return Math.abs(gap) < SUMMING_ERROR * Math.abs(first) ? 0 : gap
}

export function zOf(difference: number, { standardError = NaN }: Interval): number {
  return difference === 0 && standardError === 0 ? 0 : difference / standardError
}

export function comparisonOf(a: string, b: string, difference: Difference): Comparison {
  const { lower, upper } = difference.interval
  const [better, worse] = (lower > 0 ? [a, b] : [b, a]).map(printable)
  const conclusion =
    lower > 0 || upper < 0 ? `${better} ranks better than ${worse}` : 'no clear difference'
  return { a, b, ...difference, conclusion }
}

export function withAdjustedP(comparisons: Comparison[]): Comparison[] {
  const adjusted = holm(comparisons.map(({ p }) => p))
  return comparisons.map((comparison, index) => ({ ...comparison, pAdjusted: adjusted[index] }))
}
