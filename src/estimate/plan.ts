// From options to what the folds must compute.

import type { Tally } from '../backend/backend.js'
import { DEFAULT_BINS } from '../metrics/calibration.js'
import { choiceIn } from '../metrics/choice.js'
import type { Costs } from '../metrics/costs.js'
import { hasBothClasses, type Totals, totalsOf } from '../metrics/fold.js'
import type { ModelPlan } from '../metrics/model.js'
import { curveThresholds } from '../metrics/net-benefit.js'
import { oddsOf, reweighted } from '../metrics/prior.js'
import { resamplingOf, valueFor } from '../options/per-model.js'
import type { Settings } from '../options/settings.js'
import { DEFAULT_LEVEL } from '../options/types.js'

/** A cost that is not a number stands for a column of them. */
type CostOptions = Partial<Record<'costFp' | 'costFn', unknown>>

export function costConstantsOf({ costFp, costFn }: CostOptions): Costs | undefined {
  const constant = (cost: unknown) => (typeof cost === 'number' ? cost : null)
  return costFp === undefined ? undefined : { falseAlarm: constant(costFp), miss: constant(costFn) }
}

/**
 * What the model's odds must be multiplied by to suit the true prevalence. NaN if that is unknown.
 */
function oddsFactorOf(settings: Settings, totals: Totals, model: string): number | undefined {
  const { prevalence, negativeRate } = resamplingOf(settings, model)
  if (!prevalence) return negativeRate
  return hasBothClasses(totals) ? totals.positive / totals.negative / oddsOf(prevalence) : NaN
}

export function planOf(options: Settings, tally: Tally, model = ''): ModelPlan {
  const {
    threshold,
    beta,
    zeroDivision,
    maxFpr,
    best,
    truePrevalence,
    bins = DEFAULT_BINS.bins,
    binning = DEFAULT_BINS.binning,
  } = options
  // The logits of classes have become probabilities as they were read.
  const logits = options.logits && !options.multiclass
  const sampled = totalsOf(tally, !!options.weight)
  // A page always shows calibration and quantiles. The report holds them only on request.
  const showsAll = options.plots === 'all'
  const judgesFit = options.train || options.isTraining
  const totals = truePrevalence ? reweighted(sampled, truePrevalence) : sampled
  const chosenBeta = Number(best?.slice(1))
  const shift = oddsFactorOf(options, totals, model)
  const oddsFactor = shift ?? 1
  const netBenefit = oddsFactor > 0 ? options.netBenefit : undefined
  const level = options.cluster ? undefined : (options.level ?? DEFAULT_LEVEL)
  return {
    sampled,
    totals,
    threshold: valueFor(threshold, model),
    oddsFactor: shift,
    logits,
    choice: choiceIn(options),
    costs: costConstantsOf(options),
    beta: beta ?? ([1, 2, 0.5, NaN].includes(chosenBeta) ? undefined : chosenBeta),
    zeroDivision,
    maxFpr,
    delongFrom: (showsAll || judgesFit ? !options.weight : options.ci === 'delong') ? 0 : undefined,
    losses: options.calibration && oddsFactor > 0,
    reliability:
      (options.calibration || showsAll) && oddsFactor > 0
        ? { bins, binning, oddsFactor, logits, level }
        : undefined,
    netBenefit,
    decisionCurve: netBenefit && options.plots ? curveThresholds(netBenefit) : undefined,
    deciles: options.deciles,
    isotonic: options.isChoosing && options.recalibrate === 'isotonic',
    strata: !options.hasNoLabels && !!(options.by || options.find),
    quantiles: options.checks || showsAll,
    outline: options.plotPoints || !!options.plots,
  }
}

/** The settings for the `chooseOn` rows: only those that affect the threshold or recalibration. */
export function choosingSettings(settings: Settings): Settings {
  const { weight, truePrevalence, multilabel, lowerIsPositive, recalibrate, logits } = settings
  const { costFp, costFn, beta, zeroDivision } = settings
  const choice = choiceIn(settings)
  const ofChoice = choice && { ...choice, costFp, costFn, beta, zeroDivision }
  return {
    weight,
    truePrevalence,
    multilabel,
    lowerIsPositive,
    recalibrate,
    logits,
    ...ofChoice,
    isChoosing: true,
  }
}
