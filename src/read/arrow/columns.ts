// From Arrow's buffers to our columns. Numbers stay where they are, with no value made for each
// row.

import { ENDS_EARLY } from '../binary/cursor.js'
import { ensure } from '../binary/damage.js'
import { type ElementType, elementsOf } from '../binary/elements.js'
import { Lists, picked } from '../binary/lists.js'
import { binaryAt, STRING_OVERHEAD, utf8At } from '../binary/strings.js'
import { Indexed, MISSING, type Scalars } from '../columnar.js'
import { uuidText } from '../spelling.js'
import type { Column, RecordBatch } from './batch.js'
import { elementTypeOf, isLarge, isList, isUtf8, isView, TYPE } from './types.js'

type TextAt = typeof utf8At
type Context = Pick<RecordBatch, 'dictionaries' | 'reserve'>

const VIEW_BYTES = 16

const wordsOf = (bytes: Uint8Array, count: number) =>
  elementsOf(bytes, count, { kind: 'int', width: 4 }) as Int32Array
const bitAt = (bits: Uint8Array, row: number) => (bits[row >> 3] >> (row & 7)) & 1
const isNull = ({ validity }: Column, row: number) => validity && !bitAt(validity, row)

function markMissing(codes: Int32Array, { validity }: Column): Int32Array {
  if (!validity) return codes
  for (let row = 0; row < codes.length; row++) if (!bitAt(validity, row)) codes[row] = MISSING
  return codes
}

function withMissing(values: Scalars, column: Column): Scalars {
  if (!column.validity) return values
  const codes = new Int32Array(column.length)
  for (let row = 0; row < codes.length; row++) codes[row] = row
  return picked(markMissing(codes, column), values)
}

/** Offsets or indices. One that is negative or too large comes out negative. */
function positionsOf(bytes: Uint8Array, count: number, type: ElementType): Int32Array {
  if (type.width < 8) return new Int32Array(elementsOf(bytes, count, type) as Int32Array)
  const words = wordsOf(bytes, 2 * count)
  const positions = new Int32Array(count)
  for (let index = 0; index < count; index++)
    positions[index] = words[2 * index + 1] === 0 ? words[2 * index] : MISSING
  return positions
}

function offsetsOf({ type, buffers, length }: Column): Int32Array {
  if (length === 0) return new Int32Array(1)
  const positions = positionsOf(buffers[0], length + 1, {
    kind: 'int',
    width: isLarge(type) ? 8 : 4,
  })
  for (let row = 0; row < length; row++)
    ensure(positions[row] >= 0 && positions[row] <= positions[row + 1], 'an offset is out of order')
  return positions
}

function textsOf(column: Column, textAt: TextAt, { reserve }: Context): string[] {
  const [offsets, text] = [offsetsOf(column), column.buffers[1]]
  reserve(column.length * STRING_OVERHEAD + text.length)
  return Array.from({ length: column.length }, (_, row) =>
    textAt(text, offsets[row], offsets[row + 1] - offsets[row]),
  )
}

/** A view holds a length, then short text itself, or else a prefix, a buffer and an offset. */
function viewsOf(column: Column, textAt: TextAt, { reserve }: Context): (string | null)[] {
  const [views, ...data] = column.buffers
  const words = wordsOf(views, 4 * column.length)
  reserve(column.length * STRING_OVERHEAD)
  return Array.from({ length: column.length }, (_, row) => {
    if (isNull(column, row)) return null
    const size = words[4 * row]
    if (size <= VIEW_BYTES - 4) return textAt(views, row * VIEW_BYTES + 4, size)
    const text = data[words[4 * row + 2]]
    ensure(text, 'a text lies outside its batch')
    reserve(size)
    return textAt(text, words[4 * row + 3], size)
  })
}

function fixedTextsOf(column: Column, width: number, context: Context): string[] {
  const [length, [bytes]] = [column.length, column.buffers]
  const isUuid = column.metadata?.get('ARROW:extension:name') === 'arrow.uuid'
  ensure(width >= 0 && length * width <= bytes.length, ENDS_EARLY)
  context.reserve(length * (STRING_OVERHEAD + 2 * width))
  return Array.from({ length }, (_, row) =>
    isUuid
      ? uuidText(bytes.subarray(row * width, (row + 1) * width))
      : binaryAt(bytes, row * width, width),
  )
}

