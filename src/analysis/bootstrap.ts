// Resamples with replacement: rows within each class, or whole clusters. Each model is sorted once,
// and a replicate only reweights its rows. All models see the same draws, so differences are paired.

import type { Backend, Floats, Rows } from '../backend/backend.js'
import { createJsResampler } from '../backend/js/resampler.js'
import { LANES, type Resampler } from '../backend/resampler.js'
import { rankRows } from '../engine/ranking.js'
import { countOnes, gather } from '../engine/rows.js'
import { Dictionary } from '../input/dictionary.js'
import { decisionOf } from '../metrics/decision.js'
import type { ModelPlan } from '../metrics/model.js'
import { rowsByModel, type Sample } from './sample.js'

/** A unit and two values, two running sums, and a step. */
export const BOOTSTRAP_BYTES_PER_ROW = 4 + 2 * 8 + 2 * 8 * LANES + 12
const WARM_UP_DRAWS = 16
/** WebAssembly addresses 4 GB. Past that, JavaScript draws the same replicates more slowly. */
const MAX_KERNEL_BYTES = 2 ** 32 - 2 ** 20

/** Under each figure's name, its value in every replicate. */
export type Replicates = Record<string, Float64Array>

export interface Resampling {
  replicates: number
  seed: number
  plan: ModelPlan
  /** For each model, the threshold that its replicates keep, if it has one. */
  thresholds: (number | undefined)[]
}

/** What is drawn: `strata` are the sizes of the stretches of units that are drawn from apart. */
function unitsOf({ classes, cluster }: Sample): { units: Int32Array; strata: number[] } {
  if (cluster) {
    // Dropped rows may have left codes unused.
    const used = new Dictionary()
    return { units: used.recode(cluster.codes, cluster.names), strata: [used.names.length] }
  }
  const negatives = classes.length - countOnes(classes)
  const next = [0, negatives]
  return {
    units: new Int32Array(classes).map((side) => next[side]++),
    strata: [negatives, classes.length - negatives],
  }
}

/** One class of one model, in order of score. */
class Side {
  private readonly units: Int32Array
  private readonly values: Float64Array[]
  /** Running sums of the weights and, if rows have them, of the costs. */
  readonly sums: Float64Array[]
  private readonly flagged: number

  constructor(
    private readonly resampler: Resampler,
    rows: Rows,
    order: Uint32Array,
    units: Int32Array,
    threshold = NaN,
  ) {
    const ordered = (values?: Floats) => {
      const target = resampler.floats(order.length)
      return values ? gather(values, order, target) : target.fill(1)
    }
    this.units = gather(units, order, resampler.integers(order.length))
    this.values = rows.costs
      ? [ordered(rows.weights), ordered(rows.costs)]
      : [ordered(rows.weights)]
    this.sums = this.values.map(() => resampler.floats(LANES * (order.length + 1)))
    this.flagged = order.findLastIndex((row) => rows.scores[row] >= threshold) + 1
  }

  reweight(counts: Int32Array): void {
    for (const [index, values] of this.values.entries())
      this.resampler.accumulate(this.units, values, counts, this.sums[index])
  }

  /** The weight and the cost that one replicate has drawn, of all rows or of those flagged. */
  drawn(lane: number, which: 'all' | 'flagged'): [weight: number, cost: number] {
    const at = LANES * (which === 'all' ? this.units.length : this.flagged) + lane
    return [this.sums[0][at], this.sums[1]?.[at] ?? 0]
  }
}

/** Each class's rows in order, and the steps that assembly/resample describes. */
function splitByClass(backend: Backend, rows: Rows): { orders: Uint32Array[]; steps: Int32Array } {
  const { order, tieEnds } = rankRows(backend, rows)
  const positives = countOnes(rows.classes)
  const orders = [new Uint32Array(order.length - positives), new Uint32Array(positives)]
  const steps = new Int32Array(3 * positives)
  const seen = [0, 0]
  let filled = 0
  let rank = 0
  for (const end of tieEnds) {
    const [negativesAbove, positivesAbove] = seen
    for (; rank < end; rank++) {
      const side = rows.classes[order[rank]]
      orders[side][seen[side]++] = order[rank]
    }
    if (seen[1] === positivesAbove) continue
    steps[filled++] = seen[1]
    steps[filled++] = negativesAbove
    steps[filled++] = seen[0]
  }
  return { orders, steps: steps.subarray(0, filled) }
}

