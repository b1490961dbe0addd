// Groups' figures as columns of numbers, so that a million groups make no objects until they are shown.
//
//   key rows positives | positive negative positiveCost | then, for each model, MODEL_COLUMNS

import { writeAreas } from '../backend/js/areas.js'
import type { GroupBlocks, GroupSweeper } from '../engine/group-sweep.js'
import type { Groups } from '../engine/groups.js'
import type { Work } from '../engine/work.js'
import { operatingPointOf } from '../metrics/decision.js'
import type { ModelPlan } from '../metrics/model.js'
import { scaledPoints } from '../metrics/prior.js'
import { type GroupModel, type GroupReport, rankingFiguresOf } from './report.js'

export const [KEY, ROWS, POSITIVES, POSITIVE, NEGATIVE, POSITIVE_COST] = [0, 1, 2, 3, 4, 5]
const SHARED_COLUMNS = 6
/** ROC AUC, average precision, PR AUC and KS; then what is flagged: tp, fp, and their costs. */
const MODEL_COLUMNS = 8

type Table = ArrayLike<number>[]

export interface GroupPlan extends Pick<ModelPlan, 'costs' | 'zeroDivision'> {
  negativeScale: number
  /** The whole table's threshold, and the least score that it flags. */
  models: { score: string; threshold?: number; cutoff: number }[]
}

export const tableWidth = (models: number) => SHARED_COLUMNS + MODEL_COLUMNS * models

export function modelColumns<Column>(table: Column[], model: number): Column[] {
  return table.slice(tableWidth(model), tableWidth(model + 1))
}

const areas = new Float64Array(4)

/** Adds each group's block to its four areas. A backend's own kernel takes a block that is alone. */
function addAreas(
  { points, starts }: GroupBlocks,
  positive: Float64Array,
  negative: Float64Array,
  [pairs, steps, trapezoids, gaps]: Float64Array[],
): void {
  const { tp, fp, sumAreas } = points
  for (let group = 0; group < positive.length; group++) {
    const first = starts[group]
    const last = starts[group + 1] - 1
    if (sumAreas) {
      const { doubleRoc, steps, trapezoids, widestGap } = sumAreas(
        points,
        positive[group],
        negative[group],
      )
      areas.set([doubleRoc, steps, trapezoids, widestGap])
    } else if (positive[group] > 0)
      writeAreas(tp, fp, first, last, positive[group], negative[group], areas)
    else continue
    pairs[group] += areas[0] + 2 * (fp[last] - fp[first]) * tp[first]
    steps[group] += areas[1]
    trapezoids[group] += areas[2]
    gaps[group] = Math.max(gaps[group], areas[3])
  }
}

/** Moves each group's flagged totals down to the last point of its block that reaches `cutoff`. */
function addFlagged(
  { points, starts }: GroupBlocks,
  cutoff: number,
  [tp, fp, tpCost, fpCost]: Float64Array[],
): void {
  const { thresholds, costs } = points
  for (let group = 0; group < tp.length; group++) {
    const first = starts[group]
    let point = first
    while (point + 1 < starts[group + 1] && thresholds[point + 1] >= cutoff) point++
    if (point === first) continue
    tp[group] = points.tp[point]
    fp[group] = points.fp[point]
    if (!costs) continue
    tpCost[group] = costs.tp[point]
    fpCost[group] = costs.fp[point]
  }
}

function divideAreas(
  positive: Float64Array,
  negative: Float64Array,
  [pairs, steps, trapezoids, gaps]: Float64Array[],
): void {
  for (let group = 0; group < positive.length; group++) {
    const product = positive[group] * negative[group] || NaN
    const hits = product > 0 ? positive[group] : NaN
    pairs[group] = Math.min(1, pairs[group] / (2 * product))
    steps[group] = Math.min(1, steps[group] / hits)
    trapezoids[group] = Math.min(1, trapezoids[group] / hits)
    gaps[group] /= product
  }
}

/** Sweeps the groups by one model's score, and fills that model's columns and the totals. */
export function* writeFigures(
  sweeper: GroupSweeper,
  groups: Groups,
  table: Float64Array[],
  plan: GroupPlan,
  model: number,
): Work {
  const { negativeScale } = plan
  const [positive, negative, positiveCost] = [
    table[POSITIVE],
    table[NEGATIVE],
    table[POSITIVE_COST],
  ]
  const own = modelColumns(table, model).map((column) => column.fill(0))
  const scaled = () => negative.map((weight) => weight * negativeScale)
  // Reweighting a class changes precision, but nothing on the ROC curve, which keeps its exact counts.
  const unused = () => new Float64Array(groups.count)
  yield* sweeper.sweep(groups, model, { positive, negative, positiveCost }, (blocks) => {
    if (negativeScale === 1) addAreas(blocks, positive, negative, own)
    else {
      addAreas(blocks, positive, negative, [own[0], unused(), unused(), own[3]])
      blocks.points = scaledPoints(blocks.points, negativeScale)
      addAreas(blocks, positive, scaled(), [unused(), own[1], own[2], unused()])
    }
    addFlagged(blocks, plan.models[model].cutoff, own.slice(4))
  })
  divideAreas(positive, negative, own)
  if (negativeScale !== 1) negative.set(scaled())
}

function groupModelOf(table: Table, row: number, plan: GroupPlan, model: number): GroupModel {
  const [rocAuc, averagePrecision, prAuc, ks, tp, fp, tpCost, fpCost] = modelColumns(
    table,
    model,
  ).map((column) => column[row])
  const { score, threshold: given } = plan.models[model]
  const totals = {
    positive: table[POSITIVE][row],
    negative: table[NEGATIVE][row],
    positiveCost: table[POSITIVE_COST][row],
  }
  // For a million groups, spreading would take seconds longer.
  const figures: GroupModel = Object.assign(
    rankingFiguresOf(score, { rocAuc, averagePrecision, prAuc, ks }),
    { operatingPoint: null },
  )
  if (given === undefined || totals.positive + totals.negative === 0) return figures
  const { costs, zeroDivision } = plan
  const point = operatingPointOf(
    { threshold: given, tp, fp, tpCost, fpCost },
    { totals, costs, zeroDivision },
  )
  // The report of a million groups is long, so each has only these.
  const { threshold, tn, fn, accuracy, precision, recall, specificity, f1, f2, mcc, cost } = point
  figures.operatingPoint = {
    threshold,
    tp,
    fp,
    tn,
    fn,
    accuracy,
    precision,
    recall,
    specificity,
    f1,
    f2,
    mcc,
  }
  if (cost !== undefined) figures.operatingPoint.cost = cost
  return figures
}

export function groupReportOf(
  table: Table,
  row: number,
  group: string | null,
  plan: GroupPlan,
): GroupReport {
  const [rows, positives] = [table[ROWS][row], table[POSITIVES][row]]
  const models = plan.models.map((_, model) => groupModelOf(table, row, plan, model))
  return { group, rows, positives, negatives: rows - positives, models }
}
