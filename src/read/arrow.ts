// Arrow IPC files (Feather version 2) and streams: the needed columns, a record batch at a time.

import type { BackendName } from '../backend/backend.js'
import { quoted } from '../text.js'
import { type Column, RecordBatch, rowsOf } from './arrow/batch.js'
import { entriesOf, partsOf, within } from './arrow/columns.js'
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
  dictionariesIn,
  elementTypeOf,
  type Field,
  leafOf,
  type Path,
  pathsIn,
  spellingOf,
} from './arrow/types.js'
import { columnPlace, ensure, located, unsupported, unsupportedColumn } from './binary/damage.js'
import { assembled } from './binary/lists.js'
import { endsAt, type ReadAt, readerOf } from './binary/reader.js'
import { stringOf } from './binary/strings.js'
import { columnarBatch, type Values } from './columnar.js'
import { peek, type Source } from './source.js'
import type { Batch, ColumnRef, ReadContext, Table } from './table.js'
import { seekable } from './whole.js'

const DICTIONARY_BATCH = { id: 0, data: 1, isDelta: 2 }

interface Input {
  file: string
  read: ReadAt
  fields: Field[]
  /** The columns, and then the fields inside them. */
  paths: Path[]
  memory: number
  backend?: BackendName
}

/** Times are their stored integers as numbers, but are spelt out as text. Narrow floats stay narrow. */
function typed(batch: Batch, paths: Path[]): Batch {
  return {
    ...batch,
    numbers(column) {
      const numbers = batch.numbers(column)
      const element = elementTypeOf(leafOf(paths[column.index].field).type)
      const isNarrow = element?.kind === 'float' && element.width < 8
      return isNarrow && numbers instanceof Float64Array ? new Float32Array(numbers) : numbers
    },
    texts(column) {
      const [texts, spell] = [batch.texts(column), spellingOf(leafOf(paths[column.index].field))]
      return spell ? { ...texts, values: texts.values.map((text) => text && spell(text)) } : texts
    },
    wholeNumbers: (column) =>
      spellingOf(leafOf(paths[column.index].field)) ? undefined : batch.wholeNumbers?.(column),
  }
}

function refusalOf(path: Path): Error {
  const inner = pathsIn(path).find(({ field }) => canRead(field.type))
  if (!inner) return unsupportedColumn()
  return unsupported('this type of column', `Choose a field of it, such as ${quoted(inner.name)}.`)
}

/** Decodes messages in order, and keeps the dictionaries that the needed columns use. */
class Decoder {
  private readonly needed: Set<number>
  private readonly entryFields = new Map<number, Field>()
  private readonly dictionaries = new Map<number, unknown[]>()
  private readonly costs = new Map<number, number>()

  constructor(
    private readonly input: Input,
    needed: readonly ColumnRef[],
  ) {
    this.needed = new Set(needed.map(({ index }) => index))
    for (const index of this.needed) {
      const { field } = input.paths[index]
      if (canRead(field.type))
        for (const [id, entry] of dictionariesIn(field)) this.entryFields.set(id, entry)
    }
  }

  async decode(message: Message, place: string): Promise<Batch | undefined> {
    ensure(message.kind !== 'schema', 'there is a second schema')
    if (message.kind === 'batch') return this.batch(message, place)
    await this.addDictionary(message)
    return undefined
  }

  private open(message: Message, fields: Field[]): RecordBatch {
    const { read, memory, backend } = this.input
    const room = [...this.costs.values()].reduce((room, cost) => room - cost, memory)
    return new RecordBatch(message, fields, read, room, backend)
  }

  private async batch(message: Message, place: string): Promise<Batch> {
    const { file, fields, paths } = this.input
    const batch = this.open(message, fields)
    const context = { dictionaries: this.dictionaries, reserve: batch.reserve }
    const columns = new Map<number, Values>()
    for (const index of this.needed) {
      const path = paths[index]
      const parts = await located(file, columnPlace(place, path.name), async () => {
        if (!canRead(path.field.type)) throw refusalOf(path)
        const structs: Column[] = []
        for (const parent of path.parents) structs.push(await batch.column(parent, []))
        return partsOf([...structs, await batch.column(path.field)].reduce(within), context)
      })
      columns.set(index, assembled(parts))
    }
    return typed(
      columnarBatch(batch.rows, (index) => columns.get(index) ?? []),
      paths,
    )
  }

  private async addDictionary(message: Message): Promise<void> {
    const id = message.header.long(DICTIONARY_BATCH.id)
    const field = this.entryFields.get(id)
    if (!field) return
    const header = message.header.table(DICTIONARY_BATCH.data)
    ensure(header, 'a dictionary is absent')
    const isDelta = message.header.byte(DICTIONARY_BATCH.isDelta) !== 0
    if (!isDelta) this.costs.delete(id)
    const batch = this.open({ ...message, header }, [field])
    const context = { dictionaries: this.dictionaries, reserve: batch.reserve }
    // A replacement is a new array, since earlier batches may still be using the old one.
    const entries = (isDelta && this.dictionaries.get(id)) || []
    for (const entry of entriesOf(await batch.column(field), context)) entries.push(entry)
    this.dictionaries.set(id, entries)
    this.costs.set(id, (this.costs.get(id) ?? 0) + batch.cost)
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
  const paths = [...columns, ...inner]
  return {
    columns: columns.map(({ name }) => name),
    fields: inner.map(({ name }) => name),
    unit: 'row',
    first: 1,
    rows: source.slice && (await countRows(file, contents)),
    async *pieces(needed) {
      const decoder = new Decoder({ file, read, fields, paths, memory, backend }, needed)
      const batches = eachMessage(file, contents, (message, at) => decoder.decode(message, at))
      for await (const batch of batches) if (batch?.rows) yield { load: () => batch }
    },
  }
}
