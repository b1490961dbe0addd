// What the text of a cell says about its table: whether it is a value, and how it writes fractions.

import {
  isMissing,
  isThousandsOrFraction,
  parseDecimal,
  parseGrouped,
  splitMoney,
} from '../input/decimal.js'
import type { ColumnRef } from './table.js'

type Point = '.' | ','

/** How a column writes its numbers. The default is a full stop. */
export interface Notation {
  point?: string
  /** Whether the other mark is known to group thousands, so that `1,234` can be read. */
  isGrouped?: boolean
  /** The sign of its first amount of money. */
  currency?: string
}

const USUAL_NUMBER = /^-?\d+(?:\.\d+)?$/
const FLAG = /^(?:true|false|yes|no)$/i
const VECTOR = /^[[(]\s*[-+.\d][^a-df-z]*[\])]$/i
const SAMPLE_ROWS = 1000
const POINTS = ['.', ','] as const

/** Whether the cell is a value, such as a number or a flag, and so not a column's name. */
export function isValue(cell: string): boolean {
  if (USUAL_NUMBER.test(cell)) return true
  if (isMissing(cell)) return false
  const point = cell.includes(',') ? ',' : '.'
  return (
    parseDecimal(cell, point) !== undefined ||
    FLAG.test(cell) ||
    VECTOR.test(cell) ||
    isValue(splitMoney(cell)?.amount ?? '') ||
    POINTS.some((mark) => parseGrouped(cell, mark) !== undefined)
  )
}

/** The mark of the first cell that `parse` can read in only one way. */
function clearPoint(cells: readonly string[], parse: typeof parseGrouped): Point | undefined {
  for (const cell of cells) {
    if (!/[.,]/.test(cell) || isThousandsOrFraction(cell)) continue
    const point = POINTS.find((mark) => parse(cell, mark) !== undefined)
    if (point) return point
  }
  return undefined
}

/** The decimal mark of the first cell that is not ambiguous. */
export function pointOf(cells: readonly string[]): Point | undefined {
  return clearPoint(cells, parseDecimal)
}

/**
 * From the first cells of columns that share a mark. A column is known to group thousands if it
 * clearly does so once, or holds whole numbers where others hold fractions. Among plain fractions,
 * `1,234` may be a slip.
 */
export function notationsOf(given: readonly string[][], decimal?: Point): Notation[] {
  const columns = given.map((cells) => cells.map((cell) => splitMoney(cell)?.amount ?? cell))
  const inRowOrder = (columns[0] ?? []).flatMap((_, row) => columns.map((cells) => cells[row]))
  // Grouping counts second, because ids and network addresses can look like it.
  const point = decimal ?? pointOf(inRowOrder) ?? clearPoint(inRowOrder, parseGrouped)
  return columns.map((cells, column) => {
    const currency = given[column].map(splitMoney).find(Boolean)?.currency
    const isWhole = !pointOf(cells) && cells.some((cell) => /^-?\d{1,3}$/.test(cell))
    const isShown = isWhole || clearPoint(cells, parseGrouped) === point
    return { point, isGrouped: !!decimal || (!!point && (isShown || !!currency)), currency }
  })
}

/** For formats with typed cells: infers each column's notation from its own first strings. */
export function notationsByIndex(
  needed: readonly ColumnRef[],
  rows: number,
  cell: (row: number, index: number) => unknown,
  decimal?: Point,
): Notation[] {
  const notations: Notation[] = []
  for (const { index } of needed) {
    const cells = Array.from({ length: Math.min(rows, SAMPLE_ROWS) }, (_, row) => cell(row, index))
    notations[index] = notationsOf([cells.filter((each) => typeof each === 'string')], decimal)[0]
  }
  return notations
}
