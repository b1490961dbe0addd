// Sorts values into a few bins, and adds up rows by their bins.

import type { Floats } from '../backend/points.js'

/** Plain data. A value that has reached n of the ascending `bounds` is in the bin `bins[n]`. NaN reaches none. */
export interface Binning {
  bounds: readonly number[]
  bins: readonly number[]
}

/** A binary search with no branch, since which way it goes is a coin toss. */
function search(values: Floats, bounds: Float64Array, bins: Uint8Array, into: Uint8Array): void {
  const half = bounds.length >> 1
  for (let row = 0; row < values.length; row++) {
    const value = values[row]
    let reached = 0
    for (let step = half; step > 0; step >>= 1)
      reached += step & -Number(value >= bounds[reached + step - 1])
    into[row] = bins[reached]
  }
}

export function binnerOf({
  bounds,
  bins,
}: Binning): (values: Floats, into: Uint8Array) => Uint8Array {
  const padded = new Float64Array(2 ** (32 - Math.clz32(bounds.length))).fill(NaN)
  padded.set(bounds)
  const table = Uint8Array.from(bins)
  return (values, into) => {
    search(values, padded, table, into)
    return into
  }
}

/** Adds each row's weight, or 1, to `table` at `cells[row] * stride + places[row]`. */
export function addToTable(
  table: Float64Array,
  cells: Uint8Array,
  stride: number,
  places: Int32Array,
  weights?: Floats,
): void {
  if (weights)
    for (let row = 0; row < places.length; row++)
      table[cells[row] * stride + places[row]] += weights[row]
  else for (let row = 0; row < places.length; row++) table[cells[row] * stride + places[row]]++
}

/** The same, at `places[row]`. */
export function addAtPlaces(table: Float64Array, places: Int32Array, weights?: Floats): void {
  if (weights) for (let row = 0; row < places.length; row++) table[places[row]] += weights[row]
  else for (let row = 0; row < places.length; row++) table[places[row]]++
}
