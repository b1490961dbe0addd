// Everything that one pass over a model's sweep gives.

import { type Calibration, type CalibrationPlan, calibrationFold } from './calibration.js'
import { type ChoiceOptions, choiceFold } from './choice.js'
import { type Decile, decilesFold } from './deciles.js'
import type { DecisionPlan } from './decision.js'
import { delongFold } from './delong.js'
import { type ClassQuantiles, quantilesFold } from './distribution.js'
import type { FloatWidth } from './float-width.js'
import { type Fold, mapped, type Totals, together } from './fold.js'
import { type NetBenefit, netBenefitFold } from './net-benefit.js'
import { outlineFold } from './outline.js'
import { reweighting } from './prior.js'
import { givesProbabilities, logProbabilityFold, type ScoreScale } from './probability.js'
import { type Ranking, rankingFold } from './ranking.js'
import { type PartialAuc, partialAucFold } from './roc-auc.js'
import type { Scalar } from './scalar.js'
import * as listed from './scalars.js'
import { type FittedRows, fittedRowsFold } from './separation.js'
import { areProbabilities, type ScoreSpread, spreadFold } from './spread.js'
import { belowFold, cutoffOf, presenceFold, thresholdFold, type Vertex } from './vertex.js'

export const DEFAULT_THRESHOLD = 0.5

export type Scalars = Record<keyof typeof listed, number>
export const SCALARS = listed as Record<keyof Scalars, Scalar>

function scalarsFold(totals: Totals): Fold<Scalars> {
  const folds = Object.entries<Scalar>(SCALARS).map(([name, { fold }]) => [name, fold(totals)])
  return together(Object.fromEntries(folds)) as Fold<Scalars>
}

/** What to compute, as plain data that another thread can be sent. */
export interface ModelPlan extends DecisionPlan, ScoreScale {
  /** Of the rows as they are, and after any reweighting to a true prevalence. */
  sampled: Totals
  totals: Totals
  /** NaN flags nothing. */
  threshold?: number
  floatWidth?: FloatWidth
  choice?: ChoiceOptions
  maxFpr?: number
  delong?: boolean
  calibration?: CalibrationPlan
  /** The thresholds of risk for net benefit: those asked for, and those to draw. */
  netBenefit?: readonly number[]
  decisionCurve?: readonly number[]
  deciles?: boolean
  quantiles?: boolean
  outline?: boolean
}

export interface Model extends Ranking {
  scalars: Scalars
  spread: ScoreSpread
  /** Undefined where the scores are not probabilities, and no threshold was given or chosen. */
  flagged?: Vertex
  /** Where the plan has a threshold: the highest score that it does not flag. */
  highestUnflagged?: number
  /** Whether a score that is the threshold, rounded to float32, went unflagged. */
  missesFloat32?: boolean
  partialAuc?: PartialAuc
  variance?: number
  calibration?: Calibration
  /** With calibration. */
  fitted?: FittedRows
  /** With logits: the evidence that they are log-probabilities. */
  asLogProbabilities?: number
  netBenefit?: NetBenefit[]
  decisionCurve?: NetBenefit[]
  deciles?: Decile[]
  quantiles?: ClassQuantiles
  outline?: Vertex[]
}

export function modelFold(plan: ModelPlan): Fold<Model, unknown[]> {
  const {
    sampled,
    totals,
    maxFpr,
    choice,
    logits,
    threshold = logits ? 0 : DEFAULT_THRESHOLD,
  } = plan
  // Reweighting a class changes nothing on the ROC curve, so these keep their exact counts.
  const asSampled = together({
    ranking: rankingFold(sampled),
    partialAuc: maxFpr === undefined ? undefined : partialAucFold(sampled, maxFpr),
    variance: plan.delong ? delongFold(sampled) : undefined,
    spread: spreadFold(sampled),
    asLogProbabilities: logits ? logProbabilityFold : undefined,
    highestUnflagged:
      plan.threshold === undefined ? undefined : belowFold(cutoffOf(threshold, plan.floatWidth)),
    missesFloat32:
      (plan.floatWidth ?? 64) === 64 && cutoffOf(threshold, 32) < threshold
        ? presenceFold(Math.fround(threshold))
        : undefined,
  })
  const reweighted = together({
    scalars: scalarsFold(totals),
    precision: totals.negativeScale === 1 ? undefined : rankingFold(totals),
    flagged: (choice
      ? choiceFold(choice, totals, plan.costs)
      : thresholdFold(threshold, plan.floatWidth)) as Fold<Vertex>,
    calibration: plan.calibration && calibrationFold(plan.calibration, totals),
    fitted: plan.calibration && fittedRowsFold(plan),
    netBenefit: plan.netBenefit && netBenefitFold(plan.netBenefit, plan, totals),
    decisionCurve: plan.decisionCurve && netBenefitFold(plan.decisionCurve, plan, totals),
    deciles: plan.deciles ? decilesFold(totals) : undefined,
    quantiles: plan.quantiles ? quantilesFold(totals) : undefined,
    outline: plan.outline ? outlineFold(totals) : undefined,
  })
  return mapped(together({ asSampled, reweighted: reweighting(reweighted, totals) }), (results) => {
    const { ranking, ...ofSampled } = results.asSampled
    const { precision: { averagePrecision, prAuc } = ranking, ...ofReweighted } = results.reweighted
    const model: Model = Object.assign(ranking, ofSampled, ofReweighted, {
      averagePrecision,
      prAuc,
    })
    if (!givesProbabilities(model.spread, logits))
      model.calibration = model.netBenefit = model.decisionCurve = undefined
    const hasThreshold = choice || plan.threshold !== undefined || logits
    if (!hasThreshold && !areProbabilities(model.spread)) model.flagged = undefined
    return model
  })
}
