// Cuts one column at a time out of a record batch, so that the others are never read or held.

import type { Batch, DataType } from '@uwdata/flechette'
import { ensure, ensureRoom, unsupported } from '../binary/damage.js'
import type { ReadAt } from '../binary/reader.js'
import type { Flechette } from './flechette.js'
import { type Message, messageOf, padded } from './messages.js'
import { Metadata } from './metadata.js'
import { bufferCount, childrenOf, type Field, isView, type Path, TYPE } from './types.js'

const BATCH = { rows: 0, nodes: 1, buffers: 2, compression: 3, textBuffers: 4 }
/** A node is a length and a count of nulls, and a buffer is an offset and a length. */
const PAIR_BYTES = 16
/** A row needs a code and a number. */
const ROW_COST = 12
const MISMATCH = 'the batch does not match the schema'

export const rowsOf = (batch: Metadata) => batch.long(BATCH.rows)

/** Where a field's own items start in the batch's vectors, which are in the order of the schema. */
interface Start {
  node: number
  buffer: number
  bufferCount: number
  view: number
  /** How many fields of unknown types come before it. */
  unknowns: number
}

const withDescendants = (field: Field): Field[] => [
  field,
  ...childrenOf(field.type).flatMap(withDescendants),
]

export class RecordBatch {
  readonly rows: number
  /** The memory that its decoded columns take so far. */
  cost = 0
  private readonly nodes: number[]
  private readonly buffers: number[]
  private readonly views: number[]
  private readonly starts = new Map<Field, Start>()
  private readonly end = { node: 0, buffer: 0, view: 0, unknowns: 0 }

  constructor(
    private readonly message: Message,
    fields: Field[],
    private readonly read: ReadAt,
    private readonly flechette: Flechette,
    private readonly memory: number,
  ) {
    const { header, isVersion4 } = message
    this.rows = rowsOf(header)
    ensure(this.rows >= 0, 'a message is corrupt')
    this.nodes = header.items(BATCH.nodes, PAIR_BYTES)
    this.buffers = header.items(BATCH.buffers, PAIR_BYTES)
    this.views = header.items(BATCH.textBuffers, 8)
    const { end } = this
    for (const field of fields.flatMap(withDescendants)) {
      const start = { ...end, bufferCount: bufferCount(field.type, isVersion4) }
      if (isView(field.type)) {
        ensure(end.view < this.views.length, MISMATCH)
        start.bufferCount += header.count(this.views[end.view++])
      }
      this.starts.set(field, start)
      end.node++
      end.buffer += start.bufferCount
      if (field.type.typeId === TYPE.NONE) end.unknowns++
    }
    const spare = this.buffers.length - end.buffer
    ensure(end.node === this.nodes.length && (end.unknowns ? spare >= 0 : spare === 0), MISMATCH)
  }

  readonly reserve = (bytes: number): void => {
    this.cost += bytes
    ensureRoom(this.cost, this.memory, 'the record batch', 'write the file in smaller batches')
  }

  /** `type` is that of the outermost struct, with only the path's fields left in it. */
  async column({ parents, field }: Path, type: DataType): Promise<Batch<unknown>> {
    const fields = [...parents, ...withDescendants(field)]
    const startOf = (field: Field) => this.starts.get(field) as Start
    const { bytes, position } = this.message.header
    const header = new Metadata(new Uint8Array(bytes), position)
    /** Leaves only some of a vector's items in the copy, and returns their new places. */
    function keep(places: number[], stride: number, kept: number[]): number[] {
      if (places.length > 0) header.view.setUint32(places[0] - 4, kept.length, true)
      return kept.map((place, index) => {
        header.bytes.copyWithin(places[index], place, place + stride)
        return places[index]
      })
    }
    const starts = fields.map(startOf)
    const views = fields.filter(({ type }) => isView(type)).map(startOf)
    keep(
      this.views,
      8,
      views.map(({ view }) => this.views[view]),
    )
    const nodes = keep(
      this.nodes,
      PAIR_BYTES,
      starts.map(({ node }) => this.nodes[node]),
    )
    const buffers = keep(this.buffers, PAIR_BYTES, starts.flatMap(this.buffersOf, this))
    ensure(header.count(nodes[0]) === this.rows, 'the column and its batch differ in length')
    for (const node of nodes) this.reserve(header.count(node) * ROW_COST)

    const message = messageOf('batch', header, await this.readBuffers(header, buffers))
    const compression = header.table(BATCH.compression)?.byte(0)
    return this.flechette.decode(type, message, compression, this.reserve)
  }

  /** An unknown type may have any number of buffers, so what follows it is counted from the end. */
  private buffersOf({ buffer, bufferCount, unknowns }: Start): number[] {
    const { end, buffers, views } = this
    if (unknowns > 0 && (unknowns < end.unknowns || end.view !== views.length))
      throw unsupported('a column among others of unknown types', 'Write the file without those.')
    const first = unknowns > 0 ? buffer + buffers.length - end.buffer : buffer
    return buffers.slice(first, first + bufferCount)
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
