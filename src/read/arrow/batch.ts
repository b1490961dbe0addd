// Cuts one column at a time out of a record batch, so that the others are never read or held.

import type { BackendName } from '../../backend/backend.js'
import { ENDS_EARLY, viewOf } from '../binary/cursor.js'
import { ensure, ensureRoom, unsupported } from '../binary/damage.js'
import { int64At } from '../binary/elements.js'
import type { ReadAt } from '../binary/reader.js'
import { type Codec, loadExpander } from '../codecs/load.js'
import type { Message } from './messages.js'
import type { Metadata } from './metadata.js'
import { bufferCount, childrenOf, type Field, isView, TYPE } from './types.js'

const BATCH = { rows: 0, nodes: 1, buffers: 2, compression: 3, textBuffers: 4 }
const COMPRESSION = { codec: 0, method: 1 }
const CODECS: Codec[] = ['lz4Frame', 'zstd']
/** No codec packs more than 128 KiB into four bytes. */
const MAX_GROWTH = 2 ** 15
/** A node is a length and a count of nulls, and a buffer is an offset and a length. */
const PAIR_BYTES = 16
/** A row needs a code and a number. */
const ROW_COST = 12
const MISMATCH = 'the batch does not match the schema'

export const rowsOf = (batch: Metadata) => batch.long(BATCH.rows)

export interface Input {
  read: ReadAt
  memory: number
  backend?: BackendName
}

/** A field's part of a batch. The lengths of its buffers have not been checked. */
export interface Column extends Field {
  length: number
  /** A bit for each row, which is 0 for a null. Absent if there are none. */
  validity?: Uint8Array
  buffers: Uint8Array[]
  children: Column[]
}

/** Where a field's own items start in the batch's vectors, which are in the order of the schema. */
interface Start {
  node: number
  buffer: number
  bufferCount: number
  /** How many fields of unknown types come before it. */
  unknowns: number
}

export const withDescendants = (field: Field): Field[] => [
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
    private readonly fields: Field[],
    readonly dictionaries: ReadonlyMap<number, ArrayLike<unknown>>,
    private readonly input: Input,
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

  /** Counts bytes towards the limit on memory. */
  readonly reserve = (bytes: number): void => {
    this.cost += bytes
    ensureRoom(
      this.cost,
      this.input.memory,
      'the record batch',
      'write the file in smaller batches',
    )
  }

  /** Buffers are read in the order of the schema, since a pipe cannot go back. */
  async column(field: Field, inner = childrenOf(field.type)): Promise<Column> {
    const { header } = this.message
    const start = this.starts.get(field) as Start
    const node = this.nodes[start.node]
    const length = header.count(node)
    ensure(
      !this.fields.includes(field) || length === this.rows,
      'the column and its batch differ in length',
    )
    this.reserve(length * ROW_COST)
    const buffers: Uint8Array[] = []
    for (const place of this.buffersOf(start)) buffers.push(await this.buffer(place))
    const children: Column[] = []
    for (const child of inner) children.push(await this.column(child))
    const validity = int64At(header.view, node + 8) === 0 ? undefined : buffers[0]
    ensure(!validity || length <= 8 * validity.length, ENDS_EARLY)
    return { ...field, length, validity, buffers: buffers.slice(1), children }
  }

  /** An unknown type may have any number of buffers, so what follows it is counted from the end. */
  private buffersOf({ buffer, bufferCount, unknowns }: Start): number[] {
    const { end, buffers, views } = this
    if (unknowns > 0 && (unknowns < end.unknowns || end.view !== views.length))
      throw unsupported('a column among others of unknown types', 'Write the file without those.')
    const first = unknowns > 0 ? buffer + buffers.length - end.buffer : buffer
    return buffers.slice(first, first + bufferCount)
  }

  private async buffer(place: number): Promise<Uint8Array> {
    const { header, bodyStart, end } = this.message
    const [start, length] = [bodyStart + header.count(place), header.count(place + 8)]
    if (length === 0) return new Uint8Array(0)
    ensure(start + length <= end, 'a buffer lies outside its batch')
    this.reserve(length)
    const stored = await this.input.read(start, length)
    const compression = header.table(BATCH.compression)
    return compression ? this.expanded(stored, compression) : stored
  }

  /** A buffer starts with its full length, or with -1 if it was left as it is. */
  private async expanded(stored: Uint8Array, compression: Metadata): Promise<Uint8Array> {
    const codec = CODECS[compression.byte(COMPRESSION.codec)]
    ensure(codec && compression.byte(COMPRESSION.method) === 0, 'the batch is corrupt')
    const [length, data] = [int64At(viewOf(stored), 0), stored.subarray(8)]
    if (length === -1) return data
    ensure(length >= 0 && length <= data.length * MAX_GROWTH, 'a buffer has an impossible length')
    this.reserve(length)
    return (await loadExpander(codec, this.input.backend))(data, length)
  }
}
