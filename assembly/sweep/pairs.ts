// ROC AUC needs only the number of (negative, positive) pairs in the right order, and that takes no
// sort. The smaller class is filed by cell. Each row of the larger class then beats everything in
// lower cells, and is compared with the few rows in its own, four at a time. Rows that spill over
// from higher cells lose both comparisons, so they do no harm.

import { get, getVector } from '../memory'
import { clearCounts, countCells, countsToOffsets, scatter } from './counts'
import {
  bitLength,
  cellOf,
  highest,
  lowest,
  measure,
  pad,
  shiftFor,
  writeCellsWithin,
} from './keys'
import { CELLS, COUNTS, MAX_ROWS, ROW_BITS, SCORES, SORTED } from './layout'

/** Past this many rows in a cell, sorting is the cheaper way. */
const MAX_CROWD: i32 = 32
const FILED: usize = SORTED

/**
 * Twice the pairs in SCORES that a positive wins, plus those tied; negatives come first.
 * Returns -1 where the scores crowd together.
 */
export function countPairs(negatives: i32, positives: i32): f64 {
  const rows = negatives + positives
  assert(negatives > 0 && positives > 0 && rows <= MAX_ROWS)
  const pairs = <f64>negatives * <f64>positives
  measure(SCORES, rows)
  if (lowest === highest) return pairs

  const fewer = min(negatives, positives)
  const shift = shiftFor(lowest, highest, min(ROW_BITS, bitLength(fewer + (fewer >> 1))))
  writeCellsWithin(SCORES, rows, lowest, highest, shift, CELLS)
  const cells = cellOf(highest, lowest, shift) + 1

  if (negatives <= positives) {
    return file(0, negatives, cells) ? countBeaten(negatives, rows) : -1
  }
  return file(negatives, rows, cells) ? 2 * pairs - countBeaten(0, negatives) : -1
}

/** A counting sort by cell, which leaves the start of each cell in COUNTS. */
function file(start: i32, end: i32, cells: i32): bool {
  // Cursors sit one place up: each ends on its cell's end, which is the next cell's start.
  const cursors = COUNTS + 4
  clearCounts(COUNTS, cells + 1)
  const rowCells = CELLS + <usize>start * 4
  inline.always(countCells(rowCells, end - start, cursors))
  if (countsToOffsets(cursors, cells) > MAX_CROWD) return false
  inline.always(scatter<f64>(SCORES + <usize>start * 8, rowCells, end - start, cursors, FILED))
  pad(FILED, end - start, NaN)
  return true
}

/** For four filed scores from `index` on: -1 for each below `score`, and -1 for each at or below it. */
function compareFour(index: i32, score: v128): v128 {
  const first = getVector<f64>(FILED, index)
  const second = getVector<f64>(FILED + 16, index)
  const below = i64x2.add(f64x2.lt(first, score), f64x2.lt(second, score))
  return i64x2.add(below, i64x2.add(f64x2.le(first, score), f64x2.le(second, score)))
}

/** For each row: the filed scores below it, plus those at or below it. */
function countBeaten(start: i32, end: i32): f64 {
  let inLowerCells: i64 = 0
  let inOwnCell = i64x2.splat(0)
  for (let row = start; row < end; row++) {
    const cell = get<i32>(CELLS, row)
    const score = v128.load64_splat(SCORES + <usize>row * 8)
    const cellStart = get<i32>(COUNTS, cell)
    const cellEnd = get<i32>(COUNTS + 4, cell)
    inLowerCells += <i64>(<u32>cellStart)
    // The first four are nearly always all, and are quicker outside the loop.
    inOwnCell = i64x2.sub(inOwnCell, inline.always(compareFour(cellStart, score)))
    for (let index = cellStart + 4; index < cellEnd; index += 4) {
      inOwnCell = i64x2.sub(inOwnCell, inline.always(compareFour(index, score)))
    }
  }
  const own = i64x2.extract_lane(inOwnCell, 0) + i64x2.extract_lane(inOwnCell, 1)
  return 2 * <f64>inLowerCells + <f64>own
}
