// Prints rows of float64 columns as CSV. src/backend/printer.ts describes the text.
//
// A block of rows goes through three loops: find the digits, spell each number in a cell of its
// own, and join the cells. In a single loop, each number would wait for the length of the one
// before.

import { get, set } from '../memory'
import {
  BLOCK_ROWS,
  CELL_BYTES,
  CELLS,
  COLUMN_BYTES,
  COLUMNS,
  ENDS,
  PREFIX,
  STARTS,
  TEXT,
} from './layout'
import { findDigits, printNumber } from './number'

export {
  COLUMN_BYTES,
  COLUMNS,
  MAX_COLUMNS,
  MAX_POWER,
  MAX_PREFIX_BYTES,
  MAX_ROWS,
  MIN_POWER,
  POWERS,
  PREFIX,
  TEXT,
} from './layout'

const COMMA: u8 = 0x2c
const NEWLINE: u8 = 0x0a

/** Skips repeated values, which are common: along a curve, one class's count often stands still. */
function findColumnDigits(values: usize, rows: i32): void {
  let above: f64 = NaN
  for (let row = 0; row < rows; row++) {
    const value = get<f64>(values, row)
    if (value !== above) inline.always(findDigits(row, value))
    above = value
  }
}

/** A value that repeats shares the cell above. */
function fillCells(values: usize, rows: i32, column: i32, columns: i32): void {
  let above: f64 = NaN
  let start: usize = 0
  let end: usize = 0
  for (let row = 0; row < rows; row++) {
    const value = get<f64>(values, row)
    const field = row * columns + column
    if (value !== above) {
      start = CELLS + <usize>field * CELL_BYTES
      const isBlank = column === 0 && Number.isNaN(value)
      end = isBlank ? start : inline.always(printNumber(start, row, value))
    }
    set<usize>(STARTS, field, start)
    set<usize>(ENDS, field, end)
    above = value
  }
}

function joinCells(at: usize, prefixBytes: usize, columns: i32, rows: i32): usize {
  for (let row = 0; row < rows; row++) {
    for (let byte: usize = 0; byte < prefixBytes; byte += 16)
      v128.store(at + byte, v128.load(PREFIX + byte))
    at += prefixBytes
    for (let field = row * columns; field < (row + 1) * columns; field++) {
      const start = get<usize>(STARTS, field)
      const length = get<usize>(ENDS, field) - start
      store<u8>(at, COMMA)
      v128.store(at, v128.load(start), 1)
      v128.store(at, v128.load(start, 16), 17)
      at += 1 + length
    }
    store<u8>(at++, NEWLINE)
  }
  return at
}

/** Returns the length of the text. */
export function printRows(prefixBytes: usize, columns: i32, rows: i32): usize {
  let at = TEXT
  for (let first = 0; first < rows; first += BLOCK_ROWS) {
    const count = min(BLOCK_ROWS, rows - first)
    for (let column = 0; column < columns; column++) {
      const values = COLUMNS + <usize>column * COLUMN_BYTES + <usize>first * 8
      findColumnDigits(values, count)
      fillCells(values, count, column, columns)
    }
    at = joinCells(at, prefixBytes, columns, count)
  }
  return at - TEXT
}
