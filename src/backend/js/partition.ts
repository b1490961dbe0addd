import { type Backend, type Columns, FIELDS, MAX_CUTS, MAX_ROWS } from '../backend.js'
import type { Floats } from '../points.js'
import { cellOf, type Grid, gridOver } from './grid.js'

const CELLS_PER_CUT = 16

/** Finds each row's slot by a search among the cuts in its cell, then places the columns. */
export function createPartitioner(
  columns: Backend['columns'],
): Pick<Backend, 'partition' | 'place'> {
  const extra = new Float64Array(MAX_ROWS)
  let slotCount = 0
  const slots = new Uint16Array(MAX_ROWS)
  const offsets = new Uint32Array(2 * (MAX_CUTS + 1) + 1)
  const cursors = new Uint32Array(offsets.length)
  const cutsBefore = new Uint16Array(CELLS_PER_CUT * MAX_CUTS + 2)

  function indexCuts(cuts: Float64Array): Grid {
    const grid = gridOver(cuts, cuts.length, CELLS_PER_CUT * cuts.length)
    for (let cell = 0, cut = 0; cell <= grid.lastCell + 1; cell++) {
      while (cut < cuts.length && cellOf(grid, cuts[cut]) < cell) cut++
      cutsBefore[cell] = cut
    }
    return grid
  }

  function assignSlots({ keys, classes }: Columns, cuts: Float64Array): boolean {
    const grid = indexCuts(cuts)
    for (let row = 0; row < classes.length; row++) {
      const score = keys[row]
      if (Number.isNaN(score)) return false
      const cell = cellOf(grid, score)
      let range = cutsBefore[cell]
      for (let end = cutsBefore[cell + 1]; range < end; ) {
        const middle = (range + end) >> 1
        if (score >= cuts[middle]) range = middle + 1
        else end = middle
      }
      const slot = 2 * range + classes[row]
      slots[row] = slot
      offsets[slot + 1]++
    }
    return true
  }

  function place(values: Floats, target: Float64Array): void {
    for (let slot = 0; slot < slotCount; slot++) cursors[slot] = offsets[slot]
    for (let row = 0; row < values.length; row++) target[cursors[slots[row]]++] = values[row]
  }

  function partition(rows: Columns, cuts: Float64Array): Uint32Array | undefined {
    slotCount = 2 * (cuts.length + 1)
    offsets.fill(0, 0, slotCount + 1)
    if (!assignSlots(rows, cuts)) return undefined
    for (let slot = 0; slot < slotCount; slot++) offsets[slot + 1] += offsets[slot]
    for (const field of FIELDS) {
      const values = rows[field]
      if (values) place(values, columns[field])
    }
    return offsets
  }

  return {
    partition,
    place(values) {
      place(values, extra)
      return extra.subarray(0, values.length)
    },
  }
}
