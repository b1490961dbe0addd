// Arrow IPC files (Feather version 2) and streams: the needed columns, a record batch at a time.

import { RecordBatch, rowsOf } from './arrow/batch.js'
import { entriesOf, partsOf } from './arrow/columns.js'
import { type Flechette, loadFlechette } from './arrow/flechette.js'
import {
  type Contents,
  FILE_MAGIC,
  fileContents,
  type Message,
  streamContents,
} from './arrow/messages.js'
import { canRead, dictionariesIn, type Field } from './arrow/types.js'
import { columnPlace, ensure, located, unsupported, unsupportedColumn } from './binary/damage.js'
import { assembled } from './binary/lists.js'
import { endsAt, type ReadAt, readerOf } from './binary/reader.js'
import { stringOf } from './binary/strings.js'
import { columnarBatch, type Values } from './columnar.js'
import { peek, type Source } from './source.js'
import type { Batch, ReadContext, Table } from './table.js'
import { seekable } from './whole.js'

const DICTIONARY_BATCH = { id: 0, data: 1, isDelta: 2 }

interface Input {
  file: string
  read: ReadAt
  fields: Field[]
  flechette: Flechette
  memory: number
}

/** Decodes messages in order, and keeps the dictionaries that the needed columns use. */
class Decoder {
  private readonly entryTypes: Map<number, Field['type']>
  private readonly dictionaries = new Map<number, unknown[]>()
  private readonly costs = new Map<number, number>()

  constructor(
    private readonly input: Input,
    private readonly needed: Set<number>,
  ) {
    const fields = input.fields.filter(({ type }, index) => needed.has(index) && canRead(type))
    this.entryTypes = new Map(fields.flatMap(({ type }) => dictionariesIn(type)))
  }

  async decode(message: Message, place: string): Promise<Batch | undefined> {
    ensure(message.kind !== 'schema', 'there is a second schema')
    if (message.kind === 'batch') return this.batch(message, place)
    await this.addDictionary(message)
    return undefined
  }

  private open(message: Message): RecordBatch {
    const { read, flechette, memory } = this.input
    const room = [...this.costs.values()].reduce((room, cost) => room - cost, memory)
    return new RecordBatch(message, read, flechette, room)
  }

  private async batch(message: Message, place: string): Promise<Batch> {
    const batch = this.open(message)
    const columns = new Map<number, Values>()
    for (const [index, { name, type }] of this.input.fields.entries()) {
      if (!this.needed.has(index)) batch.skip(type)
      else {
        const parts = await located(this.input.file, columnPlace(place, name), async () => {
          if (!canRead(type)) throw unsupportedColumn()
          const context = { dictionaries: this.dictionaries, reserve: batch.reserve }
          return partsOf(await batch.column(type), type, context)
        })
        columns.set(index, assembled(parts))
      }
    }
    batch.finish()
    return columnarBatch(batch.rows, (index) => columns.get(index) ?? [])
  }

  private async addDictionary(message: Message): Promise<void> {
    const id = message.header.long(DICTIONARY_BATCH.id)
    const type = this.entryTypes.get(id)
    if (!type) return
    const header = message.header.table(DICTIONARY_BATCH.data)
    ensure(header, 'a dictionary is absent')
    const isDelta = message.header.byte(DICTIONARY_BATCH.isDelta) !== 0
    if (!isDelta) this.costs.delete(id)
    const batch = this.open({ ...message, header })
    const context = { dictionaries: this.dictionaries, reserve: batch.reserve }
    // A replacement is a new array, since earlier batches may still be using the old one.
    const entries = (isDelta && this.dictionaries.get(id)) || []
    for (const entry of entriesOf(await batch.column(type), type, context)) entries.push(entry)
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
  const next = contents.messages()
  for (let number = 1; ; ) {
    const place = `record batch ${number}`
    const message = await located(file, place, next)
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
  const read = readerOf(source)
  const contents = await located(source.name, whole ? 'footer' : 'schema', () => {
    if (magic.startsWith('FEA1'))
      throw unsupported('Feather version 1', 'Write it again as version 2.')
    if (whole) return fileContents(read, memory, whole.size)
    return streamContents(read, memory, (end) => endsAt(source, end))
  })
  const flechette = await loadFlechette(context.options.backend)
  const fields = await located(source.name, 'schema', () => flechette.fieldsOf(contents.schema))
  return {
    columns: fields.map(({ name }) => name),
    unit: 'row',
    first: 1,
    rows: source.slice && (await countRows(source.name, contents)),
    async *pieces(needed) {
      const indices = new Set(needed.map(({ index }) => index))
      const decoder = new Decoder({ file: source.name, read, fields, flechette, memory }, indices)
      const batches = eachMessage(source.name, contents, (message, place) =>
        decoder.decode(message, place),
      )
      for await (const batch of batches) if (batch?.rows) yield { load: () => batch }
    },
  }
}
