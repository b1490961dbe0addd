// Packed values, as Parquet, Arrow and NumPy all store them.

import { halfToNumber } from '../../input/vectors.js'
import { dateText, speltOnce } from '../spelling.js'
import { ENDS_EARLY, viewOf } from './cursor.js'
import { ensure } from './damage.js'

export interface ElementType {
  /** A date counts days from 1970. */
  kind: 'int' | 'uint' | 'float' | 'decimal' | 'date'
  /** In bytes. */
  width: number
  /** Of a decimal: its digits after the point, and its byte order. */
  scale?: number
  isBigEndian?: boolean
}

type ArrayType = new (buffer: ArrayBuffer, offset: number, length: number) => ArrayLike<unknown>

const ARRAY_TYPES: Record<string, ArrayType | undefined> = {
  int1: Int8Array,
  int2: Int16Array,
  int4: Int32Array,
  int8: BigInt64Array,
  uint1: Uint8Array,
  uint2: Uint16Array,
  uint4: Uint32Array,
  uint8: BigUint64Array,
  float2: Uint16Array,
  float4: Float32Array,
  float8: Float64Array,
  date4: Int32Array,
}

export const MAX_DECIMAL_BYTES = 32

export function isReadable({ kind, width }: ElementType): boolean {
  return kind === 'decimal' ? width > 0 && width <= MAX_DECIMAL_BYTES : kind + width in ARRAY_TYPES
}

let halves: Float32Array | undefined

function widenHalves(bits: Uint16Array): Float32Array {
  halves ??= new Float32Array(1 << 16).map((_, half) => halfToNumber(half))
  const floats = new Float32Array(bits.length)
  for (let index = 0; index < bits.length; index++) floats[index] = halves[bits[index]]
  return floats
}

/** The powers of ten that a float64 holds exactly. */
const POWERS = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`))

/**
 * The nearest float64 to a two's-complement decimal, or the digits of a whole number that is too
 * long for one, since it may be an id.
 */
export function decimalAt(bytes: Uint8Array, start: number, type: ElementType): number | string {
  const { width, scale = 0 } = type
  const step = type.isBigEndian ? 1 : -1
  const top = type.isBigEndian ? start : start + width - 1
  const signed = (bytes[top] << 24) >> 24
  let units = signed
  for (let index = 1; index < width; index++) units = units * 256 + bytes[top + step * index]
  // Dividing two exact numbers rounds once. Multiplying by 10^-scale would round twice.
  if (Math.abs(units) < 2 ** 52 && scale >= 0 && scale < POWERS.length) return units / POWERS[scale]
  let exact = BigInt(signed)
  for (let index = 1; index < width; index++)
    exact = (exact << 8n) | BigInt(bytes[top + step * index])
  return scale === 0 ? String(exact) : Number(`${exact}e${-scale}`)
}

function decimals(bytes: Uint8Array, count: number, type: ElementType): ArrayLike<unknown> {
  const values: Record<number, unknown> & ArrayLike<unknown> = type.scale
    ? new Float64Array(count)
    : new Array(count)
  for (let index = 0; index < count; index++)
    values[index] = decimalAt(bytes, index * type.width, type)
  return values
}

/** The first `count` values. Where it can be, the result is a view of `bytes`. */
export function elementsOf(
  bytes: Uint8Array,
  count: number,
  type: ElementType,
): ArrayLike<unknown> {
  const { kind, width } = type
  ensure(count * width <= bytes.length, ENDS_EARLY)
  if (kind === 'decimal') return decimals(bytes, count, type)
  const Elements = ARRAY_TYPES[kind + width]
  ensure(Elements, 'a type has an impossible width')
  const aligned =
    bytes.byteOffset % width ? new Uint8Array(bytes.subarray(0, count * width)) : bytes
  const values = new Elements(aligned.buffer as ArrayBuffer, aligned.byteOffset, count)
  if (kind === 'date') return speltOnce(values as Int32Array, dateText)
  return kind === 'float' && width === 2 ? widenHalves(values as Uint16Array) : values
}

export function int64At(view: DataView, position: number): number {
  return view.getInt32(position + 4, true) * 2 ** 32 + view.getUint32(position, true)
}

/** Every `stride`th run of `width` bytes, packed together. */
export function strided(bytes: Uint8Array, count: number, width: number, stride: number) {
  if (width === stride) return bytes
  const packed = new Uint8Array(count * width)
  if (width % 4 === 0) {
    const [view, words, perValue] = [viewOf(bytes), new Int32Array(packed.buffer), width / 4]
    for (let word = 0; word < perValue; word++) {
      for (let index = 0; index < count; index++)
        words[index * perValue + word] = view.getInt32(index * stride + 4 * word, true)
    }
  } else {
    for (let byte = 0; byte < width; byte++) {
      for (let index = 0; index < count; index++)
        packed[index * width + byte] = bytes[index * stride + byte]
    }
  }
  return packed
}
