// The rows of one sheet, as a stream.

import { MS_PER_DAY } from '../../input/periods.js'
import { timestampText, timeText } from '../spelling.js'
import type { Member } from '../zip.js'
import type { Workbook } from './workbook.js'
import { scan } from './xml.js'

const MAX_COLUMNS = 16_384
/** 1970-01-01 in each of Excel's date systems. */
const EPOCH_1900 = 25_569
const EPOCH_1904 = 24_107

type Cell = string | number | boolean

/** A row that is not blank. Empty cells are holes, so a far one costs nothing. */
export interface Row {
  /** From 1. */
  place: number
  cells: Cell[]
  /** The first column that is filled. */
  start: number
}

function serialText(days: number, { countsFrom1904 }: Workbook): string {
  const ms = Math.round(days * MS_PER_DAY)
  if (ms >= 0 && ms < MS_PER_DAY) return timeText(BigInt(ms), 'ms')
  // Day 60 is 29 February 1900, which only Excel has.
  const epoch = countsFrom1904 ? EPOCH_1904 : EPOCH_1900 - +(days > 0 && days < 60)
  return timestampText(BigInt(ms - epoch * MS_PER_DAY), 'ms')
}

/**
 * Errors such as #N/A are empty. What is not of its type stays text, and fails only if it is used.
 */
function cellOf(text: string, type: string, style: number, book: Workbook): Cell {
  if (text === '' || type === 'e') return ''
  if (type === 'n' && Number.isFinite(+text))
    return book.dateStyles[style] && Math.abs(+text) < 1e8 ? serialText(+text, book) : +text
  if (type === 'b') return text === '1' || text === 'true'
  if (type === 's') {
    if ((+text) in book.strings) return book.strings[+text]
    throw new Error(`the shared string ${text} is missing`)
  }
  const ms = type === 'd' ? Date.parse(text.replace(/T[\d:.]+$/, '$&Z')) : NaN
  // The text is copied, since a slice would keep its whole block of XML in memory.
  return Number.isNaN(ms) ? ` ${text}`.slice(1) : timestampText(BigInt(ms), 'ms')
}

function columnOf(reference: string): number {
  let column = 0
  for (let at = 0; reference.charCodeAt(at) >= 0x41; at++)
    column = 26 * column + (reference.charCodeAt(at) & 31)
  return column - 1
}

export async function* rowsOf(part: Member, book: Workbook): AsyncGenerator<Row[]> {
  const rows: Row[] = []
  let row: Row = { place: 0, cells: [], start: -1 }
  let column = -1
  let cell: Record<string, string | undefined> = {}
  const scanning = scan(part, {
    // A row or a cell without a reference follows the one before.
    open(tag, attributes) {
      if (tag === 'row') {
        const place = Number(attributes().r ?? row.place + 1)
        if (!(place > row.place)) throw new Error(`row ${place} follows row ${row.place}`)
        row = { place, cells: [], start: -1 }
        column = -1
      } else if (tag === 'c') {
        cell = attributes()
        const next = cell.r ? columnOf(cell.r) : column + 1
        if (next <= column || next >= MAX_COLUMNS)
          throw new Error(`a cell of row ${row.place} is out of place`)
        column = next
      }
    },
    close(tag, text) {
      if (tag === 'row' && row.start >= 0) rows.push(row)
      if (tag !== 'v' && tag !== 'is') return
      const value = cellOf(text.trim(), cell.t ?? 'n', Number(cell.s ?? 0), book)
      if (value === '') return
      row.cells[column] = value
      if (row.start < 0) row.start = column
    },
  })
  for await (const _ of scanning) yield rows.splice(0)
}
