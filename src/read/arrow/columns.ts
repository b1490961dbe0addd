// From flechette's batches to our columns. It checks no buffer's length, and gives `undefined` past
// the end, so each is checked here. Numbers stay where they are, with no value made for each row.

import type { Batch } from '@uwdata/flechette'
import { bytesOf, ENDS_EARLY } from '../binary/cursor.js'
import { ensure } from '../binary/damage.js'
import { elementsOf } from '../binary/elements.js'
import { Lists, picked } from '../binary/lists.js'
import { binaryAt, STRING_OVERHEAD, utf8At } from '../binary/strings.js'
import { Indexed, MISSING, type Scalars } from '../columnar.js'
import { uuidText } from '../spelling.js'
import { childrenOf, elementTypeOf, type Field, isList, isUtf8, isView, TYPE } from './types.js'

type Column = Batch<unknown>
type TextAt = typeof utf8At

interface Context {
  dictionaries: ReadonlyMap<number, ArrayLike<unknown>>
  /** Counts bytes towards the limit on memory. */
  reserve(bytes: number): void
}

const VIEW_BYTES = 16

function markMissing(codes: Int32Array, column: Column): Int32Array {
  if (column.nullCount === 0) return codes
  ensure(column.length <= 8 * column.validity.length, ENDS_EARLY)
  for (let row = 0; row < codes.length; row++) if (!column.isValid(row)) codes[row] = MISSING
  return codes
}

function withMissing(values: Scalars, column: Column): Scalars {
  if (column.nullCount === 0) return values
  const codes = new Int32Array(column.length)
  for (let row = 0; row < codes.length; row++) codes[row] = row
  return picked(markMissing(codes, column), values)
}

/** Offsets or indices. One that is negative or too large comes out negative. */
function positionsOf(integers: Column['values'], count: number): Int32Array {
  ensure(count <= integers.length, ENDS_EARLY)
  const positions = new Int32Array(count)
  if (integers.BYTES_PER_ELEMENT < 8) positions.set(integers.subarray(0, count) as Int32Array)
  else {
    const words = new Int32Array(integers.buffer, integers.byteOffset, 2 * count)
    for (let index = 0; index < count; index++)
      positions[index] = words[2 * index + 1] === 0 ? words[2 * index] : MISSING
  }
  return positions
}

function offsetsOf({ offsets, length }: Column): Int32Array {
  const positions = length === 0 ? new Int32Array(1) : positionsOf(offsets, length + 1)
  for (let row = 0; row < length; row++)
    ensure(positions[row] >= 0 && positions[row] <= positions[row + 1], 'an offset is out of order')
  return positions
}

/** flechette's own strings cost a call to TextDecoder each, though labels repeat. */
function textsOf(column: Column, textAt: TextAt, { reserve }: Context): string[] {
  const [offsets, text] = [offsetsOf(column), bytesOf(column.values)]
  reserve(column.length * STRING_OVERHEAD + text.length)
  return Array.from({ length: column.length }, (_, row) =>
    textAt(text, offsets[row], offsets[row + 1] - offsets[row]),
  )
}

/** A view holds a length, then short text itself, or else a prefix, a buffer and an offset. */
function viewsOf(column: Column, textAt: TextAt, { reserve }: Context): (string | null)[] {
  const { length, nullCount, data } = column as Column & { data: Uint8Array[] }
  const views = bytesOf(column.values)
  ensure(length * VIEW_BYTES <= views.length, ENDS_EARLY)
  reserve(length * STRING_OVERHEAD)
  const words = new Int32Array(views.buffer, views.byteOffset, 4 * length)
  return Array.from({ length }, (_, row) => {
    if (nullCount > 0 && !column.isValid(row)) return null
    const size = words[4 * row]
    if (size <= VIEW_BYTES - 4) return textAt(views, row * VIEW_BYTES + 4, size)
    const text = data[words[4 * row + 2]]
    ensure(text, 'a text lies outside its batch')
    reserve(size)
    return textAt(text, words[4 * row + 3], size)
  })
}

