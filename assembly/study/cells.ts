// Deals a sorted range out to cells, as src/engine/cells.ts describes.

import { get, getVector, set, setVector } from '../memory'
import { clearCounts, countCells, countsToOffsets, scatter } from '../sweep/counts'
import { CELLS, ORDER, SCORES } from '../sweep/layout'
import {
  ABOVE,
  CELL_FP,
  CELL_THRESHOLDS,
  CELL_TP,
  DEALT,
  FIRSTS,
  GIVEN,
  LASTS,
  MEMBERS,
  RESULT,
} from './layout'

/** Converts the floats in GIVEN to integers in MEMBERS. Adding 2^52 moves them to the low bits. */
function writeMembers(rows: i32): void {
  const shift = f64x2.splat(4503599627370496)
  for (let row = 0; row < rows; row += 4) {
    const first = f64x2.add(getVector<f64>(GIVEN, row), shift)
    const second = f64x2.add(getVector<f64>(GIVEN + 16, row), shift)
    setVector<i32>(MEMBERS, row, v128.shuffle<i32>(first, second, 0, 2, 4, 6))
  }
}

/**
 * Counts the rows of each cell in GIVEN: the negatives into FIRSTS, and the positives into LASTS.
 */
export function tallyCells(negatives: i32, rows: i32, cells: i32): void {
  writeMembers(rows)
  clearCounts(FIRSTS, cells)
  clearCounts(LASTS, cells)
  inline.always(countCells(MEMBERS, negatives, FIRSTS))
  inline.always(countCells(MEMBERS + <usize>negatives * 4, rows - negatives, LASTS))
}

function addAt(cell: i32, value: f64): void {
  set<f64>(ABOVE, cell, get<f64>(ABOVE, cell) + value)
}

/** Sums the values by the codes in GIVEN, into ABOVE. */
export function sumByCode(values: usize, rows: i32, count: i32): void {
  writeMembers(rows)
  memory.fill(ABOVE, 0, <usize>count * 8)
  let row = 0
  // As in counts.ts, the loads go ahead of the stores.
  for (; row + 4 <= rows; row += 4) {
    const first = get<i32>(MEMBERS, row)
    const second = get<i32>(MEMBERS + 4, row)
    const third = get<i32>(MEMBERS + 8, row)
    const fourth = get<i32>(MEMBERS + 12, row)
    addAt(first, get<f64>(values, row))
    addAt(second, get<f64>(values + 8, row))
    addAt(third, get<f64>(values + 16, row))
    addAt(fourth, get<f64>(values + 24, row))
  }
  for (; row < rows; row++) addAt(get<i32>(MEMBERS, row), get<f64>(values, row))
}

/** Fills DEALT with each cell's rows in order of score. LASTS gets where each cell's rows end. */
function orderByCell(rows: i32, cells: i32): void {
  for (let rank = 0; rank < rows; rank++)
    set<i32>(CELLS, rank, get<i32>(MEMBERS, get<i32>(ORDER, rank)))
  clearCounts(LASTS, cells)
  inline.always(countCells(CELLS, rows, LASTS))
  countsToOffsets(LASTS, cells)
  inline.always(scatter<i32>(ORDER, CELLS, rows, LASTS, DEALT))
}

/** What a negative adds to a cell's two counts, and then what a positive does. */
const ONE_ROW = memory.data<f64>([1, 0, 0, 1], 16)

function writePoint(point: i32, score: f64, counts: v128): void {
  set<f64>(CELL_THRESHOLDS, point, score)
  v128.store64_lane(CELL_FP + <usize>point * 8, counts, 0)
  v128.store64_lane(CELL_TP + <usize>point * 8, counts, 1)
}

/**
 * Keeps the last point of each tie among those after `first`, and returns the last that is left.
 */
function mergeTies(first: i32, last: i32): i32 {
  let kept = first + 1
  for (let point = kept; point <= last; point++) {
    const score = get<f64>(CELL_THRESHOLDS, point)
    const isLast = point === last || score !== get<f64>(CELL_THRESHOLDS + 8, point)
    const fp = get<f64>(CELL_FP, point)
    const tp = get<f64>(CELL_TP, point)
    set<f64>(CELL_THRESHOLDS, kept, score)
    set<f64>(CELL_FP, kept, fp)
    set<f64>(CELL_TP, kept, tp)
    kept += <i32>isLast
  }
  return kept - 1
}

/**
 * Splits the last sort into each cell's points. GIVEN has each row's cell, and ABOVE each cell's
 * counts, which gain these rows. Each row first makes a point, and then ties are merged.
 */
export function deal(negatives: i32, rows: i32, cells: i32): void {
  writeMembers(rows)
  orderByCell(rows, cells)
  for (let cell = 0, place = 0; cell < cells; cell++) {
    const first = place + cell
    let counts = getVector<f64>(ABOVE, 2 * cell)
    let previous: f64 = NaN
    let hasTies = false
    inline.always(writePoint(first, NaN, counts))
    for (const end = get<i32>(LASTS, cell); place < end; place++) {
      const row = get<i32>(DEALT, place)
      const score = get<f64>(SCORES, row)
      counts = f64x2.add(counts, v128.load(ONE_ROW + <usize>(row >= negatives) * 16))
      inline.always(writePoint(place + cell + 1, score, counts))
      if (score >= previous) hasTies = true
      previous = score
    }
    setVector<f64>(ABOVE, 2 * cell, counts)
    set<i32>(FIRSTS, cell, first)
    set<i32>(LASTS, cell, hasTies ? mergeTies(first, place + cell) : place + cell)
  }
  set<i32>(FIRSTS, cells, rows + cells)
}

/** Writes each dealt row's placement within its cell to RESULT. */
export function placeInCells(negatives: i32, cells: i32): void {
  for (let cell = 0, place = 0; cell < cells; cell++) {
    const end = get<i32>(FIRSTS, cell + 1) - cell - 1
    for (let point = get<i32>(FIRSTS, cell) + 1; place < end; place++) {
      const row = get<i32>(DEALT, place)
      if (get<f64>(SCORES, row) < get<f64>(CELL_THRESHOLDS, point)) point++
      const others = select(CELL_FP, CELL_TP, row >= negatives)
      set<f64>(RESULT, row, get<f64>(others, point - 1) + get<f64>(others, point))
    }
  }
}
