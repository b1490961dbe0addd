// Cuts one column at a time out of a record batch, so that the others are never read or held.

import type { Batch, DataType } from '@uwdata/flechette'
import { ensure, ensureRoom } from '../binary/damage.js'
import type { ReadAt } from '../binary/reader.js'
import type { Flechette } from './flechette.js'
import { type Message, messageOf, padded } from './messages.js'
import { Metadata } from './metadata.js'
import { bufferCount, childrenOf, isView } from './types.js'

const BATCH = { rows: 0, nodes: 1, buffers: 2, compression: 3, textBuffers: 4 }
/** A node is a length and a count of nulls, and a buffer is an offset and a length. */
const PAIR_BYTES = 16
/** A row needs a code and a number. */
const ROW_COST = 12
const MISMATCH = 'the batch does not match the schema'

export const rowsOf = (batch: Metadata) => batch.long(BATCH.rows)

/** One of the batch's vectors, which the columns take from in the order of the schema. */
class Items {
  private readonly places: number[]
  private used = 0
  private columnStart = 0

  constructor(
    header: Metadata,
    field: number,
    private readonly stride: number,
  ) {
    this.places = header.items(field, stride)
  }

  get isUsedUp(): boolean {
    return this.used === this.places.length
  }

  startColumn(): void {
    this.columnStart = this.used
  }

  /** Returns the place of the first. */
  take(count: number): number {
    ensure(this.used + count <= this.places.length, MISMATCH)
    this.used += count
    return this.places[this.used - count]
  }

  /** Leaves only the latest column's items in a copy of the header, and returns their new places. */
  keepColumn({ bytes, view }: Metadata): number[] {
    const { places, columnStart, stride } = this
    const count = this.used - columnStart
    if (places.length > 0) view.setUint32(places[0] - 4, count, true)
    if (count > 0)
      bytes.copyWithin(places[0], places[columnStart], places[columnStart] + count * stride)
    return places.slice(0, count)
  }
}

export class RecordBatch {
  readonly rows: number
  /** The memory that its decoded columns take so far. */
  cost = 0
  private readonly nodes: Items
  private readonly buffers: Items
  private readonly textBuffers: Items

  constructor(
    private readonly message: Message,
    private readonly read: ReadAt,
    private readonly flechette: Flechette,
    private readonly memory: number,
  ) {
    this.rows = rowsOf(message.header)
    ensure(this.rows >= 0, 'a message is corrupt')
    this.nodes = new Items(message.header, BATCH.nodes, PAIR_BYTES)
    this.buffers = new Items(message.header, BATCH.buffers, PAIR_BYTES)
    this.textBuffers = new Items(message.header, BATCH.textBuffers, 8)
  }

  readonly reserve = (bytes: number): void => {
    this.cost += bytes
    ensureRoom(this.cost, this.memory, 'the record batch', 'write the file in smaller batches')
  }

  skip(type: DataType): void {
    this.nodes.take(1)
    const textBuffers = isView(type) ? this.message.header.count(this.textBuffers.take(1)) : 0
    this.buffers.take(bufferCount(type) + textBuffers)
    for (const child of childrenOf(type)) this.skip(child.type)
  }

  async column(type: DataType): Promise<Batch<unknown>> {
    const vectors = [this.nodes, this.buffers, this.textBuffers]
    for (const vector of vectors) vector.startColumn()
    this.skip(type)
    const { bytes, position } = this.message.header
    const header = new Metadata(new Uint8Array(bytes), position)
    const [nodes, buffers] = vectors.map((vector) => vector.keepColumn(header))
    ensure(header.count(nodes[0]) === this.rows, 'the column and its batch differ in length')
    for (const node of nodes) this.reserve(header.count(node) * ROW_COST)

    const message = messageOf('batch', header, await this.readBuffers(header, buffers))
    const compression = header.table(BATCH.compression)?.byte(0)
    return this.flechette.decode(type, message, compression, this.reserve)
  }

  finish(): void {
    ensure(this.nodes.isUsedUp && this.buffers.isUsedUp, MISMATCH)
  }

  /** Also gives each buffer its offset in a body that holds only these. */
  private async readBuffers(header: Metadata, places: number[]): Promise<Uint8Array[]> {
    const body: Uint8Array[] = []
    let offset = 0
    for (const place of places) {
      const start = this.message.bodyStart + header.count(place)
      const length = header.count(place + 8)
      ensure(length === 0 || start + length <= this.message.end, 'a buffer lies outside its batch')
      this.reserve(length)
      if (length > 0) body.push(await this.read(start, length))
      header.view.setBigInt64(place, BigInt(offset), true)
      offset += padded(length)
    }
    return body
  }
}
