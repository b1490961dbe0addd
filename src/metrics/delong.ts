// The variance of ROC AUC, after DeLong, DeLong and Clarke-Pearson (1988). A row's placement is the
// share of the other class that scores above it, with ties counting half. AUC is a mean of
// placements, so its variance comes from their spread in each class.

import type { Fold, Totals } from './fold.js'

/** `squares` is the sum of squared distances from the mean. */
export interface Moments {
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

/** Of one class's placements in a block, in units of half a row of the other. */
function placementsIn(size: number, own: Float64Array, other: Float64Array): Moments {
  const origin = other[0] + other[size]
  let sum = 0
  let squares = 0
  for (let point = 1; point <= size; point++) {
    const offset = other[point - 1] + other[point] - origin
    const weighted = (own[point] - own[point - 1]) * offset
    sum += weighted
    squares += weighted * offset
  }
  const count = own[size] - own[0]
  return { count, mean: origin + sum / count, squares: Math.max(0, squares - (sum * sum) / count) }
}

/** One class's part of the variance. `others` is the number of rows in the other class. */
export function varianceOfMean({ count, squares }: Moments, others: number): number {
  return count > 1 ? squares / (2 * others) ** 2 / (count - 1) / count : NaN
}

export function delongFold({ positive, negative }: Totals): Fold<number, Moments[]> {
  return {
    of: ({ size, tp, fp }) => [placementsIn(size, tp, fp), placementsIn(size, fp, tp)],
    join: (upper, lower) => upper.map((moments, side) => joinMoments(moments, lower[side])),
    finish: ([positives, negatives]) =>
      varianceOfMean(positives, negative) + varianceOfMean(negatives, positive),
  }
}
