// Every analysis, in the order in which they add to a report. `models` stores the scores, and must
// come first.

import { alerts } from './alerts.js'
import type { Analysis, Setup } from './analysis.js'
import { calibrationFit } from './calibration-fit.js'
import { clusters } from './clusters.js'
import { drift } from './drift.js'
import { features } from './features/index.js'
import { groups } from './groups/index.js'
import { ids } from './ids.js'
import { join } from './join.js'
import { mistakes } from './mistakes.js'
import { models } from './models.js'
import { queries } from './queries.js'
import { recalibration } from './recalibration.js'
import { reversed } from './reversed.js'
import { tasks } from './tasks.js'
import { training } from './training.js'
import { weakSpots } from './weak-spots/index.js'

export const ANALYSES: Analysis[] = [
  models,
  drift,
  alerts,
  recalibration,
  calibrationFit,
  clusters,
  training,
  groups,
  weakSpots,
  mistakes,
  queries,
  ids,
  features,
  join,
  reversed,
  tasks,
]

export function analysesFor(setup: Setup): Analysis[] {
  return ANALYSES.filter((analysis) => analysis.isWanted(setup))
}
