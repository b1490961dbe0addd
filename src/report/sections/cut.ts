// The one rule by which a long table loses rows, where a report must be small.

import { grouped } from '../../text.js'
import type { Section } from './section.js'

/** A table's averages come last, so they are kept. */
const LAST_ROWS = 3

/** Keeps `most` rows, in order. The last few are chosen first, then the marked, then the earliest. */
export function cutRows(section: Section, most: number): Section {
  const { rows, marked = [], notes = [] } = section
  if (rows.length <= most) return section
  const all = [...rows.keys()]
  const kept = new Set([...new Set([...all.slice(-LAST_ROWS), ...marked, ...all])].slice(0, most))
  const shown = all.flatMap((row) =>
    kept.has(row) ? [rows[row]] : row === 0 || kept.has(row - 1) ? [['…']] : [],
  )
  const keptMarked = marked.filter((row) => kept.has(row))
  const which =
    keptMarked.length < marked.length
      ? `${keptMarked.length} of the ${grouped(marked.length)}`
      : 'all'
  const note = `These are ${most} of the table's ${grouped(rows.length)} rows${marked.length > 0 ? `, including ${which} that are marked` : ''}. The JSON report has the rest.`
  return {
    ...section,
    rows: shown,
    marked: keptMarked.map((row) => shown.indexOf(rows[row])),
    notes: [...notes, note],
  }
}
