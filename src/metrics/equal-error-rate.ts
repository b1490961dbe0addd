import type { Points } from '../backend/backend.js'
import { hasBothClasses, lastPointWhere, type Totals } from './fold.js'
import type { Scalar } from './scalar.js'

/** The rate at which the ROC curve crosses fpr = fnr, if it does so in this block. */
function crossingIn(points: Points, { positive, negative }: Totals): number | null {
  const { size, tp, fp } = points
  const fprAt = (point: number) => fp[point] / negative
  // The miss rate less the false positive rate, which falls from 1 to -1.
  const gapAt = (point: number) => 1 - tp[point] / positive - fprAt(point)
  if (!(gapAt(size) <= 0)) return null
  const before = lastPointWhere(points, (point) => gapAt(point) > 0)
  const share = gapAt(before) / (gapAt(before) - gapAt(before + 1))
  return fprAt(before) + share * (fprAt(before + 1) - fprAt(before))
}

export const equalErrorRate: Scalar = {
  title: 'Equal error rate',
  isLowerBetter: true,
  fold: (totals) => ({
    of: (points) => crossingIn(points, totals),
    join: (upper, lower) => upper ?? lower,
    finish: (rate) => (hasBothClasses(totals) ? Number(rate) : NaN),
  }),
}
