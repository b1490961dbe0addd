// How a page packs its integers and bytes.

import { Cursor, ENDS_EARLY, viewOf } from '../binary/cursor.js'
import { ensure } from '../binary/damage.js'
import type { Codes } from '../columnar.js'

export const ENCODING = {
  plain: 0,
  plainDictionary: 2,
  rle: 3,
  delta: 5,
  deltaLengths: 6,
  deltaPrefixes: 7,
  dictionary: 8,
  byteStreamSplit: 9,
}

const OUT_OF_RANGE = 'a level or dictionary index is out of range'

export const bitWidthOf = (largest: number) => 32 - Math.clz32(largest)

/** Labels are mostly this: the multiplication moves four bits to a byte each. */
function unpackFlags(bytes: Uint8Array, into: Codes): void {
  const whole = into instanceof Int8Array ? into.length >> 3 : 0
  const view = new DataView(into.buffer, into.byteOffset)
  for (let index = 0; index < whole; index++) {
    view.setInt32(8 * index, ((bytes[index] & 15) * 0x204081) & 0x01010101, true)
    view.setInt32(8 * index + 4, ((bytes[index] >> 4) * 0x204081) & 0x01010101, true)
  }
  for (let index = 8 * whole; index < into.length; index++)
    into[index] = (bytes[index >> 3] >> (index & 7)) & 1
}

/** Every value is below `limit`. */
export function unpackBits(bytes: Uint8Array, width: number, limit: number, into: Codes): void {
  const count = into.length
  ensure(count * width <= 8 * bytes.length, ENDS_EARLY)
  if (width === 1 && limit >= 2) {
    unpackFlags(bytes, into)
    return
  }
  const mask = (2 ** width - 1) | 0
  for (let index = 0, position = 0, held = 0, spare = 0; index < count; index++) {
    let value = spare
    if (held >= width) spare >>= width
    for (; held < width; held += 8) {
      const byte = bytes[position++]
      value |= byte << held
      spare = width - held < 8 ? byte >> (width - held) : 0
    }
    held -= width
    ensure((value & mask) >>> 0 < limit, OUT_OF_RANGE)
    into[index] = value & mask
  }
}

/** Fills `into` from runs of one value and runs of packed bits. Every value is below `limit`. */
export function readRuns(bytes: Uint8Array, width: number, limit: number, into: Codes): void {
  ensure(width <= 32, OUT_OF_RANGE)
  const cursor = new Cursor(bytes)
  for (let filled = 0; filled < into.length; ) {
    const header = cursor.varint()
    const length = Math.floor(header / 2)
    const isPacked = header % 2 === 1
    const end = Math.min(into.length, filled + (isPacked ? 8 * length : length))
    if (isPacked) {
      // Some writers leave out the padding of the last run.
      unpackBits(
        cursor.take(Math.min(length * width, cursor.left)),
        width,
        limit,
        into.subarray(filled, end),
      )
    } else {
      const value = cursor.uint((width + 7) >> 3)
      ensure(value < limit, OUT_OF_RANGE)
      into.fill(value, filled, end)
    }
    filled = end
  }
}

/** Whether `count` levels are all `level`, in runs, as they are when no value is missing. */
export function isAll(level: number, bytes: Uint8Array, count: number): boolean {
  const cursor = new Cursor(bytes)
  for (let left = count; left > 0; ) {
    const header = cursor.varint()
    if (header % 2 === 1 || cursor.byte() !== level) return false
    left -= header / 2
  }
  return true
}

/** Undoes a split into first bytes, second bytes and so on. */
export function joinByteStreams(bytes: Uint8Array, width: number, into: Uint8Array): void {
  ensure(bytes.length === into.length, ENDS_EARLY)
  const count = into.length / width
  for (let byte = 0; byte < width; byte++) {
    for (let index = 0; index < count; index++)
      into[index * width + byte] = bytes[byte * count + index]
  }
}

export type ReadDeltas = (cursor: Cursor, into: Int32Array | BigInt64Array) => void

export async function loadDeltaReader(): Promise<ReadDeltas> {
  const { deltaBinaryUnpack } = await import('hyparquet/src/delta.js')
  return (cursor, into) => {
    // The library trusts this header, and would loop for ever on some.
    const header = new Cursor(cursor.bytes.subarray(cursor.position))
    const [block, miniblocks, count] = [header.varint(), header.varint(), header.varint()]
    const isSound = block > 0 && block <= 1 << 20 && (block / miniblocks) % 8 === 0
    ensure(isSound && count === into.length, 'a page of deltas is corrupt')
    const reader = { view: viewOf(cursor.bytes), offset: cursor.position }
    deltaBinaryUnpack(reader, count, into)
    cursor.position = Math.min(reader.offset, cursor.bytes.length)
  }
}
