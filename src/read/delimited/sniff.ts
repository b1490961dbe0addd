// Finds a text's delimiter and escapes, by reading its first records in each way and comparing.

import { type Scanner, SPACE, type Syntax, TAB } from '../../backend/scanner.js'
import { invalidOption } from '../../input/options.js'
import { spell } from '../../option-names.js'
import { quoted } from '../../text.js'
import { isValue } from '../cells.js'
import { type Sampled, usualWidth } from '../header.js'
import { MAX_COLUMNS } from '../limits.js'
import type { FormatOptions } from '../table.js'
import { hasEscapedQuote, linesIn } from './batch.js'
import { fieldText } from './field.js'
import { squeeze } from './spaces.js'

const COMMA = 0x2c
const HASH = 0x23
/** In order of preference. Byte 1 is Hive's. */
const DELIMITERS = [TAB, 0x3b, 0x7c, 0x01, COMMA, SPACE]
const SAMPLE_RECORDS = 50
const SAMPLE_CELLS = 5000
const MIN_SAMPLE_RECORDS = 8

interface Reading {
  syntax: Syntax
  /** Each with the number of the line after it. */
  records: (Sampled & { next: number })[]
  /** The line on which a quote opens that does not close. */
  unclosed?: number
}

function delimiterByte(delimiter: string): number {
  const byte = { tab: TAB, '\\t': TAB, space: SPACE }[delimiter.toLowerCase()]
  if (typeof byte === 'number') return byte
  if (/^[^\r\n"\d.\0\x80-\uffff]$/.test(delimiter)) return delimiter.charCodeAt(0)
  throw invalidOption(
    `${spell('delimiter')} must be tab, space, or one ASCII character other than a digit, a full stop or a quote, but is ${quoted(delimiter)}.`,
    'delimiter',
  )
}

function commentCells(cells: string[], { delimiter }: Syntax): string[] {
  const first = cells[0].replace(/^#+\s*/, '').replace(/^"(.*)"$/, '$1')
  return first === '' && delimiter === SPACE ? cells.slice(1) : [first, ...cells.slice(1)]
}

function read(head: Uint8Array, firstLine: number, syntax: Syntax, scanner: Scanner): Reading {
  const text = syntax.delimiter === SPACE ? squeeze(head, syntax.backslashEscapes) : head
  const { ends, openQuote } = scanner.findFields(text, syntax)
  const records: Reading['records'] = []
  let cells: string[] = []
  let [recordStart, place, recordCount, cellCount] = [0, firstLine, 0, 0]
  for (let field = 0, start = 0; field < ends.length; start = ends[field++] + 1) {
    const end = ends[field]
    if (cells.length <= MAX_COLUMNS) cells.push(fieldText(text.subarray(start, end), syntax))
    if (text[end] === syntax.delimiter) continue
    const next = place + linesIn(text.subarray(recordStart), end + 1 - recordStart)
    if (cells.some(Boolean) || cells.length > MAX_COLUMNS) {
      const comment = text[recordStart] === HASH ? commentCells(cells, syntax) : undefined
      records.push({ cells, place, next, comment, startsQuoted: text[recordStart] === 0x22 })
      recordCount += comment ? 0.1 : 1
      cellCount += cells.length
    }
    const isPlenty = cellCount > SAMPLE_CELLS && recordCount >= MIN_SAMPLE_RECORDS
    if (recordCount >= SAMPLE_RECORDS || isPlenty || cells.length > MAX_COLUMNS) break
    cells = []
    recordStart = end + 1
    place = next
  }
  return { syntax, records, unclosed: openQuote < 0 ? undefined : place }
}

/**
 * How much a reading looks like a table. Regular rows with values count most, then a header that
 * fits them, then how few cells are words. The small terms only break ties.
 */
function merit({ syntax, records, unclosed }: Reading, { decimal }: FormatOptions): number {
  const width = usualWidth(records)
  const uncommented = records.filter(({ comment }) => !comment)
  const plain = uncommented.length > 1 ? uncommented : records
  if (plain.length === 0) return -Infinity
  if (width > MAX_COLUMNS) return syntax.delimiter === SPACE ? -1 : Infinity
  const regular = plain.filter(({ cells }) => cells.length === width)
  const values = regular.map(({ cells }) => cells.filter(isValue).length)
  const rows = values.filter(Boolean).length
  const firstRow = regular[values.findIndex(Boolean)]
  const above = records.slice(0, Math.max(0, records.indexOf(firstRow)))
  const hasHeader = above.some(({ cells, comment }) => {
    const names = comment ?? cells
    if (width === 1) return names.length === 1 && !/[,;|]/.test(names[0])
    return names.length === width || (Math.abs(names.length - width) === 1 && names.length > 1)
  })
  const valueShare = values.reduce((sum, count) => sum + count, 0) / (Math.max(1, rows) * width)
  const isUnlikely = syntax.delimiter === SPACE || (syntax.delimiter === COMMA && decimal === ',')
  // The title lines above a header fit any delimiter that they lack, so they are left out.
  const judged = plain.filter((record) => !above.includes(record)).length
  return (
    (rows > 0 ? (4 * rows) / judged : regular.length / plain.length) +
    (hasHeader ? (syntax.delimiter === SPACE ? 1.9 : 2) : 0) +
    valueShare +
    (width === 1 ? 0 : isUnlikely ? -0.1 : 0.1) -
    (unclosed === undefined ? 0 : 0.05)
  )
}

/** `head` is whole lines, of which the first has the number `firstLine`. */
export function sniff(
  head: Uint8Array,
  firstLine: number,
  options: FormatOptions,
  scanner: Scanner,
): Reading {
  const delimiters =
    options.delimiter === undefined
      ? DELIMITERS.filter((byte) => byte === TAB || head.includes(byte))
      : [delimiterByte(options.delimiter)]
  const escapes = hasEscapedQuote(head) ? [false, true] : [false]
  const readings = delimiters.flatMap((delimiter) =>
    escapes.map((backslashEscapes) =>
      read(head, firstLine, { delimiter, point: 0x2e, backslashEscapes }, scanner),
    ),
  )
  const merits = readings.map((reading) => merit(reading, options))
  return readings[merits.indexOf(Math.max(...merits))]
}
