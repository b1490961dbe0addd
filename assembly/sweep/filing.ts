// Ranks rows against one class without a sort. That class is filed by cell. A row then beats
// everything in lower cells, and is compared with the few rows in its own, four at a time. Rows
// that spill over from higher cells lose every comparison, so they do no harm.
//
//   CELLS    each row's cell
//   COUNTS   where each cell starts in FILED
//   FILED    the class's scores, cell by cell, and then NaN

import { set } from '../memory'
import { clearCounts, countCells, countsToOffsets, scatter } from './counts'
import { bitLength, cellOf, highest, lowest, measure, shiftFor, writeCellsWithin } from './keys'
import { CELLS, COUNTS, ROW_BITS, SCORES, SORTED } from './layout'

export const FILED: usize = SORTED
/** Past this many rows in a cell, sorting is the cheaper way. */
const MAX_CROWD: i32 = 32
/** Each cell's cursor starts at the cell's start, and ends at the next cell's start in COUNTS. */
export const CELL_ENDS: usize = COUNTS + 4

/** The bits of a grid with about one cell for each of `filed` rows. */
export function gridBits(filed: i32): i32 {
  return min(ROW_BITS, bitLength(filed + (filed >> 1)))
}

/** Writes the cell of each row in SCORES, and returns the number of cells. */
export function layCells(rows: i32, filed: i32): i32 {
  measure(SCORES, rows)
  const shift = shiftFor(lowest, highest, gridBits(filed))
  writeCellsWithin(SCORES, rows, lowest, highest, shift, CELLS)
  return cellOf(highest, lowest, shift) + 1
}

/**
 * Points CELL_ENDS at the cells' starts, for rows `start` to `end`. Returns false if they crowd.
 */
export function openCells(start: i32, end: i32, cells: i32): bool {
  clearCounts(COUNTS, cells + 1)
  inline.always(countCells(CELLS + <usize>start * 4, end - start, CELL_ENDS))
  return countsToOffsets(CELL_ENDS, cells) <= MAX_CROWD
}

/** Files rows `start` to `end` of `scores`. Returns false if they crowd. */
export function file<T>(scores: usize, start: i32, end: i32, cells: i32): bool {
  if (!openCells(start, end, cells)) return false
  const first = scores + <usize>start * sizeof<T>()
  inline.always(scatter<T>(first, CELLS + <usize>start * 4, end - start, CELL_ENDS, FILED))
  for (let extra = 0; extra < 4; extra++) set<T>(FILED, end - start + extra, <T>NaN)
  return true
}
