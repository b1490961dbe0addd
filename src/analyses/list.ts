// Every analysis, in the order in which they add to a report.

import type { Analysis, Setup } from './analysis.js'
import { bootstrap } from './bootstrap.js'
import { calibrationFit } from './calibration-fit.js'
import { classBootstrap } from './class-bootstrap.js'
import { classGroups } from './class-groups.js'
import { clusters } from './clusters.js'
import { drift } from './drift.js'
import { effectiveRows } from './effective-rows.js'
import { expectedLoss } from './expected-loss.js'
import { features } from './features/index.js'
import { ids } from './ids.js'
import { intervals } from './intervals.js'
import { join } from './join.js'
import { models } from './models.js'
import { multiclass } from './multiclass.js'
import { multilabel } from './multilabel.js'
import { paired } from './paired.js'
import { queries } from './queries.js'
import { reversed } from './reversed.js'
import { segments } from './segments.js'
import { training } from './training.js'

export const ANALYSES: Analysis[] = [
  models,
  drift,
  expectedLoss,
  calibrationFit,
  effectiveRows,
  clusters,
  training,
  intervals,
  paired,
  bootstrap,
  segments,
  queries,
  ids,
  features,
  multiclass,
  classBootstrap,
  classGroups,
  multilabel,
  join,
  reversed,
]

export function analysesFor(setup: Setup): Analysis[] {
  return ANALYSES.filter((analysis) => analysis.isWanted(setup))
}

/** For each analysis, the place of its rider among those of each score. */
export function riderPlaces(analyses: readonly Analysis[]): number[] {
  const riding = analyses.filter(({ rider }) => rider)
  return analyses.map((analysis) => riding.indexOf(analysis))
}
