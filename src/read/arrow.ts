// Arrow IPC files (Feather version 2) and streams: the needed columns, a record batch at a time.

import { type Column, type Input, RecordBatch, rowsOf, withDescendants } from './arrow/batch.js'
import { entriesOf, partsAlong } from './arrow/columns.js'
import { fieldsOf } from './arrow/flechette.js'
import {
  type Contents,
  FILE_MAGIC,
  fileContents,
  type Message,
  streamContents,
} from './arrow/messages.js'
import {
  canRead,
  clockOf,
  dictionariesIn,
  elementTypeOf,
  type Field,
  isScalar,
  leafOf,
  type Path,
  pathsIn,
  pathsInside,
} from './arrow/types.js'
import { withClocks } from './binary/clocks.js'
import { columnPlace, ensure, located, unsupported, unsupportedColumn } from './binary/damage.js'
import { assembled } from './binary/lists.js'
import { endsAt, readerOf } from './binary/reader.js'
import { stringOf } from './binary/strings.js'
import { columnarBatch, type Values } from './columnar.js'
import { fieldsInLists } from './names.js'
import { peek, type Source } from './source.js'
import type { Batch, ReadContext, Table } from './table.js'
import { seekable } from './whole.js'

const DICTIONARY_BATCH = { id: 0, data: 1, isDelta: 2 }

/** Times are spelt out as text, and narrow floats stay narrow. */
function typed(batch: Batch, paths: Path[]): Batch {
  return {
    ...withClocks(batch, (index) => clockOf(leafOf(paths[index].field))),
    numbers(column) {
      const numbers = batch.numbers(column)
      const element = elementTypeOf(leafOf(paths[column.index].field).type)
      const isNarrow = element?.kind === 'float' && element.width < 8
      return isNarrow && numbers instanceof Float64Array ? new Float32Array(numbers) : numbers
    },
  }
}

/** `read` holds the batch's columns that have been read, since a pipe cannot go back to them. */
async function valuesAt(path: Path, batch: RecordBatch, read: Map<Field, Column>): Promise<Values> {
  if (!canRead(path.field.type))
    throw unsupportedColumn(pathsIn(path).find(({ field }) => canRead(field.type))?.name)
  const columns: Column[] = []
  for (const { field } of [...path.parents, path]) {
    const column =
      read.get(field) ?? (await batch.column(field, field === path.field ? undefined : []))
    read.set(field, column)
    columns.push(column)
  }
  const elements = path.parents.map(({ element }) => element)
  return assembled(partsAlong(columns, elements, batch))
}

/** Takes messages in order, and keeps the dictionaries that the `wanted` fields use. */
function decoderOf(fields: Field[], wanted: Field[], input: Input) {
  const entryFields = new Map(wanted.filter(({ type }) => canRead(type)).flatMap(dictionariesIn))
  const dictionaries = new Map<number, unknown[]>()
  const costs = new Map<number, number>()

  function open(message: Message, held: Field[]): RecordBatch {
    const memory = [...costs.values()].reduce((room, cost) => room - cost, input.memory)
    return new RecordBatch(message, held, dictionaries, { ...input, memory })
  }

  return async (message: Message): Promise<RecordBatch | undefined> => {
    ensure(message.kind !== 'schema', 'there is a second schema')
    if (message.kind === 'batch') return open(message, fields)
    const id = message.header.long(DICTIONARY_BATCH.id)
    const field = entryFields.get(id)
    if (!field) return
    const header = message.header.table(DICTIONARY_BATCH.data)
    ensure(header, 'a dictionary is absent')
    const isDelta = message.header.byte(DICTIONARY_BATCH.isDelta) !== 0
    if (!isDelta) costs.delete(id)
    const batch = open({ ...message, header }, [field])
    // A replacement is a new array, since earlier batches may still be using the old one.
    const entries = (isDelta && dictionaries.get(id)) || []
    for (const entry of entriesOf(await batch.column(field), batch)) entries.push(entry)
    dictionaries.set(id, entries)
    costs.set(id, (costs.get(id) ?? 0) + batch.cost)
  }
}

/** Calls `use` on each message in turn, with its place, and yields what that returns. */
async function* eachMessage<Result>(
  file: string,
  contents: Contents,
  use: (message: Message, place: string) => Result | Promise<Result>,
): AsyncGenerator<Result> {
  const messages = contents.messages()
  for (let number = 1; ; ) {
    const place = `record batch ${number}`
    const { value: message } = await located(file, place, () => messages.next())
    if (!message) return
    yield await located(file, place, () => use(message, place))
    if (message.kind === 'batch') number++
  }
}

async function countRows(file: string, contents: Contents): Promise<number> {
  const rowsIn = ({ kind, header }: Message) => (kind === 'batch' ? rowsOf(header) : 0)
  let total = 0
  for await (const rows of eachMessage(file, contents, rowsIn)) total += rows
  return total
}

export async function openArrow(input: Source, context: ReadContext): Promise<Table> {
  const [head, stream] = await peek(input, FILE_MAGIC.length)
  const magic = stringOf(head)
  const whole =
    magic === FILE_MAGIC
      ? await seekable(stream, context, 'an Arrow file from a pipe or an archive')
      : undefined
  const source = whole ?? stream
  const memory = context.memory - (whole && !input.slice ? whole.size : 0)
  const [file, read, { backend }] = [source.name, readerOf(source), context.options]
  const contents = await located(file, whole ? 'footer' : 'schema', () => {
    if (magic.startsWith('FEA1'))
      throw unsupported('Feather version 1', 'Write it again as version 2.')
    if (whole) return fileContents(read, memory, whole.size)
    return streamContents(read, memory, (end) => endsAt(source, end))
  })
  const fields = await located(file, 'schema', () => fieldsOf(contents.schema))
  const columns = fields.map((field): Path => ({ name: field.name, parents: [], field }))
  const inner = columns.flatMap(pathsIn)
  inner.push(...fieldsInLists(context.named, [...columns, ...inner], pathsInside))
  const paths = [...columns, ...inner]
  return {
    columns: columns.map(({ name }) => name),
    fields: inner.map(({ name }) => name),
    compound: paths.filter(({ field }) => !isScalar(field.type)).map(({ name }) => name),
    unit: 'row',
    first: 1,
    rows: source.slice && (await countRows(file, contents)),
    async *pieces(needed) {
      // In the order of their bytes, which is the only one that a pipe allows.
      const stored = fields.flatMap(withDescendants)
      const placeOf = (index: number) => stored.indexOf(paths[index].field)
      const indices = [...new Set(needed.map(({ index }) => index))].sort(
        (left, right) => placeOf(left) - placeOf(right),
      )
      const wanted = indices.map((index) => paths[index].field)
      const decode = decoderOf(fields, wanted, { read, memory, backend })
      const batches = eachMessage(file, contents, async (message, place) => {
        const batch = await decode(message)
        if (!batch) return undefined
        const values: Values[] = []
        const known = new Map<Field, Column>()
        for (const index of indices) {
          const at = columnPlace(place, paths[index].name)
          values[index] = await located(file, at, () => valuesAt(paths[index], batch, known))
        }
        const decoded = columnarBatch(batch.rows, (index) => values[index] ?? [])
        return typed(decoded, paths)
      })
      for await (const batch of batches) if (batch?.rows) yield { load: () => batch }
    },
  }
}
