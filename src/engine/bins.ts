// Sorts values into a few bins, and adds up rows by their bins.

import { type Backend, MAX_ROWS } from '../backend/backend.js'
import type { Floats } from '../backend/points.js'
import type { Binned, StudyKernels } from '../backend/study-kernels.js'

/** A value that reaches n of the ascending `bounds` is in bin `bins[n]`. NaN reaches none. */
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

/** Returns a function that writes each value's bin. There may be at most 255 bounds. */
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

/** Adds each row's weight, or 1, to the table, at the index given by its two bins and its slot. */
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

/** Like `addToTable`, but indexed by one column of cells, of which there may be over 256. */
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
