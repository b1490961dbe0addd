import type { Points } from '../backend/backend.js'
import type { Fold, Totals } from './fold.js'

function widestGap({ size, tp, fp }: Points, positive: number, negative: number): number {
  let widest = 0
  for (let point = 1; point <= size; point++) {
    const gap = Math.abs(tp[point] * negative - fp[point] * positive)
    if (gap > widest) widest = gap
  }
  return widest
}

/** The Kolmogorov-Smirnov statistic: the widest gap between the two classes' distributions. */
export function ksFold({ positive, negative }: Totals): Fold<number, number> {
  return {
    of: (points) => widestGap(points, positive, negative),
    join: Math.max,
    finish: (gap) => gap / (positive * negative),
  }
}
