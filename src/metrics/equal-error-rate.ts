import { hasBothClasses, lastBetween } from './fold.js'
import type { Scalar } from './metric.js'

/** Down the sweep the false positive rate rises and the miss rate falls, so the lesser peaks where they meet. */
export const equalErrorRate: Scalar = {
  title: 'Equal error rate',
  isLowerBetter: true,
  maxima: 1,
  isSampled: true,

  add({ tp, fp }, first, last, { positive, negative }, sums) {
    const gapAt = (point: number) => 1 - tp[point] / positive - fp[point] / negative
    if (!(gapAt(first) > 0)) return sums.raise(0, 1 - tp[first] / positive)
    const before = lastBetween(first, last, (point) => gapAt(point) > 0)
    if (before === last) return sums.raise(0, fp[last] / negative)
    const share = gapAt(before) / (gapAt(before) - gapAt(before + 1))
    sums.raise(0, (fp[before] + share * (fp[before + 1] - fp[before])) / negative)
  },

  finish: (sums, totals) => (hasBothClasses(totals) ? sums.get(0) : NaN),
}
