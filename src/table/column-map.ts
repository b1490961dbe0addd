// Shows one part's batches under the columns of the whole table.

import type { Batch, Coded, ColumnRef } from '../read/table.js'
import { numberFromText } from '../read/values.js'

/** For each column of the table: where this part has it, or the value that its path gives it. */
export type ColumnMap = readonly (number | { constant: string | null })[]

/** The index of the labels, where they are joined from a file of their own. */
export const JOINED = -1

export function ownColumns(columns: readonly ColumnRef[], map: ColumnMap): ColumnRef[] {
  return columns.flatMap(({ index, element, missing, decimal }) => {
    const own = map[index]
    return typeof own === 'number' ? [{ index: own, element, missing, decimal }] : []
  })
}

const knownLists = new WeakMap<Coded['values'], (string | null)[][]>()

/** One label of each row. A join stores a row's several labels as one value, a JSON list. */
function labelAmong({ values }: Coded, element: number): Coded['values'] {
  const lists = knownLists.get(values) ?? []
  knownLists.set(values, lists)
  while (lists.length < values.length) lists.push(JSON.parse(values[lists.length] ?? '[]'))
  return lists.map((list) => list[element] ?? null)
}

export type CarriedPlaces = Partial<Record<'numbers' | 'times' | 'texts', number>>

/** Reads the other columns of the labels' file, for the rows of a batch of scores. */
export type CarriedBatch = {
  [Kind in keyof CarriedPlaces]-?: (
    column: ColumnRef,
    places: CarriedPlaces,
  ) => ReturnType<NonNullable<Batch[Kind]>>
}

type MaybeCarried = ColumnRef & { inLabels?: { places: CarriedPlaces } }

/** The batch, with `labels` as the column JOINED. */
export function withLabels(batch: Batch, labels: Coded, carried: CarriedBatch): Batch {
  const isOwn = ({ index }: ColumnRef) => index !== JOINED
  return {
    ...batch,
    texts(column: MaybeCarried, only) {
      if (isOwn(column)) return batch.texts(column, only)
      if (column.inLabels) return carried.texts(column, column.inLabels.places)
      return column.element === undefined
        ? labels
        : { ...labels, values: labelAmong(labels, column.element) }
    },
    numbers: (column: MaybeCarried) =>
      column.inLabels ? carried.numbers(column, column.inLabels.places) : batch.numbers(column),
    times: (column: MaybeCarried) =>
      column.inLabels ? carried.times(column, column.inLabels.places) : batch.times?.(column),
  }
}

export function mapped(batch: Batch, map: ColumnMap): Batch {
  const { rows, span, fault } = batch
  return {
    rows,
    span,
    fault,
    offsetOf: (row) => batch.offsetOf(row),
    numbers(column) {
      const own = map[column.index]
      if (typeof own === 'number') return batch.numbers({ ...column, index: own })
      return new Float64Array(rows).fill(
        rows > 0 ? numberFromText(own.constant ?? '', 0, '.', column) : 0,
      )
    },
    isComplete({ index, element }) {
      const own = map[index]
      return typeof own === 'number' && !!batch.isComplete?.({ index: own, element })
    },
    wholeNumbers({ index, element }) {
      const own = map[index]
      return typeof own === 'number' ? batch.wholeNumbers?.({ index: own, element }) : undefined
    },
    times(column) {
      const own = map[column.index]
      return typeof own === 'number' ? batch.times?.({ ...column, index: own }) : undefined
    },
    texts({ index, element }, only) {
      const own = map[index]
      if (typeof own === 'number') return batch.texts({ index: own, element }, only)
      return { codes: new Uint8Array(rows), values: [own.constant] }
    },
  }
}
