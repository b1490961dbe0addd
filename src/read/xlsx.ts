// Excel workbooks. They cannot stream, and a sheet ends at 1,048,576 rows in any case.

import { parseDecimal } from '../input/decimal.js'
import { invalidOption } from '../input/options.js'
import { listed, printable, quoted } from '../text.js'
import { isValue, pointOf } from './cells.js'
import { fileError } from './faults.js'
import { findLayout, type Sampled } from './header.js'
import { memoryTable } from './memory-table.js'
import { loosely, writtenNames } from './names.js'
import type { ReadContext, Table } from './table.js'
import type { Seekable } from './whole.js'
import type { Member } from './zip.js'

/** The memory that a byte of a workbook's XML takes while it is read, about. */
const EXPANSION = 6
const MAX_XML_BYTES = 400 << 20
const SAMPLE_ROWS = 100

interface Sheet {
  sheet: string
  data: unknown[][]
}

const textOf = (cell: unknown) => String(cell instanceof Date ? cell.toJSON() : (cell ?? '')).trim()
const isFilled = (cell: unknown) => cell !== null && cell !== undefined && cell !== ''

/** The library checks no CRC, and would read a damaged digit as another number. */
async function verify(members: Member[]): Promise<void> {
  const scratch = new Uint8Array(1 << 16)
  for (const member of members) {
    const source = await member.open()
    while ((await source.read(scratch)) > 0);
  }
}

async function sheetsOf(bytes: Uint8Array, file: string): Promise<Sheet[]> {
  const { default: readWorkbook } = await import('read-excel-file/universal')
  try {
    return await readWorkbook(new Uint8Array(bytes).buffer)
  } catch (error) {
    const cause = printable(String((error as Error).message).slice(0, 200))
    throw fileError(
      'MALFORMED_FILE',
      file,
      `the workbook cannot be read (${cause}). Save it again, or as CSV.`,
    )
  }
}

/** The sheet that was asked for, or else the only one that can hold the predictions. */
function chooseSheet(
  sheets: Sheet[],
  file: string,
  { options, named }: ReadContext,
): Sheet | undefined {
  const all = `The sheets are ${listed(sheets.map(({ sheet }) => sheet))}.`
  const wanted = options.sheet
  if (wanted !== undefined) {
    const found = sheets.find(({ sheet }) => loosely(sheet) === loosely(wanted))
    if (found) return found
    throw invalidOption(`${printable(file)}: there is no sheet ${quoted(wanted)}. ${all}`)
  }
  const names = writtenNames(named).map(loosely)
  const tests: ((rows: string[][]) => boolean)[] = [
    (rows) => rows.some((row) => row.some(Boolean)),
    (rows) => rows.filter((row) => row.some(isValue)).length > 1,
    (rows) => rows.some((row) => names.every((name) => row.includes(name))),
  ]
  let fitting = sheets
  for (const test of tests) {
    const passing = fitting.filter(({ data }) =>
      test(data.slice(0, SAMPLE_ROWS).map((row) => row.map((cell) => loosely(textOf(cell))))),
    )
    if (passing.length > 0) fitting = passing
  }
  if (fitting.length <= 1) return fitting[0]
  throw invalidOption(
    `${printable(file)}: several sheets could hold the predictions. Choose one with --sheet. ${all}`,
  )
}

function tableOf({ data }: Sheet, file: string, { options, named }: ReadContext): Table {
  const filled = [...data.keys()].filter(
    (row) => row >= (options.skip ?? 0) && data[row].some(isFilled),
  )
  const isComment = (row: number) =>
    /^#/.test(textOf(data[row][0])) && !data[row].slice(1).some(isFilled)
  const kept = filled.filter((row) => !isComment(row))
  // Empty columns to the left of the table are not counted by @N.
  const margin = kept.reduce(
    (least, row) => Math.min(least, data[row].findIndex(isFilled)),
    Infinity,
  )
  const records: Sampled[] = kept
    .slice(0, SAMPLE_ROWS)
    .map((row) => ({ cells: data[row].slice(margin).map(textOf), place: row + 1 }))
  const { columns, before, headerDoubt } = findLayout(records, {
    options,
    named,
    file,
    unit: 'row',
  })
  const rows = kept.slice(before)
  const points = columns.map((_, column) => {
    const cells = rows.slice(0, SAMPLE_ROWS).map((row) => data[row][margin + column])
    return options.decimal ?? pointOf(cells.filter((cell) => typeof cell === 'string'))
  })
  const table = memoryTable({
    columns,
    rows: rows.length,
    placeOf: (row) => rows[row] + 1,
    cell(row, column) {
      const cell = data[rows[row]][margin + column] ?? null
      if (cell instanceof Date) return textOf(cell)
      const hasComma = typeof cell === 'string' && points[column] === ',' && cell.includes(',')
      return hasComma ? (parseDecimal(cell, ',') ?? cell) : cell
    },
  })
  return { ...table, headerDoubt }
}

export async function openWorkbook(
  archive: Seekable,
  members: Member[],
  context: ReadContext,
): Promise<Table> {
  const parts = members.filter(({ name }) => /\.(?:xml|rels)$/.test(name))
  const size = parts.reduce((sum, part) => sum + part.size, 0)
  if (size > MAX_XML_BYTES || EXPANSION * size + 2 * archive.size > context.memory) {
    const remedy = size > MAX_XML_BYTES ? '' : ', or raise --memory'
    const problem = `a workbook is read whole, and this one unpacks to ${Math.ceil(size / 2 ** 20)} MB, which is too much. Save the sheet as CSV${remedy}.`
    throw fileError('LIMIT_EXCEEDED', archive.name, problem)
  }
  await verify(parts)
  const sheets = await sheetsOf(await archive.slice(0, archive.size), archive.name)
  const sheet = chooseSheet(sheets, archive.name, context) ?? { sheet: '', data: [] }
  return tableOf(sheet, archive.name, context)
}
