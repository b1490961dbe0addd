// From a record batch's buffers to columns. Numbers stay where they are, unless some are missing.

import { ENDS_EARLY, viewOf } from '../binary/cursor.js'
import { ensure, unsupportedColumn } from '../binary/damage.js'
import { type ElementType, elementsOf, int64At, isReadable } from '../binary/elements.js'
import { Lists, picked } from '../binary/lists.js'
import { STRING_OVERHEAD, stringAt } from '../binary/strings.js'
import { Indexed, MISSING, type Scalars } from '../columnar.js'
import type { Body } from './body.js'
import type { Field } from './schema.js'

export type Dictionaries = ReadonlyMap<number, ArrayLike<unknown>>

/** A bit for each row that has a value. There is none when all do. */
type Validity = Uint8Array | undefined

/** A row needs a code and a number. */
const ROW_COST = 12
const VIEW_BYTES = 16
const MAX_INLINE_BYTES = 12

const bitAt = (bits: Uint8Array, index: number) => (bits[index >> 3] >> (index & 7)) & 1

async function startColumn(
  body: Body,
  field: Field,
  rows?: number,
): Promise<{ length: number; validity: Validity }> {
  const { length, nulls } = body.node()
  ensure(rows === undefined || length === rows, 'the column and its batch differ in length')
  const bits = field.layout.kind === 'null' ? undefined : await body.buffer()
  ensure(!bits || nulls === 0 || length <= 8 * bits.length, ENDS_EARLY)
  body.reserve(length * ROW_COST)
  return { length, validity: nulls > 0 ? bits : undefined }
}

function markMissing(codes: Int32Array, validity: Validity): Int32Array {
  if (!validity) return codes
  for (let row = 0; row < codes.length; row++) if (!bitAt(validity, row)) codes[row] = MISSING
  return codes
}

function withMissing(values: Scalars, length: number, validity: Validity): Scalars {
  if (!validity) return values
  const codes = new Int32Array(length)
  for (let row = 0; row < length; row++) codes[row] = row
  return picked(markMissing(codes, validity), values)
}

/** Offsets or indices. One that is negative or too large becomes `MISSING`. */
function positionsOf(bytes: Uint8Array, count: number, type: ElementType): Int32Array {
  ensure(count * type.width <= bytes.length, ENDS_EARLY)
  const positions = new Int32Array(count)
  if (type.width === 8) {
    const view = viewOf(bytes)
    for (let index = 0; index < count; index++) {
      const position = int64At(view, 8 * index)
      positions[index] = position >= 0 && position < 2 ** 31 ? position : MISSING
    }
  } else positions.set(elementsOf(bytes, count, type) as ArrayLike<number>)
  return positions
}

async function readOffsets(body: Body, length: number, width: number): Promise<Int32Array> {
  const bytes = await body.buffer()
  if (length === 0) return new Int32Array(1)
  const offsets = positionsOf(bytes, length + 1, { kind: 'int', width })
  for (let row = 0; row < length; row++)
    ensure(offsets[row] >= 0 && offsets[row] <= offsets[row + 1], 'an offset is out of order')
  return offsets
}

/** A view holds a length, then short text itself, or else a prefix, a buffer and an offset. */
async function readViews(body: Body, length: number, validity: Validity): Promise<Scalars> {
  const views = await body.buffer()
  const buffers: Uint8Array[] = []
  for (let left = body.textBuffers(); left > 0; left--) buffers.push(await body.buffer())
  ensure(length * VIEW_BYTES <= views.length, ENDS_EARLY)
  body.reserve(length * STRING_OVERHEAD)
  const words = viewOf(views)
  return Array.from({ length }, (_, row) => {
    if (validity && !bitAt(validity, row)) return null
    const at = row * VIEW_BYTES
    const size = words.getInt32(at, true)
    if (size <= MAX_INLINE_BYTES) return stringAt(views, at + 4, size)
    const buffer = buffers[words.getInt32(at + 8, true)]
    ensure(buffer, 'a text lies outside its batch')
    body.reserve(size)
    return stringAt(buffer, words.getInt32(at + 12, true), size)
  })
}

export async function readScalars(
  body: Body,
  field: Field,
  dictionaries: Dictionaries,
  rows?: number,
): Promise<Scalars> {
  const { layout } = field
  const { length, validity } = await startColumn(body, field, rows)
  switch (layout.kind) {
    case 'null':
      return new Indexed(new Int32Array(length).fill(MISSING), [])
    case 'boolean': {
      const bits = await body.buffer()
      ensure(length <= 8 * bits.length, ENDS_EARLY)
      const codes = new Int32Array(length)
      for (let row = 0; row < length; row++) codes[row] = bitAt(bits, row)
      return new Indexed(markMissing(codes, validity), [false, true])
    }
    case 'fixed':
      ensure(isReadable(layout.element), 'a type has an impossible width')
      return withMissing(elementsOf(await body.buffer(), length, layout.element), length, validity)
    case 'view':
      return readViews(body, length, validity)
    case 'text': {
      const offsets = await readOffsets(body, length, layout.offsetWidth)
      const text = await body.buffer()
      body.reserve(length * STRING_OVERHEAD + text.length)
      return Array.from({ length }, (_, row) =>
        validity && !bitAt(validity, row)
          ? null
          : stringAt(text, offsets[row], offsets[row + 1] - offsets[row]),
      )
    }
    case 'dictionary': {
      const entries = dictionaries.get(layout.id) ?? []
      const codes = positionsOf(await body.buffer(), length, layout.index)
      for (let row = 0; row < length; row++) {
        if (validity && !bitAt(validity, row)) codes[row] = MISSING
        else ensure(codes[row] >>> 0 < entries.length, 'a dictionary index is out of range')
      }
      return new Indexed(codes, entries)
    }
    default:
      throw unsupportedColumn()
  }
}

async function readLists(
  body: Body,
  field: Field,
  dictionaries: Dictionaries,
  rows: number,
): Promise<Lists> {
  const { layout } = field
  const { validity } = await startColumn(body, field, rows)
  const offsets =
    layout.kind === 'list' ? await readOffsets(body, rows, layout.offsetWidth) : undefined
  const size = layout.kind === 'fixedList' ? layout.size : 0
  const items = await readScalars(body, field.children[0], dictionaries)
  const itemCount = items instanceof Indexed ? items.codes.length : items.length
  ensure(size >= 0 && (offsets?.[rows] ?? rows * size) <= itemCount, 'a list runs past its items')
  const starts = offsets?.subarray(0, rows) ?? new Int32Array(rows).map((_, row) => row * size)
  const lengths = starts.map((start, row) => (offsets ? offsets[row + 1] - start : size))
  return new Lists(starts, markMissing(lengths, validity), items)
}

/** The parts of a column that `canRead` accepts: one, or the four of a Spark ML vector. */
export async function readParts(
  body: Body,
  field: Field,
  dictionaries: Dictionaries,
): Promise<(Scalars | Lists)[]> {
  const readPart = (part: Field) =>
    (part.children.length > 0 ? readLists : readScalars)(body, part, dictionaries, body.rows)
  if (field.layout.kind !== 'struct') return [await readPart(field)]
  const { length, validity } = await startColumn(body, field, body.rows)
  const [type, ...others] = field.children
  const parts: (Scalars | Lists)[] = [
    withMissing(await readScalars(body, type, dictionaries, length), length, validity),
  ]
  for (const other of others) parts.push(await readPart(other))
  return parts
}
