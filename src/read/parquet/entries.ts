// Gathers the values that pages spell out: those of the dictionary, then any that follow in full.

import { Cursor } from '../binary/cursor.js'
import { ensure, ensureRoom, unsupported } from '../binary/damage.js'
import { decimalAt, type ElementType, elementsOf, MAX_DECIMAL_BYTES } from '../binary/elements.js'
import { stringAt } from '../binary/strings.js'
import { ENCODING, joinByteStreams, type ReadDeltas } from './encodings.js'

export interface Entries {
  add(bytes: Uint8Array, count: number, encoding: number): void
  /** Adds again the entries at `codes`. */
  repeat(codes: Int32Array): void
  /** The entries from `start` on. */
  finish(start: number): ArrayLike<unknown>
}

export interface Decoding {
  /** Present if any page is delta-encoded. */
  readDeltas?: ReadDeltas
  memory: number
  /** Memory that need not be zeroed. */
  allocate(length: number): Uint8Array<ArrayBuffer>
}

export const unknownEncoding = (encoding: number) =>
  unsupported(`encoding ${encoding}`, 'Write the file with the plain or dictionary encoding.')

function addByteArrays(
  cursor: Cursor,
  count: number,
  encoding: number,
  { readDeltas, memory }: Decoding,
  add: (bytes: Uint8Array, start: number, length: number) => void,
): void {
  if (encoding === ENCODING.plain) {
    for (let index = 0; index < count; index++) {
      const length = cursor.uint(4)
      add(cursor.bytes, cursor.skip(length), length)
    }
    return
  }
  const hasPrefixes = encoding === ENCODING.deltaPrefixes
  if (!readDeltas || !(hasPrefixes || encoding === ENCODING.deltaLengths))
    throw unknownEncoding(encoding)
  const [prefixes, suffixes] = [new Int32Array(count), new Int32Array(count)]
  if (hasPrefixes) readDeltas(cursor, prefixes)
  readDeltas(cursor, suffixes)
  // Each value starts with a prefix of the one before, which is still in place.
  const value = new Uint8Array(cursor.left)
  for (let index = 0, length = 0, total = 0; index < count; index++) {
    ensure(prefixes[index] >= 0 && prefixes[index] <= length, 'a prefix is too long')
    value.set(cursor.take(suffixes[index]), prefixes[index])
    length = prefixes[index] + suffixes[index]
    total += length
    ensureRoom(total, memory, 'a page', 'write the file with smaller row groups')
    add(value, 0, length)
  }
}

function repeatUnits(
  units: Int32Array | Uint8Array,
  size: number,
  codes: Int32Array,
  first: number,
): void {
  for (let index = 0; index < codes.length; index++) {
    for (let unit = 0; unit < size; unit++)
      units[(first + index) * size + unit] = units[codes[index] * size + unit]
  }
}

export function fixedEntries(element: ElementType, capacity: number, decoding: Decoding): Entries {
  const { width } = element
  const packed = decoding.allocate(capacity * width)
  let length = 0
  return {
    add(bytes, count, encoding) {
      const into = packed.subarray(length * width, (length + count) * width)
      const cursor = new Cursor(bytes)
      if (encoding === ENCODING.plain) into.set(cursor.take(into.length))
      else if (encoding === ENCODING.byteStreamSplit) joinByteStreams(bytes, width, into)
      else if (encoding === ENCODING.delta && decoding.readDeltas && (width === 4 || width === 8)) {
        const Integers = width === 4 ? Int32Array : BigInt64Array
        decoding.readDeltas(cursor, new Integers(packed.buffer, into.byteOffset, count))
      } else {
        let filled = 0
        addByteArrays(cursor, count, encoding, decoding, (value, start, size) => {
          ensure(size === width, 'a value has the wrong length')
          into.set(value.subarray(start, start + size), width * filled++)
        })
      }
      length += count
    },
    repeat(codes) {
      const unit = width % 4 === 0 ? 4 : 1
      const units = unit === 4 ? new Int32Array(packed.buffer, 0, packed.length / 4) : packed
      repeatUnits(units, width / unit, codes, length)
      length += codes.length
    },
    finish: (start) => elementsOf(packed.subarray(start * width), length - start, element),
  }
}

/** Text, or decimals if there is a scale. */
export function variableEntries(scale: number | undefined, decoding: Decoding): Entries {
  const values: unknown[] = []
  function addValue(bytes: Uint8Array, start: number, width: number): void {
    if (scale === undefined) values.push(stringAt(bytes, start, width))
    else {
      ensure(width > 0 && width <= MAX_DECIMAL_BYTES, 'a decimal has an impossible length')
      values.push(decimalAt(bytes, start, { kind: 'decimal', width, scale, isBigEndian: true }))
    }
  }
  return {
    add: (bytes, count, encoding) =>
      addByteArrays(new Cursor(bytes), count, encoding, decoding, addValue),
    repeat(codes) {
      for (const code of codes) values.push(values[code])
    },
    finish: (start) => values.slice(start),
  }
}