function fixedTextsOf(column: Column, width: number, isUuid: boolean, context: Context): string[] {
  const [length, bytes] = [column.length, bytesOf(column.values)]
  ensure(width >= 0 && length * width <= bytes.length, ENDS_EARLY)
  context.reserve(length * (STRING_OVERHEAD + 2 * width))
  return Array.from({ length }, (_, row) =>
    isUuid ? uuidText(column.value(row) as Uint8Array) : binaryAt(bytes, row * width, width),
  )
}

function scalarsOf(column: Column, { type, metadata }: Field, context: Context): Scalars {
  const { length, values } = column
  if (type.typeId === TYPE.Null) return new Indexed(new Int32Array(length).fill(MISSING), [])
  if (type.typeId === TYPE.Bool) {
    ensure(length <= 8 * values.length, ENDS_EARLY)
    const codes = new Int32Array(length)
    for (let row = 0; row < length; row++) codes[row] = Number(column.value(row))
    return new Indexed(markMissing(codes, column), [false, true])
  }
  if (type.typeId === TYPE.Dictionary) {
    const entries = context.dictionaries.get(type.id) ?? []
    const codes = positionsOf(values, length)
    for (let row = 0; row < length; row++) {
      const isSound =
        codes[row] >>> 0 < entries.length || (column.nullCount && !column.isValid(row))
      ensure(isSound, 'a dictionary index is out of range')
    }
    return new Indexed(markMissing(codes, column), entries)
  }
  const element = elementTypeOf(type)
  if (element) return withMissing(elementsOf(bytesOf(values), length, element), column)
  if (type.typeId === TYPE.FixedSizeBinary) {
    const isUuid = metadata?.get('ARROW:extension:name') === 'arrow.uuid'
    return withMissing(fixedTextsOf(column, type.stride, isUuid, context), column)
  }
  const textAt = isUtf8(type) ? utf8At : binaryAt
  return withMissing((isView(type) ? viewsOf : textsOf)(column, textAt, context), column)
}

function listsOf(column: Column, { type }: Field, context: Context): Lists {
  const [rows, [items]] = [column.length, column.children]
  const size = type.typeId === TYPE.FixedSizeList ? type.stride : undefined
  const offsets =
    size === undefined ? offsetsOf(column) : new Int32Array(rows + 1).map((_, row) => row * size)
  const end = size === undefined ? offsets[rows] : rows * size
  ensure(end >= 0 && end <= items.length, 'a list runs past its items')
  const starts = offsets.subarray(0, rows)
  const lengths = starts.map((start, row) => offsets[row + 1] - start)
  const values = scalarsOf(items, childrenOf(type)[0], context)
  return new Lists(starts, markMissing(lengths, column), values)
}

/** A field of a struct, which is missing wherever the struct is. */
export function childOf(struct: Column, index = 0): Column {
  const child = struct.children[index]
  ensure(child.length === struct.length, 'the fields of a struct differ in length')
  if (struct.nullCount === 0) return child
  const own = child.nullCount === 0 ? undefined : child.validity
  ensure(!own || child.length <= 8 * own.length, ENDS_EARLY)
  const validity = struct.validity.map((bits, at) => (own ? bits & own[at] : bits))
  return Object.assign(child, { validity, nullCount: struct.nullCount })
}

/** The parts of a column that `canRead` accepts: one, or the four of a Spark ML vector. */
export function partsOf(column: Column, field: Field, context: Context): (Scalars | Lists)[] {
  const { type } = field
  if (type.typeId !== TYPE.Struct)
    return [(isList(type) ? listsOf : scalarsOf)(column, field, context)]
  return type.children.flatMap((child, index) => partsOf(childOf(column, index), child, context))
}

/** A dictionary's values, one by one. */
export function entriesOf(column: Column, field: Field, context: Context): unknown[] {
  const values = scalarsOf(column, field, context)
  if (!(values instanceof Indexed)) return Array.from(values)
  return Array.from(values.codes, (code) => values.entries[code])
}
