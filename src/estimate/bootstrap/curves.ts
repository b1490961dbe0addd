// The bootstrap's third pass, for figures that need each replicate's own curve. The kernel totals a
// block of sorted rows for all replicates at once. A replicate's points in the block are built only
// if the totals at its two ends show that they could affect a figure.

import { drawCounts } from '../../backend/js/resampler.js'
import type { Floats, Points } from '../../backend/points.js'
import type { Pass } from '../../engine/pass.js'
import { type StoredRange, walkRanges } from '../../engine/ranges.js'
import { gather, reusable } from '../../engine/rows.js'
import { PAUSE, type Work } from '../../engine/work.js'
import {
  type Candidate,
  type ChoiceOptions,
  choiceFold,
  choiceScreen,
} from '../../metrics/choice.js'
import type { Costs } from '../../metrics/costs.js'
import type { Totals } from '../../metrics/fold.js'
import { lastPointWhere } from '../../metrics/fold.js'
import type { ModelPlan } from '../../metrics/model.js'
import { statisticsOf } from '../../metrics/model.js'
import { heightAt } from '../../metrics/roc-band.js'
import type { Statistic } from '../../metrics/statistic.js'
import { addPoints } from '../../metrics/statistic.js'
import type { Flagged } from '../../metrics/vertex.js'
import { CellState } from '../cell-state.js'
import { COST, Drawer, type Draws } from './areas.js'

/** A block has this many rows, and then the rest of its last tie. */
const BLOCK_ROWS = 256
/** The relative difference that rounding may cause between sums of the same weights. */
export const DRIFT = 1e-11
/** The indices of fp, tp, fpCost and tpCost among the kernel's totals. */
const SUMS = [0, 1, COST, COST + 1]

/** What is wanted from each replicate's curve. */
export interface CurveFigures {
  choice?: ChoiceOptions
  costs?: Costs
  /** `DRIFT`, or 0 where the sums are exact. */
  drift: number
  /** The plan that gives the statistics. `names` are the figures wanted from them. */
  plan: ModelPlan
  names: string[]
  /** The ascending false positive rates of the band. */
  rates: number[]
}

export function statisticsIn({ plan, names }: Pick<CurveFigures, 'plan' | 'names'>): Statistic[] {
  return statisticsOf(plan).filter(({ figures }) => names.some((name) => name in figures))
}

export interface Replicate {
  /** The factors for each class's weights. `totals` have been scaled by them. */
  scales: [negative: number, positive: number]
  totals: Totals
  /** A lower bound on the merit of its best threshold. */
  floor: number
}

export interface CurveSummary {
  /** For each replicate, the span's best threshold if that may be the best of all. */
  candidates: (Candidate | undefined)[]
  /** The statistics' sums, with each replicate as a cell. */
  state: Float64Array
  /** Triples: a replicate, the index of a rate, and the ROC curve's height at that rate. */
  heights: number[]
}

/** `sums` holds fp, tp, fpCost and tpCost, for each replicate. */
export function flaggedOf(
  sums: readonly Float64Array[],
  replicate: number,
  scales: Replicate['scales'],
): Flagged {
  return {
    fp: sums[0][replicate] * scales[0],
    tp: sums[1][replicate] * scales[1],
    fpCost: sums[2][replicate] * scales[0],
    tpCost: sums[3][replicate] * scales[1],
  }
}

/** Rows in descending order of score. `points` numbers their distinct scores from 1. */
interface Block {
  units: Int32Array
  classes: Uint8Array
  points: Int32Array
  weights?: Floats
  costs?: Floats
}

/** Writes one class's running total, times `scale`, at each of the block's points. */
function accumulate(
  { classes, points }: Block,
  counts: Uint8Array,
  values: Floats | undefined,
  side: number,
  above: number,
  scale: number,
  into: Float64Array,
): void {
  for (let row = 0, total = above; row < classes.length; row++) {
    total += counts[row] * (1 ^ side ^ classes[row]) * (values ? values[row] : 1)
    into[points[row]] = total * scale
  }
}

/** Returns a function that takes a span's blocks in turn, and adds to one replicate's figures. */
function followerOf(
  { choice, costs, drift, rates }: CurveFigures,
  statistics: Statistic[],
  state: CellState,
  { totals, floor }: Replicate,
  index: number,
  fpAbove: number,
  summary: CurveSummary,
) {
  const fold = choice && choiceFold(choice, totals, costs, drift)
  const screen = choice && choiceScreen(choice, totals, costs, drift)
  const lastFp = Math.max(-1, ...statistics.map((each) => each.lastFp?.(totals) ?? Infinity))
  // Just past the rate, so that rounding cannot take it to the foot of a vertical step.
  const fpAt = (rate: number) =>
    rate < rates.length ? rates[rate] * totals.negative * (1 + DRIFT) : Infinity
  let rate = 0
  while (fpAt(rate) < fpAbove) rate++

  return (above: Flagged, through: Flagged, build: () => Points): void => {
    const mayWin = screen?.mayReach(above, through, floor)
    const isSummed = above.fp < lastFp
    if (!mayWin && !isSummed && !(fpAt(rate) < through.fp)) return
    const points = build()
    if (fold && mayWin) {
      const [best, own] = [summary.candidates[index], fold.of(points)]
      summary.candidates[index] = best ? fold.join(best, own) : own
      floor = Math.max(floor, own.merit)
    }
    if (isSummed) {
      // Until a row has been drawn, there is no precision.
      const first = lastPointWhere(points, (point) => points.tp[point] + points.fp[point] === 0)
      for (const [at, statistic] of statistics.entries())
        addPoints(statistic, points, first, points.size, totals, state.sumsOf(index, at))
    }
    for (; fpAt(rate) < through.fp; rate++)
      summary.heights.push(index, rate, heightAt(points, fpAt(rate)) / totals.positive)
  }
}

