// The variance of ROC AUC, after DeLong, DeLong and Clarke-Pearson (1988). A row's placement is the
// share of the other class that scores above it, with ties counting half. AUC is a mean of
// placements, so its variance comes from their spread in each class.

import type { Points } from '../backend/backend.js'
import { type Fold, inSmallBlocks, type Totals } from './fold.js'

/** `squares` is the sum of squared distances from the mean. */
export interface Moments {
  count: number
  mean: number
  squares: number
}

/** Chan's formula, which subtracts no large numbers. */
export function joinMoments(left: Moments, right: Moments): Moments {
  if (left.count === 0 || right.count === 0) return left.count === 0 ? right : left
  const count = left.count + right.count
  const gap = right.mean - left.mean
  return {
    count,
    mean: left.mean + (gap * right.count) / count,
    squares: left.squares + right.squares + (gap * gap * left.count * right.count) / count,
  }
}

/** `sum` and `squares` are of distances from `origin`, which keeps them small. */
function momentsOf(count: number, origin: number, sum: number, squares: number): Moments {
  return { count, mean: origin + sum / count, squares: Math.max(0, squares - (sum * sum) / count) }
}

/** Of the positives' placements in a block and the negatives', in units of half a row. */
export function placementsBetween({ tp, fp }: Points, first: number, last: number): Moments[] {
  const positiveOrigin = fp[first] + fp[last]
  const negativeOrigin = tp[first] + tp[last]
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
  return [
    momentsOf(tp[last] - tp[first], positiveOrigin, positiveSum, positiveSquares),
    momentsOf(fp[last] - fp[first], negativeOrigin, negativeSum, negativeSquares),
  ]
}

/** One class's part of the variance. `others` is the number of rows in the other class. */
export function varianceOfMean({ count, squares }: Moments, others: number): number {
  return count > 1 ? squares / (2 * others) ** 2 / (count - 1) / count : NaN
}

/** Hanley and McNeil's (1982), which needs only the AUC and the size of each class. */
export function hanleyMcNeilVariance(auc: number, positives: number, negatives: number): number {
  const square = auc * auc
  const ofPositives = (positives - 1) * (auc / (2 - auc) - square)
  const ofNegatives = (negatives - 1) * ((2 * square) / (1 + auc) - square)
  return (auc - square + ofPositives + ofNegatives) / (positives * negatives)
}

export function delongFold({ positive, negative }: Totals): Fold<number, Moments[]> {
  return inSmallBlocks({
    of: (points) => placementsBetween(points, 0, points.size),
    join: (upper, lower) => upper.map((moments, side) => joinMoments(moments, lower[side])),
    finish: ([positives, negatives]) =>
      varianceOfMean(positives, negative) + varianceOfMean(negatives, positive),
  })
}
