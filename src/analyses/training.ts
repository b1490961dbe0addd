// Each model's figures on the rows that it was trained on, beside those on these rows.

import type { Analysis, Study } from './analysis.js'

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
      held.training = { rows: table.rows, prevalence, rocAuc, averagePrecision, ks, gap }
      warn(
        Math.abs(Math.log2(prevalence / report.prevalence)) > 0.5 &&
          'The training rows have another prevalence, so their average precision is not comparable. Compare ROC AUC.',
        index,
      )
    }
  },
}
