// The variance of ROC AUC, after DeLong, DeLong and Clarke-Pearson (1988). A row's placement is the
// share of the other class that scores above it, with ties counting half. AUC is a mean of
// placements, so its variance comes from their spread in each class.

import type { StudyKernels } from '../backend/study-kernels.js'
import type { Statistic, Sums } from './statistic.js'

/** `squares` is the sum of squared distances from the mean. */
interface Moments {
  count: number
  mean: number
  squares: number
}

/** Chan's formula, which subtracts no large numbers. */
function joinMoments(left: Moments, right: Moments): Moments {
  if (left.count === 0 || right.count === 0) return left.count === 0 ? right : left
  const count = left.count + right.count
  const gap = right.mean - left.mean
  return {
    count,
    mean: left.mean + (gap * right.count) / count,
    squares: left.squares + right.squares + (gap * gap * left.count * right.count) / count,
  }
}

/** Moments take three slots. */
function momentsAt(sums: Sums, slot: number): Moments {
  return { count: sums.get(slot), mean: sums.get(slot + 1), squares: sums.get(slot + 2) }
}

export function addMoments(sums: Sums, slot: number, more: Moments): void {
  const { count, mean, squares } = joinMoments(momentsAt(sums, slot), more)
  sums.set(slot, count)
  sums.set(slot + 1, mean)
  sums.set(slot + 2, squares)
}

/** `sum` and `squares` are of distances from `origin`, which keeps them small. */
export function momentsOf(count: number, origin: number, sum: number, squares: number): Moments {
  return { count, mean: origin + sum / count, squares: Math.max(0, squares - (sum * sum) / count) }
}

/**
 * One class's part of the variance. `others` is the other class's weight, and `size` is this
 * class's effective number of rows.
 */
function varianceOfMean({ count, squares }: Moments, others: number, size = count): number {
  return size > 1 ? squares / (2 * others) ** 2 / (size - 1) / count : NaN
}

const NEGATIVES = 0
const POSITIVES = 3

/** The moments of the negatives' placements and of the positives', in units of half a row. */
export const placementMoments: Statistic<'variance'> = {
  sums: 6,
  isSampled: true,

  join(upper, lower) {
    addMoments(upper, NEGATIVES, momentsAt(lower, NEGATIVES))
    addMoments(upper, POSITIVES, momentsAt(lower, POSITIVES))
  },

  figures: {
    variance(sums, { positiveSize, negativeSize }) {
      if (sums.get(POSITIVES) === 0) return NaN
      const [negatives, positives] = [momentsAt(sums, NEGATIVES), momentsAt(sums, POSITIVES)]
      return (
        varianceOfMean(positives, negatives.count, positiveSize) +
        varianceOfMean(negatives, positives.count, negativeSize)
      )
    },
  },
}

const placementSums = new Float64Array(4)

const sumPlacements: StudyKernels['sumPlacements'] = (
  { tp, fp },
  first,
  last,
  negativeOrigin,
  positiveOrigin,
) => {
  let positiveSum = 0
  let positiveSquares = 0
  let negativeSum = 0
  let negativeSquares = 0
  for (let point = first + 1, tpBefore = tp[first], fpBefore = fp[first]; point <= last; point++) {
    const hits = tp[point]
    const alarms = fp[point]
    const ofPositive = fpBefore + alarms - positiveOrigin
    const ofNegative = tpBefore + hits - negativeOrigin
    positiveSum += (hits - tpBefore) * ofPositive
    positiveSquares += (hits - tpBefore) * ofPositive * ofPositive
    negativeSum += (alarms - fpBefore) * ofNegative
    negativeSquares += (alarms - fpBefore) * ofNegative * ofNegative
    tpBefore = hits
    fpBefore = alarms
  }
  placementSums.set([negativeSum, negativeSquares, positiveSum, positiveSquares])
  return placementSums
}

/** A cell with fewer than `least` rows of a class is skipped, and its variance is NaN. */
export function delong(least: number): Statistic<'variance'> {
  return {
    ...placementMoments,
    add(points, first, last, { positiveRows, negativeRows }, sums) {
      if (positiveRows < least || negativeRows < least) return
      const { tp, fp, study } = points
      const positiveOrigin = fp[first] + fp[last]
      const negativeOrigin = tp[first] + tp[last]
      const found = (study?.sumPlacements ?? sumPlacements)(
        points,
        first,
        last,
        negativeOrigin,
        positiveOrigin,
      )
      addMoments(
        sums,
        NEGATIVES,
        momentsOf(fp[last] - fp[first], negativeOrigin, found[0], found[1]),
      )
      addMoments(
        sums,
        POSITIVES,
        momentsOf(tp[last] - tp[first], positiveOrigin, found[2], found[3]),
      )
    },
  }
}

/** Hanley and McNeil's (1982) variance, which needs only the AUC and the size of each class. */
export function hanleyMcNeilVariance(auc: number, positives: number, negatives: number): number {
  const square = auc * auc
  const ofPositives = (positives - 1) * (auc / (2 - auc) - square)
  const ofNegatives = (negatives - 1) * ((2 * square) / (1 + auc) - square)
  return (auc - square + ofPositives + ofNegatives) / (positives * negatives)
}
