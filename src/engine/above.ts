// What lies at or above given scores, without a sort: whole ranges come from their tallies, and only
// the ranges that the scores fall in are read.

import type { Backend, Field, Rows, Tally } from '../backend/backend.js'
import { piecesOf } from './pieces.js'
import { abovesOf, type Engine, talliesAbove } from './ranges.js'
import { partitionOrThrow, type Stored } from './store.js'
import { addPartition, emptyTally } from './tally.js'

/** For each of the ascending, distinct `scores`: the rows at or above it, added to `top`. */
export function talliesInRows(
  backend: Backend,
  fields: readonly Field[],
  pieces: Iterable<Rows>,
  scores: Float64Array,
  top = emptyTally(),
): Tally[] {
  const tallies = Array.from({ length: scores.length + 1 }, emptyTally)
  for (const rows of pieces)
    addPartition(tallies, backend, fields, partitionOrThrow(backend, rows, scores))
  return talliesAbove(tallies, top).slice(0, -1)
}

export function talliesInStore(
  { backend, space }: Engine,
  stored: Stored,
  scores: Float64Array,
): Tally[] {
  const { cuts, fields } = stored
  const aboves = abovesOf(stored)
  const found: Tally[] = []
  for (let range = 0; found.length < scores.length; range++) {
    let end = found.length
    while (end < scores.length && !(scores[end] >= cuts[range])) end++
    if (end === found.length) continue
    const pieces = piecesOf(space.disk, stored, range)
    found.push(
      ...talliesInRows(backend, fields, pieces, scores.slice(found.length, end), aboves[range]),
    )
  }
  return found
}
