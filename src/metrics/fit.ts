// How far chance can move a model's ROC AUC on its training rows, and the gap to that on other
// rows.

import { hanleyMcNeilVariance } from './delong.js'

/** One-sided at 2.5%. */
const CRITICAL_Z = 1.96

export type ClassSizes = Record<'positives' | 'negatives', number>

/** One table's ROC AUC, and how many independent rows it rests on. */
export interface AucEstimate extends ClassSizes {
  rocAuc: number
  /** DeLong's. Weighted rows have none. */
  variance?: number
}

export const rarerClassSize = ({ positives, negatives }: ClassSizes) =>
  Math.min(positives, negatives)

/**
 * Discounts over-sampled positives, which are not independent. Their copies are estimated from the
 * ratio of the two tables' odds of a positive. Under-sampling raises those odds too, so the
 * training rows are taken to have at least as many real positives as were held out.
 */
export function withoutOverSampling(
  training: AucEstimate,
  held: AucEstimate,
  trainingOdds: number,
  heldOdds: number,
): AucEstimate {
  const copies = Math.max(1, Math.min(trainingOdds / heldOdds, training.positives / held.positives))
  return {
    ...training,
    positives: training.positives / copies,
    variance: training.variance === undefined ? undefined : training.variance * copies,
  }
}

/**
 * A few rows can give an AUC near 1, and so a variance near 0, by luck. The variance is therefore
 * at least what `supposedAuc` would give. With weights it is Birnbaum and Klose's upper bound.
 */
function varianceOf(estimate: AucEstimate, supposedAuc: number): number {
  const { rocAuc, variance, positives, negatives } = estimate
  if (variance !== undefined)
    return Math.max(variance, hanleyMcNeilVariance(supposedAuc, positives, negatives))
  return Math.max(rocAuc * (1 - rocAuc), supposedAuc * (1 - supposedAuc)) / rarerClassSize(estimate)
}

/** How far chance may put the estimate from `supposedAuc`. */
export function chanceMargin(estimate: AucEstimate, supposedAuc: number): number {
  return CRITICAL_Z * Math.sqrt(varianceOf(estimate, supposedAuc))
}

/** The widest gap that chance gives where both tables have the same true AUC. */
export function chanceGap(training: AucEstimate, held: AucEstimate): number {
  const [inTraining, inHeld] = [training, held].map(rarerClassSize)
  const pooled = (training.rocAuc * inTraining + held.rocAuc * inHeld) / (inTraining + inHeld)
  return Math.hypot(chanceMargin(training, pooled), chanceMargin(held, pooled))
}
