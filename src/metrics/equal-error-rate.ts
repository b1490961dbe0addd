import type { Points } from '../backend/points.js'
import { hasBothClasses } from './fold.js'
import type { Scalar } from './metric.js'

const gapAt = ({ tp, fp }: Points, point: number, positive: number, negative: number) =>
  1 - tp[point] / positive - fp[point] / negative

/** Down the sweep FPR rises and FNR falls, so the lesser of them peaks where they meet. */
export const equalErrorRate: Scalar = {
  title: 'Equal error rate',
  isLowerBetter: true,
  isOnRequest: true,
  maxima: 1,
  isSampled: true,

  add(points, first, last, { positive, negative }, sums) {
    const { tp, fp } = points
    if (!(gapAt(points, first, positive, negative) > 0))
      return sums.raise(0, 1 - tp[first] / positive)
    if (gapAt(points, last, positive, negative) > 0) return sums.raise(0, fp[last] / negative)
    let before = first
    for (let after = last; after - before > 1; ) {
      const middle = (before + after) >> 1
      if (gapAt(points, middle, positive, negative) > 0) before = middle
      else after = middle
    }
    const gap = gapAt(points, before, positive, negative)
    const share = gap / (gap - gapAt(points, before + 1, positive, negative))
    sums.raise(0, (fp[before] + share * (fp[before + 1] - fp[before])) / negative)
  },

  finish: (sums, totals) => (hasBothClasses(totals) ? sums.get(0) : NaN),
}
