// Arrow IPC files (Feather version 2) and streams: the needed columns, a record batch at a time.

import { Body, rowsOf } from './arrow/body.js'
import { readParts, readScalars } from './arrow/columns.js'
import {
  type Contents,
  FILE_MAGIC,
  fileContents,
  type Message,
  streamContents,
} from './arrow/messages.js'
import { canRead, dictionariesIn, type Field } from './arrow/schema.js'
import { columnPlace, ensure, located, unsupported, unsupportedColumn } from './binary/damage.js'
import { assembled } from './binary/lists.js'
import { endsAt, type ReadAt, readerOf } from './binary/reader.js'
import { stringOf } from './binary/strings.js'
import { columnarBatch, Indexed, type Values } from './columnar.js'
import { peek, type Source } from './source.js'
import type { Batch, ReadContext, Table } from './table.js'
import { seekable } from './whole.js'

const DICTIONARY_BATCH = { id: 0, data: 1, isDelta: 2 }

/** Decodes messages in order, and keeps the dictionaries that the needed columns use. */
class Decoder {
  private readonly entryTypes: Map<number, Field>
  private readonly dictionaries = new Map<number, unknown[]>()
  private readonly costs = new Map<number, number>()

  constructor(
    private readonly file: string,
    private readonly read: ReadAt,
    private readonly fields: Field[],
    private readonly needed: Set<number>,
    private readonly memory: number,
  ) {
    this.entryTypes = new Map(dictionariesIn(fields.filter((_, index) => needed.has(index))))
  }

  async decode(message: Message, place: string): Promise<Batch | undefined> {
    ensure(message.kind !== 'schema', 'there is a second schema')
    if (message.kind === 'batch') return this.batch(message, place)
    await this.addDictionary(message)
    return undefined
  }

  private get room(): number {
    return [...this.costs.values()].reduce((room, cost) => room - cost, this.memory)
  }

  private async batch(message: Message, place: string): Promise<Batch> {
    const body = new Body(this.read, message, message.header, this.room)
    const columns = new Map<number, Values>()
    for (const [index, field] of this.fields.entries()) {
      if (!this.needed.has(index)) body.skip(field)
      else {
        const parts = await located(this.file, columnPlace(place, field.name), () => {
          if (!canRead(field)) throw unsupportedColumn()
          return readParts(body, field, this.dictionaries)
        })
        columns.set(index, assembled(parts))
      }
    }
    body.finish()
    return columnarBatch(body.rows, (index) => columns.get(index) ?? [])
  }

  private async addDictionary(message: Message): Promise<void> {
    const id = message.header.integer(DICTIONARY_BATCH.id, 8)
    const type = this.entryTypes.get(id)
    if (!type) return
    const data = message.header.table(DICTIONARY_BATCH.data)
    ensure(data, 'a dictionary is absent')
    const isDelta = message.header.integer(DICTIONARY_BATCH.isDelta, 1) !== 0
    if (!isDelta) this.costs.delete(id)
    const body = new Body(this.read, message, data, this.room)
    const values = await readScalars(body, type, this.dictionaries, body.rows)
    // A replacement is a new array, since earlier batches may still be using the old one.
    const entries = (isDelta && this.dictionaries.get(id)) || []
    for (let row = 0; row < body.rows; row++)
      entries.push(values instanceof Indexed ? values.entries[values.codes[row]] : values[row])
    this.dictionaries.set(id, entries)
    this.costs.set(id, (this.costs.get(id) ?? 0) + body.cost)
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
  return {
    columns: contents.fields.map(({ name }) => name),
    unit: 'row',
    first: 1,
    rows: source.slice && (await countRows(source.name, contents)),
    async *pieces(needed) {
      const indices = new Set(needed.map(({ index }) => index))
      const decoder = new Decoder(source.name, read, contents.fields, indices, memory)
      const batches = eachMessage(source.name, contents, (message, place) =>
        decoder.decode(message, place),
      )
      for await (const batch of batches) if (batch?.rows) yield { load: () => batch }
    },
  }
}
