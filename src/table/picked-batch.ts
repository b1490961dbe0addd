// Some of a batch's rows, as a batch. Faults in the other rows are ignored.

import type { Floats } from '../backend/points.js'
import { gather } from '../engine/rows.js'
import { type Batch, type ColumnRef, RowFault } from '../read/table.js'
import { numberFromText } from '../read/values.js'

export function pickedBatch(batch: Batch, kept: Uint32Array): Batch {
  const rows = kept.length
  if (rows === batch.rows) return batch
  // A fault that belongs to no kept row is numbered after them, and `offsetOf` undoes that.
  const moved = ({ code, row, message, options }: RowFault) =>
    new RowFault(code, rows + row, message, options)
  const floats = (values: Floats) =>
    gather(
      values,
      kept,
      values instanceof Float32Array ? new Float32Array(rows) : new Float64Array(rows),
    )

  function texts(column: ColumnRef, only?: Uint32Array) {
    try {
      const coded = batch.texts(
        column,
        only?.map((row) => kept[row]),
      )
      return { ...coded, codes: gather(coded.codes, kept, new Int32Array(rows)) }
    } catch (error) {
      throw error instanceof RowFault ? moved(error) : error
    }
  }

  function numbers(column: ColumnRef): Floats {
    try {
      return floats(batch.numbers(column))
    } catch (error) {
      if (!(error instanceof RowFault)) throw error
      const place = kept.indexOf(error.row)
      if (place >= 0) throw new RowFault(error.code, place, error.message, error.options)
      const { codes, values, point, isGrouped, currency } = texts(column)
      const style = { missing: column.missing, isGrouped: isGrouped || !!column.decimal, currency }
      return Float64Array.from(codes, (code, row) =>
        numberFromText(values[code] ?? '', row, point, style),
      )
    }
  }

  function picked(values: Float64Array | undefined): Float64Array | undefined {
    return values && gather(values, kept, new Float64Array(rows))
  }

  return {
    rows,
    span: batch.span,
    fault: batch.fault && moved(batch.fault),
    offsetOf: (row) => batch.offsetOf(row < rows ? kept[row] : row - rows),
    placeOf: (row) => batch.placeOf?.(kept[row]) ?? kept[row],
    numbers,
    texts,
    wholeNumbers: (column) => picked(batch.wholeNumbers?.(column)),
    times: (column) => picked(batch.times?.(column)),
  }
}
