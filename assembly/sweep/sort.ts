// Sorts one range, highest score first, in the cache.
//
// A grid with some 32 cells a row gives each score a short prefix, and two radix passes sort by it.
// Few rows share a prefix, so insertion finishes the job. Where many do, they are sorted again on a
// grid of their own. That uses up ten key bits or more each time, so no input goes quadratic.

import { bump, get, getVector, set } from '../memory'
import { clearCounts, countsToOffsets } from './counts'
import { bitLength, cellOf, highest, lowest, measure, shiftFor, writeCells } from './keys'
import {
  CELLS,
  COUNTS,
  MAX_ROWS,
  ORDER,
  RECORDS,
  ROW_BITS,
  SCORES,
  SORTED,
  SPARE_ORDER,
  SPARE_SCORES,
} from './layout'

const MAX_DIGIT_BITS: i32 = 11
const LOW_COUNTS: usize = COUNTS
const HIGH_COUNTS: usize = COUNTS + (4 << MAX_DIGIT_BITS) + 64

/** The furthest that insertion carries a row. */
const MAX_MOVES: i32 = 16

/** Fills SORTED with the scores in SCORES, descending, and ORDER with the row each came from. */
export function sort(rows: i32): void {
  assert(rows > 0 && rows <= MAX_ROWS)
  sortSpan(SCORES, 0, rows)
}

/** `scores` is SCORES for a whole range, and SPARE_SCORES for a crowd within it. */
function sortSpan(scores: usize, start: i32, count: i32): void {
  const order = ORDER + <usize>start * 4
  const sorted = SORTED + <usize>start * 8
  measure(scores, count)
  const low = lowest
  const digitBits = min(MAX_DIGIT_BITS, (bitLength(count) + 5) >> 1)
  const shift = shiftFor(low, highest, 2 * digitBits)

  if (count <= MAX_MOVES || low === highest) {
    for (let row = 0; row < count; row++) set<i32>(order, row, row)
  } else {
    writeCells(scores, count, low, highest, shift, CELLS)
    orderByCell(count, digitBits, order)
  }
  for (let rank = 0; rank < count; rank++) {
    set<f64>(sorted, rank, get<f64>(scores, get<i32>(order, rank)))
  }
  if (scores === SPARE_SCORES) {
    for (let rank = 0; rank < count; rank++) {
      set<i32>(order, rank, get<i32>(SPARE_ORDER, get<i32>(order, rank)))
    }
  }
  finish(start, start + count, low, shift)
}

/** A least-significant-digit radix sort of the rows, by descending cell. */
function orderByCell(count: i32, digitBits: i32, order: usize): void {
  const digits = 1 << digitBits
  const mask = digits - 1
  const lastCell = digits * digits - 1
  clearCounts(LOW_COUNTS, digits)
  clearCounts(HIGH_COUNTS, digits)
  for (let row = 0; row < count; row++) {
    const prefix = lastCell ^ get<i32>(CELLS, row)
    bump(LOW_COUNTS, prefix & mask)
    bump(HIGH_COUNTS, prefix >> digitBits)
  }
  countsToOffsets(LOW_COUNTS, digits)
  countsToOffsets(HIGH_COUNTS, digits)

  // A record is the digit still to be sorted, above the row's number: four bytes, whatever rides
  // along with the score.
  for (let row = 0; row < count; row++) {
    const prefix = lastCell ^ get<i32>(CELLS, row)
    set<i32>(RECORDS, bump(LOW_COUNTS, prefix & mask), ((prefix >> digitBits) << ROW_BITS) | row)
  }
  for (let index = 0; index < count; index++) {
    const record = get<i32>(RECORDS, index)
    set<i32>(order, bump(HIGH_COUNTS, record >> ROW_BITS), record & (MAX_ROWS - 1))
  }
}

/** Orders the rows that share a cell. */
function finish(start: i32, end: i32, low: f64, shift: i32): void {
  let rank = start + 1
  while (rank < end) {
    if (rank + 4 <= end && inline.always(fourInOrder(rank))) rank += 4
    else if (insert(start, rank)) rank++
    else rank = sortCrowd(start, end, rank, low, shift)
  }
}

function fourInOrder(rank: i32): bool {
  const first = f64x2.lt(getVector<f64>(SORTED - 8, rank), getVector<f64>(SORTED, rank))
  const second = f64x2.lt(getVector<f64>(SORTED + 8, rank), getVector<f64>(SORTED + 16, rank))
  return !v128.any_true(v128.or(first, second))
}

/** Moves a row up to its place. Returns false, and moves nothing, if that is too far. */
function insert(start: i32, rank: i32): bool {
  const score = get<f64>(SORTED, rank)
  const tooFar = rank - MAX_MOVES - 1
  if (tooFar >= start && get<f64>(SORTED, tooFar) < score) return false
  const row = get<i32>(ORDER, rank)
  for (; rank > start && get<f64>(SORTED, rank - 1) < score; rank--) {
    set<f64>(SORTED, rank, get<f64>(SORTED, rank - 1))
    set<i32>(ORDER, rank, get<i32>(ORDER, rank - 1))
  }
  set<f64>(SORTED, rank, score)
  set<i32>(ORDER, rank, row)
  return true
}

/** Sorts the whole cell that `rank` lies in, and returns the rank after it. */
function sortCrowd(start: i32, end: i32, rank: i32, low: f64, shift: i32): i32 {
  const cell = cellOf(get<f64>(SORTED, rank), low, shift)
  let first = rank
  while (first > start && cellOf(get<f64>(SORTED, first - 1), low, shift) === cell) first--
  let after = rank + 1
  while (after < end && cellOf(get<f64>(SORTED, after), low, shift) === cell) after++

  const count = after - first
  memory.copy(SPARE_SCORES, SORTED + <usize>first * 8, <usize>count * 8)
  memory.copy(SPARE_ORDER, ORDER + <usize>first * 4, <usize>count * 4)
  sortSpan(SPARE_SCORES, first, count)
  return after
}
