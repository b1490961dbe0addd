// Net benefit, after Vickers and Elkin (2006).

import type { FloatWidth } from './float-width.js'
import { type Fold, lastPointWhere, type Totals } from './fold.js'
import { oddsOf } from './prior.js'
import { type ScoreScale, toProbability } from './probability.js'
import { ROUNDING } from './rounding.js'
import { cutoffOf, FLAG_NOTHING, type Vertex, vertexOf } from './vertex.js'

const CURVE_STEPS = 100

/** For each row: true positives, less false ones at the odds of the threshold. */
export interface NetBenefit {
  threshold: number
  netBenefit: number
  /** The same where every row is flagged. */
  treatAll: number
}

/** The thresholds of a decision curve. Where only low risks matter, it stops at twice the highest. */
export function curveThresholds(asked: readonly number[]): number[] {
  const highest = Math.max(...asked)
  const end = highest < 0.1 ? 2 * highest : 1
  return Array.from({ length: CURVE_STEPS - 1 }, (_, step) => (end * (step + 1)) / CURVE_STEPS)
}

export function netBenefitFold(
  risks: readonly number[],
  plan: ScoreScale & { floatWidth?: FloatWidth },
  { positive, negative }: Totals,
): Fold<NetBenefit[], (Vertex | null)[]> {
  const probabilityOf = toProbability(plan)
  const isComputed = plan.logits || (plan.oddsFactor ?? 1) !== 1
  // A computed probability may fall a rounding error short of a threshold that it equals.
  const cutoffs = risks.map((risk) =>
    isComputed ? risk * (1 - ROUNDING) : cutoffOf(risk, plan.floatWidth),
  )
  const benefitOf = (tp: number, fp: number, risk: number) =>
    (tp - fp * oddsOf(risk)) / (positive + negative)
  return {
    of: (points) =>
      cutoffs.map((cutoff) => {
        const last = lastPointWhere(points, (at) => probabilityOf(points.thresholds[at]) >= cutoff)
        return last > 0 ? vertexOf(points, last) : null
      }),
    join: (upper, lower) => lower.map((vertex, index) => vertex ?? upper[index]),
    finish: (vertices) =>
      risks.map((threshold, index) => {
        const { tp, fp } = vertices[index] ?? FLAG_NOTHING
        return {
          threshold,
          netBenefit: benefitOf(tp, fp, threshold),
          treatAll: benefitOf(positive, negative, threshold),
        }
      }),
  }
}
