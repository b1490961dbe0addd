// Lines and tables for a terminal.

import { printable } from '../../text.js'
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

const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60]/g
const COMBINING = /[\u0300-\u036f]/g

/** The terminal columns that unstyled text takes up. */
function widthOf(text: string): number {
  return text.length + (text.match(WIDE)?.length ?? 0) - (text.match(COMBINING)?.length ?? 0)
}

/** The first column is set left, and figures right. */
export function sectionLines(section: Section, style: Style): string[] {
  const [head, ...rows] = [section.head, ...section.rows].map((cells) => cells.map(printable))
  const notes = (section.notes ?? []).map((note) => style.dim(printable(note)))
  if (rows.length === 0) return notes
  const widths = head.map((title, column) =>
    rows.reduce((widest, row) => Math.max(widest, widthOf(row[column] ?? '')), widthOf(title)),
  )
  const line = (cells: string[], isHead: boolean) =>
    cells
      .map((cell, column) => {
        if (section.hasRemarks && column === head.length - 1) return style.dim(cell)
        const gap = ' '.repeat(widths[column] - widthOf(cell))
        const text = isHead ? style.bold(cell) : cell
        return column === 0 ? text + gap : gap + text
      })
      .join('   ')
      .trimEnd()
  return [line(head, true), ...rows.map((row) => line(row, false)), ...notes]
}
