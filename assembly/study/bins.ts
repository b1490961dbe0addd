// Sorts values into bins, and adds up rows by their bins, as src/engine/bins.ts describes.

import { get, getVector, set } from '../memory'
import { BINS, BOUNDS, CELL_THRESHOLDS, DEALT, GIVEN, MEMBERS, RESULT } from './layout'

/** A true lane is -1, so each subtraction counts a bound that has been reached. */
function countReached(reached: v128, values: v128, bound: v128): v128 {
  return i64x2.sub(reached, f64x2.ge(values, bound))
}

function writeBins(row: i32, reached: v128): void {
  set<u8>(RESULT, row, get<u8>(BINS, i32x4.extract_lane(reached, 0)))
  set<u8>(RESULT + 1, row, get<u8>(BINS, i32x4.extract_lane(reached, 2)))
}

/** Writes each GIVEN value's bin to RESULT. Trying each of a few bounds beats a binary search. */
export function binValues(rows: i32, bounds: i32): void {
  for (let row = 0; row < rows; row += 8) {
    const first = getVector<f64>(GIVEN, row)
    const second = getVector<f64>(GIVEN + 16, row)
    const third = getVector<f64>(GIVEN + 32, row)
    const fourth = getVector<f64>(GIVEN + 48, row)
    let a = i64x2.splat(0)
    let b = a
    let c = a
    let d = a
    for (let at = 0; at < bounds; at++) {
      const bound = f64x2.splat(get<f64>(BOUNDS, at))
      a = inline.always(countReached(a, first, bound))
      b = inline.always(countReached(b, second, bound))
      c = inline.always(countReached(c, third, bound))
      d = inline.always(countReached(d, fourth, bound))
    }
    inline.always(writeBins(row, a))
    inline.always(writeBins(row + 2, b))
    inline.always(writeBins(row + 4, c))
    inline.always(writeBins(row + 6, d))
  }
}

function cellOf(row: i32, firstStride: i32, secondStride: i32): i32 {
  return (
    <i32>get<u8>(MEMBERS, row) * firstStride +
    <i32>get<u8>(DEALT, row) * secondStride +
    <i32>get<u8>(RESULT, row)
  )
}

function addAt(cell: i32, amount: f64): void {
  set<f64>(CELL_THRESHOLDS, cell, get<f64>(CELL_THRESHOLDS, cell) + amount)
}

/**
 * Adds rows to the table at CELL_THRESHOLDS. Their two bins are in MEMBERS and DEALT, their slots
 * in RESULT, and any weights in GIVEN.
 */
export function addToTable(rows: i32, firstStride: i32, secondStride: i32, hasWeights: bool): void {
  let row = 0
  // As in counts.ts, the loads go ahead of the stores.
  for (; !hasWeights && row + 4 <= rows; row += 4) {
    const first = inline.always(cellOf(row, firstStride, secondStride))
    const second = inline.always(cellOf(row + 1, firstStride, secondStride))
    const third = inline.always(cellOf(row + 2, firstStride, secondStride))
    const fourth = inline.always(cellOf(row + 3, firstStride, secondStride))
    inline.always(addAt(first, 1))
    inline.always(addAt(second, 1))
    inline.always(addAt(third, 1))
    inline.always(addAt(fourth, 1))
  }
  for (; row < rows; row++)
    addAt(cellOf(row, firstStride, secondStride), hasWeights ? get<f64>(GIVEN, row) : 1)
}
