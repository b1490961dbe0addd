// Columns that filters and slicings compare by size. A missing value is NaN, and is no fault.

import type { Floats } from '../backend/backend.js'
import { isMissingNumber, parseDecimal } from '../input/decimal.js'
import { parseTime, timeProblem } from '../input/time.js'
import { type Batch, type ColumnRef, RowFault } from '../read/table.js'
import { quoted } from '../text.js'

/** Gives the numbers, and a bound as it must be to meet them: a float32 0.7 is 0.7. */
export function numbersIn(batch: Batch, column: ColumnRef): [Floats, (bound: number) => number] {
  let values = batch.numbers(column)
  const asStored = values instanceof Float32Array ? Math.fround : Number
  const codes = (column.missing ?? []).flatMap((word) => parseDecimal(word) ?? []).map(asStored)
  if (codes.length > 0) values = values.map((value) => (codes.includes(value) ? NaN : value))
  return [values, asStored]
}

/** In milliseconds since 1970. */
export function timesIn(batch: Batch, column: ColumnRef): Float64Array {
  const stored = batch.times?.(column)
  if (stored) return stored
  const { codes, values } = batch.texts(column)
  const known: number[] = new Array(values.length)
  function timeAt(row: number): number {
    const text = values[codes[row]] ?? ''
    const time = parseTime(text)
    if (time !== undefined || isMissingNumber(text, column.missing)) return time ?? NaN
    throw new RowFault('INVALID_INPUT', row, `${quoted(text)} ${timeProblem(text)}`)
  }
  const times = new Float64Array(batch.rows)
  for (let row = 0; row < times.length; row++) times[row] = known[codes[row]] ??= timeAt(row)
  return times
}
