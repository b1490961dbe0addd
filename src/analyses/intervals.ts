// The intervals that have a formula: Wilson's at the threshold, and DeLong's for ROC AUC.

import { delongInterval, logitInterval, wilsonIntervals } from '../metrics/interval.js'
import { DEFAULT_LEVEL } from '../options/types.js'
import type { Analysis } from './analysis.js'
import { NO_WIDTH } from './warnings.js'

/** DeLong's interval covers too little where the smaller class's rows, times 1 - AUC, are fewer. */
const FEW_MISPLACED = 6

export const intervals: Analysis = {
  isWanted: ({ settings: { ci, hasNoLabels } }) =>
    (ci === 'wilson' || ci === 'delong') && !hasNoLabels,

  conclude({ study, settings: { ci, level = DEFAULT_LEVEL }, report, warn }) {
    for (const [index, model] of report.models.entries()) {
      const { operatingPoint: point } = model
      if (point)
        point.intervals = wilsonIntervals(point, level, study.plans[index].totals.negativeScale)
      if (ci !== 'delong') continue
      const { rocAuc } = model
      const { variance = NaN } = study.models[index]
      const { positiveRows, negativeRows } = study.plans[index].sampled
      model.rocAucInterval = delongInterval(rocAuc, variance, level, 0)
      model.rocAucLogitInterval = logitInterval(rocAuc, variance, level)
      warn(variance === 0 && NO_WIDTH, index)
      const misplaced = Math.min(positiveRows, negativeRows) * Math.min(rocAuc, 1 - rocAuc)
      warn(
        variance > 0 &&
          misplaced < FEW_MISPLACED &&
          "With so few rows of a class at this ROC AUC, DeLong's interval is likely to cover too little. Prefer the logit interval, rocAucLogitInterval.",
        index,
      )
    }
  },
}
