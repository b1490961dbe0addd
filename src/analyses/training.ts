// Compares each model's figures on its training rows with those on the evaluated rows.

import { withoutOverSampling } from '../metrics/fit.js'
import type { ModelPlan } from '../metrics/model.js'
import type { Analysis, Study } from './analysis.js'
import { fitVerdict, fitWarning } from './fit-verdict.js'

const prevalenceOf = ({ totals }: ModelPlan) =>
  totals.positive / (totals.positive + totals.negative)

function verdictOn(study: Study, model: number) {
  const tables = [study.training as Study, study]
  const [trained, held] = tables.map((each) => {
    const { rocAuc, variance } = each.models[model]
    const effect = Math.max(1, ...Object.values(each.table.designEffects ?? {}))
    const { negatives = 1, positives = 1 } = each.table.designEffects ?? {}
    const { negativeSize, positiveSize } = each.whole.figures[model]
    return {
      rocAuc,
      variance: variance && variance * effect,
      negatives: negativeSize / negatives,
      positives: positiveSize / positives,
    }
  })
  const [trainingOdds, heldOdds] = tables.map(
    ({ plans }) => plans[model].sampled.positiveRows / plans[model].sampled.negativeRows,
  )
  return fitVerdict(withoutOverSampling(trained, held, trainingOdds, heldOdds), held)
}

export const training: Analysis = {
  isWanted: ({ settings, scores }) =>
    !!settings.train && !settings.hasNoLabels && scores > 0 && !settings.hasUnscoredTraining,

  conclude({ study, report, warn }) {
    const { table, models, plans } = study.training as Study
    for (const [index, held] of report.models.entries()) {
      const prevalence = prevalenceOf(plans[index])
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
      warn(fitWarning({ verdict, grounds }), index)
      warn(
        Math.abs(Math.log2(prevalence / prevalenceOf(study.plans[index]))) > 0.5 &&
          'The training rows have another prevalence, so their average precision is not comparable. Compare ROC AUC.',
        index,
      )
    }
  },
}
