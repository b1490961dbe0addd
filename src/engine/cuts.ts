// Chooses where one range of keys ends and the next begins. Range r holds the keys from cut
// r - 1 up to, but not including, cut r, so a tie is never split.

import { MAX_CUTS } from '../backend/backend.js'
import type { Floats } from '../backend/points.js'

/** A range of this many rows is sorted within the second-level cache. */
const RANGE_ROWS = 32_768
const SAMPLES_PER_RANGE = 16
/** A gap this many times the spread of the 3, or 5, scores before it is seldom by chance. */
const CLUSTER_GAPS = { three: 1024, five: 32 }

/** Wide rows, of more than four 8-byte values each, get smaller ranges. */
export function rangesFor(rows: number, width = 1): number {
  const ranges = Math.ceil((rows / RANGE_ROWS) * Math.max(1, width / 4))
  return Math.min(Math.max(2, ranges), (MAX_CUTS + 1) / 2)
}

/**
 * Ascending row numbers: one at random from each equal stretch, so periodic data cannot bias it.
 */
export function samplePlaces(rows: number, ranges: number): Float64Array {
  const places = new Float64Array(Math.min(rows, Math.max(256, ranges * SAMPLES_PER_RANGE)))
  const stretch = rows / places.length
  for (let index = 0, state = rows | 0; index < places.length; index++) {
    // A linear congruential generator, with the constants of Numerical Recipes.
    state = (Math.imul(state, 1664525) + 1013904223) | 0
    places[index] = Math.floor((index + (state >>> 12) / 2 ** 20) * stretch)
  }
  return places
}

export function cutsFor(scores: Floats, ranges: number): Float64Array {
  const sample = samplePlaces(scores.length, ranges)
  for (let index = 0; index < sample.length; index++) sample[index] = scores[sample[index]]
  return cutsFromSample(sample, ranges)
}

/** Whether a cluster of near-ties ends just before `index`. */
function followsCluster(sample: Float64Array, index: number): boolean {
  const gap = sample[index] - sample[index - 1]
  const [three, five] = [
    sample[index - 1] - sample[index - 3],
    sample[index - 1] - sample[index - 5],
  ]
  return (
    (three > 0 && gap > CLUSTER_GAPS.three * three) || (five > 0 && gap > CLUSTER_GAPS.five * five)
  )
}

/**
 * Cuts at the sample's quantiles. A score that is common gets a range to itself. So does a cluster
 * of near-ties, which would crowd into one cell of a grid that also spanned the gap beside it.
 */
export function cutsFromSample(scores: Float64Array, ranges: number): Float64Array {
  // NaN sorts last.
  const sorted = scores.toSorted()
  const sample = sorted.subarray(0, sorted.findLastIndex((score) => !Number.isNaN(score)) + 1)
  const step = Math.max(1, sample.length / ranges)
  const cuts = new Set<number>()
  for (let place = step; Math.floor(place) < sample.length; place += step) {
    const index = Math.floor(place)
    let gap = Math.ceil(place - step / 2)
    while (gap < place + step && !followsCluster(sample, gap)) gap++
    if (gap < place + step) {
      cuts.add(sample[gap - 1] / 2 + sample[gap] / 2)
      // The next cluster may be smaller than a step, and still needs a range of its own.
      place = gap - step / 2 + Math.max(1, step / 4)
      continue
    }
    const score = sample[index] + 0
    const isCommon = sample[index - 1] === score || sample[index + 1] === score
    cuts.add(score)
    if (isCommon && score < Infinity) cuts.add(nextAbove(score))
  }
  return Float64Array.from(cuts).slice(0, MAX_CUTS)
}

export function nextAbove(score: number): number {
  if (score === 0) return Number.MIN_VALUE
  const value = Float64Array.of(score)
  new BigInt64Array(value.buffer)[0] += score > 0 ? 1n : -1n
  return value[0] + 0
}

/** The one key that a range can hold, if its cuts leave room for only one. */
export function onlyKeyOf(cuts: Float64Array, range: number): number | undefined {
  const low = cuts[range - 1]
  if (low === undefined) return undefined
  return low === Infinity || cuts[range] === nextAbove(low) ? low : undefined
}
