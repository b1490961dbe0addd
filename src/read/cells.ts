// What the text of a cell says about its table: whether it is a value, and how it writes fractions.

import { isMissing, parseDecimal } from '../input/decimal.js'

type Point = '.' | ','

const USUAL_NUMBER = /^-?\d+(?:\.\d+)?$/
const FLAG = /^(?:true|false|yes|no)$/i
const VECTOR = /^[[(]\s*[-+.\d][^a-df-z]*[\])]$/i
const GROUPED = /^[+-]?\d{1,3}(?:[., ']\d{3})+(?:[.,]\d+)?$/
/** 1,234 and 1.234 are a thousand and more in one country, and less than two in the next. */
const THOUSANDS_OR_FRACTION = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/

/** Whether the cell holds something that no column would be called. */
export function isValue(cell: string): boolean {
  if (USUAL_NUMBER.test(cell)) return true
  if (isMissing(cell)) return false
  const point = cell.includes(',') ? ',' : '.'
  return (
    parseDecimal(cell, point) !== undefined ||
    FLAG.test(cell) ||
    VECTOR.test(cell) ||
    GROUPED.test(cell)
  )
}

/** The mark of the first cell that leaves no doubt. */
export function pointOf(cells: readonly string[]): Point | undefined {
  for (const cell of cells) {
    const point = /[.,]/.exec(cell)?.[0] as Point | undefined
    if (point && !THOUSANDS_OR_FRACTION.test(cell) && parseDecimal(cell, point) !== undefined) {
      return point
    }
  }
  return undefined
}
