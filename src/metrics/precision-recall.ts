// The two areas under the precision-recall curve. They differ most where scores tie.

import type { Points } from '../backend/backend.js'
import { type Fold, hasBothClasses, summing, type Totals } from './fold.js'

function stepArea({ size, tp, fp }: Points): number {
  let area = 0
  for (let point = 1, tpBefore = tp[0]; point <= size; point++) {
    const hits = tp[point]
    area += (hits - tpBefore) * (hits / (hits + fp[point]))
    tpBefore = hits
  }
  return area
}

function trapezoidArea({ size, tp, fp }: Points): number {
  // The curve starts at precision 1.
  let precisionBefore = tp[0] + fp[0] > 0 ? tp[0] / (tp[0] + fp[0]) : 1
  let area = 0
  for (let point = 1, tpBefore = tp[0]; point <= size; point++) {
    const hits = tp[point]
    const precision = hits / (hits + fp[point])
    area += (hits - tpBefore) * (precision + precisionBefore)
    tpBefore = hits
    precisionBefore = precision
  }
  return area / 2
}

function perPositive(totals: Totals): (area: number) => number {
  return (area) => (hasBothClasses(totals) ? Math.min(1, area / totals.positive) : NaN)
}

/** Each gain in recall, times the precision at which it was made. */
export function averagePrecisionFold(totals: Totals): Fold<number> {
  return summing(stepArea, perPositive(totals))
}

export function prAucFold(totals: Totals): Fold<number> {
  return summing(trapezoidArea, perPositive(totals))
}
