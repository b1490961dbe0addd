// Columns that filters and slicings compare by size. A missing value is NaN, and is no fault.

import type { Floats } from '../backend/points.js'
import { isMissingNumber, parseDecimal } from '../input/decimal.js'
import type { Period } from '../input/periods.js'
import { PERIODS } from '../input/periods.js'
import { needsDateOrder, readTime, timeProblem } from '../input/time.js'
import { type Batch, type ColumnRef, RowFault } from '../read/table.js'
import { quoted } from '../text.js'

/** The numbers, and a function that rounds a bound as they were, so a float32 0.7 meets 0.7. */
export function numbersIn(batch: Batch, column: ColumnRef): [Floats, (bound: number) => number] {
  let values = batch.numbers(column)
  const asStored = values instanceof Float32Array ? Math.fround : Number
  const codes = (column.missing ?? []).flatMap((word) => parseDecimal(word) ?? []).map(asStored)
  if (codes.length > 0) values = values.map((value) => (codes.includes(value) ? NaN : value))
  return [values, asStored]
}

interface TimeReading {
  /** The period to group by. A value that spans a longer one, such as a whole month, is refused. */
  period?: Period
  /** Whether a word that is not a time counts as missing, and not as a fault. */
  allowsWords?: boolean
}

/** In milliseconds since 1970. */
export function timesIn(
  batch: Batch,
  column: ColumnRef,
  { period, allowsWords }: TimeReading = {},
): Float64Array {
  const stored = batch.times?.(column)
  if (stored) return stored
  const { codes, values } = batch.texts(column)
  const known: number[] = new Array(values.length)
  function timeAt(row: number): number {
    const text = values[codes[row]] ?? ''
    if (column.missing && isMissingNumber(text, column.missing)) return NaN
    const time = readTime(text, column)
    const fault = (problem: string, option: string) =>
      new RowFault('INVALID_INPUT', row, `${quoted(text)} ${problem}`, [option])
    const whole = time?.period
    // A day is let through, since a timestamp at midnight may be written as one.
    if (period && whole && whole !== 'day' && PERIODS[whole].days > PERIODS[period].days)
      throw fault(
        `is a whole ${whole}, and lies in no one ${period}. Ask for ${whole}s, or for longer periods.`,
        'by',
      )
    if (time || isMissingNumber(text, column.missing) || (allowsWords && !needsDateOrder(text)))
      return time?.start ?? NaN
    throw fault(timeProblem(text, column), 'dateOrder')
  }
  const times = new Float64Array(batch.rows)
  for (let row = 0; row < times.length; row++) times[row] = known[codes[row]] ??= timeAt(row)
  return times
}

/** Whether a column has timestamps or dates, and not plain numbers. */
export function holdsTimes(batch: Batch, column: ColumnRef): boolean {
  if (batch.times?.(column)) return true
  try {
    batch.numbers(column)
    return false
  } catch (error) {
    if (!(error instanceof RowFault)) throw error
    const { codes, values } = batch.texts(column)
    return !!readTime(values[codes[error.row]] ?? '', column)
  }
}
