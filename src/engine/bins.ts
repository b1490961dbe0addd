// Sorts values into a few bins, and adds up rows by their bins.

import { type Backend, MAX_ROWS } from '../backend/backend.js'
import type { Floats } from '../backend/points.js'
import type { Binned, StudyKernels } from '../backend/study-kernels.js'

/** Plain data. A value that has reached n of the ascending `bounds` is in the bin `bins[n]`. NaN reaches none. */
export interface Binning {
  bounds: readonly number[]
  bins: readonly number[]
}

const binValues: StudyKernels['binValues'] = (values, bounds, bins, into) => {
  for (let row = 0; row < values.length; row++) {
    let reached = 0
    while (values[row] >= bounds[reached]) reached++
    into[row] = bins[reached]
  }
}

/** There may be 255 bounds. */
export function binnerOf(
  { study }: Backend,
  { bounds, bins }: Binning,
): (values: Floats, into: Uint8Array) => Uint8Array {
  const floats = Float64Array.from(bounds)
  const [table, kernel] = [Uint8Array.from(bins), study?.binValues ?? binValues]
  return (values, into) => {
    for (let start = 0; start < values.length; start += MAX_ROWS)
      kernel(values.subarray(start, start + MAX_ROWS), floats, table, into.subarray(start))
    return into
  }
}

/** As StudyKernels describes it. */
export function addToTable(
  { study }: Backend,
  table: Float64Array,
  first: Binned,
  second: Binned,
  slots: Uint8Array,
  weights?: Floats,
): void {
  if (study) study.addToTable(table, first, second, slots, weights)
  else
    for (let row = 0; row < slots.length; row++)
      table[first.bins[row] * first.stride + second.bins[row] * second.stride + slots[row]] +=
        weights ? weights[row] : 1
}

/** The same by one column of cells, which may be many. */
export function addToCells(
  table: Float64Array,
  cells: ArrayLike<number>,
  stride: number,
  slots: Uint8Array,
  weights?: Floats,
): void {
  for (let row = 0; row < slots.length; row++)
    table[(cells[row] | 0) * stride + slots[row]] += weights ? weights[row] : 1
}
