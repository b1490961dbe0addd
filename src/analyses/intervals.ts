// The intervals that have a formula: Wilson's at the threshold, and DeLong's for ROC AUC.

import { delongInterval, wilsonIntervals } from '../metrics/interval.js'
import { DEFAULT_LEVEL } from '../options/types.js'
import type { Analysis } from './analysis.js'
import { NO_WIDTH } from './warnings.js'

export const intervals: Analysis = {
  isWanted: ({ settings: { ci, hasNoLabels } }) =>
    (ci === 'wilson' || ci === 'delong') && !hasNoLabels,

  conclude({ study, settings: { ci, level = DEFAULT_LEVEL }, report, warn }) {
    for (const [index, model] of report.models.entries()) {
      const { operatingPoint: point } = model
      if (point)
        point.intervals = wilsonIntervals(point, level, study.plans[index].totals.negativeScale)
      if (ci !== 'delong') continue
      model.rocAucInterval = delongInterval(
        model.rocAuc,
        study.models[index].variance ?? NaN,
        level,
        0,
      )
      warn(model.rocAucInterval.standardError === 0 && NO_WIDTH, index)
    }
  },
}
