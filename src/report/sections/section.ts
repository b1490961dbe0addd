// A report's tables, as cells of text that a terminal or a page then lays out.

import type { Interval } from '../../metrics/interval.js'
import { metric } from '../format.js'

/** Cells hold users' text as it is: whatever shows them must escape it. */
export interface Section {
  /** The first cell is the title. */
  head: string[]
  rows: string[][]
  /** Whether the last column holds remarks, and not figures. */
  hasRemarks?: boolean
  notes?: string[]
}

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

export function sideBySide<Subject extends { score: string }>(
  title: string,
  subjects: readonly Subject[],
  lines: Line<Subject>[],
  notes?: string[],
): Section {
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
