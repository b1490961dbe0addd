// Columns of the labels' file, besides the labels, that a join carries over to the scored rows.

import type { Floats } from '../backend/points.js'
import { keysOfNames, nameAt } from '../engine/keys.js'
import type { CarriedValues } from '../estimate/frame.js'
import { widthNeeded } from '../metrics/float-width.js'
import { columnarBatch, Indexed, MISSING } from '../read/columnar.js'
import type { Batch } from '../read/table.js'
import type { Column } from './column-finder.js'
import type { CarriedBatch } from './column-map.js'
import type { Carried, Selection } from './columns.js'
import { numbersIn, timesIn } from './measures.js'

export function carriedIn({
  scores,
  weights,
  costFp,
  costFn,
  by = [],
  where = [],
  shown = [],
}: Selection): Carried[] {
  const uses: [Column | undefined, Carried['kind'], number?][] = [
    [weights, 'numbers', 1],
    // A row that is assumed negative cannot be missed, so its cost is 0.
    [costFn, 'numbers', 0],
    ...[costFp, ...scores].map((column): [Column | undefined, 'numbers'] => [column, 'numbers']),
    ...shown.map((column): [Column, 'texts'] => [column, 'texts']),
  ]
  for (const { column, edges, period } of by.flatMap(({ facets }) => facets))
    uses.push([column, period ? 'times' : edges ? 'numbers' : 'texts'])
  for (const condition of where)
    uses.push([
      condition.column,
      'values' in condition ? 'texts' : Number.isNaN(condition.bound) ? 'times' : 'numbers',
    ])

  const carried: Carried[] = []
  for (const [use, kind, otherwise] of uses) {
    if (!use?.inLabels) continue
    use.inLabels.places[kind] = carried.length
    carried.push({
      column: { ...use, index: use.inLabels.index, inLabels: undefined },
      kind,
      otherwise,
    })
  }
  return carried
}

/** Reads a carried column into `numbers`. May throw a RowFault. */
export function carriedValuesIn(
  batch: Batch,
  { column, kind }: Carried,
  numbers: Float64Array,
): CarriedValues {
  if (kind !== 'texts') {
    numbers.set(kind === 'times' ? timesIn(batch, column) : numbersIn(batch, column)[0])
    return { numbers, longTexts: [] }
  }
  const { codes, values } = batch.texts(column)
  const { keys, texts } = keysOfNames([...values.keys()], values, new Float64Array(values.length))
  for (let row = 0; row < numbers.length; row++) numbers[row] = keys[codes[row]]
  const long = [...values.keys()].filter((code) => Number(texts?.starts[code]) >= 0)
  return { numbers, longTexts: long.map((code) => [keys[code], values[code] as string]) }
}

function textsOf(keys: Float64Array, longTexts: Map<number, string>): Indexed {
  const known = new Map<number, number>()
  const codes = Int32Array.from(keys, (key) => {
    if (Number.isNaN(key)) return MISSING
    if (!known.has(key)) known.set(key, known.size)
    return known.get(key) as number
  })
  return new Indexed(
    codes,
    Array.from(
      known.keys(),
      (key) => longTexts.get(key) ?? nameAt({ keys: Float64Array.of(key) }, 0),
    ),
  )
}

/** Fractions that came from a float32 column go back to it, so that its 0.7 meets a bound of 0.7. */
function atOwnWidth(values: Float64Array): Floats {
  const areNarrow = widthNeeded(values) < 64 && values.some((value) => value % 1)
  return areNarrow ? Float32Array.from(values) : values
}

/** Reads the joined columns as a batch. A row with no label has code -1, and NaN in `columns`. */
export function carriedBatch(
  carried: Carried[],
  columns: Float64Array[],
  codes: ArrayLike<number>,
  longTexts: Map<number, string>,
): CarriedBatch {
  const batch = columnarBatch(codes.length, (place) => {
    const { kind, otherwise = NaN } = carried[place]
    return kind === 'texts'
      ? textsOf(columns[place], longTexts)
      : atOwnWidth(columns[place].map((value, row) => (codes[row] < 0 ? otherwise : value)))
  })
  return {
    numbers: (column, { numbers, texts }) =>
      batch.numbers({ ...column, element: undefined, index: (numbers ?? texts) as number }),
    texts: (_, { texts }) => batch.texts({ index: texts as number }),
    times: (_, { times }) => (times === undefined ? undefined : columns[times]),
  }
}
