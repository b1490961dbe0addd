// Groups a run of rows by slot, where slot = 2 × range + class. A row's class is then the side it
// lies on, so an unweighted row is a bare score.

import { get, getVector, set } from '../memory'
import { clearCounts, countCells, countsToOffsets, scatter } from './counts'
import { pad, widen } from './keys'
import { CLASSES, CURSORS, INPUT, MAX_ROWS, NARROW, OFFSETS, RECORDS, SLOTS } from './layout'
import { rootCellOf, settleSlots, writePositions } from './root'
import { BRANCH, BRANCH_BIT, descend, rangeAt } from './trie'

/** Rows whose scores and cells fit the first-level cache together. */
const BLOCK_ROWS: i32 = 1024
/** Borrows RECORDS, since nothing is sorted meanwhile. */
const DOUBTS: usize = RECORDS
const LEAVES: usize = DOUBTS + BLOCK_ROWS * 4 + 64
const WAITING: usize = LEAVES + BLOCK_ROWS * 4 + 64

/**
 * Finds the slot of each score in INPUT, and each slot's start in OFFSETS.
 * `narrow` is 0, or the address of float32 scores to take instead. Returns false if a score is NaN.
 */
export function assignSlots(rows: i32, cuts: i32, narrow: usize): bool {
  assert(rows <= MAX_ROWS, 'too many rows')
  const slots = 2 * (cuts + 1)
  clearCounts(OFFSETS, slots + 1)
  if (narrow && cuts === 0) widen(narrow, rows, INPUT)
  pad(INPUT, rows, 0)
  if (cuts === 0) return assignByClass(rows)
  for (let start = 0; start < rows; start += BLOCK_ROWS) {
    const count = min(BLOCK_ROWS, rows - start)
    const scores = narrow ? INPUT : INPUT + <usize>start * 8
    if (narrow) {
      // Widened a block at a time, so that the wide scores stay in the cache.
      widen(narrow + <usize>start * 4, count, INPUT)
      pad(INPUT, count, 0)
    }
    const classes = CLASSES + <usize>start
    const blockSlots = SLOTS + <usize>start * 4
    if (!writePositions(scores, count)) return false
    const doubts = settleSlots(classes, count, blockSlots, DOUBTS)
    if (doubts > 0) settleDoubts(doubts, scores, classes, blockSlots)
    inline.always(countCells(blockSlots, count, OFFSETS))
  }
  countsToOffsets(OFFSETS, slots + 1)
  return true
}

/** Takes the LEAVES that are branches one level down. Returns whether some are branches still. */
function descendAll(doubts: i32, scores: usize): bool {
  // A branch on which rows go deeper would often be mispredicted, so they are listed first.
  let waiting = 0
  for (let index = 0; index < doubts; index++) {
    const goesDeeper = get<i32>(LEAVES, index) >> BRANCH_BIT
    set<i32>(WAITING, waiting, index)
    waiting += goesDeeper
  }
  let seen = 0
  for (let place = 0; place < waiting; place++) {
    const index = get<i32>(WAITING, place)
    const score = get<f64>(scores, get<i32>(DOUBTS, index))
    const cell = inline.always(descend(get<i32>(LEAVES, index), score))
    set<i32>(LEAVES, index, cell)
    seen |= cell
  }
  return seen >= BRANCH
}

/** Finds the slots of the rows in DOUBTS. The few that lie past the last row do no harm. */
function settleDoubts(doubts: i32, scores: usize, classes: usize, slots: usize): void {
  let seen = 0
  for (let index = 0; index < doubts; index++) {
    const leaf = inline.always(rootCellOf(get<i32>(DOUBTS, index)))
    set<i32>(LEAVES, index, leaf)
    seen |= leaf
  }
  let hasBranches = seen >= BRANCH
  while (hasBranches) hasBranches = descendAll(doubts, scores)
  for (let index = 0; index < doubts; index++) {
    const row = get<i32>(DOUBTS, index)
    const score = v128.load64_splat(scores + <usize>row * 8)
    const range = inline.always(rangeAt(get<i32>(LEAVES, index), score))
    set<i32>(slots, row, 2 * range + get<u8>(classes, row))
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

/** The same for a float32 column, which goes to NARROW. */
export function placeNarrow(rows: i32, cuts: i32, source: usize): void {
  memory.copy(CURSORS, OFFSETS, <usize>(cuts + 1) * 8)
  inline.always(scatter<f32>(source, SLOTS, rows, CURSORS, NARROW))
}
