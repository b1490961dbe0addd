// From one group's line of the table of figures to its report.

import { differenceOf } from '../../estimate/bootstrap/intervals.js'
import { type Cell, type CellObjects, cellOf } from '../../estimate/cell.js'
import { comparisonsOf, modelsOf, taskOf } from '../../estimate/cell-report.js'
import { zOf } from '../../estimate/comparison.js'
import { isTask } from '../../estimate/design.js'
import type { CellModel } from '../../estimate/report.js'
import type { Counts } from '../../metrics/confusion.js'
import { delongInterval } from '../../metrics/interval.js'
import { upperTail } from '../../metrics/normal.js'
import type { Evidence } from '../../metrics/weakness.js'
import { weaknessOf } from '../../metrics/weakness.js'
import { DEFAULT_LEVEL } from '../../options/types.js'
import type { GroupModel, GroupReport, VersusReference } from '../report.js'
import { namesOf } from './slicing.js'
import {
  FIRST_DRIFT,
  firstFigure,
  firstFlagRate,
  isJudged,
  type Line,
  POSITIVES,
  ROWS,
  type SlicingPlan,
  UNLABELLED,
} from './table.js'

/** How clusters are allowed for. */
export interface Effects {
  /** The most by which clusters may multiply a variance in this group. */
  designEffectIn(name: string | null): number
  /** The whole table's design effect, or 1 for the bootstrap's variances, which already allow for clusters. */
  varianceScale: number
}

/** The plan, with what is known only once every group has been swept. */
export interface Reporting extends SlicingPlan, Effects {
  objects: Map<string | null, CellObjects>
  /** For each problem, the groups that are worse than the others. */
  worse: Map<string | null, Evidence>[]
  reference?: { name: string | null } & Estimated
}

interface Estimated {
  cell: Cell
  models: CellModel[]
}

/** Adds the share of all scored rows that is flagged, where some have no label. */
function withFlagRates(models: CellModel[], line: Line, plan: SlicingPlan): CellModel[] {
  for (let at = 0, first = firstFlagRate(plan); first + at < firstFigure(plan); at++)
    if (plan.cutoffs[at] !== undefined) models[at].flagRate = line[first + at]
  return models
}

export function estimatedIn(
  line: Line,
  name: string | null,
  plan: SlicingPlan & Pick<Reporting, 'objects'>,
): Estimated {
  const cell = cellOf(plan.layout, line, firstFigure(plan), plan.objects.get(name))
  return { cell, models: withFlagRates(modelsOf(plan.reading, cell), line, plan) }
}

const NO_COUNTS: Counts = { tp: NaN, fp: NaN, tn: NaN, fn: NaN }

/** The flag rate, recall and FPR. They come from counts, so that `zeroDivision` has no effect. */
function comparedRatesOf({ operatingPoint, flagRate }: CellModel): number[] {
  const { tp, fp, tn, fn } = operatingPoint ?? NO_COUNTS
  return [flagRate ?? (tp + fp) / (tp + fp + tn + fn), tp / (tp + fn), fp / (fp + tn)]
}

function versus(
  both: Estimated[],
  { reading, varianceScale }: Reporting,
  problem: number,
): VersusReference {
  const { level = DEFAULT_LEVEL } = reading.settings
  const [own, base] = both.map(({ cell }) => cell.figures[problem])
  const [ownDrawn, baseDrawn] = both.map(({ cell }) => cell.resampled?.rocAucs?.[problem])
  const drawn = ownDrawn && baseDrawn && differenceOf(ownDrawn, baseDrawn, level)
  const difference = own.rocAuc - base.rocAuc
  // The groups share no rows, so their variances add.
  const variance = varianceScale * (own.variance + base.variance)
  const interval = drawn?.interval ?? delongInterval(difference, variance, level, -1)
  const z = zOf(difference, interval)
  const [rates, baseRates] = both.map(({ models }) => comparedRatesOf(models[problem]))
  const [flagRateRatio, recallRatio, fprRatio] = rates.map((rate, at) =>
    baseRates[at] > 0 ? rate / baseRates[at] : NaN,
  )
  return {
    difference,
    interval,
    z,
    p: drawn?.p ?? 2 * upperTail(z),
    flagRateRatio,
    recallRatio,
    fprRatio,
  }
}

function judgedModels(
  own: Estimated,
  line: Line,
  name: string | null,
  plan: Reporting,
): GroupModel[] {
  const { reference, worse } = plan
  const designEffect = plan.designEffectIn(name)
  return own.models.map((model: GroupModel, problem) => {
    const { positiveSize, negativeSize } = own.cell.figures[problem]
    const evidence = worse[problem].get(name)
    if (evidence) Object.assign(model, { standing: 'worse', ...weaknessOf(evidence) })
    else if (!isJudged(line[ROWS], positiveSize / designEffect, negativeSize / designEffect, plan))
      model.standing = 'few'
    if (reference && reference.name !== name)
      model.versusReference = versus([own, reference], plan, problem)
    return model
  })
}

/** `name` is the group's coded name. */
export function groupReportOf(line: Line, name: string | null, plan: Reporting): GroupReport {
  const { slicing, reading } = plan
  const { settings, problems, pairs } = reading
  const { group, keys } = namesOf(slicing, name)
  const rows = line[ROWS]
  const own = settings.hasNoLabels ? undefined : estimatedIn(line, name, plan)
  const models: GroupModel[] = own
    ? judgedModels(own, line, name, plan)
    : withFlagRates(
        problems.map(({ score }) => ({ score }) as GroupModel),
        line,
        plan,
      )
  for (let at = 0; at < (settings.referenceBins?.length ?? 0); at++)
    models[at].drift = {
      psi: line[FIRST_DRIFT + 2 * at],
      psiByChance: line[FIRST_DRIFT + 2 * at + 1],
    }

  const report = (
    slicing.by ? { group, by: slicing.by, keys, rows } : { group, rows }
  ) as GroupReport
  if (own && !isTask(settings)) {
    report.positives = line[POSITIVES]
    report.negatives = rows - line[POSITIVES]
  }
  if (settings.isJoined && !settings.assumesNegative) report.unlabelled = line[UNLABELLED]
  const task = own && taskOf(reading, own.cell, models)
  report.models = task ? [] : models
  if (own && pairs.length > 0) report.comparisons = comparisonsOf(reading, own.cell, models)
  return task ? Object.assign(report, task) : report
}
