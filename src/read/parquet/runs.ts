// Parquet's runs of repeated and bit-packed integers, in which levels and dictionary indices come.

import { Cursor, ENDS_EARLY, viewOf } from '../binary/cursor.js'
import { damage, ensure } from '../binary/damage.js'
import { type Codes, MISSING } from '../columnar.js'
import type { Page } from './pages.js'

type Decoding = Pick<Page, 'decoder' | 'encoding'>

const OUT_OF_RANGE = 'a level or dictionary index is out of range'

/** Unpacks one-bit values, as most labels are. Multiplying spreads four bits over four bytes. */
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

/** A 32-bit load holds this many bits from any bit of its first byte. */
const MAX_LOADED_BITS = 25

/** Unpacks the values that have four bytes left to load from, and returns how many. */
function unpackByWords(bytes: Uint8Array, width: number, limit: number, into: Codes): number {
  if (width === 0 || width > MAX_LOADED_BITS) return 0
  const loadable = Math.floor((8 * Math.min(bytes.length - 4, 2 ** 27)) / width)
  const count = Math.max(0, Math.min(into.length, loadable))
  const view = viewOf(bytes)
  const mask = (1 << width) - 1
  for (let index = 0, bit = 0; index < count; index++, bit += width) {
    const value = (view.getInt32(bit >> 3, true) >> (bit & 7)) & mask
    if (value >= limit) throw damage(OUT_OF_RANGE)
    into[index] = value
  }
  return count
}

/** Unpacks values of `width` bits. Throws unless every value is below `limit`. */
export function unpackBits(bytes: Uint8Array, width: number, limit: number, into: Codes): void {
  ensure(into.length * width <= 8 * bytes.length, ENDS_EARLY)
  if (width === 1 && limit >= 2) {
    unpackFlags(bytes, into)
    return
  }
  for (let index = unpackByWords(bytes, width, limit, into); index < into.length; index++) {
    let position = Math.floor((index * width) / 8)
    const skipped = (index * width) & 7
    let value = bytes[position] >> skipped
    for (let held = 8 - skipped; held < width; held += 8) value |= bytes[++position] << held
    if (width < 32) value &= ~(-1 << width)
    ensure(value >>> 0 < limit, OUT_OF_RANGE)
    into[index] = value
  }
}

/** Fills `into` from runs of one value and runs of packed bits. Every value is below `limit`. */
function readRuns(
  { decoder }: Decoding,
  bytes: Uint8Array,
  width: number,
  limit: number,
  into: Codes,
): void {
  ensure(width <= 32, OUT_OF_RANGE)
  if (decoder?.readRuns(bytes, width, limit, into)) return
  const cursor = new Cursor(bytes)
  for (let filled = 0; filled < into.length; ) {
    const header = cursor.varint()
    const length = Math.floor(header / 2)
    const isPacked = header % 2 === 1
    const end = Math.min(into.length, filled + (isPacked ? 8 * length : length))
    if (isPacked) {
      // Some writers leave out the padding of the last run.
      const packed = cursor.take(Math.min(length * width, cursor.left))
      unpackBits(packed, width, limit, into.subarray(filled, end))
    } else {
      const value = cursor.uint((width + 7) >> 3)
      ensure(value < limit, OUT_OF_RANGE)
      into.fill(value, filled, end)
    }
    filled = end
  }
}

/** Reads dictionary indices. The first byte gives their width in bits. */
export function readIndices(page: Decoding, bytes: Uint8Array, limit: number, into: Codes): Codes {
  const width = new Cursor(bytes).byte()
  // With one entry every index is 0, and the writer may leave out the runs.
  if (width === 0 && limit > 0) into.fill(0)
  else readRuns(page, bytes.subarray(1), width, limit, into)
  return into
}

export function readBooleans(page: Decoding, bytes: Uint8Array, into: Codes): void {
  const { encoding } = page
  ensure(encoding === 'PLAIN' || encoding === 'RLE', 'booleans have an impossible encoding')
  if (encoding === 'PLAIN') unpackBits(bytes, 1, 2, into)
  else readRuns(page, bytes.subarray(4), 1, 2, into)
}

/** Each slot's level, from 0 to `highest`. */
export function readLevels(
  page: Decoding,
  bytes: Uint8Array,
  highest: number,
  into: Int8Array,
): Int8Array {
  readRuns(page, bytes, 32 - Math.clz32(highest), highest + 1, into)
  return into
}

export function countAt(level: number, levels: Int8Array): number {
  let count = 0
  for (let slot = 0; slot < levels.length; slot++) count += +(levels[slot] === level)
  return count
}

export function countUp(codes: Codes, first: number): void {
  for (let index = 0; index < codes.length; index++) codes[index] = first + index
}

/** Moves the codes of the `present` values, which come first, out to the slots at `level`. */
export function spread(codes: Codes, present: number, level: number, levels: Int8Array): void {
  for (let slot = codes.length - 1, next = present; slot >= next; slot--)
    codes[slot] = levels[slot] === level ? codes[--next] : MISSING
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