/** Returns the block's end. Numbers its distinct scores in `points`; `thresholds` lists them. */
function endOfBlock(
  sorted: Float64Array,
  start: number,
  points: Int32Array,
  thresholds: Float64Array,
): number {
  let end = start
  for (let point = 0; end < points.length; end++) {
    if (end === start || sorted[end] !== sorted[end - 1]) {
      if (end - start >= BLOCK_ROWS) break
      thresholds[++point] = sorted[end]
    }
    points[end] = point
  }
  return end
}

export const followingCurves: Pass<
  Draws & { figures: CurveFigures; each: (Replicate | undefined)[] },
  CurveSummary,
  Float64Array[]
> = {
  name: 'bootstrap curves',
  stage: 'resampling',
  *run({ stored, span, plan, given, workspace: { engine } }) {
    const { backend } = engine
    const { figures, each, replicates } = plan
    const drawer = new Drawer(backend, plan)
    const before = given.map((sum) => sum.slice())
    const after = SUMS.map((sum) => drawer.kernel.sums[sum].subarray(0, replicates))
    for (const [index, sum] of after.entries()) sum.set(before[index])
    const statistics = statisticsIn(figures)
    const state = new CellState(statistics, replicates)
    const summary: CurveSummary = { candidates: [], state: state.state, heights: [] }
    const followers = each.map(
      (own, index) =>
        own &&
        followerOf(
          figures,
          statistics,
          state,
          own,
          index,
          before[0][index] * own.scales[0],
          summary,
        ),
    )
    const [thresholds, ...columns] = Array.from(
      { length: 5 },
      () => new Float64Array(BLOCK_ROWS + 1),
    )
    const [fp, tp, fpCost, tpCost] = columns
    const ownCosts = { fp: fpCost, tp: tpCost }
    const [takeCounts, takeClasses] = [reusable(Uint8Array), reusable(Uint8Array)]
    const [takeWeights, takeCosts] = [reusable(Float64Array), reusable(Float64Array)]
    const [takeUnits, takePoints] = [reusable(Int32Array), reusable(Int32Array)]

    function* total({ units, classes, weights, costs }: Omit<Block, 'points'>): Work {
      yield* drawer.draw(units, weights, classes)
      if (costs)
        yield* drawer.draw(
          units,
          costs,
          classes.map((code) => code + COST),
        )
    }

    /** One replicate's points. Without a block the rows share one score, so the totals suffice. */
    function pointsOf(index: number, scales: Replicate['scales'], block?: Block): Points {
      const size = block ? block.points[block.points.length - 1] : 1
      for (let sum = 0; sum < SUMS.length; sum++) {
        columns[sum][0] = before[sum][index] * scales[sum % 2]
        columns[sum][1] = after[sum][index] * scales[sum % 2]
      }
      if (block) {
        const counts = takeCounts(block.units.length)
        drawCounts(block.units, drawer.kernel.salts, index, counts)
        for (let sum = 0; sum < (block.costs ? 4 : 2); sum++) {
          const [side, values] = [sum % 2, sum < 2 ? block.weights : block.costs]
          accumulate(block, counts, values, side, before[sum][index], scales[side], columns[sum])
        }
      }
      return { size, thresholds, tp, fp, costs: ownCosts }
    }

    function* follow(block?: Block): Work {
      for (const [index, own] of each.entries()) {
        if (!own) continue
        const { scales } = own
        followers[index]?.(flaggedOf(before, index, scales), flaggedOf(after, index, scales), () =>
          pointsOf(index, scales, block),
        )
        if (index % 64 === 63) yield PAUSE
      }
      for (const [index, sum] of before.entries()) sum.set(after[index])
    }

    function* followSorted(range: StoredRange): Work {
      const [slice] = range.slices()
      const rows = slice.keys.length
      const sorted = backend.sort(rows)
      const order = backend.order.subarray(0, rows)
      const [units, classes, points] = [takeUnits(rows), takeClasses(rows), takePoints(rows)]
      const [weights, costs] = [slice.weights && takeWeights(rows), slice.costs && takeCosts(rows)]
      gather(drawer.unitsOf(slice), order, units)
      for (let rank = 0; rank < rows; rank++) classes[rank] = +(order[rank] >= slice.negatives)
      if (weights) gather(slice.weights as Floats, order, weights)
      if (costs) gather(slice.costs as Floats, order, costs)
      for (let start = 0, end = 0; start < rows; start = end) {
        end = endOfBlock(sorted, start, points, thresholds)
        const block = {
          units: units.subarray(start, end),
          classes: classes.subarray(start, end),
          points: points.subarray(start, end),
          weights: weights?.subarray(start, end),
          costs: costs?.subarray(start, end),
        }
        yield* total(block)
        yield* follow(points[end - 1] > 1 ? block : undefined)
      }
    }

    for (const range of walkRanges(engine, stored, span)) {
      if (!range) yield PAUSE
      else if (range.tie === undefined) yield* followSorted(range)
      else {
        for (const slice of range.slices()) yield* total({ ...slice, units: drawer.unitsOf(slice) })
        thresholds[1] = range.tie
        yield* follow()
      }
    }
    return summary
  },
}
