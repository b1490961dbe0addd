// Groups a run of rows by slot, where slot = 2 × range + class. A row's class is then the side it
// lies on, so an unweighted row is a bare score.

import { get, getVector, set } from '../memory'
import { clearCounts, countCells, countsToOffsets, scatter } from './counts'
import { pad, writeCells } from './keys'
import { CELLS, CLASSES, CURSORS, CUTS, INPUT, MAX_ROWS, OFFSETS, SLOTS, TRIE } from './layout'
import { BRANCH, descend, rootHigh, rootLow, rootShift } from './trie'

/** Rows whose scores and cells fit the first-level cache together. */
const BLOCK_ROWS: i32 = 1024

/**
 * Finds the slot of each score in INPUT, and each slot's start in OFFSETS.
 * Returns false if a score is NaN.
 */
export function assignSlots(rows: i32, cuts: i32): bool {
  assert(rows <= MAX_ROWS)
  const slots = 2 * (cuts + 1)
  clearCounts(OFFSETS, slots + 1)
  pad(INPUT, rows, 0)
  if (cuts === 0) return assignByClass(rows)
  for (let start = 0; start < rows; start += BLOCK_ROWS) {
    const count = min(BLOCK_ROWS, rows - start)
    const scores = INPUT + <usize>start * 8
    if (!writeCells(scores, count, rootLow, rootHigh, rootShift, CELLS)) return false
    assignBlock(start, count)
    inline.always(countCells(SLOTS + <usize>start * 4, count, OFFSETS))
  }
  countsToOffsets(OFFSETS, slots + 1)
  return true
}

function assignBlock(start: i32, count: i32): void {
  // A last pair that runs past the rows does no harm.
  for (let row = start, end = start + count; row < end; row += 2) {
    const cells = CELLS + <usize>(row - start) * 4
    const first = inline.always(slotOf(row, load<i32>(cells)))
    const second = inline.always(slotOf(row + 1, load<i32>(cells, 4)))
    set<i32>(SLOTS, row, first)
    set<i32>(SLOTS + 4, row, second)
  }
}

function slotOf(row: i32, rootCell: i32): i32 {
  const score = get<f64>(INPUT, row)
  let cell = <i32>get<u16>(TRIE, rootCell)
  if (cell >= BRANCH) {
    do cell = inline.always(descend(cell, score))
    while (cell >= BRANCH)
  }
  const range = cell + <i32>(score >= get<f64>(CUTS, cell))
  return 2 * range + <i32>get<u8>(CLASSES, row)
}

function assignByClass(rows: i32): bool {
  let positives = 0
  let unordered = i64x2.splat(0)
  for (let row = 0; row < rows; row++) {
    const scores = getVector<f64>(INPUT, row)
    unordered = v128.or(unordered, f64x2.ne(scores, scores))
    const side = get<u8>(CLASSES, row)
    set<i32>(SLOTS, row, side)
    positives += side
  }
  set<i32>(OFFSETS, 1, rows - positives)
  set<i32>(OFFSETS, 2, rows)
  return !v128.any_true(unordered)
}

/** Moves the column in INPUT to `target`, slot by slot, keeping the order within a slot. */
export function place(rows: i32, cuts: i32, target: usize): void {
  memory.copy(CURSORS, OFFSETS, <usize>(cuts + 1) * 8)
  inline.always(scatter<f64>(INPUT, SLOTS, rows, CURSORS, target))
}
