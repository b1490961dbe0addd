// Each model's figures on the rows that it was trained on, beside those on these rows.

import { withoutOverSampling } from '../metrics/fit.js'
import type { Analysis, Study } from './analysis.js'
import { effectiveRowsOf } from './effective-rows.js'
import { fitVerdict, REMEDIES } from './fit-verdict.js'

function oddsOfPositiveRow({ plans: [{ sampled }] }: Study): number {
  return sampled.positiveRows / sampled.negativeRows
}

function verdictOn(study: Study, model: number) {
  const tables = [study.training as Study, study]
  const [trained, held] = tables.map((each) => {
    const { rocAuc, variance } = each.models[model]
    const effect = Math.max(1, ...Object.values(each.table.designEffects ?? {}))
    return { rocAuc, variance: variance && variance * effect, ...effectiveRowsOf(each) }
  })
  const [trainingOdds, heldOdds] = tables.map(oddsOfPositiveRow)
  return fitVerdict(withoutOverSampling(trained, held, trainingOdds, heldOdds), held)
}

export const training: Analysis = {
  isWanted: ({ settings, scores }) =>
    !!settings.train && !settings.hasNoLabels && scores > 0 && !settings.hasUnscoredTraining,

  conclude({ study, report, warn }) {
    const { table, models, plans } = study.training as Study
    const { positive, negative } = plans[0].totals
    const prevalence = positive / (positive + negative)
    for (const [index, held] of report.models.entries()) {
      const { rocAuc, averagePrecision, ks } = models[index]
      const gap = {
        rocAuc: rocAuc - held.rocAuc,
        averagePrecision: averagePrecision - held.averagePrecision,
        ks: ks - held.ks,
      }
      const { verdict, grounds } = verdictOn(study, index)
      held.training = {
        rows: table.rows,
        prevalence,
        rocAuc,
        averagePrecision,
        ks,
        gap,
        verdict,
        grounds,
      }
      warn(
        verdict !== 'neither' && `The model is ${verdict}. ${grounds} ${REMEDIES[verdict]}`,
        index,
      )
      warn(
        Math.abs(Math.log2(prevalence / report.prevalence)) > 0.5 &&
          'The training rows have another prevalence, so their average precision is not comparable. Compare ROC AUC.',
        index,
      )
    }
  },
}
