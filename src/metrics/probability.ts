// From a score to the probability that it stands for.

import type { OddsScale } from '../backend/points.js'
import { type Fold, summing } from './fold.js'
import type { IsotonicMap } from './isotonic.js'
import { interpolator } from './isotonic.js'
import { shifted } from './prior.js'
import type { ScoreSpread } from './spread.js'

/** A score this far outside [0, 1] is taken for a probability with a rounding error. */
const SLACK = 1e-4

/**
 * The logit that a probability of 1 counts as. As in scikit-learn, it is one epsilon short of 1.
 */
const CERTAIN_LOGIT = -Math.log(Number.EPSILON)

/** A map from score to probability. These keys are public. */
export type Recalibration =
  | ({ method: 'isotonic' } & IsotonicMap)
  | {
      method: 'sigmoid'
      /** The probability is sigmoid(intercept + slope × input). */
      input: 'logit' | 'score'
      slope: number
      intercept: number
    }

export interface ScoreScale extends OddsScale {
  /** Overrides `logits` and `oddsFactor`. Null if it could not be fitted. */
  recalibration?: Recalibration | null
}

export function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit))
}

export function logitOf(probability: number): number {
  return Math.log(probability / (1 - probability))
}

/** The log loss of a row whose true class was given this logit. It cannot overflow. */
export function logitLoss(logit: number): number {
  return Math.max(0, -logit) + Math.log1p(Math.exp(-Math.abs(logit)))
}

const clipped = (score: number) => Math.max(0, Math.min(1, score))

export function toProbability(scale: ScoreScale): (score: number) => number {
  const { logits, oddsFactor = 1, recalibration: map } = scale
  if (map?.method === 'isotonic') return interpolator(map)
  if (map) {
    const logitAt = toLogit(scale)
    return (score) => sigmoid(logitAt(score))
  }
  const shift = Math.log(oddsFactor)
  return logits ? (score) => sigmoid(score + shift) : (score) => shifted(clipped(score), oddsFactor)
}

/** The logits are finite, and keep the order of the scores unless some are infinite. */
export function toLogit({
  logits,
  oddsFactor = 1,
  recalibration: map,
}: ScoreScale): (score: number) => number {
  if (map?.method === 'isotonic') {
    const [probabilityOf, logitAt] = [interpolator(map), toLogit({})]
    return (score) => logitAt(probabilityOf(score))
  }
  if (map) {
    const inputOf = toLogit({ logits: map.input === 'score' })
    return (score) => map.intercept + map.slope * inputOf(score)
  }
  const shift = Math.log(oddsFactor)
  return logits
    ? (score) => (Number.isFinite(score) ? score + shift : Math.sign(score) * CERTAIN_LOGIT)
    : (score) => Math.max(-CERTAIN_LOGIT, Math.min(CERTAIN_LOGIT, logitOf(clipped(score)) + shift))
}

/** The scores at and beyond which a probability is 0 or 1, and so has no logit. */
export function certainScores({
  logits,
  recalibration: map,
}: ScoreScale): [low: number, high: number] {
  if (map?.method !== 'isotonic')
    return (map ? map.input === 'score' : logits) ? [-Infinity, Infinity] : [0, 1]
  const { scores, probabilities } = map
  return [
    scores[probabilities.lastIndexOf(0)] ?? -Infinity,
    scores[probabilities.indexOf(1)] ?? Infinity,
  ]
}

/** The log-likelihood ratio of reading the scores from -1 to 0 as log-probabilities, not logits. */
export const logProbabilityFold: Fold<number> = /* @__PURE__ */ summing(
  ({ size, thresholds, tp, fp }) => {
    let evidence = 0
    for (let point = 1; point <= size && thresholds[point] > -1; point++) {
      if (thresholds[point] > 0) break
      const [asLog, asLogit] = [
        Math.min(0.999, Math.exp(thresholds[point])),
        sigmoid(thresholds[point]),
      ]
      evidence +=
        (tp[point] - tp[point - 1]) * Math.log(asLog / asLogit) +
        (fp[point] - fp[point - 1]) * Math.log((1 - asLog) / (1 - asLogit))
    }
    return evidence
  },
  (total) => total,
)

export function givesProbabilities(
  { lowest, highest }: ScoreSpread,
  { logits, recalibration: map }: ScoreScale,
): boolean {
  if (map === null || (map?.method === 'sigmoid' && map.slope <= 0)) return false
  const takesAny = map ? map.method === 'isotonic' || map.input === 'score' : logits
  return !!takesAny || (lowest >= -SLACK && highest <= 1 + SLACK)
}
