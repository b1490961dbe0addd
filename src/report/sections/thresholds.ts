// Each model's threshold as it is shown, and how it was set.

import type { ModelReport } from '../../analyses/report.js'
import { shortestThreshold } from '../format.js'
import type { Findings } from '../report.js'

/** Undefined for a model that has none. */
export function shownThreshold(
  { report, details }: Findings,
  model: ModelReport,
): number | undefined {
  const { flagged, isFloat32 } = details[report.models.indexOf(model)]
  if (!model.operatingPoint) return undefined
  const below = model.choice && flagged?.below
  return shortestThreshold({ threshold: model.operatingPoint.threshold, below }, isFloat32)
}
