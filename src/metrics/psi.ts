// The population stability index: how far scores have moved between the bins of a reference.

import { nextAbove } from '../engine/cuts.js'
import { type Fold, mapped } from './fold.js'
import { isAbove, isBelow } from './rounding.js'
import { crossingsFold } from './vertex.js'

/** A value that holds this share of the reference gets a bin of its own. */
const HEAVY_SHARE = 0.1
const FLOAT32_STEP = 2 ** -23
/** The 99th percentile of the standard normal distribution. */
const Z_99 = 2.3263

/** Plain data, so that other threads can bin by it. */
export interface ReferenceBins {
  /** Ascending. Each bin holds its upper edge, and one more lies above them all. */
  edges: number[]
  /** The reference's weight in each bin. */
  weights: number[]
  /** The reference's rows, and their effective number given the weights. */
  rows: number
  effectiveRows: number
}

export type Binned = Omit<ReferenceBins, 'edges'>

export interface Stability {
  psi: number
  /** The PSI that two samples of these sizes from one population exceed 1% of the time. */
  psiByChance: number
}

export function binOf(edges: readonly number[], score: number): number {
  let bin = 0
  while (bin < edges.length && score > edges[bin]) bin++
  return bin
}

/** An empty bin counts as half a row, unless it is empty on both sides. */
export function stabilityOf(earlier: Binned, now: Binned): Stability {
  const used = [...now.weights.keys()].filter((bin) => earlier.weights[bin] + now.weights[bin] > 0)
  const [before, after] = [earlier, now].map(({ weights, rows }) => {
    const total = weights.reduce((sum, weight) => sum + weight, 0) || NaN
    return used.map((bin) => (weights[bin] === 0 && rows > 0 ? 0.5 / rows : weights[bin] / total))
  })
  const psi = after.reduce(
    (sum, share, bin) => sum + (share - before[bin]) * Math.log(share / before[bin]),
    0,
  )
  // PSI is about chi-squared times 1/n + 1/m, as it is the symmetric form of a likelihood ratio.
  // Wilson and Hilferty: the cube root of chi-squared is close to normal.
  const freedom = Math.max(1, used.length - 1)
  const variance = 2 / (9 * freedom)
  const chiSquared = freedom * (1 - variance + Z_99 * Math.sqrt(variance)) ** 3
  return { psi, psiByChance: chiSquared * (1 / earlier.effectiveRows + 1 / now.effectiveRows) }
}

export const SHIFT_LIMITS = { moderate: 0.1, large: 0.25 }

/** The usual rule of thumb, but `unclear` if the rows are so few that chance could give the PSI. */
export function shiftOf({
  psi,
  psiByChance,
}: Stability): 'small' | 'moderate' | 'large' | 'unclear' {
  const { moderate, large } = SHIFT_LIMITS
  if (psi > Math.max(moderate, psiByChance)) return psi > large ? 'large' : 'moderate'
  return psi <= moderate ? 'small' : 'unclear'
}

/** Of the reference's weight, the share that lies above its maximum and each of its deciles. */
export const SHARES_ABOVE = Array.from({ length: 10 }, (_, tenths) => tenths / 10)

/** The maximum and the nine deciles of the negatives, descending. `total` is their weight. */
export function decileScoresFold(total: number): Fold<number[]> {
  const tests = SHARES_ABOVE.map((share) => (_: number, fp: number) => isAbove(fp / total, share))
  return mapped(crossingsFold(tests), (vertices) => vertices.map((each) => each?.threshold ?? NaN))
}

/**
 * How far the same score may move when it is logged as float32, or as 1 minus the other class's.
 */
export function loggingError(score: number): number {
  const size = Math.abs(score)
  return Math.max(Number.EPSILON, FLOAT32_STEP * size, Math.min(FLOAT32_STEP, 1e-4 * size))
}

/** Finds the bins in two steps: rows are counted between `trial` edges, then `merge` drops some. */
export class Binning {
  readonly trial: number[]
  /** The scores above `low`, and up to `high`, stand for one value of the reference. */
  private readonly values: { low: number; high: number; isDecile: boolean }[] = []

  /** Takes what `decileScoresFold` gives. */
  constructor(deciles: readonly number[]) {
    const finite = deciles.filter(Number.isFinite)
    // Scores that all lie close together must not become one value.
    const mostReach = 1e-3 * (Math.max(...finite) - Math.min(...finite)) || Infinity
    for (const [place, score] of [...deciles.entries()].reverse()) {
      const reach = Number.isFinite(score) ? Math.min(mostReach, loggingError(score)) : 0
      const [low, high] = [-nextAbove(reach - score), score + reach]
      const last = this.values.at(-1)
      if (last && !(low > last.high)) last.high = high
      else this.values.push({ low, high, isDecile: place > 0 })
    }
    const edges = this.values.flatMap(({ low, high }) => [low, high])
    this.trial = edges.filter((edge) => !Number.isNaN(edge))
  }

  /**
   * Picks the final edges from the reference's weights in the trial bins. `merged` sums any trial
   * bins' weights into the final bins.
   */
  merge(reference: readonly number[]): {
    edges: number[]
    merged(weights: readonly number[]): number[]
  } {
    const { trial, values } = this
    const total = reference.reduce((sum, weight) => sum + weight, 0)
    const edges = values
      .flatMap(({ low, high, isDecile }) => {
        if (!isBelow(reference[trial.indexOf(high)] / total, HEAVY_SHARE)) return [low, high]
        return isDecile ? high : []
      })
      .filter((edge) => !Number.isNaN(edge))
    function merged(weights: readonly number[]): number[] {
      const sums = Array.from({ length: edges.length + 1 }, () => 0)
      for (const [bin, weight] of weights.entries())
        sums[bin < trial.length ? binOf(edges, trial[bin]) : edges.length] += weight
      return sums
    }
    return { edges, merged }
  }
}
