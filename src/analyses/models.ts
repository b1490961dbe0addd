// Each problem's report for the whole table: the figures that any cell has, with its curves and
// tables.

import { summingAreas, totalling } from '../estimate/bootstrap/areas.js'
import { drawingOutcomes } from '../estimate/bootstrap/classes.js'
import { followingCurves } from '../estimate/bootstrap/curves.js'
import { comparisonsOf, modelsOf } from '../estimate/cell-report.js'
import { isResampled, isTask } from '../estimate/design.js'
import { pairing } from '../estimate/paired.js'
import type { CellModel } from '../estimate/report.js'
import type { RowSums } from '../estimate/sample.js'
import { SampleCollector, sampleShapes } from '../estimate/sample.js'
import { sweepingCells, tallyingCells } from '../estimate/sweep.js'
import { balanceOf } from '../metrics/balance.js'
import type { Reliability } from '../metrics/calibration.js'
import { choiceIn } from '../metrics/choice.js'
import { operatingPointOf } from '../metrics/decision.js'
import type { Distribution } from '../metrics/distribution.js'
import type { Totals } from '../metrics/fold.js'
import type { Vertex } from '../metrics/vertex.js'
import { spell } from '../option-names.js'
import { unusedRests } from '../options/per-model.js'
import type { Analysis, Conclusion } from './analysis.js'
import { type ModelReport, withoutUndefined } from './report.js'
import { addCurveIntervals, resampleWhole } from './resampled.js'
import { designOf, readingOf } from './sample.js'
import {
  checkNotLogProbabilities,
  modelWarnings,
  shiftWarnings,
  tableWarnings,
} from './warnings.js'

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

function evenBinsOf({ edges, positive, negative }: Distribution): Distribution {
  return { edges, positive, negative }
}

function modelReportOf(
  { study, settings }: Conclusion,
  figures: CellModel,
  index: number,
): ModelReport {
  const { chosenOn } = study
  const [model, plan] = [study.models[index], study.plans[index]]
  const { flagged, choice = choiceIn(settings) } = model
  const chosen = chosenOn?.models[index].flagged
  // calibration-fit.ts fills these in, by further passes.
  const unfitted = { slope: NaN, intercept: NaN, certainRows: NaN }
  return withoutUndefined({
    ...figures,
    choice: choice && {
      ...choice,
      flagsNothing: Number.isNaN(flagged?.threshold),
      chosenOn: chosen ? operatingPointOf(chosen, chosenOn.plans[index]) : null,
    },
    oddsFactor: plan.oddsFactor,
    calibration: figures.calibration && {
      ...figures.calibration,
      ...unfitted,
      ...(model.calibration as Reliability),
    },
    deciles: settings.deciles ? model.deciles : undefined,
    distribution:
      settings.checks && model.distribution ? evenBinsOf(model.distribution) : undefined,
    curves: settings.plotPoints ? curvesOf(model.outline ?? [], plan.totals) : undefined,
  })
}

function addBalance({ study, settings, report }: Conclusion): void {
  const { rows, positiveLabel, weightlessPositives } = study.table
  const [{ totals, sampled, oddsFactor }] = study.plans
  const positives = sampled.positiveRows + weightlessPositives
  const isShared = study.plans.every((plan) => Object.is(plan.oddsFactor, oddsFactor))
  Object.assign(
    report,
    withoutUndefined({
      ...balanceOf({ rows, positives, positiveLabel }, totals),
      negativeScale: settings.truePrevalence && totals.negativeScale,
      oddsFactor: isShared ? oddsFactor : undefined,
    }),
  )
}

function warnOfModels({ study, settings, report, warn }: Conclusion): void {
  const { models, plans, table } = study
  if (!isTask(settings))
    for (const warning of tableWarnings(plans[0].sampled, settings)) warn(warning)
  for (const warning of shiftWarnings(report.oddsFactor)) warn(warning)
  const names = models.map(({ score }) => score)
  for (const option of unusedRests(settings, names))
    warn(`The value of ${spell(option)} for the rest is not used, since every model has its own.`)
  for (const [index, model] of models.entries()) {
    if (!model.isReversed) checkNotLogProbabilities(model, plans[index])
    for (const warning of modelWarnings(
      report.models[index],
      model,
      plans[index],
      settings,
      table.rows,
    ))
      warn(warning, index)
    if (report.oddsFactor !== undefined) continue
    for (const warning of shiftWarnings(plans[index].oddsFactor)) warn(warning, index)
  }
}

export const models: Analysis<RowSums> = {
  isWanted: () => true,
  passes: [
    tallyingCells,
    sweepingCells,
    pairing,
    totalling,
    summingAreas,
    followingCurves,
    drawingOutcomes,
  ],
  scanStores: (setup) => sampleShapes(designOf(setup)),
  collect: (setup, workspace) => new SampleCollector(designOf(setup), workspace),

  *conclude(conclusion) {
    const { study, settings, report, whole } = conclusion
    if (settings.hasNoLabels) return
    const reading = readingOf(study)
    const replicates = isResampled(conclusion)
      ? yield* resampleWhole(conclusion, reading)
      : undefined
    if (study.models.length === 0) return
    if (!isTask(settings)) addBalance(conclusion)
    const figures = modelsOf(reading, whole)
    report.models = figures.map((each, index) => modelReportOf(conclusion, each, index))
    if (reading.pairs.length > 0) report.comparisons = comparisonsOf(reading, whole, figures)
    warnOfModels(conclusion)
    if (replicates) addCurveIntervals(conclusion, reading, replicates)
  },
}
