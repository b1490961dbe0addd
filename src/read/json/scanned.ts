// A chunk of JSON Lines as a batch, with no object made for a line. The scanner checks the lines
// and finds the needed values. It reads plain numbers, and other values are parsed once for each
// spelling.

import { QUOTE, type Scanner } from '../../backend/scanner.js'
import type { Notation } from '../cells.js'
import { columnarBatch, Indexed } from '../columnar.js'
import { decode, decodeUtf8, decodeWindows } from '../delimited/field.js'
import type { Batch, ColumnRef } from '../table.js'
import type { Field } from './fields.js'
import { cellOf, parseQuickly } from './parse.js'

const COMMA = 0x2c
const NULL = new TextEncoder().encode('null')
const NOT_ASCII = /[^\0-\x7f]/

/** Where one column's values lie: row r's is between `ends[r * step]` and the next entry. */
interface Places {
  text: Uint8Array
  ends: Int32Array
  step: number
}

/** The values of some rows, with commas between. */
function joined({ text, ends, step }: Places, rows: Int32Array): Uint8Array {
  let room = 0
  for (const row of rows) room += ends[row * step + 1] - ends[row * step] + NULL.length
  const bytes = new Uint8Array(room)
  let length = 0
  for (const row of rows) {
    const start = ends[row * step] + 1
    const end = ends[row * step + 1]
    if (start === end) for (const byte of NULL) bytes[length++] = byte
    for (let at = start; at < end; at++) bytes[length++] = text[at]
    bytes[length++] = COMMA
  }
  return bytes.subarray(0, length - 1)
}

const hasString = ({ text, ends, step }: Places, rows: Int32Array) =>
  rows.some((row) => text[ends[row * step] + 1] === QUOTE)

/** Undefined where the scanner leaves the chunk to a parser. */
export function scannedBatch(
  text: Uint8Array,
  fields: Field[],
  notations: Notation[] | undefined,
  scanner: Scanner,
): Batch | undefined {
  // One byte that is not UTF-8 changes how the whole chunk is decoded.
  let isUnicode: boolean | undefined
  const checkUnicode = () => (isUnicode ??= decodeUtf8(text) !== undefined)
  const paths = fields.map(({ path }) => path)
  // The scanner follows only keys.
  if (!paths.every((path): path is string[] => path.every((step) => typeof step === 'string')))
    return undefined
  if (NOT_ASCII.test(paths.join()) && !checkUnicode()) return undefined
  const found = scanner.findValues?.(text, paths)
  if (!found) return undefined
  const { rows, ends } = found

  const columns = new Map(fields.map(({ index }, at) => [index, 2 * at]))
  const columnOf = (index: number) => columns.get(index) as number
  const placesOf = (index: number): Places => ({
    text,
    ends: ends.subarray(columnOf(index)),
    step: 2 * fields.length,
  })

  function valuesAt(index: number, chosen: Int32Array): unknown[] {
    if (chosen.length === 0) return []
    const bytes = joined(placesOf(index), chosen)
    let list = decode(bytes)
    if (list.length < bytes.length && !checkUnicode()) list = decodeWindows(bytes)
    return (parseQuickly(`[${list}]`) as unknown[]).map(cellOf)
  }

  const coded = columnarBatch(
    rows,
    (index) => {
      const { codes, firsts } = scanner.readCodes(columnOf(index))
      return new Indexed(codes, valuesAt(index, firsts))
    },
    notations,
  )

  const complete = new Set<number>()
  /** The column, if it holds only numbers and nulls. */
  function floatsOf({ index, element }: ColumnRef): Float64Array | undefined {
    if (element !== undefined) return undefined
    const { numbers, undecided } = scanner.readNumbers(columnOf(index))
    if (hasString(placesOf(index), undecided)) return undefined
    const others = valuesAt(index, undecided).map((value) => value ?? NaN)
    if (!others.every((value) => typeof value === 'number')) return undefined
    for (let at = 0; at < others.length; at++) numbers[undecided[at]] = others[at]
    if (!others.includes(NaN)) complete.add(index)
    return numbers
  }

  return {
    ...coded,
    numbers: (column) => floatsOf(column) ?? coded.numbers(column),
    isComplete: ({ index, element }) => element === undefined && complete.has(index),
    texts(column, only) {
      const codes = column.element === undefined && scanner.readFlags?.(columnOf(column.index))
      if (!codes) return coded.texts(column, only)
      return { codes, values: ['0', '1'], ...notations?.[column.index], hasNulls: true }
    },
    wholeNumbers(column) {
      const floats = floatsOf(column)
      return (floats ? columnarBatch(rows, () => floats) : coded).wholeNumbers?.(column)
    },
  }
}
