// Tells the titles above a header, which may be passed over, from the rows of another table.

import { loosely } from '../text.js'
import { isValue } from './cells.js'

type Cells = readonly string[]

/** The cells that are filled. An earlier table may have another delimiter. */
function fieldsOf(cells: Cells): string[] {
  return cells.filter(Boolean).flatMap((cell) => {
    const pieces = cell.split(/\s*[,;|\s]\s*/)
    return !isValue(cell) && pieces.every(isValue) ? pieces : cell
  })
}

/** A letter for each field: v for a value, w for a word. */
const shapeOf = (fields: Cells) => fields.map((field) => (isValue(field) ? 'v' : 'w')).join('')

/** The place of the first line that is mostly values, or that has a value and others like it. */
function firstRegular(lines: readonly Cells[]): number {
  const fields = lines.map(fieldsOf)
  const shapes = fields.map(shapeOf)
  return shapes.findIndex((shape) => {
    const values = shape.replaceAll('w', '').length
    if (values === 0) return false
    if (values > 1 && 2 * values > shape.length) return true
    const starts = fields.filter((_, line) => shapes[line] === shape).map(([first]) => first)
    // As in `seed,7` and `folds,5`.
    const areSettings = shape === 'wv' && new Set(starts).size === starts.length
    return !areSettings && starts.length >= (shape[0] === 'v' ? 2 : 3)
  })
}

/**
 * The place of the first line with a cell that stands below one of the table's names, and suits it.
 */
function firstHeaded(lines: readonly Cells[], names: Cells, rows: readonly Cells[]): number {
  const columns = new Map(names.map((name, column) => [loosely(name), column]))
  return lines.findIndex((cells, line) =>
    lines[line - 1]?.some((name, at) => {
      const column = name ? columns.get(loosely(name)) : undefined
      if (column === undefined || !cells[at]) return false
      return rows.some(
        (row) => row[column] === cells[at] || (isValue(cells[at]) && isValue(row[column] ?? '')),
      )
    }),
  )
}

/** Which of the `lines` above a table first looks like a row of data, if any does. */
export function firstRowAmong(lines: readonly Cells[], names: Cells, rows: readonly Cells[]) {
  const found = [firstRegular(lines), firstHeaded(lines, names, rows)].filter((line) => line >= 0)
  return found.length > 0 ? Math.min(...found) : undefined
}
