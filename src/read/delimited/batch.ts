// One chunk of delimited text as a batch. The scanner does the bulk, and leaves what is unusual.

import { CR, LF, type Scanner, type Syntax } from '../../backend/scanner.js'
import { nextNaN } from '../../engine/rows.js'
import { counted } from '../../text.js'
import { type Batch, type Coded, type ColumnRef, RowFault } from '../table.js'
import { elementFromText, numberFromText } from '../values.js'
import { fieldText } from './field.js'

export interface DelimitedJob {
  format: 'delimited'
  /** Whole records, ending with a line break. */
  text: Uint8Array
  syntax: Syntax
  columns: number
}

interface Flaw {
  position: number
  problem: string
}

export function linesIn(text: Uint8Array, end: number): number {
  let lines = 0
  for (let position = 0; position < end; position++) {
    lines += +(text[position] === LF || (text[position] === CR && text[position + 1] !== LF))
  }
  return lines
}

export function loadDelimited({ text, syntax, columns }: DelimitedJob, scanner: Scanner): Batch {
  const { ends, lines, openQuote, strayQuote } = scanner.findFields(text, syntax)
  const { rows: firstFields, odd } = scanner.findRows(columns)
  const point = String.fromCharCode(syntax.point)
  const startOf = (field: number) => (field > 0 ? ends[field - 1] + 1 : 0)
  const textOf = (field: number) => fieldText(text.subarray(startOf(field), ends[field]), syntax)

  function isBlankOrComment(first: number, count: number): boolean {
    if (text[startOf(first)] === 0x23) return true
    for (let field = first; field < first + count; field++) if (textOf(field) !== '') return false
    return true
  }

  function firstFlaw(): Flaw | undefined {
    const quote = strayQuote >= 0 ? strayQuote : openQuote
    for (let entry = 0; entry < odd.length; entry += 3) {
      const [first, count] = odd.subarray(entry, entry + 2)
      if (quote >= 0 && ends[first + count - 1] > quote) break
      if (isBlankOrComment(first, count)) continue
      const remedy =
        count > columns
          ? 'Put quotes around any value that holds the delimiter.'
          : 'Complete the row, or remove it.'
      const problem = `found ${counted(count, 'field')}, but the file has ${counted(columns, 'column')}. ${remedy}`
      return { position: startOf(first), problem }
    }
    if (quote < 0) return undefined
    const problem =
      'a quote opens here and is not closed. Close it, and double any quote inside a value.'
    return { position: quote, problem }
  }

  const flaw = firstFlaw()
  const rows = flaw
    ? firstFields.findLastIndex((first) => ends[first + columns - 1] < flaw.position) + 1
    : firstFields.length

  function elementAt({ index, element }: ColumnRef, row: number): string {
    const whole = textOf(firstFields[row] + index)
    return element === undefined ? whole : elementFromText(whole, row, element)
  }

  return {
    rows,
    span: lines,
    fault: flaw && new RowFault('MALFORMED_FILE', rows, flaw.problem),
    offsetOf: (row) =>
      linesIn(text, flaw && row === rows ? flaw.position : startOf(firstFields[row])),

    numbers(column) {
      const { numbers, undecided } = scanner.readNumbers(column.index)
      const isWhole = column.element === undefined
      for (let row = 0, left = isWhole ? undecided : rows; left > 0; row++, left--) {
        if (isWhole) row = nextNaN(numbers, row)
        if (row >= rows) break
        numbers[row] = numberFromText(elementAt(column, row), row, isWhole ? point : '.')
      }
      return numbers.subarray(0, rows)
    },

    texts(column): Coded {
      const flags = column.element === undefined && scanner.readFlags?.(column.index)
      if (flags) return { codes: flags.subarray(0, rows), values: ['0', '1'] }
      const { codes, firsts } = scanner.readCodes(column.index)
      const values: (string | null)[] = []
      for (const row of firsts) if (row < rows) values.push(elementAt(column, row) || null)
      return { codes: codes.subarray(0, rows), values, point }
    },
  }
}
