// What lies at or above given scores, without a sort: whole ranges come from their tallies, and
// only the ranges that the scores fall in are read.

import type { Backend, Field, Tally } from '../backend/backend.js'
import { onlyKeyOf } from './cuts.js'
import { type Engine, runningTotalsOf } from './ranges.js'
import type { Rows } from './rows.js'
import { slicesOf } from './slices.js'
import { partitionOrThrow, type Stored } from './store.js'
import {
  addPartition,
  emptyTallies,
  rangeIn,
  type Tallies,
  talliesFrom,
  tallyAt,
} from './tallies.js'

/** For each of the ascending, distinct `scores`: the rows at or above it, added to `top`. */
export function talliesInRows(
  backend: Backend,
  fields: readonly Field[],
  slices: Iterable<Rows>,
  scores: Float64Array,
  top?: Tallies,
): Tally[] {
  const tallies = emptyTallies(scores.length + 1)
  for (const rows of slices)
    addPartition(tallies, backend, fields, partitionOrThrow(backend, rows, scores))
  const totals = talliesFrom(tallies, top)
  return Array.from(scores, (_, index) => tallyAt(totals, index + 1))
}

export function talliesInStore(
  { backend, space }: Engine,
  stored: Stored,
  scores: Float64Array,
): Tally[] {
  const { cuts, fields } = stored
  const totals = runningTotalsOf(stored)
  const found: Tally[] = []
  for (let range = 0; found.length < scores.length; range++) {
    let end = found.length
    while (end < scores.length && !(scores[end] >= cuts[range])) end++
    if (end === found.length) continue
    if (onlyKeyOf(cuts, range) !== undefined) {
      // Only one score can fall in such a range, and all its rows have that score.
      found.push(tallyAt(totals, range))
      continue
    }
    const slices = slicesOf(space.disk, stored, range)
    const above = rangeIn(totals, range + 1)
    found.push(...talliesInRows(backend, fields, slices, scores.slice(found.length, end), above))
  }
  return found
}
