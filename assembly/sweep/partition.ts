// Groups a run of rows by slot, where slot = 2 × range + class. A row's class is then the side it
// lies on, so an unweighted row is a bare score.

import { get, getVector, set } from '../memory'
import { clearCounts, countCells, countsToOffsets, scatter } from './counts'
import { pad, writeCells } from './keys'
import {
  CELLS,
  CLASSES,
  CURSORS,
  CUTS,
  INPUT,
  MAX_ROWS,
  OFFSETS,
  RECORDS,
  SLOTS,
  TRIE,
} from './layout'
import { BRANCH, BRANCH_BIT, descend, rootHigh, rootLow, rootShift } from './trie'

/** Rows whose scores and cells fit the first-level cache together. */
const BLOCK_ROWS: i32 = 1024
/** Nothing is sorted meanwhile. */
const WAITING: usize = RECORDS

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

/** Replaces the root's cells, in CELLS, by the trie's last ones. */
function findLeaves(scores: usize, count: i32): void {
  // Which rows go deeper is a coin toss, so they are listed without a branch, level by level.
  let waiting = 0
  for (let row = 0; row < count; row++) {
    set<i32>(WAITING, waiting, row)
    waiting += get<i32>(CELLS, row) >> BRANCH_BIT
  }
  while (waiting > 0) {
    for (let index = 0; index < waiting; index++) {
      const row = get<i32>(WAITING, index)
      set<i32>(CELLS, row, inline.always(descend(get<i32>(CELLS, row), get<f64>(scores, row))))
    }
    const listed = waiting
    waiting = 0
    for (let index = 0; index < listed; index++) {
      const row = get<i32>(WAITING, index)
      const goesDeeper = get<i32>(CELLS, row) >> BRANCH_BIT
      set<i32>(WAITING, waiting, row)
      waiting += goesDeeper
    }
  }
}

function assignBlock(start: i32, count: i32): void {
  const scores = INPUT + <usize>start * 8
  // A last pair that runs past the rows does no harm.
  let seen = 0
  for (let row = 0; row < count; row += 2) {
    const first = <i32>get<u16>(TRIE, get<i32>(CELLS, row))
    const second = <i32>get<u16>(TRIE, get<i32>(CELLS + 4, row))
    set<i32>(CELLS, row, first)
    set<i32>(CELLS + 4, row, second)
    seen |= first | second
  }
  if (seen >= BRANCH) findLeaves(scores, count + (count & 1))

  const classes = CLASSES + <usize>start
  const slots = SLOTS + <usize>start * 4
  for (let row = 0; row < count; row += 2) {
    const leaves = v128.load64_zero(CELLS + <usize>row * 4)
    const firstCut = v128.load64_zero(CUTS + <usize>get<i32>(CELLS, row) * 8)
    const cuts = v128.load64_lane(CUTS + <usize>get<i32>(CELLS + 4, row) * 8, firstCut, 1)
    // A true lane is -1.
    const isAbove = f64x2.ge(getVector<f64>(scores, row), cuts)
    const ranges = i32x4.sub(leaves, v128.shuffle<i32>(isAbove, isAbove, 0, 2, 0, 2))
    const sides = i32x4.extend_low_i16x8_u(v128.load8x8_u(classes + <usize>row))
    v128.store64_lane(slots + <usize>row * 4, i32x4.add(i32x4.add(ranges, ranges), sides), 0)
  }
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
