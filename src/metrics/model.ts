// What one pass over a model's sweep gives: statistics for every cell, and folds for the whole
// table.

import { type CalibrationPlan, type Reliability, reliabilityFold } from './calibration.js'
import { SCALARS } from './catalogue.js'
import { type ChoiceOptions, choiceFold } from './choice.js'
import { type Decile, decilesFold } from './deciles.js'
import type { DecisionPlan } from './decision.js'
import { delong } from './delong.js'
import { type ClassQuantiles, quantilesFold } from './distribution.js'
import type { FloatWidth } from './float-width.js'
import { type Fold, mapped, type Totals, together } from './fold.js'
import type { IsotonicMap } from './isotonic.js'
import { isotonicFold } from './isotonic.js'
import type { Losses } from './losses.js'
import { losses } from './losses.js'
import type { Scalar } from './metric.js'
import { benefits, type NetBenefit, netBenefitsOf } from './net-benefit.js'
import { outlineFold } from './outline.js'
import { reweighting } from './prior.js'
import { logProbabilityFold, type ScoreScale } from './probability.js'
import { ranking } from './ranking.js'
import { partialArea } from './roc-auc.js'
import { type FittedRows, fittedRowsFold } from './separation.js'
import { type ScoreSpread, spreadFold } from './spread.js'
import { foldOf, type Statistic } from './statistic.js'
import type { Strata } from './strata.js'
import { strataFold } from './strata.js'
import { belowFold, cutoffOf, flagging, presenceFold, type Vertex } from './vertex.js'

export const DEFAULT_THRESHOLD = 0.5

/** What to compute, as plain data that another thread can be sent. */
export interface ModelPlan extends DecisionPlan, ScoreScale {
  /**
   * The whole table's totals as sampled. `totals` are after any reweighting to a true prevalence.
   */
  sampled: Totals
  totals: Totals
  /** NaN flags nothing. */
  threshold?: number
  floatWidth?: FloatWidth
  choice?: ChoiceOptions
  maxFpr?: number
  /** The fewest rows of each class for which DeLong's variance is wanted. */
  delongFrom?: number
  losses?: boolean
  reliability?: CalibrationPlan
  /** The thresholds of risk for net benefit: those asked for, and those to draw. */
  netBenefit?: readonly number[]
  decisionCurve?: readonly number[]
  deciles?: boolean
  quantiles?: boolean
  outline?: boolean
  strata?: boolean
  isotonic?: boolean
}

export const thresholdOf = ({ logits, threshold = logits ? 0 : DEFAULT_THRESHOLD }: ModelPlan) =>
  threshold

/** Reweighting a class changes precision but not the ROC curve, which keeps its exact counts. */
function rankingStatistics({ negativeScale }: Totals): Statistic[] {
  if (negativeScale === 1) return [ranking]
  const { rocAuc, ks, ...ofPrecision } = ranking.figures
  return [
    { ...ranking, isSampled: true, figures: { rocAuc, ks } },
    { ...ranking, figures: ofPrecision },
  ]
}

export function statisticsOf(plan: ModelPlan): Statistic[] {
  const { maxFpr, delongFrom, costs, netBenefit } = plan
  const scalars = Object.entries<Scalar>(SCALARS).map(([name, scalar]) => ({
    ...scalar,
    figures: { [name]: scalar.finish },
  }))
  const hasRowCosts = costs?.falseAlarm === null || costs?.miss === null
  return [
    ...rankingStatistics(plan.totals),
    ...scalars,
    flagging(cutoffOf(thresholdOf(plan), plan.floatWidth), hasRowCosts),
    maxFpr !== undefined && partialArea(maxFpr),
    delongFrom !== undefined && delong(delongFrom),
    plan.losses && losses(plan),
    netBenefit && benefits(netBenefit, plan),
  ].filter((each) => !!each)
}

/** The results of the folds, which only the whole table has. */
export interface Folded {
  spread: ScoreSpread
  chosen?: Vertex
  /** Where the plan has a threshold: the highest score that it does not flag. */
  highestUnflagged?: number
  /** Whether a score that is the threshold, rounded to float32, went unflagged. */
  missesFloat32?: boolean
  calibration?: Reliability
  /** With calibration: the rows that the logistic fit can use. */
  fitted?: FittedRows
  /** With logits: the evidence that they are log-probabilities. */
  asLogProbabilities?: number
  decisionCurve?: NetBenefit[]
  deciles?: Decile[]
  quantiles?: ClassQuantiles
  outline?: Vertex[]
  strata?: Strata
  isotonic?: IsotonicMap
  /** With a recalibration: the calibration of the scores before it. */
  unmapped?: Losses & Pick<Reliability, 'ece'>
}

function unmappedFold(plan: CalibrationPlan, totals: Totals): Fold<Folded['unmapped']> {
  const both = together({ sums: foldOf(losses(plan), totals), bins: reliabilityFold(plan, totals) })
  return mapped(both, ({ sums, bins }) => ({ ...sums, ece: bins.ece }))
}

export function modelFold(plan: ModelPlan): Fold<Folded, unknown[]> {
  const { sampled, totals, choice, logits, recalibration, decisionCurve: risks } = plan
  const threshold = thresholdOf(plan)
  const asSampled = together({
    spread: spreadFold(sampled),
    strata: plan.strata ? strataFold(sampled) : undefined,
    asLogProbabilities: logits ? logProbabilityFold : undefined,
    highestUnflagged:
      plan.threshold === undefined ? undefined : belowFold(cutoffOf(threshold, plan.floatWidth)),
    missesFloat32:
      (plan.floatWidth ?? 64) === 64 && cutoffOf(threshold, 32) < threshold
        ? presenceFold(Math.fround(threshold))
        : undefined,
  })
  const reweighted = together({
    chosen: choice && choiceFold(choice, totals, plan.costs),
    calibration:
      plan.reliability && reliabilityFold({ ...plan.reliability, recalibration }, totals),
    unmapped:
      recalibration && plan.reliability ? unmappedFold(plan.reliability, totals) : undefined,
    isotonic: plan.isotonic ? isotonicFold : undefined,
    fitted: plan.losses ? fittedRowsFold(plan) : undefined,
    decisionCurve:
      risks &&
      mapped(foldOf(benefits(risks, plan), totals), (found) => netBenefitsOf(risks, found, totals)),
    deciles: plan.deciles ? decilesFold(totals) : undefined,
    quantiles: plan.quantiles ? quantilesFold(totals) : undefined,
    outline: plan.outline ? outlineFold(totals) : undefined,
  })
  return mapped(
    together({ asSampled, reweighted: reweighting(reweighted, totals) }),
    (results) => ({
      ...results.asSampled,
      ...results.reweighted,
    }),
  )
}
