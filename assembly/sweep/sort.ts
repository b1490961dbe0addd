// Sorts one range, highest score first, in the cache.
//
// A grid with some 32 cells a row gives each score a short prefix, and two radix passes sort by it.
// Few rows share a prefix, so insertion finishes the job. Where many do, they are sorted again on a
// grid of their own. That uses up ten key bits or more each time, so no input goes quadratic.

import { get, getVector, set, setVector } from '../memory'
import { clearCounts, countCells, countsToOffsets, scatter } from './counts'
import { bitLength, cellOf, highest, lowest, measure, shiftFor, writeCellsWithin } from './keys'
import {
  CELLS,
  COUNTS,
  MAX_ROWS,
  ORDER,
  RECORDS,
  ROW_BITS,
  SCORES,
  SLOTS,
  SORTED,
  SPARE_ORDER,
  SPARE_SCORES,
} from './layout'

const MAX_DIGIT_BITS: i32 = 11

/** The furthest that insertion carries a row. */
const MAX_MOVES: i32 = 16

/** Fills SORTED with the scores in SCORES, descending, and ORDER with the row each came from. */
export function sort(rows: i32): void {
  assert(rows > 0 && rows <= MAX_ROWS, 'no rows or too many rows')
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
    writeCellsWithin(scores, count, low, highest, shift, CELLS)
    orderByCell(count, digitBits, order)
  }
  gather(scores, order, count, sorted)
  if (scores === SPARE_SCORES) {
    for (let rank = 0; rank < count; rank++) {
      set<i32>(order, rank, get<i32>(SPARE_ORDER, get<i32>(order, rank)))
    }
  }
  finish(start, start + count, low, shift)
}

/** Adding zero turns -0 into 0, since the sorted scores become the thresholds. */
function gather(scores: usize, order: usize, count: i32, sorted: usize): void {
  const zero = f64x2.splat(0)
  let rank = 0
  for (; rank + 2 <= count; rank += 2) {
    const first = v128.load64_zero(scores + <usize>get<i32>(order, rank) * 8)
    const pair = v128.load64_lane(scores + <usize>get<i32>(order + 4, rank) * 8, first, 1)
    setVector<f64>(sorted, rank, f64x2.add(pair, zero))
  }
  if (rank < count) set<f64>(sorted, rank, get<f64>(scores, get<i32>(order, rank)) + 0.0)
}

/**
 * A least-significant-digit radix sort of the rows, by descending cell. A record is the digit still
 * to be sorted, above the row's number: four bytes, whatever rides along with the score.
 */
function orderByCell(count: i32, digitBits: i32, order: usize): void {
  const digitMask = i32x4.splat((1 << digitBits) - 1)
  const lastCell = i32x4.splat((1 << (2 * digitBits)) - 1)
  const four = i32x4.splat(4)
  let rows = i32x4(0, 1, 2, 3)
  for (let row = 0; row < count; row += 4, rows = i32x4.add(rows, four)) {
    const prefixes = v128.xor(getVector<i32>(CELLS, row), lastCell)
    const highDigits = i32x4.shr_u(prefixes, digitBits)
    setVector<i32>(CELLS, row, v128.and(prefixes, digitMask))
    setVector<i32>(SLOTS, row, v128.or(i32x4.shl(highDigits, ROW_BITS), rows))
  }
  sortByDigit(SLOTS, count, digitBits, RECORDS)

  const rowMask = i32x4.splat(MAX_ROWS - 1)
  for (let index = 0; index < count; index += 4) {
    const records = getVector<i32>(RECORDS, index)
    setVector<i32>(CELLS, index, i32x4.shr_u(records, ROW_BITS))
    setVector<i32>(RECORDS, index, v128.and(records, rowMask))
  }
  sortByDigit(RECORDS, count, digitBits, order)
}

/** A stable sort of `values` by the digits in CELLS. */
function sortByDigit(values: usize, count: i32, digitBits: i32, target: usize): void {
  clearCounts(COUNTS, 1 << digitBits)
  inline.always(countCells(CELLS, count, COUNTS))
  countsToOffsets(COUNTS, 1 << digitBits)
  inline.always(scatter<i32>(values, CELLS, count, COUNTS, target))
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