function scalarsOf(column: Column, context: Context): Scalars {
  const { type, length } = column
  const [values] = column.buffers
  if (type.typeId === TYPE.Null) return new Indexed(new Int32Array(length).fill(MISSING), [])
  if (type.typeId === TYPE.Bool) {
    ensure(length <= 8 * values.length, ENDS_EARLY)
    const codes = new Int32Array(length)
    for (let row = 0; row < length; row++) codes[row] = bitAt(values, row)
    return new Indexed(markMissing(codes, column), [false, true])
  }
  if (type.typeId === TYPE.Dictionary) {
    const entries = context.dictionaries.get(type.id) ?? []
    const codes = positionsOf(values, length, elementTypeOf(type.indices) as ElementType)
    for (let row = 0; row < length; row++) {
      const isSound = codes[row] >>> 0 < entries.length || isNull(column, row)
      ensure(isSound, 'a dictionary index is out of range')
    }
    return new Indexed(markMissing(codes, column), entries)
  }
  const element = elementTypeOf(type)
  if (element) return withMissing(elementsOf(values, length, element), column)
  if (type.typeId === TYPE.FixedSizeBinary)
    return withMissing(fixedTextsOf(column, type.stride, context), column)
  const textAt = isUtf8(type) ? utf8At : binaryAt
  return withMissing((isView(type) ? viewsOf : textsOf)(column, textAt, context), column)
}

function extentsOf(column: Column, items: Column): Pick<Lists, 'starts' | 'lengths'> {
  const { type, length: rows } = column
  const size = type.typeId === TYPE.FixedSizeList ? type.stride : undefined
  const offsets =
    size === undefined ? offsetsOf(column) : new Int32Array(rows + 1).map((_, row) => row * size)
  const end = size === undefined ? offsets[rows] : rows * size
  ensure(end >= 0 && end <= items.length, 'a list runs past its items')
  const starts = offsets.subarray(0, rows)
  const lengths = starts.map((start, row) => offsets[row + 1] - start)
  return { starts, lengths: markMissing(lengths, column) }
}

function listsOf(column: Column, context: Context): Lists {
  const [items] = column.children
  const { starts, lengths } = extentsOf(column, items)
  return new Lists(starts, lengths, scalarsOf(items, context))
}

/** A field of a struct, which is missing wherever the struct is. */
function within({ length, validity }: Column, child: Column): Column {
  ensure(child.length === length, 'the fields of a struct differ in length')
  if (!validity) return child
  const own = child.validity
  return { ...child, validity: own ? validity.map((bits, at) => bits & own[at]) : validity }
}

/** The parts of a column that `canRead` accepts: one, or the four of a Spark ML vector. */
function partsOf(column: Column, context: Context): (Scalars | Lists)[] {
  const { type, children } = column
  if (type.typeId !== TYPE.Struct) return [(isList(type) ? listsOf : scalarsOf)(column, context)]
  return children.flatMap((child) => partsOf(within(column, child), context))
}

/**
 * The parts of the last of `columns`, each of which lies in the one before. `elements` choose
 * within lists.
 */
export function partsAlong(
  [outermost, ...inner]: Column[],
  elements: (number | undefined)[],
  context: Context,
): (Scalars | Lists)[] {
  let column = outermost
  /** Once a list has been entered: each row's place in `column`. */
  let places: Int32Array | undefined
  for (const [depth, child] of inner.entries()) {
    const element = elements[depth]
    if (element !== undefined) {
      const { starts, lengths } = extentsOf(column, child)
      const chosen = starts.map((start, at) => (element < lengths[at] ? start + element : MISSING))
      places = places ? gathered(places, chosen) : chosen
    }
    column = element === undefined ? within(column, child) : child
  }
  return partsOf(column, context).map((part) => {
    if (!places) return part
    if (!(part instanceof Lists)) return picked(places.slice(), part)
    return new Lists(gathered(places, part.starts), gathered(places, part.lengths), part.items)
  })
}

const gathered = (places: Int32Array, values: Int32Array) =>
  places.map((place) => (place === MISSING ? MISSING : values[place]))

/** A dictionary's values, one by one. */
export function entriesOf(column: Column, context: Context): unknown[] {
  const values = scalarsOf(column, context)
  if (!(values instanceof Indexed)) return Array.from(values)
  return Array.from(values.codes, (code) => values.entries[code])
}
