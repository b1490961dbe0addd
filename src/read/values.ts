// Numbers that are held as text, in any format.

import {
  isMissingNumber,
  isThousandsOrFraction,
  parseDecimal,
  parseGrouped,
  splitMoney,
} from '../input/decimal.js'
import { spell } from '../option-names.js'
import { quoted } from '../text.js'
import type { Notation } from './cells.js'
import { type ColumnRef, RowFault } from './table.js'

/** All that decides which number a text spells. */
export type NumberStyle = Notation & Pick<ColumnRef, 'missing'>

const BRACKETED = /^\s*[[(](.*)[\])]\s*$/s
/** Spark prints a sparse vector as (size,[indices],[values]). */
const SPARSE = /^\s*\((\d+),\s*\[([^\]]*)\],\s*\[([^\]]*)\]\)\s*$/
/** Not in round brackets, which accountants put around a negative amount. */
const ONE_ELEMENT = /^\s*(?:\[\s*[^\s,[\]]+\s*\]|\(1,\s*\[0?\],.*\))\s*$/

export function numberFromText(
  text: string,
  row: number,
  point = '.',
  style: NumberStyle = {},
): number {
  const { missing, isGrouped } = style
  const plain = parseDecimal(text, point)
  if (plain !== undefined && !Number.isNaN(plain)) return plain
  if (isMissingNumber(text, missing)) return NaN
  const grouped = parseGrouped(text, point)
  if (grouped !== undefined && (isGrouped || !isThousandsOrFraction(text))) return grouped
  const money = splitMoney(text)
  if (money && money.currency !== (style.currency ?? money.currency)) {
    const problem = `${quoted(text)} is in another currency than the ${style.currency} of earlier rows. Convert the amounts to one.`
    throw new RowFault('INVALID_NUMBER', row, problem)
  }
  if (money) return numberFromText(money.amount, row, point, style)
  if (ONE_ELEMENT.test(text))
    return numberFromText(elementFromText(text, row, 0), row, '.', { missing })
  if (BRACKETED.test(text)) throw vectorFault(row)
  const other = point === '.' ? ',' : '.'
  const fault = (problem: string, option: string) =>
    new RowFault('INVALID_NUMBER', row, `${quoted(text)} ${problem}`, [option])
  if (grouped !== undefined) {
    const problem = `has "${other}", which could start a fraction or group thousands. For a fraction, give ${spell('decimal', quoted(other))}; for thousands, give ${spell('decimal', quoted(point))}.`
    throw fault(problem, 'decimal')
  }
  if (
    plain === undefined &&
    (parseDecimal(text, other) ?? parseGrouped(text, other)) !== undefined
  ) {
    const problem = `has "${text.includes(other) ? other : point}" where the decimal mark is taken to be "${point}". If fractions start with "${other}", give ${spell('decimal', quoted(other))}; otherwise correct the value.`
    throw fault(problem, 'decimal')
  }
  const problem = `is not a number. Write a decimal such as 0${point}25 or 1e-4, or choose another column. If it means a missing value, list it in ${spell('missing')}.`
  throw fault(problem, 'missing')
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
export function elementFromText(
  text: string,
  row: number,
  element: number,
  missing?: readonly string[],
): string {
  const sparse = SPARSE.exec(text)
  if (sparse) {
    if (element >= Number(sparse[1])) throw elementFault(row, element, Number(sparse[1]))
    const place = sparse[2].split(',').findIndex((index) => index.trim() === String(element))
    return place < 0 ? '0' : (sparse[3].split(',')[place] ?? text)
  }
  const inside = BRACKETED.exec(text)?.[1].trim()
  if (inside === undefined) {
    if (isMissingNumber(text, missing)) return ''
    const problem = `${quoted(text)} is not a vector. Leave out the [${element}], or list a word that means a missing value in ${spell('missing')}.`
    throw new RowFault('INVALID_NUMBER', row, problem, ['missing'])
  }
  const elements = inside ? inside.split(inside.includes(',') ? ',' : /\s+/) : []
  if (element >= elements.length) throw elementFault(row, element, elements.length)
  return elements[element]
}
