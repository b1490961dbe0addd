// Compares two models on the same rows.

import type { Backend, Floats } from '../backend/backend.js'
import { rankRows } from '../engine/ranking.js'
import { type Moments, varianceOfMean } from '../metrics/delong.js'
import type { Interval } from '../metrics/interval.js'
import { upperTail } from '../metrics/normal.js'

/** The first model's figure less the second's. */
export interface Difference {
  difference: number
  interval: Interval
  z: number
  /** Two-sided. */
  p: number
}

export function differenceOf(difference: number, interval: Interval): Difference {
  const z =
    difference === 0 && interval.standardError === 0
      ? 0
      : difference / (interval.standardError ?? NaN)
  return { difference, interval, z, p: Number.isNaN(z) ? NaN : 2 * upperTail(z) }
}

/** For each row, the other class's rows above it plus those at or above it. */
export function placementsOf(backend: Backend, classes: Uint8Array, scores: Floats): Float64Array {
  const { order, tieEnds } = rankRows(backend, { classes, scores })
  const placements = new Float64Array(order.length)
  let start = 0
  let positivesAbove = 0
  for (const end of tieEnds) {
    let positives = positivesAbove
    for (let rank = start; rank < end; rank++) positives += classes[order[rank]]
    const ofNegative = positivesAbove + positives
    for (let rank = start; rank < end; rank++) {
      placements[order[rank]] = classes[order[rank]] ? start + end - ofNegative : ofNegative
    }
    start = end
    positivesAbove = positives
  }
  return placements
}

/** DeLong's variance of the difference between two models' ROC AUC. */
export function pairedVariance(
  classes: Uint8Array,
  first: Float64Array,
  second: Float64Array,
): number {
  const sides = [0, 1].map((): Moments => ({ count: 0, mean: 0, squares: 0 }))
  for (let row = 0; row < classes.length; row++) {
    sides[classes[row]].count++
    sides[classes[row]].mean += first[row] - second[row]
  }
  for (const side of sides) side.mean /= side.count
  for (let row = 0; row < classes.length; row++) {
    const side = sides[classes[row]]
    side.squares += (first[row] - second[row] - side.mean) ** 2
  }
  return varianceOfMean(sides[0], sides[1].count) + varianceOfMean(sides[1], sides[0].count)
}
