// Prints rows of float64 columns as CSV. src/backend/printer.ts describes the text.

import { get, set } from '../memory'
import { ABOVE, COLUMN_BYTES, COLUMNS, PREFIX, TEXT } from './layout'
import { printNumber } from './number'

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

/** Along a curve, one class's count stands still while the other's moves. */
function copyFromAbove(at: usize, column: i32): usize {
  const start = get<usize>(ABOVE, 2 * column)
  const rest = v128.load(start, 16)
  v128.store(at, v128.load(start))
  v128.store(at, rest, 16)
  return at + get<usize>(ABOVE, 2 * column + 1) - start
}

function printField(at: usize, column: i32, row: i32): usize {
  const values = COLUMNS + <usize>column * COLUMN_BYTES
  const value = get<f64>(values, row)
  if (row > 0 && value === get<f64>(values, row - 1))
    return inline.always(copyFromAbove(at, column))
  if (column === 0 && isNaN<f64>(value)) return at
  const end = printNumber(at, value)
  set<usize>(ABOVE, 2 * column, at)
  set<usize>(ABOVE, 2 * column + 1, end)
  return end
}

/** Returns the length of the text. */
export function printRows(prefixBytes: usize, columns: i32, rows: i32): usize {
  let at = TEXT
  for (let row = 0; row < rows; row++) {
    for (let byte: usize = 0; byte < prefixBytes; byte += 16)
      v128.store(at + byte, v128.load(PREFIX + byte))
    at += prefixBytes
    for (let column = 0; column < columns; column++) {
      store<u8>(at, COMMA)
      at = inline.always(printField(at + 1, column, row))
    }
    store<u8>(at++, NEWLINE)
  }
  return at - TEXT
}
