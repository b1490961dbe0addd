// Two corrections for class shares that are not the true ones. If the rows being evaluated were
// sampled, their negatives are reweighted. If the model was trained on resampled rows, its
// probabilities are shifted.

import type { Points } from '../backend/points.js'
import { type Fold, inSmallBlocks, type Totals } from './fold.js'

export function oddsOf(share: number): number {
  return share / (1 - share)
}

/** Positives keep their weight, so they still count real rows. */
export function reweighted(totals: Totals, truePrevalence: number): Totals {
  const negativeScale = totals.positive / totals.negative / oddsOf(truePrevalence)
  return negativeScale > 0 && negativeScale < Infinity ? scaledBy(totals, negativeScale) : totals
}

function scaledBy(totals: Totals, negativeScale: number): Totals {
  if (negativeScale === 1) return totals
  return { ...totals, negative: totals.negative * negativeScale, negativeScale, weighted: true }
}

export function scaledPoints(points: Points, negativeScale: number): Points {
  const { size, thresholds, tp, fp, costs } = points
  const scale = (values: Float64Array) =>
    values.subarray(0, size + 1).map((value) => value * negativeScale)
  return {
    size,
    thresholds,
    tp,
    fp: scale(fp),
    costs: costs && { tp: costs.tp, fp: scale(costs.fp) },
  }
}

/** The fold, fed points whose negatives are reweighted. */
export function reweighting<Result, Summary>(
  fold: Fold<Result, Summary>,
  { negativeScale }: Totals,
): Fold<Result, Summary> {
  if (negativeScale === 1) return fold
  return inSmallBlocks({ ...fold, of: (points) => fold.of(scaledPoints(points, negativeScale)) })
}

/** The probability whose odds are `oddsFactor` times those of `probability`. */
export function shifted(probability: number, oddsFactor: number): number {
  return oddsFactor === 1
    ? probability
    : (oddsFactor * probability) / (oddsFactor * probability + (1 - probability))
}
