// One chunk of delimited text as a batch. The scanner does the bulk, and leaves what is unusual.

import { CR, LF, QUOTE, type Scanner, SPACE, type Syntax } from '../../backend/scanner.js'
import { counted } from '../../text.js'
import type { Notation } from '../cells.js'
import { wrongGuess } from '../faults.js'
import { roomFor, speltInteger } from '../integers.js'
import { type Batch, type Coded, type ColumnRef, codedAt, RowFault } from '../table.js'
import { elementFromText, numberFromText } from '../values.js'
import { decode, fieldText, integerBetween } from './field.js'
import { isSqueezed, squeeze } from './spaces.js'

export const UNCLOSED_QUOTE =
  'a quote opens here and is not closed. Close it, and double any quote inside a value.'

/** A label, then index:value pairs. */
export const LIBSVM_LINE = /^[-+.\d]+(?:\s+(?:qid|\d+):[-+.\de]+)+\s*(?:#.*)?$/i
export const LIBSVM_REMEDY = `These are libsvm lines, which differ in length. Keep only their labels, with awk '{print $1}' FILE > labels.txt.`

export interface Shape {
  syntax: Syntax
  columns: number
  /** Whether each row has one more field, which must be empty. */
  trailing?: boolean
  /** By column index. All share the decimal mark of `syntax`. */
  notations?: Record<number, Notation>
}

export interface DelimitedJob extends Shape {
  format: 'delimited'
  /** Whole records, ending with a line break. */
  text: Uint8Array
  /** Whether the last record is only guessed to be whole. */
  isGuess?: boolean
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

export function hasEscapedQuote(text: Uint8Array): boolean {
  for (let at = text.indexOf(0x5c); at >= 0; at = text.indexOf(0x5c, at + 1)) {
    if (text[at + 1] === QUOTE) return true
  }
  return false
}

export function loadDelimited(job: DelimitedJob, scanner: Scanner): Batch {
  const batch = scan(job, scanner)
  if (!batch.fault || !hasEscapedQuote(job.text)) return batch
  // The first escaped quote may come long after the lines that were sniffed: try the other rule.
  const syntax = { ...job.syntax, backslashEscapes: !job.syntax.backslashEscapes }
  const other = scan({ ...job, syntax, isGuess: false }, scanner)
  return other.fault ? scan(job, scanner) : other
}

function fieldsOf({ text, syntax }: DelimitedJob, scanner: Scanner) {
  const fields = scanner.findFields(text, syntax)
  if (syntax.delimiter !== SPACE || isSqueezed(text, fields.ends)) return { text, ...fields }
  const squeezed = squeeze(text, syntax.backslashEscapes)
  return { text: squeezed, ...scanner.findFields(squeezed, syntax) }
}

function scan(job: DelimitedJob, scanner: Scanner): Batch {
  const { syntax } = job
  const columns = job.columns + (job.trailing ? 1 : 0)
  const { text, ends, lines, openQuote, strayQuote } = fieldsOf(job, scanner)
  if (job.isGuess && openQuote >= 0) throw wrongGuess()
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
      const expected = `${counted(job.columns, 'column')}${job.trailing ? ' and a delimiter after them' : ''}`
      const line = decode(text.subarray(startOf(first), ends[first + count - 1]))
      const remedy = LIBSVM_LINE.test(line)
        ? LIBSVM_REMEDY
        : count > columns
          ? 'Put quotes around any value that holds the delimiter.'
          : 'Complete the row, or remove it.'
      const problem = `found ${counted(count, 'field')}, but the file has ${expected}. ${remedy}`
      return { position: startOf(first), problem }
    }
    if (quote < 0) return undefined
    return { position: quote, problem: UNCLOSED_QUOTE }
  }

  function firstOverrun(): Flaw | undefined {
    const first = firstFields.find((field) => {
      const last = field + job.columns
      return ends[last] > startOf(last) && text[startOf(last)] !== CR && textOf(last) !== ''
    })
    const problem =
      'a value follows the last column, where earlier rows end with a delimiter. Give every column a name in the header.'
    return first === undefined ? undefined : { position: startOf(first), problem }
  }

  const [flaw] = [firstFlaw(), job.trailing ? firstOverrun() : undefined]
    .filter((found) => found !== undefined)
    .sort((one, other) => one.position - other.position)
  const rows = flaw
    ? firstFields.findLastIndex((first) => ends[first + columns - 1] < flaw.position) + 1
    : firstFields.length

  function elementAt({ index, element, missing }: ColumnRef, row: number): string {
    const whole = textOf(firstFields[row] + index)
    return element === undefined ? whole : elementFromText(whole, row, element, missing)
  }

  const complete = new Set<number>()
  return {
    rows,
    span: lines,
    fault: flaw && new RowFault('MALFORMED_FILE', rows, flaw.problem),
    offsetOf: (row) =>
      linesIn(text, flaw && row === rows ? flaw.position : startOf(firstFields[row])),

    numbers(column) {
      const { numbers, undecided } = scanner.readNumbers(column.index)
      const { missing } = column
      if (column.element === undefined) {
        const style = { ...job.notations?.[column.index], missing }
        const left = undecided.filter((row) => row < rows)
        for (const row of left)
          numbers[row] = numberFromText(elementAt(column, row), row, point, style)
        if (!left.some((row) => Number.isNaN(numbers[row]))) complete.add(column.index)
      } else {
        for (let row = 0; row < rows; row++)
          numbers[row] = numberFromText(elementAt(column, row), row, '.', { missing })
      }
      return numbers.subarray(0, rows)
    },

    isComplete: ({ index, element }) => element === undefined && complete.has(index),

    texts(column, only): Coded {
      if (only) return { ...codedAt(rows, only, (row) => elementAt(column, row) || null), point }
      const flags = column.element === undefined && scanner.readFlags?.(column.index)
      if (flags) return { codes: flags.subarray(0, rows), values: ['0', '1'] }
      const { codes, firsts } = scanner.readCodes(column.index)
      const values: (string | null)[] = []
      for (const row of firsts) if (row < rows) values.push(elementAt(column, row) || null)
      return { ...job.notations?.[column.index], codes: codes.subarray(0, rows), values, point }
    },

    wholeNumbers(column) {
      const { index, element } = column
      const spell = (row: number) => elementAt(column, row) || null
      const into = roomFor(rows)
      for (let row = 0; row < rows; row++) {
        const field = firstFields[row] + index
        let number = integerBetween(text, startOf(field), ends[field])
        if (number === Infinity || element !== undefined) number = speltInteger(spell, row)
        if (Math.abs(number) >= 2 ** 53) return undefined
        into[row] = number
      }
      return into
    },
  }
}
