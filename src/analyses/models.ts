// The plain report of two classes: each model's figures, which the sweep has already given.

import { balanceOf } from '../metrics/balance.js'
import { choiceIn } from '../metrics/choice.js'
import { operatingPointOf } from '../metrics/decision.js'
import type { Distribution } from '../metrics/distribution.js'
import type { Totals } from '../metrics/fold.js'
import type { Vertex } from '../metrics/vertex.js'
import { flagOf } from '../options/list.js'
import { unusedRests } from '../options/per-model.js'
import type { Analysis, Conclusion } from './analysis.js'
import { type ModelReport, rankingFiguresOf, withoutUndefined } from './report.js'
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

function modelReportOf({ study, settings }: Conclusion, index: number): ModelReport {
  const { chosenOn } = study
  const [model, plan] = [study.models[index], study.plans[index]]
  const { flagged, choice = choiceIn(settings) } = model
  const chosen = chosenOn?.models[index].flagged
  return withoutUndefined({
    ...rankingFiguresOf(model.score, model),
    ...model.scalars,
    partialAuc: model.partialAuc,
    operatingPoint: flagged ? operatingPointOf(flagged, plan) : null,
    choice: choice && {
      ...choice,
      flagsNothing: Number.isNaN(flagged?.threshold),
      chosenOn: chosen ? operatingPointOf(chosen, chosenOn.plans[index]) : null,
    },
    oddsFactor: plan.oddsFactor,
    calibration: settings.calibration ? (model.calibration ?? null) : undefined,
    netBenefit: settings.netBenefit && (model.netBenefit ?? null),
    deciles: settings.deciles ? model.deciles : undefined,
    distribution:
      settings.checks && model.distribution ? evenBinsOf(model.distribution) : undefined,
    curves: settings.plotPoints ? curvesOf(model.outline ?? [], plan.totals) : undefined,
  })
}

export const models: Analysis = {
  isWanted: ({ settings, scores }) =>
    scores > 0 && !settings.multiclass && !settings.multilabel && !settings.hasNoLabels,

  conclude(conclusion) {
    const { study, settings, report, warn } = conclusion
    const { rows, positiveLabel, weightlessPositives } = study.table
    const [{ totals, sampled, oddsFactor }] = study.plans
    const positives = sampled.positiveRows + weightlessPositives
    const isShared = study.plans.every((plan) => Object.is(plan.oddsFactor, oddsFactor))
    const figures = withoutUndefined({
      ...balanceOf({ rows, positives, positiveLabel }, totals),
      negativeScale: settings.truePrevalence && totals.negativeScale,
      oddsFactor: isShared ? oddsFactor : undefined,
      models: study.models.map((_, index) => modelReportOf(conclusion, index)),
    })
    Object.assign(report, figures)
    for (const warning of tableWarnings(sampled, settings)) warn(warning)
    for (const warning of shiftWarnings(figures.oddsFactor)) warn(warning)
    const names = study.models.map(({ score }) => score)
    for (const option of unusedRests(settings, names))
      warn(
        `The value of ${flagOf(option)} for the rest is not used, since every model has its own.`,
      )
    for (const [index, model] of study.models.entries()) {
      if (!model.isReversed) checkNotLogProbabilities(model, study.plans[index])
      for (const warning of modelWarnings(report.models[index], model, settings, rows))
        warn(warning, index)
      if (isShared) continue
      for (const warning of shiftWarnings(study.plans[index].oddsFactor)) warn(warning, index)
    }
  },
}
