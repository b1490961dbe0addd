// The population stability index: how far scores have moved between the bins of a reference.

import { nextAbove } from '../engine/cuts.js'
import { type Fold, mapped } from './fold.js'
import { isAbove } from './rounding.js'
import { crossingsFold } from './vertex.js'

/** The 99th percentiles of chi-squared, by degrees of freedom from 0 to 9. */
const CHI_SQUARED_99 = [0, 6.635, 9.21, 11.345, 13.277, 15.086, 16.812, 18.475, 20.09, 21.666]

/** Plain data, so that other threads can bin by it. */
export interface ReferenceBins {
  /** The reference's distinct deciles, ascending. Each bin holds its upper edge, and one more lies above them all. */
  edges: number[]
  /** The reference's weight in each bin, and how many rows it has in all. */
  weights: number[]
  rows: number
  /** Whether the scores to be binned have been negated. */
  isReversed?: boolean
}

export function binOf({ edges, isReversed }: ReferenceBins, stored: number): number {
  const score = isReversed ? -stored : stored
  let bin = 0
  while (bin < edges.length && score > edges[bin]) bin++
  return bin
}

/** An empty bin counts as half a row. */
function sharesOf(weights: readonly number[], rows: number): number[] {
  const total = weights.reduce((sum, weight) => sum + weight, 0)
  return weights.map((weight) => (weight > 0 ? weight / total : 0.5 / rows))
}

/** `weights` are those of `rows` later rows in each bin. */
export function psiOf(
  reference: Pick<ReferenceBins, 'weights' | 'rows'>,
  weights: readonly number[],
  rows: number,
): number {
  if (rows === 0) return NaN
  const before = sharesOf(reference.weights, reference.rows)
  return sharesOf(weights, rows).reduce(
    (sum, share, bin) => sum + (share - before[bin]) * Math.log(share / before[bin]),
    0,
  )
}

/** The nine deciles of the negatives, who weigh `total`, in ascending order. */
export function decileScoresFold(total: number): Fold<number[]> {
  const tests = Array.from(
    { length: 9 },
    (_, decile) => (_: number, fp: number) => isAbove(fp / total, (9 - decile) / 10),
  )
  return mapped(crossingsFold(tests), (vertices) => vertices.map((each) => each?.threshold ?? NaN))
}

/** The highest float64 that rounds to the same float32 as `score`. */
function topOfFloat32(score: number): number {
  const narrow = Math.fround(score) + 0
  if (!Number.isFinite(narrow)) return narrow
  const next = Float32Array.of(narrow)
  new Int32Array(next.buffer)[0] += narrow < 0 ? -1 : 1
  const middle = (narrow + next[0]) / 2
  return Math.fround(middle) === narrow ? middle : -nextAbove(-middle)
}

/** With `isNarrow`, no edge parts two scores that are the same as float32. */
export function edgesAt(deciles: readonly number[], isNarrow: boolean): number[] {
  return [...new Set(isNarrow ? deciles.map(topOfFloat32) : deciles)]
}

/**
 * The index that two samples of one population pass once in 100 times. It is about chi-squared
 * times 1/n + 1/m, as it is the symmetric form of a likelihood ratio. `freedom` is the bins less one.
 */
export function psiByChance(freedom: number, rows: number, otherRows: number): number {
  return CHI_SQUARED_99[freedom] * (1 / rows + 1 / otherRows)
}
