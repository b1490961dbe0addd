// Lines and tables for a terminal.

import { printable } from '../../text.js'
import { fitting, shortNames, widthOf } from '../names.js'
import type { Section } from '../sections/section.js'

export interface Style {
  bold(text: string): string
  dim(text: string): string
  accent(text: string): string
}

const asItIs = (text: string) => text
const coloured = (code: number) => (text: string) => text && `\x1b[${code}m${text}\x1b[0m`

export const PLAIN: Style = { bold: asItIs, dim: asItIs, accent: asItIs }
export const COLOURED: Style = { bold: coloured(1), dim: coloured(2), accent: coloured(36) }

const PAGE_WIDTH = 100
const MAX_NAME_WIDTH = 48
const [WIDE_GAP, NARROW_GAP] = [3, 2]

/** Breaks at spaces, and inside a word that is longer than a line. Leaves room for `indent`. */
export function wrapped(text: string, indent = 0): string[] {
  const lines: string[] = []
  let rest = [...printable(text)]
  for (;;) {
    const { length } = fitting(rest, PAGE_WIDTH - indent)
    if (length === rest.length) return [...lines, rest.join('')]
    const space = rest.lastIndexOf(' ', length)
    lines.push(rest.slice(0, space > 0 ? space : length).join(''))
    rest = rest.slice(space > 0 ? space + 1 : length)
  }
}

/** A heading, and then a cell for each row. */
type TextColumn = string[]

const columnWidth = (column: TextColumn) =>
  column.reduce((widest, cell) => Math.max(widest, widthOf(cell)), 0)

function fits(columns: TextColumn[], gap = NARROW_GAP): boolean {
  return columns.reduce((sum, column) => sum + gap + columnWidth(column), -gap) <= PAGE_WIDTH
}

/** Names are set left, and figures right. */
function tableLines(columns: TextColumn[], style: Style, { hasRemarks, names }: Section): string[] {
  const widths = columns.map(columnWidth)
  const between = ' '.repeat(fits(columns, WIDE_GAP) ? WIDE_GAP : NARROW_GAP)
  return columns[0].map((_, row) =>
    columns
      .map(({ [row]: cell }, column) => {
        if (hasRemarks && column === columns.length - 1) return style.dim(cell)
        const gap = ' '.repeat(widths[column] - widthOf(cell))
        const text = row === 0 ? style.bold(cell) : cell
        return column === 0 || columns[column][0] === names ? text + gap : gap + text
      })
      .join(between)
      .trimEnd(),
  )
}

/** As many tables as the figures need, each starting with the names. */
function split(names: TextColumn, figures: TextColumn[]): TextColumn[][] {
  const tables = [[names]]
  for (const column of figures) {
    const last = tables[tables.length - 1]
    if (last.length === 1 || fits([...last, column])) last.push(column)
    else tables.push([names, column])
  }
  return tables
}

/** Before it splits a table, it tries the title on a line of its own, and fewer spare columns. */
function narrowedLines([first, ...rest]: TextColumn[], section: Section, style: Style): string[] {
  const { spare = [] } = section
  const [title, ...rowNames] = first
  const heads = shortNames(
    rest.map(([head]) => head),
    MAX_NAME_WIDTH,
  )
  const figures = rest.map(([, ...cells], column) => [
    heads[column],
    ...shortNames(cells, MAX_NAME_WIDTH),
  ])
  const short = shortNames(rowNames, MAX_NAME_WIDTH)
  const without = (count: number) =>
    figures.filter(([head]) => !spare.slice(0, count).includes(head))
  const choices = Array.from({ length: spare.length + 1 }, (_, count) => without(count))
  const kept = choices.find((columns) => fits([short, ...columns])) ?? figures
  const isTitleAbove =
    widthOf(title) > MAX_NAME_WIDTH ||
    (fits([short, ...kept]) && !fits([[title, ...short], ...kept]))
  const names = [isTitleAbove ? '' : title, ...short]
  const leftOut = figures.filter((column) => !kept.includes(column)).map(([head]) => head)
  const note = `Left out for width, and in the JSON report: ${leftOut.join(', ')}.`
  return [
    ...(isTitleAbove ? wrapped(title).map(style.bold) : []),
    ...split(names, kept).flatMap((table, index) => [
      ...(index > 0 ? [''] : []),
      ...tableLines(table, style, section),
    ]),
    ...(leftOut.length > 0 ? wrapped(note).map(style.dim) : []),
  ]
}

export function sectionLines(section: Section, style: Style): string[] {
  const { head, rows, hasRemarks, notes = [] } = section
  const noteLines = (texts: string[]) => texts.flatMap((text) => wrapped(text)).map(style.dim)
  if (rows.length === 0) return noteLines(notes)
  const columns = head.map((_, column) =>
    [head, ...rows].map((cells) => printable(cells[column] ?? '')),
  )
  if (fits(columns)) return [...tableLines(columns, style, section), ...noteLines(notes)]
  if (!hasRemarks) return [...narrowedLines(columns, section, style), ...noteLines(notes)]
  const last = head.length - 1
  const remarks = rows.flatMap((cells) => (cells[last] ? `${cells[0]}: ${cells[last]}.` : []))
  return sectionLines(
    { ...section, head: head.slice(0, last), hasRemarks: false, notes: [...remarks, ...notes] },
    style,
  )
}
