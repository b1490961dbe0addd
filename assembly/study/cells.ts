// Deals a sorted range out to cells, as src/engine/cells.ts describes.

import { get, getVector, set, setVector } from '../memory'
import { clearCounts, countCells } from '../sweep/counts'
import { ORDER, SCORES } from '../sweep/layout'
import {
  ABOVE,
  CELL_FP,
  CELL_THRESHOLDS,
  CELL_TP,
  FIRSTS,
  GIVEN,
  LASTS,
  MEMBERS,
  POINTS,
  RESULT,
} from './layout'

/** What a negative adds to a cell's two counts, and then what a positive does. */
const ONE_ROW = memory.data<f64>([1, 0, 0, 1], 16)

/** From the floats in GIVEN. Adding 2^52 leaves a whole number in a float's low bits. */
function writeMembers(rows: i32): void {
  const shift = f64x2.splat(4503599627370496)
  for (let row = 0; row < rows; row += 4) {
    const first = f64x2.add(getVector<f64>(GIVEN, row), shift)
    const second = f64x2.add(getVector<f64>(GIVEN + 16, row), shift)
    setVector<i32>(MEMBERS, row, v128.shuffle<i32>(first, second, 0, 2, 4, 6))
  }
}

/** Counts the rows of each cell in GIVEN: the negatives into FIRSTS, and the positives into LASTS. */
export function tallyCells(negatives: i32, rows: i32, cells: i32): void {
  writeMembers(rows)
  clearCounts(FIRSTS, cells)
  clearCounts(LASTS, cells)
  inline.always(countCells(MEMBERS, negatives, FIRSTS))
  inline.always(countCells(MEMBERS + <usize>negatives * 4, rows - negatives, LASTS))
}

/** Gives each cell room for a point a row, after one for what lies above it. */
function openCells(rows: i32, cells: i32): void {
  clearCounts(FIRSTS, cells)
  inline.always(countCells(MEMBERS, rows, FIRSTS))
  for (let cell = 0, point = 0; cell < cells; cell++) {
    const room = get<i32>(FIRSTS, cell) + 1
    set<i32>(FIRSTS, cell, point)
    set<i32>(LASTS, cell, point)
    // No score equals NaN, so a cell's first row makes a new point.
    set<f64>(CELL_THRESHOLDS, point, NaN)
    set<f64>(CELL_FP, point, get<f64>(ABOVE, 2 * cell))
    set<f64>(CELL_TP, point, get<f64>(ABOVE, 2 * cell + 1))
    point += room
  }
}

/** GIVEN has the cell of each row of the last sort. ABOVE is moved on past them. */
export function deal(negatives: i32, rows: i32, cells: i32): void {
  writeMembers(rows)
  openCells(rows, cells)
  for (let rank = 0; rank < rows; rank++) {
    const row = get<i32>(ORDER, rank)
    const cell = get<i32>(MEMBERS, row)
    const score = get<f64>(SCORES, row)
    const before = get<i32>(LASTS, cell)
    const point = before + <i32>!(get<f64>(CELL_THRESHOLDS, before) <= score)
    const counts = f64x2.add(
      getVector<f64>(ABOVE, 2 * cell),
      v128.load(ONE_ROW + <usize>(row >= negatives) * 16),
    )
    setVector<f64>(ABOVE, 2 * cell, counts)
    set<i32>(LASTS, cell, point)
    set<i32>(POINTS, row, point)
    set<f64>(CELL_THRESHOLDS, point, score)
    v128.store64_lane(CELL_FP + <usize>point * 8, counts, 0)
    v128.store64_lane(CELL_TP + <usize>point * 8, counts, 1)
  }
}

/** Writes each dealt row's placement within its cell to RESULT. */
export function placeInCells(negatives: i32, rows: i32): void {
  for (let row = 0; row < rows; row++) {
    const others = row < negatives ? CELL_TP : CELL_FP
    const point = get<i32>(POINTS, row)
    set<f64>(RESULT, row, get<f64>(others, point - 1) + get<f64>(others, point))
  }
}
