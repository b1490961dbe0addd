// NumPy's .npy, which is one array, and .npz, which is a zip of them.

import { counted, quoted } from '../text.js'
import { located } from './binary/damage.js'
import { columnarBatch, type Values } from './columnar.js'
import { fileError } from './faults.js'
import { type ArrayReader, openArray, type Wanted } from './numpy/array.js'
import { type Field, fieldsIn, type Header, readHeader } from './numpy/header.js'
import type { Source } from './source.js'
import {
  type ColumnRef,
  type Piece,
  type ReadContext,
  type Table,
  unnamedColumns,
} from './table.js'
import type { Member } from './zip.js'

const BATCH_COST = 4 << 20

const headerOf = (source: Source) => located(source.name, 'header', () => readHeader(source))

function elementsByColumn(needed: readonly ColumnRef[]): Omit<Wanted, 'field'>[] {
  return [...new Set(needed.map(({ index }) => index))].map((index) => ({
    index,
    elements: needed.filter((ref) => ref.index === index).map(({ element }) => element),
  }))
}

/** Reads arrays of the same length side by side. */
async function* piecesOf(
  arrays: ArrayReader[],
  rows: number,
  memory: number,
): AsyncGenerator<Piece> {
  const rowCost = arrays.reduce((sum, array) => sum + array.rowCost, 1)
  const step = Math.ceil(Math.min(BATCH_COST, memory / 4) / rowCost)
  for (let start = 0; start < rows; start += step) {
    const count = Math.min(step, rows - start)
    const columns = new Map<number, Values>()
    for (const array of arrays) {
      for (const [index, values] of await array.read(start, count)) columns.set(index, values)
    }
    yield { load: () => columnarBatch(count, (index) => columns.get(index) ?? []) }
  }
  for (const array of arrays) await array.finish()
}

/** On its own, a matrix is a table whose columns have no names. */
function columnsOf({ row: { type, length = 1 } }: Header): Field[] {
  if (type.fields) return type.fields
  return unnamedColumns(length).map((name, index) => ({ name, type, offset: index * type.width }))
}

export async function openNpy(input: Source, context: ReadContext): Promise<Table> {
  const [header, source] = await headerOf(input)
  const columns = columnsOf(header)
  const inner = columns.flatMap(fieldsIn)
  const fields = [...columns, ...inner]
  return {
    columns: columns.map(({ name }) => name),
    fields: inner.map(({ name }) => name),
    unit: 'row',
    first: 1,
    rows: header.rows,
    async *pieces(needed) {
      const wanted = elementsByColumn(needed).map((one) => ({ ...one, field: fields[one.index] }))
      const array = await openArray(source, header, wanted, context)
      yield* piecesOf([array], header.rows, context.memory)
    },
  }
}

export async function openNpz(
  members: Member[],
  context: ReadContext,
  fileName: string,
): Promise<Table> {
  const columns = members.map(({ name }) => name.replace(/\.npy$/i, ''))
  const inner: { member: number; field: Field }[] = []
  let rows: number | undefined
  for (const [member, name] of columns.entries()) {
    // An array that cannot be read matters only if it is needed, and is then opened again.
    const [header] = await members[member]
      .open()
      .then(readHeader)
      .catch(() => [])
    rows ??= header?.rows
    for (const field of header ? fieldsIn({ ...header.row, name }) : [])
      inner.push({ member, field })
  }
  const names = [...columns, ...inner.map(({ field }) => field.name)]
  return {
    columns,
    fields: names.slice(columns.length),
    unit: 'row',
    first: 1,
    rows,
    async *pieces(needed) {
      const wanted = elementsByColumn(needed)
      const share = { ...context, memory: context.memory / wanted.length }
      const arrays: ArrayReader[] = []
      for (const { index, elements } of wanted) {
        const { member, field } = inner[index - columns.length] ?? { member: index }
        const name = `${fileName}, array ${quoted(columns[member])}`
        const [header, source] = await headerOf({ ...(await members[member].open()), name })
        if (arrays.length > 0 && header.rows !== arrays[0].rows) {
          const problem = `it has ${counted(header.rows, 'row')}, but ${quoted(names[wanted[0].index])} has ${counted(arrays[0].rows, 'row')}. Choose arrays of the same length.`
          throw fileError('LENGTH_MISMATCH', name, problem)
        }
        const column = { index, field: field ?? { ...header.row, name: names[index] }, elements }
        arrays.push(await openArray(source, header, [column], share))
      }
      yield* piecesOf(arrays, arrays[0]?.rows ?? rows ?? 0, context.memory)
    },
  }
}
