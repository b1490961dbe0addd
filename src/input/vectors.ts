// Reads the vectors of apache-arrow and the columns of flechette, without importing either.

import type { ArrowVector, Chunk, ChunkType } from './vector-types.js'
import { DECIMAL, DICTIONARY, FLOAT, INT, isVector } from './vector-types.js'

/** Up to this power of ten, each is exact as a float64. */
const MAX_EXACT_SCALE = 22

type Read = (index: number) => unknown

export function halfToNumber(bits: number): number {
  const exponent = (bits >> 10) & 31
  const fraction = bits & 1023
  const sign = bits >> 15 ? -1 : 1
  if (exponent === 31) return fraction ? NaN : sign * Infinity
  return (sign * (exponent ? (fraction + 1024) * (1 << exponent) : 2 * fraction)) / 2 ** 25
}

/** Rounds once. A whole number past 2⁵³ stays a bigint, so that ids stay apart. */
function decimalsOf({ values, length }: Chunk, { bitWidth, scale }: ChunkType): Read {
  const width = bitWidth / 32
  const words = new Uint32Array(values.buffer, values.byteOffset, width * length)
  const divisor = Number(`1e${scale}`)
  return (index) => {
    // Two's complement, with the lowest word first: only the last has a sign.
    const first = width * index
    const last = first + width - 1
    let digits = words[last] | 0
    for (let word = last - 1; word >= first; word--) digits = digits * 2 ** 32 + words[word]
    if (Number.isSafeInteger(digits) && scale >= 0 && scale <= MAX_EXACT_SCALE)
      return digits / divisor
    let exact = BigInt(words[last] | 0)
    for (let word = last - 1; word >= first; word--) exact = (exact << 32n) + BigInt(words[word])
    return scale ? Number(`${exact}e${-scale}`) : exact
  }
}

/** A slice has its own view of the values, but shares its parent's bitmap. */
function isNull({ nullBitmap, validity = nullBitmap, offset = 0 }: Chunk, index: number): boolean {
  return !((validity[(offset + index) >> 3] >> ((offset + index) & 7)) & 1)
}

function joined(chunks: Chunk[], length: number): ArrayLike<unknown> {
  const parts = chunks.map((chunk) => chunk.values.subarray(0, chunk.length))
  if (parts.length === 1) return parts[0]
  const all = new (parts[0].constructor as Int32ArrayConstructor)(length)
  let start = 0
  for (const part of parts) {
    all.set(part, start)
    start += part.length
  }
  return all
}

function decoded(vector: ArrowVector): ArrayLike<unknown> {
  const type = vector.type as ChunkType
  const { typeId } = type
  const chunks = (vector.data as Chunk[]).filter((chunk) => chunk.length > 0)
  // Text and booleans are best left to the library.
  if (chunks.length === 0 || ![INT, FLOAT, DECIMAL, DICTIONARY].includes(typeId)) return [...vector]
  const isHalf = typeId === FLOAT && type.precision === 0
  if ((typeId === INT || typeId === FLOAT) && !isHalf && !vector.nullCount)
    return joined(chunks, vector.length)

  const dictionaries = new Map<ArrowVector, ArrayLike<unknown>>()
  const readerOf = (chunk: Chunk): Read => {
    const { values, dictionary } = chunk
    if (typeId === DECIMAL) return decimalsOf(chunk, type)
    if (isHalf) return (index) => halfToNumber(values[index])
    if (typeId !== DICTIONARY) return (index) => values[index]
    const entries = dictionaries.get(dictionary) ?? decoded(dictionary)
    dictionaries.set(dictionary, entries)
    return (index) => entries[values[index]]
  }
  const all = new Array(vector.length)
  let row = 0
  for (const chunk of chunks) {
    const read = readerOf(chunk)
    const { length, nullCount } = chunk
    for (let index = 0; index < length; index++)
      all[row++] = nullCount && isNull(chunk, index) ? null : read(index)
  }
  const entryType = type.dictionary ?? type
  const isNarrow = entryType.typeId === FLOAT && entryType.precision < 2
  return isNarrow && !all.includes(null) ? new Float32Array(all) : all
}

/**
 * A column as something to index, with null for each of a vector's nulls. An array is returned as
 * it is. The values are not checked.
 */
export function valuesOf<Value>(column: ArrayLike<Value> | ArrowVector): ArrayLike<Value> {
  return isVector(column) ? (decoded(column) as ArrayLike<Value>) : column
}
