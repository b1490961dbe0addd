// A table whose cells are all in memory, as those of a JSON document or a sheet are.

import { notationsByIndex } from './cells.js'
import { columnarBatch } from './columnar.js'
import type { FormatOptions, Table } from './table.js'

const BATCH_ROWS = 1 << 16

export interface Cells extends Pick<Table, 'columns' | 'fields' | 'omitsNulls'> {
  rows: number
  cell(row: number, column: number): unknown
  /** A row's number in messages, where that is not its position from 1. It rises with the row. */
  placeOf?(row: number): number
}

export function memoryTable(cells: Cells, { decimal }: FormatOptions = {}): Table {
  const { rows, cell, placeOf = (row) => row + 1, ...names } = cells
  return {
    ...names,
    unit: 'row',
    first: rows > 0 ? placeOf(0) : 1,
    rows,
    async *pieces(needed) {
      const notations = notationsByIndex(needed, rows, cell, decimal)
      for (let start = 0; start < rows; start += BATCH_ROWS) {
        const length = Math.min(BATCH_ROWS, rows - start)
        const next = start + length < rows ? placeOf(start + length) : placeOf(rows - 1) + 1
        const valuesOf = (column: number) =>
          Array.from({ length }, (_, row) => cell(start + row, column))
        yield {
          load: () => ({
            ...columnarBatch(length, valuesOf, notations),
            span: next - placeOf(start),
            offsetOf: (row) => placeOf(start + row) - placeOf(start),
          }),
        }
      }
    },
  }
}
