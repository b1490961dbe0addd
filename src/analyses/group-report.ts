// From one group's line of the table of figures to its report.

import type { Counts } from '../metrics/confusion.js'
import { type OperatingPoint, operatingPointOf } from '../metrics/decision.js'
import { delongInterval, wilsonIntervals } from '../metrics/interval.js'
import { upperTail } from '../metrics/normal.js'
import { zOf } from './comparison.js'
import type { Shortfall } from './group-standing.js'
import { isJudged } from './group-summary.js'
import {
  AVERAGE_PRECISION,
  FP,
  FP_COST,
  type GroupPlan,
  KS,
  NEGATIVE,
  POSITIVE,
  POSITIVE_COST,
  POSITIVES,
  PR_AUC,
  PSI,
  PSI_BY_CHANCE,
  ROC_AUC,
  ROWS,
  TP,
  TP_COST,
  tableWidth,
  UNLABELLED,
  VARIANCE,
} from './group-table.js'
import {
  type GroupModel,
  type GroupReport,
  rankingFiguresOf,
  type VersusReference,
} from './report.js'
import { namesOf, type Slicing } from './slicing.js'

/** A group's value in each column. */
type Line = readonly number[]

/** The plan, with what is known only once every group has been swept. */
export interface Reporting extends GroupPlan {
  slicing: Slicing
  level: number
  /** With `ci`: operating points have every key. */
  isFull: boolean
  hasIntervals: boolean
  /** For each model, the groups that rank worse than the others. */
  worse: Map<string | null, Shortfall>[]
  reference?: { name: string | null; line: Line }
}

function pointOf(line: Line, plan: GroupPlan, model: number): OperatingPoint | null {
  const { threshold } = plan.models[model]
  if (threshold === undefined || line[POSITIVE] + line[NEGATIVE] === 0) return null
  const { costs, zeroDivision, beta } = plan
  const at = tableWidth(model)
  const totals = {
    positive: line[POSITIVE],
    negative: line[NEGATIVE],
    positiveCost: line[POSITIVE_COST],
  }
  return operatingPointOf(
    {
      threshold,
      tp: line[at + TP],
      fp: line[at + FP],
      tpCost: line[at + TP_COST],
      fpCost: line[at + FP_COST],
    },
    { totals, costs, zeroDivision, beta },
  )
}

/** The report of a million groups is long, so without `ci` each has only these. */
function briefly(point: OperatingPoint): GroupModel['operatingPoint'] {
  const { threshold, tp, fp, tn, fn, accuracy, precision, recall, specificity, fpr, f1, f2, mcc } =
    point
  const brief = {
    threshold,
    tp,
    fp,
    tn,
    fn,
    accuracy,
    precision,
    recall,
    specificity,
    fpr,
    f1,
    f2,
    mcc,
  }
  return point.cost === undefined ? brief : Object.assign(brief, { cost: point.cost })
}

const NO_COUNTS: Counts = { tp: NaN, fp: NaN, tn: NaN, fn: NaN }

/** From counts, since `zeroDivision` must not stand in for a rate here. */
function comparedRatesOf(point: Counts | null): number[] {
  const { tp, fp, tn, fn } = point ?? NO_COUNTS
  return [(tp + fp) / (tp + fp + tn + fn), tp / (tp + fn), fp / (fp + tn)]
}

function versus(line: Line, reference: Line, plan: Reporting, model: number): VersusReference {
  const at = tableWidth(model)
  const difference = line[at + ROC_AUC] - reference[at + ROC_AUC]
  // The groups share no rows, so their variances add.
  const variance = line[at + VARIANCE] + reference[at + VARIANCE]
  const interval = delongInterval(difference, variance, plan.level, -1)
  const z = zOf(difference, interval)
  const [own, base] = [line, reference].map((each) => comparedRatesOf(pointOf(each, plan, model)))
  const [flagRateRatio, recallRatio, fprRatio] = own.map((rate, index) =>
    base[index] > 0 ? rate / base[index] : NaN,
  )
  return { difference, interval, z, p: 2 * upperTail(z), flagRateRatio, recallRatio, fprRatio }
}

function groupModelOf(line: Line, name: string | null, plan: Reporting, model: number): GroupModel {
  const { score } = plan.models[model]
  const { level, reference } = plan
  const at = tableWidth(model)
  const rocAuc = line[at + ROC_AUC]
  const variance = line[at + VARIANCE]
  const point = pointOf(line, plan, model)
  // For a million groups, spreading would take seconds longer.
  const figures: GroupModel = Object.assign(
    rankingFiguresOf(score, {
      rocAuc,
      averagePrecision: line[at + AVERAGE_PRECISION],
      prAuc: line[at + PR_AUC],
      ks: line[at + KS],
    }),
    { operatingPoint: point && !plan.isFull ? briefly(point) : point },
  )
  if (plan.hasIntervals) {
    figures.rocAucInterval = delongInterval(rocAuc, variance, level, 0)
    if (point) point.intervals = wilsonIntervals(point, level, plan.negativeScale)
  }
  const shortfall = plan.worse[model].get(name)
  if (!isJudged(line[ROWS], line[POSITIVES], plan)) figures.standing = 'few'
  else if (shortfall) Object.assign(figures, { standing: 'worse', othersRocAuc: shortfall.others })
  if (reference && reference.name !== name)
    figures.versusReference = versus(line, reference.line, plan, model)
  return figures
}

/** `name` is the group's coded name. */
export function groupReportOf(line: Line, name: string | null, plan: Reporting): GroupReport {
  const { slicing, hasLabels } = plan
  const { by } = slicing
  const { group, keys } = namesOf(slicing, name)
  const rows = line[ROWS]
  const positives = line[POSITIVES]
  const negatives = rows - positives
  const models = plan.models.map(({ score, bins }, model) => {
    const figures = hasLabels ? groupModelOf(line, name, plan, model) : ({ score } as GroupModel)
    const at = tableWidth(model)
    if (bins) figures.drift = { psi: line[at + PSI], psiByChance: line[at + PSI_BY_CHANCE] }
    return figures
  })
  if (!hasLabels) return { group, ...(by && { by, keys }), rows, models } as GroupReport
  const report: GroupReport = by
    ? { group, by, keys, rows, positives, negatives, models }
    : { group, rows, positives, negatives, models }
  if (plan.isJoined) report.unlabelled = line[UNLABELLED]
  return report
}
