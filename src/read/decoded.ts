// One decoded value, of any type, as a number, as text, or as an element of its vector.

import { RowFault } from './table.js'
import {
  elementFault,
  elementFromText,
  type NumberStyle,
  numberFromText,
  vectorFault,
} from './values.js'

interface SparkVector {
  type: number
  size?: number | null
  indices?: ArrayLike<number> | null
  values: ArrayLike<unknown>
}

const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || ArrayBuffer.isView(value)

const isSparkVector = (value: unknown): value is SparkVector =>
  typeof value === 'object' && value !== null && 'type' in value && isList(Object(value).values)

function notVectorFault(row: number, element: number): RowFault {
  return new RowFault('INVALID_NUMBER', row, `this is not a vector. Leave out the [${element}].`)
}

/** The element of a vector that has only one. Any other vector, or a record, is a fault. */
function onlyElement(value: unknown, row: number): unknown {
  if (isList(value) || isSparkVector(value)) {
    const size = isList(value)
      ? value.length
      : Number(value.type) === 0
        ? value.size
        : value.values.length
    if (Number(size) === 1) return elementOf(value, row, 0)
    throw vectorFault(row)
  }
  const problem =
    'this is a record, not a single value. Choose one of its fields, as in name.field, or another column.'
  throw new RowFault('INVALID_NUMBER', row, problem)
}

export function elementOf(
  value: unknown,
  row: number,
  element: number,
  missing?: readonly string[],
): unknown {
  if (value === null || value === undefined) return null
  if (typeof value === 'string') return elementFromText(value, row, element, missing) || null
  if (isSparkVector(value) && Number(value.type) === 0) {
    const size = Number(value.size)
    if (!(element < size)) throw elementFault(row, element, size)
    const place = Array.from(value.indices ?? [], Number).indexOf(element)
    return place < 0 ? 0 : value.values[place]
  }
  const list = isSparkVector(value) ? value.values : value
  if (!isList(list)) throw notVectorFault(row, element)
  if (element >= list.length) throw elementFault(row, element, list.length)
  return list[element]
}

export function numberOf(value: unknown, row: number, style?: NumberStyle): number {
  if (typeof value === 'number') return value
  if (value === null || value === undefined) return NaN
  if (typeof value === 'string') return numberFromText(value, row, style?.point, style)
  if (typeof value === 'boolean') return +value
  if (typeof value !== 'bigint') return numberOf(onlyElement(value, row), row, style)
  const number = Number(value)
  if (Number.isFinite(number) && BigInt(number) === value) return number
  const problem = `a 64-bit float cannot hold ${value} exactly, and rounding could make a tie. Subtract an offset from the column, or store it as floats.`
  throw new RowFault('INVALID_NUMBER', row, problem)
}

export function textOf(value: unknown, row: number): string | null {
  if (value === null || value === undefined || Number.isNaN(value)) return null
  if (typeof value === 'object') return textOf(onlyElement(value, row), row)
  return String(value)
}
