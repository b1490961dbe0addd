// What a .npy file says of its array: the type, the shape and the order.

import { Cursor } from '../binary/cursor.js'
import { ensure, ensureShape, overLimit, unsupported } from '../binary/damage.js'
import { stringOf } from '../binary/strings.js'
import { peek, type Source } from '../source.js'
import { BAD_HEADER, type Literal, parseLiteral } from './literal.js'

interface Dtype {
  /** NumPy's letter for it: f, i, u, b, S, U and so on. */
  kind: string
  width: number
  isBigEndian: boolean
  /** Of a datetime64, such as `D` or `10ms`. */
  unit?: string
  /** Of a record. */
  fields?: Field[]
}

/** A part of every row. */
export interface Field {
  name: string
  type: Dtype
  /** In bytes from the start of a row. */
  offset: number
  /** How many values a vector has. */
  length?: number
}

export interface Header {
  rows: number
  rowBytes: number
  /** A whole row, as a field without a name. */
  row: Field
  /** Whether each column of a matrix is stored whole, before the next. */
  isByColumn: boolean
  dataStart: number
}

const MAGIC = '\x93NUMPY'
const PREFIX_BYTES = 12
const MAX_HEADER_BYTES = 1 << 20

const latin1 = (bytes: Uint8Array) =>
  Array.from(bytes, (byte) => String.fromCharCode(byte)).join('')
const opaque = (width: number): Dtype => ({ kind: 'V', width, isBigEndian: false })

function shapeOf(shape: Literal | undefined): number[] {
  ensure(Array.isArray(shape) && shape.every(Number.isSafeInteger), BAD_HEADER)
  return shape as number[]
}

const sizeOf = (type: Dtype, shape: number[]) =>
  shape.reduce((product, length) => product * length, type.width)

function dtypeOf(descr: Literal | undefined): Dtype {
  if (Array.isArray(descr)) {
    // A pair of a type and a shape is an array within a field's array.
    const isPair = Array.isArray(descr[1]) && typeof descr[1][0] === 'number'
    return isPair ? opaque(sizeOf(dtypeOf(descr[0]), shapeOf(descr[1]))) : recordOf(descr)
  }
  const match = typeof descr === 'string' && /^([<>|=])([a-zA-Z])(\d*)(?:\[(\w+)\])?$/.exec(descr)
  ensure(match, BAD_HEADER)
  const [, order, kind, size, unit] = match
  if (kind === 'O')
    throw unsupported(
      'pickled Python objects',
      'Convert them with astype(float) or astype(str), and save again.',
    )
  return { kind, width: Number(size) * (kind === 'U' ? 4 : 1), isBigEndian: order === '>', unit }
}

function recordOf(descr: Literal[]): Dtype {
  const fields: Field[] = []
  let offset = 0
  for (const entry of descr) {
    ensure(Array.isArray(entry), BAD_HEADER)
    // A field with a title has the pair (title, name).
    const name = Array.isArray(entry[0]) ? entry[0][1] : entry[0]
    ensure(typeof name === 'string', BAD_HEADER)
    const [type, shape] = [dtypeOf(entry[1]), shapeOf(entry[2] ?? [])]
    const width = sizeOf(type, shape)
    const isPadding = name === ''
    if (!isPadding)
      fields.push({
        name,
        type: shape.length > 1 ? opaque(width) : type,
        offset,
        length: shape.length > 1 ? undefined : shape[0],
      })
    offset += width
  }
  return { ...opaque(offset), fields }
}

/** The fields inside a record, at any depth, as `a.b`. */
export function fieldsIn({ name, type, offset, length }: Field): Field[] {
  return ((length === undefined && type.fields) || []).flatMap((child) => {
    const field = { ...child, name: `${name}.${child.name}`, offset: offset + child.offset }
    return [field, ...fieldsIn(field)]
  })
}

function describe(text: string, dataStart: number): Header {
  const entries: Record<string, Literal | undefined> = Object(parseLiteral(text))
  const { descr, fortran_order: isFortran } = entries
  ensure(typeof isFortran === 'boolean', BAD_HEADER)
  const type = dtypeOf(descr)
  const shape = shapeOf(entries.shape)
  if (shape.length === 0 || shape.length > (type.fields ? 1 : 2))
    throw unsupported(
      `an array of shape (${shape.join(', ')})`,
      'Reshape it to one row for each prediction.',
    )
  const [rows, length] = shape
  const rowBytes = type.width * (length ?? 1)
  ensureShape(type.fields?.length ?? length ?? 1, 0)
  ensure(Number.isSafeInteger(rows * rowBytes), BAD_HEADER)
  const row = { name: '', type, offset: 0, length }
  return { rows, rowBytes, row, isByColumn: isFortran && length > 1, dataStart }
}

/** The header, and a source that still starts with it. */
export async function readHeader(input: Source): Promise<[Header, Source]> {
  const [prefix, started] = await peek(input, PREFIX_BYTES)
  const cursor = new Cursor(prefix)
  ensure(latin1(cursor.take(MAGIC.length)) === MAGIC, "the array does not start with NumPy's mark")
  const [version] = cursor.take(2)
  ensure(version >= 1 && version <= 3, BAD_HEADER)
  const length = cursor.uint(version === 1 ? 2 : 4)
  if (length > MAX_HEADER_BYTES)
    throw overLimit('the header is longer than 1 MiB. Save fewer fields.')
  const dataStart = cursor.position + length
  const [head, source] = await peek(started, dataStart)
  ensure(head.length === dataStart, 'the file ends early')
  const text = head.subarray(cursor.position)
  return [describe(version === 3 ? stringOf(text) : latin1(text), dataStart), source]
}
