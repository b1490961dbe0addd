// The two areas under the precision-recall curve. They differ most where scores tie.

import type { Points } from '../backend/backend.js'
import { type Fold, hasBothClasses, summing, type Totals } from './fold.js'

function stepArea({ size, tp, fp }: Points): number {
  let area = 0
  for (let point = 1; point <= size; point++) {
    area += (tp[point] - tp[point - 1]) * (tp[point] / (tp[point] + fp[point]))
  }
  return area
}

function trapezoidArea({ size, tp, fp }: Points): number {
  // The curve starts at precision 1.
  let before = tp[0] + fp[0] > 0 ? tp[0] / (tp[0] + fp[0]) : 1
  let area = 0
  for (let point = 1; point <= size; point++) {
    const precision = tp[point] / (tp[point] + fp[point])
    area += (tp[point] - tp[point - 1]) * (precision + before)
    before = precision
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
