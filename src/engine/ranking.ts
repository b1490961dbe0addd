// The sweep with the rows' own numbers riding along, for figures that must know which row is where.

import type { Backend, Rows } from '../backend/backend.js'
import { withSweep } from './sweep.js'

export interface RowOrder {
  /** Row numbers, highest score first. */
  order: Uint32Array
  /** For each distinct score, the place in `order` after its last row. */
  tieEnds: Uint32Array
}

export function rankRows(
  backend: Backend,
  { classes, scores }: Pick<Rows, 'classes' | 'scores'>,
): RowOrder {
  const ids = new Float64Array(classes.length)
  for (let row = 0; row < ids.length; row++) ids[row] = row
  const order = new Uint32Array(ids.length)
  const tieEnds = new Uint32Array(ids.length)
  let placed = 0
  let ties = 0

  withSweep(backend, { classes, scores, ids }, (sweep) => {
    for (const range of sweep.ranges()) {
      if (range.tie) {
        for (const piece of range.tie.pieces()) {
          order.set(piece.ids as Float64Array, placed)
          placed += piece.classes.length
        }
        tieEnds[ties++] = placed
        continue
      }
      const sorted = backend.sort(range)
      const count = range.negatives + range.positives
      for (let rank = 0; rank < count; rank++) {
        order[placed++] = backend.columns.ids[sorted.rows[rank]]
        if (rank + 1 === count || sorted.scores[rank + 1] < sorted.scores[rank])
          tieEnds[ties++] = placed
      }
    }
  })
  return { order, tieEnds: tieEnds.subarray(0, ties) }
}
