// Groups' figures as columns of numbers, so that a million groups make no objects until they are shown.
//
//   key rows positives | positive negative positiveCost | unlabelled | then, for each model, MODEL_COLUMNS

import { writeAreas } from '../backend/js/areas.js'
import type { GroupBlocks, GroupSweeper } from '../engine/group-sweep.js'
import type { Groups } from '../engine/groups.js'
import type { Work } from '../engine/work.js'
import { joinMoments, type Moments, placementsBetween, varianceOfMean } from '../metrics/delong.js'
import type { ModelPlan } from '../metrics/model.js'
import { scaledPoints } from '../metrics/prior.js'
import type { ReferenceBins } from '../metrics/psi.js'
import type { MainFigures } from './report.js'

export const [KEY, ROWS, POSITIVES, POSITIVE, NEGATIVE, POSITIVE_COST, UNLABELLED] = [
  0, 1, 2, 3, 4, 5, 6,
]
const SHARED_COLUMNS = 7
/** Places among a model's columns. `VARIANCE` is DeLong's, and NaN where nothing needs it. */
export const [ROC_AUC, AVERAGE_PRECISION, PR_AUC, KS, TP, FP, TP_COST, FP_COST, VARIANCE, PSI] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9,
]
export const PSI_BY_CHANCE = 10
const MODEL_COLUMNS = 11

export interface GroupPlan extends Pick<ModelPlan, 'costs' | 'zeroDivision' | 'beta'> {
  negativeScale: number
  hasLabels: boolean
  isJoined: boolean
  /** Whether a cost comes from a column. */
  hasRowCosts: boolean
  /** A group gets a variance if it has this many rows of each class. */
  leastForVariance: number
  /** A group with fewer rows has no standing. */
  leastJudged: number
  models: {
    score: string
    whole: MainFigures
    /** The whole table's threshold, and the least score that it flags. */
    threshold?: number
    cutoff: number
    bins?: ReferenceBins
    isReversed?: boolean
  }[]
}

/** Also where the columns of the model with this number start. */
export const tableWidth = (models: number) => SHARED_COLUMNS + MODEL_COLUMNS * models

export function modelColumns<Column>(table: Column[], model: number): Column[] {
  return table.slice(tableWidth(model), tableWidth(model + 1))
}

/** The columns worth storing, with the key first. The rest are not read, or are all 0. */
export function usedColumns({ hasLabels, isJoined, hasRowCosts, models }: GroupPlan): number[] {
  const when = (isUsed: unknown, ...columns: number[]) => (isUsed ? columns : [])
  return [
    KEY,
    ROWS,
    ...when(hasLabels, POSITIVES, POSITIVE, NEGATIVE),
    ...when(hasRowCosts, POSITIVE_COST),
    ...when(isJoined, UNLABELLED),
    ...models.flatMap(({ bins }, model) =>
      [
        ...when(hasLabels, ROC_AUC, AVERAGE_PRECISION, PR_AUC, KS, TP, FP, VARIANCE),
        ...when(hasRowCosts, TP_COST, FP_COST),
        ...when(bins, PSI, PSI_BY_CHANCE),
      ].map((column) => tableWidth(model) + column),
    ),
  ]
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

/** Only a group that is alone has more than one block. `above` has the placements in its earlier ones. */
function writeVariances(
  { points, starts }: GroupBlocks,
  positive: Float64Array,
  negative: Float64Array,
  least: number,
  above: Moments[],
  into: Float64Array,
): void {
  for (let group = 0; group < into.length; group++) {
    if (positive[group] < least || negative[group] < least) continue
    const sides = placementsBetween(points, starts[group], starts[group + 1] - 1)
    for (let side = 0; into.length === 1 && side < 2; side++) {
      if (above[side]) sides[side] = joinMoments(above[side], sides[side])
      above[side] = sides[side]
    }
    into[group] =
      varianceOfMean(sides[0], negative[group]) + varianceOfMean(sides[1], positive[group])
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
  const own = modelColumns(table, model)
    .slice(0, VARIANCE)
    .map((column) => column.fill(0))
  const variances = modelColumns(table, model)[VARIANCE].fill(NaN)
  const above: Moments[] = []
  const scaled = () => negative.map((weight) => weight * negativeScale)
  // Reweighting a class changes precision, but nothing on the ROC curve, which keeps its exact counts.
  const unused = () => new Float64Array(groups.count)
  yield* sweeper.sweep(groups, model, { positive, negative, positiveCost }, (blocks) => {
    writeVariances(blocks, positive, negative, plan.leastForVariance, above, variances)
    if (negativeScale === 1) addAreas(blocks, positive, negative, own)
    else {
      addAreas(blocks, positive, negative, [own[0], unused(), unused(), own[3]])
      blocks.points = scaledPoints(blocks.points, negativeScale)
      addAreas(blocks, positive, scaled(), [unused(), own[1], own[2], unused()])
    }
    addFlagged(blocks, plan.models[model].cutoff, own.slice(TP))
  })
  divideAreas(positive, negative, own)
  if (negativeScale !== 1) negative.set(scaled())
}
