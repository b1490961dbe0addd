// Groups a run of rows by slot, where slot = 2 × range + class. A row's class is then the side it
// lies on, so an unweighted row is a bare score.

import { bump, get, getVector, set } from '../memory'
import { clearCounts, countsToOffsets } from './counts'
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
    assignBlock(scores, CLASSES + <usize>start, count, SLOTS + <usize>start * 2)
  }
  countsToOffsets(OFFSETS, slots + 1)
  return true
}

function assignBlock(scores: usize, classes: usize, count: i32, slots: usize): void {
  for (let row = 0; row < count; row++) {
    const score = get<f64>(scores, row)
    let cell = <i32>get<u16>(TRIE, get<i32>(CELLS, row))
    while (cell >= BRANCH) cell = inline.always(descend(cell, score))
    const range = cell + <i32>(score >= get<f64>(CUTS, cell))
    const slot = 2 * range + <i32>get<u8>(classes, row)
    set<u16>(slots, row, <u16>slot)
    bump(OFFSETS, slot)
  }
}

function assignByClass(rows: i32): bool {
  let positives = 0
  let unordered = i64x2.splat(0)
  for (let row = 0; row < rows; row++) {
    const scores = getVector<f64>(INPUT, row)
    unordered = v128.or(unordered, f64x2.ne(scores, scores))
    const side = get<u8>(CLASSES, row)
    set<u16>(SLOTS, row, side)
    positives += side
  }
  set<i32>(OFFSETS, 1, rows - positives)
  set<i32>(OFFSETS, 2, rows)
  return !v128.any_true(unordered)
}

/** Moves the column in INPUT to `target`, slot by slot, keeping the order within a slot. */
export function place(rows: i32, cuts: i32, target: usize): void {
  memory.copy(CURSORS, OFFSETS, <usize>(cuts + 1) * 8)
  for (let row = 0; row < rows; row++) {
    set<u64>(target, bump(CURSORS, get<u16>(SLOTS, row)), get<u64>(INPUT, row))
  }
}
