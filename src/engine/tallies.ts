// A tally for each of a store's ranges. They share one array of numbers, since sending or joining
// that many objects would take a thread milliseconds while the others wait.

import type { Backend, Field, Sum, Tally } from '../backend/backend.js'
import { lostInSum } from '../backend/sum.js'

/** For each range and class: its rows, weight and cost, each as a sum and its rounding error. */
export type Tallies = Float64Array

const WEIGHT = 2
const COST = 4
const CLASS_WIDTH = 6
const WIDTH = 2 * CLASS_WIDTH

export function emptyTallies(ranges: number): Tallies {
  return new Float64Array(ranges * WIDTH)
}

export function rowsAt(tallies: Tallies, range: number): number {
  return tallies[range * WIDTH] + tallies[range * WIDTH + CLASS_WIDTH]
}

function sumAt(tallies: Tallies, at: number): Sum {
  return { value: tallies[at], error: tallies[at + 1] }
}

export function tallyAt(tallies: Tallies, range: number): Tally {
  const negative = range * WIDTH
  const positive = negative + CLASS_WIDTH
  return {
    negatives: tallies[negative],
    positives: tallies[positive],
    fp: sumAt(tallies, negative + WEIGHT),
    tp: sumAt(tallies, positive + WEIGHT),
    fpCost: sumAt(tallies, negative + COST),
    tpCost: sumAt(tallies, positive + COST),
  }
}

export function emptyTally(): Tally {
  return tallyAt(emptyTallies(1), 0)
}

export function rowsOf(tally: Tally): number {
  return tally.negatives + tally.positives
}

export function rangeIn(tallies: Tallies, range: number): Tallies {
  return tallies.subarray(range * WIDTH, (range + 1) * WIDTH)
}

/** Adds `source[at + shift]` to `target[at]`. It goes backwards, so it can make running totals. */
export function addTallies(target: Tallies, source: Tallies, shift = 0): Tallies {
  for (let at = target.length - shift - 2; at >= 0; at -= 2) {
    const term = source[at + shift]
    target[at + 1] += source[at + shift + 1]
    target[at + 1] += lostInSum(target[at], term)
    target[at] += term
  }
  return target
}

/**
 * Running totals: for each range, and one past the last, the rows in it or above it, plus `top`.
 */
export function talliesFrom(tallies: Tallies, top?: Tallies): Tallies {
  const totals = new Float64Array(tallies.length + WIDTH)
  totals.set(tallies)
  if (top) totals.set(top, tallies.length)
  return addTallies(totals, totals, WIDTH)
}

export function talliesAsOneClass(tallies: Tallies, side: 0 | 1): Tallies {
  const joined = new Float64Array(tallies.length)
  for (let at = 0; at < tallies.length; at += CLASS_WIDTH) {
    const place = at - (at % WIDTH) + side * CLASS_WIDTH
    addTallies(joined.subarray(place, place + CLASS_WIDTH), tallies.subarray(at))
  }
  return joined
}

/** Adds the rows that `partition` just left in the backend's columns. */
export function addPartition(
  tallies: Tallies,
  backend: Backend,
  fields: readonly Field[],
  offsets: Uint32Array,
): void {
  const hasWeights = fields.includes('weights')
  const hasCosts = fields.includes('costs')
  function addUp(at: number, field: Field, slot: number): void {
    const sum = sumAt(tallies, at)
    backend.addUp(sum, field, offsets[slot], offsets[slot + 1])
    tallies[at] = sum.value
    tallies[at + 1] = sum.error
  }
  for (let slot = 0, at = 0; at < tallies.length; slot++, at += CLASS_WIDTH) {
    tallies[at] += offsets[slot + 1] - offsets[slot]
    if (hasWeights) addUp(at + WEIGHT, 'weights', slot)
    else tallies[at + WEIGHT] = tallies[at]
    if (hasCosts) addUp(at + COST, 'costs', slot)
  }
}
