// Groups' figures as columns of numbers, so that no objects are made until groups are shown. The
// columns are, in order:
//
//   key rows positives unlabelled
//   psi psiByChance                  for each model with drift
//   flagRate                         for each model with alerts
//   the estimator's columns

import type { Keys } from '../../engine/keys.js'
import type { CellObjects, Reading } from '../../estimate/cell.js'
import type { MainFigures } from '../../estimate/report.js'
import type { ModelPlan } from '../../metrics/model.js'
import type { Profile, Strata } from '../../metrics/strata.js'
import { FEW_TO_JUDGE } from '../../metrics/weakness.js'
import type { Settings } from '../../options/settings.js'
import { countsAlerts } from '../alerts.js'
import type { Setup } from '../analysis.js'
import type { Slicing } from './slicing.js'

export const [KEY, ROWS, POSITIVES, UNLABELLED, FIRST_DRIFT] = [0, 1, 2, 3, 4]

/** One group's value in each column. */
export type Line = readonly number[]

/** Under a group's place in its table, its profile for each problem. Small groups have none. */
export type GroupProfiles = Map<number, Profile[]>

/** The figures of a batch of groups. */
export interface GroupTable {
  names: Keys
  columns: Float64Array[]
  /** What each group has that is not a number: class counts, or bootstrap results. */
  objects?: CellObjects[]
  profiles?: GroupProfiles
}

/** Plain data, so that it can be sent to other threads. */
export interface SlicingPlan {
  setup: Setup
  slicing: Slicing
  /** The slicing's index. */
  place: number
  reading: Reading
  /** The names of the estimator's figures. Without labels there are none. */
  layout: string[][]
  /** For each problem, the whole table's figures. */
  whole: MainFigures[]
  /** For each problem. */
  strata: Strata[]
  cutoffs: (number | undefined)[]
  /** The fewest rows that a group needs to be judged, and to have a profile. */
  leastJudged: number
  leastProfiled: number
}

/** The whole table's plans, adapted for groups, which keep its thresholds and choose none. */
export function groupPlansOf(
  { ci, referenceGroup }: Settings,
  plans: ModelPlan[],
  thresholds = plans.map(({ threshold }) => threshold),
): ModelPlan[] {
  const delongFrom = ci || referenceGroup !== undefined ? 2 : FEW_TO_JUDGE
  return plans.map((plan, at) => ({
    ...plan,
    choice: undefined,
    threshold: thresholds[at],
    delongFrom,
  }))
}

export const firstFlagRate = ({ setup }: SlicingPlan) =>
  FIRST_DRIFT + 2 * (setup.settings.referenceBins?.length ?? 0)

export const firstFigure = (plan: SlicingPlan) =>
  firstFlagRate(plan) + (countsAlerts(plan.setup) ? plan.setup.scores : 0)

/** The column of each of a problem's figures. */
export type Places = Record<string, number>

export function placesOf(plan: SlicingPlan): Places[] {
  let column = firstFigure(plan)
  return plan.layout.map((names) => Object.fromEntries(names.map((name) => [name, column++])))
}

export const isJudged = (
  rows: number,
  positives: number,
  negatives: number,
  { leastJudged }: SlicingPlan,
) => rows >= leastJudged && Math.min(positives, negatives) >= FEW_TO_JUDGE
