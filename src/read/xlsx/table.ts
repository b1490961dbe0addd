// Finds the table in an Excel workbook, from the first rows of its sheets.

import { spell } from '../../option-names.js'
import { listed, loosely, quoted } from '../../text.js'
import { isValue, notationsByIndex } from '../cells.js'
import { columnarBatch } from '../columnar.js'
import { fileError } from '../faults.js'
import { findLayout } from '../header.js'
import { writtenNames } from '../names.js'
import type { ReadContext, Table } from '../table.js'
import type { Member } from '../zip.js'
import { type Row, rowsOf } from './rows.js'
import { readWorkbook, type Workbook } from './workbook.js'

const SAMPLE_ROWS = 100

const isComment = ({ cells }: Row) => cells.length === 1 && String(cells[0]).startsWith('#')

/** Enough rows to find a header, and then to sample the rows below it. */
async function headOf(part: Member, book: Workbook, skip = 0): Promise<Row[]> {
  const head: Row[] = []
  for await (const rows of rowsOf(part, book)) {
    head.push(...rows.filter((row) => row.place > skip && !isComment(row)))
    if (head.length >= 2 * SAMPLE_ROWS) break
  }
  return head.slice(0, 2 * SAMPLE_ROWS)
}

/** The sheet that was asked for, or else the only one that can hold the predictions. */
async function chooseSheet(book: Workbook, { options, named }: ReadContext, file: string) {
  const all = `The sheets are ${listed(book.sheets.map(({ name }) => name))}.`
  const refuse = (problem: string) =>
    fileError('INVALID_OPTION', file, `${problem} ${all}`, { options: ['sheet'] })
  const wanted = options.sheet
  if (wanted !== undefined) {
    const found = book.sheets.find(({ name }) => loosely(name) === loosely(wanted))
    if (found) return found.part
    throw refuse(`there is no sheet ${quoted(wanted)}.`)
  }
  const names = writtenNames(named).map(loosely)
  const scores: number[] = []
  for (const { part } of book.sheets) {
    const rows = (await headOf(part, book))
      .slice(0, SAMPLE_ROWS)
      .map(({ cells }) => Object.values(cells).map((cell) => loosely(String(cell))))
    const hasValues = rows.filter((row) => row.some(isValue)).length > 1
    const hasNames = rows.some((row) => names.every((name) => row.includes(name)))
    // Each test counts for more than all that follow it.
    scores.push(4 * +(rows.length > 0) + 2 * +hasValues + +hasNames)
  }
  const best = Math.max(...scores)
  const fitting = book.sheets.filter((_, sheet) => scores[sheet] === best)
  if (fitting.length === 1) return fitting[0].part
  throw refuse(`several sheets could hold the predictions. Choose one with ${spell('sheet')}.`)
}

/**
 * Where the table's columns end. A row that starts beyond the end of the second longest row is a
 * stray note, and does not count.
 */
function endOf(head: Row[]): number {
  const [, second = Infinity] = head.map(({ cells }) => cells.length).sort((a, b) => b - a)
  const inside = head.filter(({ start }) => start < second)
  return Math.max(0, ...inside.map(({ cells }) => cells.length))
}

export async function openWorkbook(
  members: Member[],
  context: ReadContext,
  file: string,
): Promise<Table> {
  const { options, named } = context
  const book = await readWorkbook(members, context.memory, file)
  const part = await chooseSheet(book, context, file)
  const head = await headOf(part, book, options.skip)
  // Empty columns to the left of the table are not counted by @N.
  const margin = Math.min(...head.map(({ start }) => start))
  const end = endOf(head)
  const isInside = ({ start, cells }: Row) => start < end && cells.length > margin
  const kept = head.filter(isInside)
  const records = kept.slice(0, SAMPLE_ROWS).map(({ cells, place }) => ({
    cells: Array.from({ length: end - margin }, (_, column) =>
      String(cells[margin + column] ?? ''),
    ),
    place,
  }))
  const layout = findLayout(records, { options, named, file, unit: 'row' })
  const sample = kept.slice(layout.before, layout.before + SAMPLE_ROWS)
  const first = sample[0]?.place ?? (kept.at(-1)?.place ?? 0) + 1

  return {
    columns: layout.columns,
    headerDoubt: layout.headerDoubt,
    unit: 'row',
    first,
    async *pieces(needed) {
      const sampled = (row: number, column: number) => sample[row].cells[margin + column]
      const notations = notationsByIndex(needed, sample.length, sampled, options.decimal)
      let next = first
      for await (const block of rowsOf(part, book)) {
        const start = next
        const rows = block.filter((row) => row.place >= first && isInside(row) && !isComment(row))
        if (rows.length === 0) continue
        next = rows[rows.length - 1].place + 1
        const span = next - start
        const offsetOf = (row: number) => (row < rows.length ? rows[row].place - start : span)
        const valuesOf = (column: number) => rows.map(({ cells }) => cells[margin + column])
        const batch = columnarBatch(rows.length, valuesOf, notations)
        yield { load: () => ({ ...batch, span, offsetOf }) }
      }
    },
  }
}
