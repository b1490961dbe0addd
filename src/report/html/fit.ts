// Keeps the HTML report small enough to mail, whatever the number of models, classes or bins.

import { shortened } from '../../text.js'
import { cutRows } from '../sections/cut.js'
import type { Section } from '../sections/section.js'
import type { Maker } from './elements.js'

const MAX_ROWS = 100
const MAX_COLUMNS = 22
const MAX_CELL = 120
const MAX_NOTES = 10

export const bytesOf = (html: string) => new TextEncoder().encode(html).length

export function cutSection(section: Section): Section {
  const { head, rows, hasRemarks, names, marked, notes = [] } = cutRows(section, MAX_ROWS)
  const cutLine = (cells: string[]) =>
    cells
      .filter((_, column) => column < MAX_COLUMNS || (hasRemarks && column === head.length - 1))
      .map((cell) => shortened(cell, MAX_CELL))
  const isCut = cutLine(head).length < head.length
  return {
    head: cutLine(head),
    rows: rows.map(cutLine),
    hasRemarks,
    names,
    marked,
    notes: [
      ...notes.slice(-MAX_NOTES),
      ...(isCut ? ["The JSON report has this table's other columns."] : []),
    ],
  }
}

/** Takes out the children of `parent` that do not fit in `bytes`, and says how many they were. */
export function fitted(make: Maker, parent: HTMLElement, bytes: number): HTMLElement {
  let room = bytes
  let removed = 0
  for (const child of [...parent.children]) {
    const size = bytesOf(child.outerHTML)
    if (size <= room) room -= size
    else {
      child.remove()
      removed++
    }
  }
  const tag = parent.tagName === 'UL' ? 'li' : 'p'
  if (removed > 0)
    parent.append(make(tag, { class: 'note' }, `The JSON report has ${removed} more.`))
  return parent
}
