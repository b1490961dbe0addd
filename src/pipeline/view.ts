// Shows one part's batches under the columns of the whole table.

import type { Batch, ColumnRef } from '../read/table.js'
import { numberFromText } from '../read/values.js'

/** For each column of the table: where this part has it, or the value that its path gives it. */
export type PartView = readonly (number | { constant: string | null })[]

/** The index of the labels, where they are joined from a file of their own. */
export const JOINED = -1

export function ownColumns(columns: readonly ColumnRef[], view: PartView): ColumnRef[] {
  return columns.flatMap(({ index, element, missing, decimal }) => {
    const own = view[index]
    return typeof own === 'number' ? [{ index: own, element, missing, decimal }] : []
  })
}

export function viewed(batch: Batch, view: PartView): Batch {
  const { rows, span, fault } = batch
  return {
    rows,
    span,
    fault,
    offsetOf: (row) => batch.offsetOf(row),
    numbers(column) {
      const own = view[column.index]
      if (typeof own === 'number') return batch.numbers({ ...column, index: own })
      return new Float64Array(rows).fill(
        rows > 0 ? numberFromText(own.constant ?? '', 0, '.', column) : 0,
      )
    },
    isComplete({ index, element }) {
      const own = view[index]
      return typeof own === 'number' && !!batch.isComplete?.({ index: own, element })
    },
    texts({ index, element }) {
      const own = view[index]
      if (typeof own === 'number') return batch.texts({ index: own, element })
      return { codes: new Uint8Array(rows), values: [own.constant] }
    },
  }
}
