// Net benefit, after Vickers and Elkin (2006).

import type { FloatWidth } from './float-width.js'
import { lastBetween, type Totals } from './fold.js'
import type { Interval } from './interval.js'
import { oddsOf } from './prior.js'
import { type ScoreScale, toProbability } from './probability.js'
import { ROUNDING } from './rounding.js'
import type { Finish, Statistic } from './statistic.js'
import { cutoffOf } from './vertex.js'

const CURVE_STEPS = 100

type Weights = Pick<Totals, 'positive' | 'negative'>

/** True positives minus false positives times the threshold's odds, divided by all rows. */
export interface NetBenefit {
  threshold: number
  netBenefit: number
  /** The net benefit of flagging every row. */
  treatAll: number
  /** The bootstrap interval of `netBenefit`, if `metrics` names it. */
  interval?: Interval
}

/**
 * The thresholds of a decision curve. Where only low risks matter, it stops at twice the highest.
 */
export function curveThresholds(asked: readonly number[]): number[] {
  const highest = Math.max(...asked)
  const end = highest < 0.1 ? 2 * highest : 1
  return Array.from({ length: CURVE_STEPS - 1 }, (_, step) => (end * (step + 1)) / CURVE_STEPS)
}

const benefitOf = (tp: number, fp: number, risk: number, { positive, negative }: Weights) =>
  (tp - fp * oddsOf(risk)) / (positive + negative)

export const benefitName = (risk: number) => `netBenefit ${risk}`

export function benefits(
  risks: readonly number[],
  plan: ScoreScale & { floatWidth?: FloatWidth },
): Statistic {
  const probabilityOf = toProbability(plan)
  const isComputed = plan.logits || !!plan.recalibration || (plan.oddsFactor ?? 1) !== 1
  // A computed probability may fall a rounding error short of a threshold that it equals.
  const cutoffs = risks.map((risk) =>
    isComputed ? risk * (1 - ROUNDING) : cutoffOf(risk, plan.floatWidth),
  )
  const figures = risks.map((risk, at): [string, Finish] => [
    benefitName(risk),
    (sums, totals) => benefitOf(sums.get(2 * at), sums.get(2 * at + 1), risk, totals),
  ])
  return {
    maxima: 2 * risks.length,
    add({ thresholds, tp, fp }, first, last, _, sums) {
      for (const [at, cutoff] of cutoffs.entries()) {
        const point = lastBetween(first, last, (each) => probabilityOf(thresholds[each]) >= cutoff)
        if (point === first) continue
        sums.raise(2 * at, tp[point])
        sums.raise(2 * at + 1, fp[point])
      }
    },
    figures: Object.fromEntries(figures),
  }
}

/** `figures` are those of `benefits`. */
export function netBenefitsOf(
  risks: readonly number[],
  figures: Record<string, number>,
  totals: Weights,
): NetBenefit[] {
  return risks.map((threshold) => ({
    threshold,
    netBenefit: figures[benefitName(threshold)],
    treatAll: benefitOf(totals.positive, totals.negative, threshold, totals),
  }))
}
