// What the paired tests share: the pairs of models, and how a difference is told.

import type { Interval } from '../metrics/interval.js'
import { printable } from '../text.js'
import type { Comparison, Difference } from './report.js'

export function pairsOf(count: number): [number, number][] {
  const indices = Array.from({ length: count }, (_, index) => index)
  return indices.flatMap((first) =>
    indices.slice(first + 1).map((second): [number, number] => [first, second]),
  )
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
