// Reads one array from first row to last, and decodes only the cells that are needed.

import { grouped } from '../../text.js'
import { columnPlace, ensure, ensureRoom, located, unsupportedColumn } from '../binary/damage.js'
import { elementsOf, isReadable, strided } from '../binary/elements.js'
import { endsAt, readerOf } from '../binary/reader.js'
import { binaryAt, STRING_OVERHEAD } from '../binary/strings.js'
import { Indexed, type Scalars, type Values, Vectors } from '../columnar.js'
import type { Source } from '../source.js'
import { speltOnce } from '../spelling.js'
import type { ReadContext } from '../table.js'
import { elementFault } from '../values.js'
import { seekable } from '../whole.js'
import { datetimeSpelling } from './datetime.js'
import { type Field, fieldsIn, type Header } from './header.js'

/** A needed column, and the elements of it that are needed. */
export interface Wanted {
  index: number
  field: Field
  elements: (number | undefined)[]
}

export interface ArrayReader {
  rows: number
  /** About the memory that a row takes, stored and decoded. */
  rowCost: number
  read(start: number, count: number): Promise<[index: number, Values][]>
  /** Checks that the data ends where the header says. */
  finish(): Promise<void>
}

type Decode = (packed: Uint8Array, count: number) => Scalars

const NUMBER_KINDS: Record<string, 'float' | 'int' | 'uint' | undefined> = {
  f: 'float',
  i: 'int',
  u: 'uint',
}

/** `unit` is a power of two. */
function swapped(bytes: Uint8Array, unit: number): Uint8Array {
  return bytes.map((_, index) => bytes[index ^ (unit - 1)])
}

/** Text is padded with zeros to a fixed number of bytes, or of code points. */
function texts(units: Uint8Array | Uint32Array, count: number, width: number): string[] {
  return Array.from({ length: count }, (_, row) => {
    const start = row * width
    let end = start + width
    while (end > start && units[end - 1] === 0) end--
    if (units instanceof Uint8Array) return binaryAt(units, start, end - start)
    let text = ''
    for (let index = start; index < end; index++) text += String.fromCodePoint(units[index])
    return text
  })
}

function decoderOf(field: Field): Decode {
  const { kind, width, isBigEndian, unit } = field.type
  const ordered = (bytes: Uint8Array, unit: number) => (isBigEndian ? swapped(bytes, unit) : bytes)
  if (kind === 'b' && width === 1) {
    return (packed, count) => {
      const codes = new Int32Array(count)
      for (let row = 0; row < count; row++) codes[row] = +(packed[row] !== 0)
      return new Indexed(codes, [false, true])
    }
  }
  if (kind === 'S' && width > 0) return (packed, count) => texts(packed, count, width)
  if (kind === 'U' && width > 0) {
    return (packed, count) => {
      const points = elementsOf(ordered(packed, 4), (count * width) / 4, { kind: 'uint', width: 4 })
      return texts(points as Uint32Array, count, width / 4)
    }
  }
  const spell = kind === 'M' && width === 8 && datetimeSpelling(unit)
  if (spell) {
    return (packed, count) =>
      speltOnce(
        elementsOf(ordered(packed, 8), count, { kind: 'int', width }) as BigInt64Array,
        spell,
      )
  }
  const inner = fieldsIn(field).find(({ type }) => !type.fields)
  const number = NUMBER_KINDS[kind]
  if (!number || !isReadable({ kind: number, width })) throw unsupportedColumn(inner?.name)
  return (packed, count) => elementsOf(ordered(packed, width), count, { kind: number, width })
}

export async function openArray(
  input: Source,
  header: Header,
  wanted: Wanted[],
  context: ReadContext,
): Promise<ArrayReader> {
  const { rows, rowBytes, dataStart, isByColumn } = header
  const source = isByColumn
    ? await seekable(input, context, 'a Fortran-order array from a pipe or an archive')
    : input
  const readAt = readerOf(source)
  const decoders: Decode[] = []
  let rowCost = isByColumn ? 0 : rowBytes
  for (const { field, elements } of wanted) {
    decoders.push(
      await located(source.name, columnPlace('header', field.name), () => decoderOf(field)),
    )
    rowCost +=
      elements.length *
      (2 * field.type.width + ('SUM'.includes(field.type.kind) ? STRING_OVERHEAD : 12))
  }
  const dataEnd = dataStart + rows * rowBytes
  await located(source.name, 'header', () => {
    ensure(
      !source.slice || (source.size ?? 0) >= dataEnd,
      `the file is too short for its ${grouped(rows)} rows`,
    )
    ensureRoom(rowCost, context.memory, 'one row', 'save fewer columns')
  })

  async function read(start: number, count: number): Promise<[number, Values][]> {
    const block = isByColumn
      ? undefined
      : await readAt(dataStart + start * rowBytes, count * rowBytes)
    const columns: [number, Values][] = []
    for (const [position, { index, field, elements }] of wanted.entries()) {
      const { length, type } = field
      const cell = async (offset: number) => {
        const packed = block
          ? strided(block.subarray(offset), count, type.width, rowBytes)
          : await readAt(dataStart + offset * rows + start * type.width, count * type.width)
        return decoders[position](packed, count)
      }
      // A vector of one, as a network with one output gives, also serves as a number.
      if (length === undefined || (length === 1 && elements.includes(undefined))) {
        columns.push([index, await cell(field.offset)])
        continue
      }
      const cells = new Map<number, Scalars>()
      for (const element of elements) {
        if (element !== undefined && element < length)
          cells.set(element, await cell(field.offset + element * type.width))
      }
      const elementOf = (element: number) => {
        const values = cells.get(element)
        if (!values) throw elementFault(0, element, length)
        return values
      }
      columns.push([index, new Vectors(elementOf)])
    }
    return columns
  }

  return {
    rows,
    rowCost,
    read: (start, count) =>
      located(source.name, `rows ${grouped(start + 1)} to ${grouped(start + count)}`, () =>
        read(start, count),
      ),
    finish: () =>
      located(source.name, `after row ${grouped(rows)}`, async () => {
        await readAt(dataEnd, 0)
        ensure(await endsAt(source, dataEnd), 'more data follows the array')
      }),
  }
}
