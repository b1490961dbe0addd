// The pages of one chunk: fetched one at a time, and unpacked only when they are decoded.

import { crc32 } from '../binary/crc32.js'
import { Cursor, ENDS_EARLY } from '../binary/cursor.js'
import { ensure, ensureRoom, unsupported } from '../binary/damage.js'
import { STRING_OVERHEAD } from '../binary/strings.js'
import type { Decompress } from '../codecs/output.js'
import type { Seekable } from '../whole.js'
import { ENCODING } from './encodings.js'
import type { Chunk } from './footer.js'
import type { Leaf } from './schema.js'
import { readStruct, type Struct } from './thrift.js'

export interface Page {
  isDictionary: boolean
  slots: number
  encoding: number
  /** About the memory that it takes, stored and decoded. */
  cost: number
  /** The next call, on any page, overwrites the result. */
  unpack(): { repetitions?: Uint8Array; definitions?: Uint8Array; values: Uint8Array }
}

const HEADER = { type: 1, plainBytes: 2, storedBytes: 3, crc: 4, data: 5, dictionary: 7, dataV2: 8 }
const DETAILS = [HEADER.data, undefined, HEADER.dictionary, HEADER.dataV2]
const V1 = { slots: 1, encoding: 2, definitionEncoding: 3, repetitionEncoding: 4 }
const V2 = { encoding: 4, definitionBytes: 5, repetitionBytes: 6, isCompressed: 7 }
const USUAL_HEADER_BYTES = 1 << 10
const MAX_HEADER_BYTES = 1 << 24

/** A slot needs a code, levels and a number, beside its value. */
export function costOf({ type, itemLevel }: Leaf, slots: number, bytes: number): number {
  const value =
    type.storage === 'fixed' ? type.element.width : type.storage === 'bytes' ? STRING_OVERHEAD : 0
  return bytes + slots * (value + (itemLevel === undefined ? 12 : 28))
}

let scratch = new Uint8Array(0)
const MAX_KEPT_SCRATCH = 1 << 22

function decompressed(stored: Uint8Array, length: number, decompress?: Decompress): Uint8Array {
  if (!decompress) return stored
  if (length > scratch.length && length <= MAX_KEPT_SCRATCH)
    scratch = new Uint8Array(length + (length >> 2))
  const plain = length <= scratch.length ? scratch.subarray(0, length) : new Uint8Array(length)
  if (length !== 0) decompress(stored, plain)
  return plain
}

export class PageReader {
  private position: number
  private window: Uint8Array = new Uint8Array(0)
  private windowStart = 0

  /** No page may cost more than `memory`. */
  constructor(
    private readonly source: Seekable,
    private readonly chunk: Chunk,
    private readonly decompress: Decompress | undefined,
    private readonly memory: number,
  ) {
    this.position = chunk.start
  }

  async next(): Promise<Page> {
    while (true) {
      ensure(this.position < this.chunk.end, 'the column has too few values')
      const header = await this.header()
      const [storedBytes, plainBytes] = [
        header.count(HEADER.storedBytes),
        header.count(HEADER.plainBytes),
      ]
      ensure(this.position + storedBytes <= this.chunk.end, 'a page runs past its column')
      const kind = DETAILS[header.count(HEADER.type)]
      if (kind === undefined) {
        this.position += storedBytes
        continue
      }
      const details = header.struct(kind)
      const slots = details.count(V1.slots)
      const isDictionary = kind === HEADER.dictionary
      ensure(
        isDictionary ? slots <= plainBytes : slots <= this.chunk.slots,
        'a page has too many values',
      )
      const cost = costOf(this.chunk.leaf, slots, storedBytes + plainBytes)
      ensureRoom(cost, this.memory, 'a page', 'write the file with smaller row groups')

      const stored = (await this.ahead(storedBytes)).subarray(0, storedBytes)
      this.position += storedBytes
      if (header.has(HEADER.crc))
        ensure(crc32(stored) === header.integer(HEADER.crc) >>> 0, 'a page fails its checksum')
      const encoding = details.count(kind === HEADER.dataV2 ? V2.encoding : V1.encoding)
      const unpack = () => {
        if (kind === HEADER.dataV2) return this.unpackV2(details, stored, plainBytes)
        const plain = decompressed(stored, plainBytes, this.decompress)
        return isDictionary ? { values: plain } : this.unpackV1(details, plain)
      }
      return { isDictionary, slots, encoding, cost, unpack }
    }
  }

  private unpackV1(details: Struct, plain: Uint8Array): ReturnType<Page['unpack']> {
    const { valueLevel, itemLevel } = this.chunk.leaf
    const cursor = new Cursor(plain)
    function levels(encodingField: number): Uint8Array {
      if (details.count(encodingField) === ENCODING.rle) return cursor.take(cursor.uint(4))
      throw unsupported('this encoding of missing values', 'Write the file with a newer library.')
    }
    const repetitions = itemLevel === undefined ? undefined : levels(V1.repetitionEncoding)
    const definitions = valueLevel === 0 ? undefined : levels(V1.definitionEncoding)
    return { repetitions, definitions, values: cursor.take(cursor.left) }
  }

  /** The second version leaves its levels uncompressed. */
  private unpackV2(
    details: Struct,
    stored: Uint8Array,
    plainBytes: number,
  ): ReturnType<Page['unpack']> {
    const cursor = new Cursor(stored)
    const repetitions = cursor.take(details.count(V2.repetitionBytes))
    const definitions = cursor.take(details.count(V2.definitionBytes))
    const length = plainBytes - cursor.position
    ensure(length >= 0, ENDS_EARLY)
    const decompress = details.isFalse(V2.isCompressed) ? undefined : this.decompress
    return {
      repetitions,
      definitions,
      values: decompressed(cursor.take(cursor.left), length, decompress),
    }
  }

  /** A header does not state its length, and statistics can make it long. */
  private async header(): Promise<Struct> {
    for (let length = USUAL_HEADER_BYTES; ; length *= 8) {
      const cursor = new Cursor(await this.ahead(length))
      try {
        const header = readStruct(cursor)
        this.position += cursor.position
        return header
      } catch (error) {
        const isAll = this.position + length >= this.chunk.end
        if (isAll || 8 * length > Math.min(MAX_HEADER_BYTES, this.memory)) throw error
      }
    }
  }

  /** At least `length` bytes, if the chunk has them. It fetches the next header along with a page. */
  private async ahead(length: number): Promise<Uint8Array> {
    const { position, chunk } = this
    if (Math.min(position + length, chunk.end) > this.windowStart + this.window.length) {
      const end = Math.min(position + length + USUAL_HEADER_BYTES, chunk.end)
      this.window = await this.source.slice(position, end)
      this.windowStart = position
      ensure(this.window.length === end - position, ENDS_EARLY)
    }
    return this.window.subarray(position - this.windowStart)
  }
}