/** Prepares one model, and returns what gives its figures for each lane of a draw. */
function replicatorOf(
  backend: Backend,
  resampler: Resampler,
  rows: Rows,
  units: Int32Array,
  plan: ModelPlan,
  threshold?: number,
) {
  const split = splitByClass(backend, rows)
  const [negatives, positives] = split.orders.map(
    (order) => new Side(resampler, rows, order, units, threshold),
  )
  const steps = resampler.integers(split.steps.length)
  steps.set(split.steps)
  const areas = resampler.floats(2 * LANES)
  const { costs, beta, zeroDivision } = plan
  const scale = plan.totals.negativeScale

  // On small samples, merging these objects would cost more than the resampling.
  function figuresOf(lane: number): object[] {
    const [negative] = negatives.drawn(lane, 'all')
    const [positive, positiveCost] = positives.drawn(lane, 'all')
    const ranking = {
      rocAuc: 1 - areas[lane] / (2 * positive * negative),
      averagePrecision: negative > 0 ? areas[LANES + lane] / positive : NaN,
    }
    if (threshold === undefined) return [ranking]
    const [tp, tpCost] = positives.drawn(lane, 'flagged')
    const [fp, fpCost] = negatives.drawn(lane, 'flagged')
    const totals = { positive, negative: negative * scale, positiveCost }
    const flagged = { tp, tpCost, fp: fp * scale, fpCost: fpCost * scale }
    return [ranking, decisionOf(flagged, { totals, costs, beta, zeroDivision })]
  }

  return (counts: Int32Array) => {
    negatives.reweight(counts)
    positives.reweight(counts)
    resampler.sumAreas(steps, negatives.sums[0], positives.sums[0], scale, areas)
    return figuresOf
  }
}

function seededState(resampler: Resampler, seed: number): Int32Array {
  const state = resampler.integers(4 * LANES)
  for (let lane = 0; lane < LANES; lane++) {
    for (const [word, value] of [lane, seed, seed / 2 ** 32, 1].entries())
      state[LANES * word + lane] = value
  }
  // Near seeds give near numbers until the state has been stirred.
  resampler.draw(state, resampler.integers(WARM_UP_DRAWS), 0, WARM_UP_DRAWS)
  return state
}

/** The sample must have no row of weight zero. */
export function bootstrap(
  backend: Backend,
  sample: Sample,
  { replicates, seed, plan, thresholds }: Resampling,
): Replicates[] {
  const { units, strata } = unitsOf(sample)
  const bytes = (units.length + 32) * (4 + thresholds.length * BOOTSTRAP_BYTES_PER_ROW)
  const resampler = bytes > MAX_KERNEL_BYTES ? createJsResampler() : backend.resampler(bytes)
  const state = seededState(resampler, seed)
  const counts = resampler.integers(units.length)
  const replicators = rowsByModel(sample).map((rows, model) =>
    replicatorOf(backend, resampler, rows, units, plan, thresholds[model]),
  )
  const results = replicators.map((): Replicates => ({}))

  function record(result: Replicates, figures: object, replicate: number): void {
    for (const name in figures) {
      result[name] ??= new Float64Array(replicates)
      result[name][replicate] = figures[name as keyof typeof figures]
    }
  }

  for (let done = 0; done < replicates; done += LANES) {
    for (const [index, size] of strata.entries())
      resampler.draw(state, counts, index === 0 ? 0 : strata[0], size)
    for (const [model, replicate] of replicators.entries()) {
      const figuresOf = replicate(counts)
      for (let lane = 0; lane < Math.min(LANES, replicates - done); lane++) {
        for (const figures of figuresOf(lane)) record(results[model], figures, done + lane)
      }
    }
  }
  return results
}
