// Groups' figures as columns of numbers, so that a million groups make no objects until they are shown.
//
//   key rows positives | positive negative positiveCost | then, for each model, MODEL_COLUMNS

import type { Points } from '../backend/backend.js'
import type { GroupTotals, GroupVisitor } from '../engine/group-sweep.js'
import { operatingPointOf } from '../metrics/decision.js'
import type { ModelPlan } from '../metrics/model.js'
import { scaledPoints } from '../metrics/prior.js'
import {
  joinRankingSums,
  type RankingSums,
  rankingOf,
  rankingSumsOf,
  UNRANKED,
} from '../metrics/ranking.js'
import { type GroupModel, type GroupReport, rankingFiguresOf } from './report.js'

export const [KEY, ROWS, POSITIVES, POSITIVE, NEGATIVE, POSITIVE_COST] = [0, 1, 2, 3, 4, 5]
const SHARED_COLUMNS = 6
/** ROC AUC, average precision, PR AUC and KS; then what is flagged: tp, fp, and their costs. */
const MODEL_COLUMNS = 8

type Table = ArrayLike<number>[]

export interface GroupPlan extends Pick<ModelPlan, 'costs' | 'zeroDivision'> {
  weighted: boolean
  negativeScale: number
  /** The whole table's threshold, and the least score that it flags. */
  models: { score: string; threshold?: number; cutoff: number }[]
}

export const tableWidth = (models: number) => SHARED_COLUMNS + MODEL_COLUMNS * models

export function modelColumns<Column>(table: Column[], model: number): Column[] {
  return table.slice(tableWidth(model), tableWidth(model + 1))
}

/** Writes one model's figures to the table, for each group that is swept. */
export class FigureWriter implements GroupVisitor {
  private readonly own: Float64Array[]
  private readonly cutoff: number
  private readonly sampled: { positive: number; negative: number; weighted: boolean }
  private readonly scaled = { positive: 0, negative: 0, weighted: true }
  private readonly flagged = new Float64Array(4)
  private sums: RankingSums | undefined
  private scaledSums: RankingSums | undefined

  constructor(
    private readonly table: Float64Array[],
    private readonly plan: GroupPlan,
    model: number,
  ) {
    this.own = modelColumns(table, model)
    this.cutoff = plan.models[model].cutoff
    this.sampled = { positive: 0, negative: 0, weighted: plan.weighted }
  }

  block(points: Points, { positive, negative }: GroupTotals): void {
    const { sampled, scaled, flagged, cutoff } = this
    const { negativeScale } = this.plan
    sampled.positive = positive
    sampled.negative = negative
    const sums = rankingSumsOf(points, sampled)
    this.sums = this.sums ? joinRankingSums(this.sums, sums) : sums
    if (negativeScale !== 1) {
      scaled.positive = positive
      scaled.negative = negative * negativeScale
      const own = rankingSumsOf(scaledPoints(points, negativeScale), scaled)
      this.scaledSums = this.scaledSums ? joinRankingSums(this.scaledSums, own) : own
    }
    const { size, thresholds, tp, fp, costs } = points
    let point = 0
    while (point < size && thresholds[point + 1] >= cutoff) point++
    if (point === 0) return
    flagged[0] = tp[point]
    flagged[1] = fp[point] * negativeScale
    flagged[2] = costs ? costs.tp[point] : 0
    flagged[3] = costs ? costs.fp[point] * negativeScale : 0
  }

  end(group: number, totals: GroupTotals): void {
    const { table, own, flagged, sums, scaledSums } = this
    const ranking = sums ? rankingOf(sums, this.sampled) : UNRANKED
    // Reweighting a class changes precision, but nothing on the ROC curve.
    const precise = scaledSums ? rankingOf(scaledSums, this.scaled) : ranking
    table[POSITIVE][group] = totals.positive
    table[NEGATIVE][group] = totals.negative * this.plan.negativeScale
    table[POSITIVE_COST][group] = totals.positiveCost
    own[0][group] = ranking.rocAuc
    own[1][group] = precise.averagePrecision
    own[2][group] = precise.prAuc
    own[3][group] = ranking.ks
    for (let index = 0; index < flagged.length; index++) {
      own[4 + index][group] = flagged[index]
      flagged[index] = 0
    }
    this.sums = undefined
    this.scaledSums = undefined
  }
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
