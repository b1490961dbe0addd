// Puts a study's report together. Arrays, files and Spark all end here.

import type { Backend } from '../backend/backend.js'
import { operatingPointOf } from '../metrics/decision.js'
import type { Totals } from '../metrics/fold.js'
import { areProbabilities } from '../metrics/spread.js'
import type { Vertex } from '../metrics/vertex.js'
import { addIntervals } from './certainty.js'
import type { Examined } from './examined.js'
import { expectedLossOf } from './expected-loss.js'
import { groupsOf } from './groups.js'
import { idCountsOf } from './ids.js'
import type { StudyOptions } from './options.js'
import { oddsFactorOf } from './plan.js'
import { type ModelReport, rankingFiguresOf, type Study, type Training } from './report.js'
import { warningsOf } from './warnings.js'

/** Other rows that the same models have scored. */
export interface Companions {
  chosenOn?: Examined
  training?: Examined
}

/** A section that was not asked for has no key. */
export function withoutUndefined<Value extends object>(value: Value): Value {
  return Object.fromEntries(Object.entries(value).filter(([, each]) => each !== undefined)) as Value
}

function trainingOf(training: Examined, examined: Examined, index: number): Training {
  const { rocAuc, averagePrecision, ks } = training.models[index]
  const held = examined.models[index]
  const gap = {
    rocAuc: rocAuc - held.rocAuc,
    averagePrecision: averagePrecision - held.averagePrecision,
    ks: ks - held.ks,
  }
  return {
    rows: training.balance.rows,
    prevalence: training.balance.prevalence,
    rocAuc,
    averagePrecision,
    ks,
    gap,
  }
}

function curvesOf(
  outline: readonly Vertex[],
  { positive, negative }: Totals,
): ModelReport['curves'] {
  return {
    thresholds: outline.map(({ threshold }) => threshold),
    fpr: outline.map(({ fp }) => fp / negative),
    tpr: outline.map(({ tp }) => tp / positive),
    precision: outline.map(({ tp, fp }) => tp / (tp + fp)),
  }
}

function modelReportOf(
  examined: Examined,
  index: number,
  options: StudyOptions,
  { chosenOn, training }: Companions,
): ModelReport {
  const { plan, sample } = examined
  const model = examined.models[index]
  const { flagged, choice = plan.choice } = model
  const chosen = chosenOn?.models[index].flagged
  const oddsFactor = oddsFactorOf(options, plan.totals)
  const expectedLoss = () =>
    sample && areProbabilities(model.spread) && oddsFactor > 0
      ? expectedLossOf(sample, sample.scores[index], plan, oddsFactor)
      : null
  return withoutUndefined({
    ...rankingFiguresOf(model.score, model),
    partialAuc: model.partialAuc,
    operatingPoint: flagged ? operatingPointOf(flagged, plan) : null,
    choice: choice && {
      ...choice,
      flagsNothing: Number.isNaN(flagged?.threshold),
      chosenOn: chosen ? operatingPointOf(chosen, chosenOn.plan) : null,
    },
    expectedLoss: options.expectedLoss ? expectedLoss() : undefined,
    calibration: options.calibration ? (model.calibration ?? null) : undefined,
    deciles: options.deciles ? model.deciles : undefined,
    distribution: options.checks ? model.distribution : undefined,
    curves: options.plotPoints ? curvesOf(model.outline ?? [], plan.totals) : undefined,
    training: training && trainingOf(training, examined, index),
  })
}

export function conclude(
  backend: Backend,
  examined: Examined,
  options: StudyOptions,
  companions: Companions = {},
): Study {
  const { balance, plan, sample } = examined
  const models = examined.models.map((_, index) =>
    modelReportOf(examined, index, options, companions),
  )
  const comparisons = addIntervals(backend, models, examined, options)
  const segments = sample?.by && groupsOf(backend, examined, sample, sample.by)
  for (const [index, mean] of segments?.means.entries() ?? []) models[index].acrossGroups = mean

  const isShifted = (options.trainNegativeRate ?? options.trainPrevalence) !== undefined
  const study = withoutUndefined({
    ...balance,
    negativeScale: options.truePrevalence && plan.totals.negativeScale,
    oddsFactor: isShifted ? oddsFactorOf(options, plan.totals) : undefined,
    models,
    comparisons: comparisons.length > 0 ? comparisons : undefined,
    groups: segments?.groups,
    ids: sample?.id && idCountsOf(sample.id, companions.training?.sample?.id),
  })
  return { ...study, warnings: warningsOf(study, examined, options) }
}
