// From options to what the folds must compute.

import type { Tally } from '../backend/backend.js'
import { choiceIn } from '../metrics/choice.js'
import type { Costs } from '../metrics/costs.js'
import { hasBothClasses, type Totals, totalsOf } from '../metrics/fold.js'
import type { ModelPlan } from '../metrics/model.js'
import { oddsOf, reweighted } from '../metrics/prior.js'
import type { StudyOptions } from './options.js'

const DEFAULT_BINS = 10

/** A cost that is not a number stands for a column of them. */
export type CostOptions = Partial<Record<'costFp' | 'costFn', unknown>>

export function costsOf({ costFp, costFn }: CostOptions): Costs | undefined {
  const constant = (cost: unknown) => (typeof cost === 'number' ? cost : null)
  return costFp === undefined ? undefined : { falseAlarm: constant(costFp), miss: constant(costFn) }
}

/** What the model's odds must be multiplied by to suit the true prevalence. NaN if that is unknown. */
export function oddsFactorOf(
  { trainNegativeRate, trainPrevalence }: StudyOptions,
  totals: Totals,
): number {
  if (!trainPrevalence) return trainNegativeRate ?? 1
  return hasBothClasses(totals) ? totals.positive / totals.negative / oddsOf(trainPrevalence) : NaN
}

export function planOf(
  options: StudyOptions & CostOptions,
  tally: Tally,
  weighted: boolean,
): ModelPlan {
  const {
    threshold,
    beta,
    zeroDivision,
    maxFpr,
    best,
    truePrevalence,
    bins = DEFAULT_BINS,
    binning = 'quantile',
  } = options
  const sampled = totalsOf(tally, weighted)
  const totals = truePrevalence ? reweighted(sampled, truePrevalence) : sampled
  const chosenBeta = Number(best?.slice(1))
  const oddsFactor = oddsFactorOf(options, totals)
  return {
    sampled,
    totals,
    threshold,
    choice: choiceIn(options),
    costs: costsOf(options),
    beta: beta ?? ([1, 2, 0.5, NaN].includes(chosenBeta) ? undefined : chosenBeta),
    zeroDivision,
    maxFpr,
    delong: options.ci === 'delong',
    calibration: options.calibration && oddsFactor > 0 ? { bins, binning, oddsFactor } : undefined,
    deciles: options.deciles,
    quantiles: options.checks,
    outline: options.plotPoints,
  }
}

/** The options for the rows that a threshold is chosen on: only those that bear on the choice. */
export function choosingOptions(options: StudyOptions): StudyOptions {
  const { beta, zeroDivision, truePrevalence } = options
  return { beta, zeroDivision, truePrevalence, ...choiceIn(options) }
}

/** The option, if any, that asks for a figure which cannot be read off the sweep. */
export function rowsNeededBy(
  options: StudyOptions & Partial<Record<'by' | 'id', unknown>>,
  models: number,
) {
  if (options.ci === 'bootstrap' || (options.ci === 'delong' && models > 1)) return 'ci'
  return (['by', 'id', 'expectedLoss'] as const).find((name) => (options[name] ?? false) !== false)
}
