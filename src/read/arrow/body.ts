// The buffers of one record batch, in the order of the schema. Only those asked for are read.

import { Cursor, viewOf } from '../binary/cursor.js'
import { ensure, ensureRoom } from '../binary/damage.js'
import { int64At } from '../binary/elements.js'
import type { ReadAt } from '../binary/reader.js'
import { type Codec, loadCodec } from '../codecs/load.js'
import type { FlatTable } from './flatbuffer.js'
import type { Message } from './messages.js'
import type { Field } from './schema.js'

const BATCH = { rows: 0, nodes: 1, buffers: 2, compression: 3, variadic: 4 }
const CODECS: Codec[] = ['lz4Frame', 'zstd']
const NOT_COMPRESSED = -1
const BUFFER_COUNTS = {
  null: 0,
  struct: 1,
  fixedList: 1,
  boolean: 2,
  fixed: 2,
  dictionary: 2,
  list: 2,
  view: 2,
  text: 3,
}
const MISMATCH = 'the batch does not match the schema'

export const rowsOf = (batch: FlatTable) => batch.integer(BATCH.rows, 8)

export class Body {
  readonly rows: number
  /** The memory that its decoded columns take so far. */
  cost = 0
  private readonly nodes: { length: number; nulls: number }[]
  private readonly buffers: { start: number; length: number }[]
  private readonly variadic: number[]
  private readonly codec: Codec | undefined

  constructor(
    private readonly read: ReadAt,
    private readonly message: Message,
    batch: FlatTable,
    private readonly memory: number,
  ) {
    this.rows = rowsOf(batch)
    const nulls = batch.counts(BATCH.nodes, 16, 8)
    const lengths = batch.counts(BATCH.buffers, 16, 8)
    // Reversed, so that the next of each is popped.
    this.nodes = batch
      .counts(BATCH.nodes, 16)
      .map((length, index) => ({ length, nulls: nulls[index] }))
      .reverse()
    this.buffers = batch
      .counts(BATCH.buffers, 16)
      .map((start, index) => ({ start, length: lengths[index] }))
      .reverse()
    this.variadic = batch.counts(BATCH.variadic, 8).reverse()
    const compression = batch.table(BATCH.compression)
    this.codec = compression && CODECS[compression.integer(0, 1)]
    ensure(this.rows >= 0 && (this.codec || !compression), 'a message is corrupt')
  }

  reserve(bytes: number): void {
    this.cost += bytes
    ensureRoom(this.cost, this.memory, 'the record batch', 'write the file in smaller batches')
  }

  node(): { length: number; nulls: number } {
    const node = this.nodes.pop()
    ensure(node && node.nulls <= node.length, MISMATCH)
    return node
  }

  /** How many buffers of text follow a column of views. */
  textBuffers(): number {
    const count = this.variadic.pop()
    ensure(count !== undefined && count <= this.buffers.length, MISMATCH)
    return count
  }

  async buffer(): Promise<Uint8Array> {
    const region = this.buffers.pop()
    ensure(region, MISMATCH)
    if (region.length === 0) return new Uint8Array(0)
    const start = this.message.bodyStart + region.start
    ensure(start + region.length <= this.message.end, 'a buffer lies outside its batch')
    this.reserve(region.length)
    const stored = await this.read(start, region.length)
    if (!this.codec) return stored
    const cursor = new Cursor(stored)
    const length = int64At(viewOf(cursor.take(8)), 0)
    if (length === NOT_COMPRESSED) return cursor.take(cursor.left)
    // No codec packs more than 128 KiB into four bytes.
    ensure(length >= 0 && length <= cursor.left * 2 ** 15, 'a buffer has an impossible length')
    this.reserve(length)
    const plain = new Uint8Array(length)
    const decompress = await loadCodec(this.codec)
    decompress(cursor.take(cursor.left), plain)
    return plain
  }

  skip({ layout, children }: Field): void {
    this.node()
    const count = layout.kind === 'other' ? layout.buffers : BUFFER_COUNTS[layout.kind]
    const total = count + (layout.kind === 'view' ? this.textBuffers() : 0)
    ensure(total <= this.buffers.length, MISMATCH)
    this.buffers.length -= total
    for (const child of children) this.skip(child)
  }

  finish(): void {
    ensure(this.nodes.length === 0 && this.buffers.length === 0, MISMATCH)
  }
}
