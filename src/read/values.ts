// Numbers that are held as text, in any format.

import { parseDecimal } from '../input/decimal.js'
import { quoted } from '../text.js'
import { RowFault } from './table.js'

const BRACKETED = /^\s*[[(](.*)[\])]\s*$/s
/** Spark prints a sparse vector as (size,[indices],[values]). */
const SPARSE = /^\s*\((\d+),\s*\[([^\]]*)\],\s*\[([^\]]*)\]\)\s*$/

export function numberFromText(text: string, row: number, point = '.'): number {
  const number = parseDecimal(text, point)
  if (number !== undefined) return number
  if (BRACKETED.test(text)) throw vectorFault(row)
  const other = point === '.' ? ',' : '.'
  if (parseDecimal(text, other) !== undefined) {
    const problem = `${quoted(text)} has "${other}" where the decimal mark is taken to be "${point}". If that starts the fraction, give --decimal "${other}"; if it groups thousands, remove it.`
    throw new RowFault('INVALID_NUMBER', row, problem)
  }
  const example = `0${point}25 or 1e-4`
  const problem = `${quoted(text)} is not a number. Write a decimal such as ${example}, or choose another column.`
  throw new RowFault('INVALID_NUMBER', row, problem)
}

export function vectorFault(row: number): RowFault {
  const problem =
    'this is a vector, not a number. Choose an element by adding [1], say, to the name.'
  return new RowFault('INVALID_NUMBER', row, problem)
}

export function elementFault(row: number, element: number, length: number): RowFault {
  const problem = `there is no element ${element} in a vector of ${length}. Elements count from 0.`
  return new RowFault('INVALID_NUMBER', row, problem)
}

/** One element of a vector as Spark, Python or NumPy prints it. A missing vector gives ''. */
export function elementFromText(text: string, row: number, element: number): string {
  const sparse = SPARSE.exec(text)
  if (sparse) {
    if (element >= Number(sparse[1])) throw elementFault(row, element, Number(sparse[1]))
    const place = sparse[2].split(',').findIndex((index) => index.trim() === String(element))
    return place < 0 ? '0' : (sparse[3].split(',')[place] ?? text)
  }
  const inside = BRACKETED.exec(text)?.[1].trim()
  if (inside === undefined) {
    if (Number.isNaN(parseDecimal(text))) return ''
    const problem = `${quoted(text)} is not a vector. Leave out the [${element}].`
    throw new RowFault('INVALID_NUMBER', row, problem)
  }
  const elements = inside ? inside.split(inside.includes(',') ? ',' : /\s+/) : []
  if (element >= elements.length) throw elementFault(row, element, elements.length)
  return elements[element]
}
