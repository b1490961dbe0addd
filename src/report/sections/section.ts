// A report's tables, as cells of text that a terminal or a page then lays out.

import type { Interval } from '../../metrics/interval.js'
import { metric } from '../format.js'

/** Cells hold users' text as it is: whatever shows them must escape it. */
export interface Section {
  /** The first cell is the title. */
  head: string[]
  rows: string[][]
  /** What it is about. A page folds the tables of one topic together. */
  topic?: string
  /** The heading of a further column that holds names, which are set left. */
  names?: string
  /** Whether the last column holds remarks, and not figures. */
  hasRemarks?: boolean
  notes?: string[]
  /** Headings of the columns that a narrow page may leave out, the least needed first. */
  spare?: string[]
  /** Indices of the rows to draw the eye to. */
  marked?: number[]
  /** For each row, the conditions that keep just its rows of the table. */
  filters?: string[][]
  /** One for each row. A page draws it in place of the second cell, which has it as text. */
  histograms?: Histogram[]
}

export interface Histogram {
  counts: number[]
  /** The first and last edges. */
  ends: [string, string]
}

/** With more models than this, each gets a row and not a column. */
export const MAX_SIDE_BY_SIDE = 3

export type Format = (value: number) => string

export function withInterval(
  value: number,
  interval: Interval | undefined,
  format: Format = metric,
): string {
  if (!interval || Number.isNaN(interval.lower)) return format(value)
  return `${format(value)} (${format(interval.lower)} to ${format(interval.upper)})`
}

/** A line of a table with a column for each model. It is left out if no model has its cell. */
export type Line<Subject> = [
  name: string,
  cell: (subject: Subject) => string | undefined,
  remark?: string,
]

/** A row for each subject. A column is left out if no subject has its cell. */
export function rowEach<Subject>(
  title: string,
  subjects: readonly Subject[],
  nameOf: (subject: Subject) => string,
  lines: Line<Subject>[],
): Section {
  const kept = lines.filter(([, cellOf]) => subjects.some((each) => cellOf(each) !== undefined))
  return {
    head: [title, ...kept.map(([name]) => name)],
    rows: subjects.map((each) => [nameOf(each), ...kept.map(([, cellOf]) => cellOf(each) ?? '')]),
  }
}

export function present(...notes: (string | false | undefined)[]): string[] {
  return notes.filter((note): note is string => !!note)
}

export function sideBySide<Subject extends { score: string }>(
  title: string,
  subjects: readonly Subject[],
  lines: Line<Subject>[],
  notes?: string[],
): Section {
  if (subjects.length > MAX_SIDE_BY_SIDE) {
    const remarks = lines.flatMap(([name, cellOf, remark]) =>
      remark && cellOf(subjects[0]) !== undefined ? `${name}: ${remark}.` : [],
    )
    const table = rowEach(title, subjects, ({ score }) => score, lines)
    return { ...table, notes: [...remarks, ...(notes ?? [])] }
  }
  const rows = lines.flatMap(([name, cellOf, remark = '']) => {
    const cells = subjects.map(cellOf)
    return cells.some((cell) => cell !== undefined)
      ? [[name, ...cells.map((cell) => cell ?? ''), remark]]
      : []
  })
  return { head: [title, ...subjects.map(({ score }) => score), ''], rows, hasRemarks: true, notes }
}

export function shown(value: number | undefined): string | undefined {
  return value === undefined ? undefined : metric(value)
}
