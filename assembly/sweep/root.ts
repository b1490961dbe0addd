// Settles nearly every row's slot in one look-up, in integers, and lists the rest for the trie.
//
// A score's position is its cell in the trie's root, with up to 16 finer bits below. Each cell has
// an entry in ROOT such that position + entry has the score's range from bit 17 up: passing the
// cell's cut carries into it. The low bits are 0 only at the position of the cut itself, and the
// sum is negative in a cell with several cuts. Those rows are in doubt.

import { listLanes } from '../lanes'
import { get, getVector, set, setVector } from '../memory'
import { cellOf, writeCells } from './keys'
import { CELLS, CUTS, ROOT, TRIE } from './layout'
import { BRANCH, buildTrie, rootHigh, rootLow, rootPivot, rootShift } from './trie'

const MAX_FINE_BITS: i32 = 16
const RANGE_BIT: i32 = MAX_FINE_BITS + 1
const DOUBT_MASK: i32 = i32.MIN_VALUE | ((1 << RANGE_BIT) - 1)

let fineBits: i32 = 0

/** Indexes the ascending, distinct scores in CUTS. */
export function indexCuts(count: i32): void {
  buildTrie(count)
  fineBits = min(MAX_FINE_BITS, rootShift)
  for (let cell = cellOf(rootHigh, rootLow, rootShift); cell >= 0; cell--) {
    set<i32>(ROOT, cell, entryOf(cell, count))
  }
}

/** A cut's position, or one past every cell if there is no such cut. */
function positionOf(cut: i32, cuts: i32): u32 {
  return cut < cuts
    ? cellOf(get<f64>(CUTS, cut) - rootPivot, rootLow, rootShift - fineBits)
    : u32.MAX_VALUE
}

function entryOf(cell: i32, cuts: i32): i32 {
  const start = cell << fineBits
  const end = (<u32>(cell + 1)) << fineBits
  const before = <i32>get<u16>(TRIE, cell)
  if (before >= BRANCH || positionOf(before + 1, cuts) < end) return i32.MIN_VALUE - start
  const cut = positionOf(before, cuts)
  return cut < end ? ((before + 1) << RANGE_BIT) - <i32>cut : (before << RANGE_BIT) + 1 - start
}

/** Writes the scores' positions to CELLS. Returns false if one is NaN. */
export function writePositions(scores: usize, count: i32): bool {
  return writeCells(scores, count, rootPivot, rootLow, rootHigh, rootShift - fineBits, CELLS)
}

/** What the trie's root holds for a row whose position is in CELLS. */
export function rootCellOf(row: i32): i32 {
  return get<u16>(TRIE, get<i32>(CELLS, row) >> fineBits)
}

function entryAt(row: i32, shift: i32): usize {
  return ROOT + <usize>(get<i32>(CELLS, row) >> shift) * 4
}

/** Fills `slots`, lists the rows in doubt in `doubts`, and returns their number. */
export function settleSlots(classes: usize, count: i32, slots: usize, doubts: usize): i32 {
  const shift = fineBits
  const masks = i32x4.splat(DOUBT_MASK)
  let listed = 0
  for (let row = 0; row < count; row += 4) {
    let entries = v128.load32_zero(entryAt(row, shift))
    entries = v128.load32_lane(entryAt(row + 1, shift), entries, 1)
    entries = v128.load32_lane(entryAt(row + 2, shift), entries, 2)
    entries = v128.load32_lane(entryAt(row + 3, shift), entries, 3)
    const sums = i32x4.add(entries, getVector<i32>(CELLS, row))
    const ranges = i32x4.shr_u(sums, RANGE_BIT)
    const sides = i32x4.extend_low_i16x8_u(v128.load8x8_u(classes + <usize>row))
    setVector<i32>(slots, row, i32x4.add(i32x4.add(ranges, ranges), sides))

    const inDoubt = i32x4.bitmask(i32x4.le_s(v128.and(sums, masks), i32x4.splat(0)))
    if (inDoubt !== 0) listed = inline.always(listLanes(inDoubt, row, doubts, listed))
  }
  return listed
}
