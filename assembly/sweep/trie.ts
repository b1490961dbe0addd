// Finds a score's range, which is the number of cuts at or below it, without a binary search.
// A node lays a grid over some of the cuts. A cell with at most two cuts in it, as many as a common
// score has, holds the number of cuts before it, and one comparison with both settles the rest.
// A cell with more points to a finer node.
//
// A node may lay its grid over score - pivot, whose keys are dense near the pivot and even far from
// it. That suits probabilities that pile up ever closer to 1, and logits that straddle 0.
//
//   node:  pivot f64 | low f64 | high f64 | shift i32 | address of its cells u32
//   cell:  u16, BRANCH + a node's number, or a number of cuts

import { get, getVector, set, setVector } from '../memory'
import { bitLength, cellOf, keyOf, scoreOf, shiftFor } from './keys'
import { CUTS, MAX_CUTS, NODES, TRIE, TRIE_CELLS } from './layout'

export const BRANCH_BIT: i32 = 15
export const BRANCH: i32 = 1 << BRANCH_BIT
const NODE_BYTES: usize = 32
const PIVOT: usize = 0
const LOW: usize = 8
const HIGH: usize = 16
const SHIFT: usize = 24
const FIRST_CELL: usize = 28

// At least 16 cells a cut: few cells then hold several. Each level without a pivot uses up six key
// bits or more, which bounds the depth.
const SPARE_BITS: i32 = 4

let nodesUsed: i32 = 0
let cellsUsed: i32 = 0

/** The root's grid. Its cells start at TRIE. */
export let rootPivot: f64 = 0
export let rootLow: f64 = 0
export let rootHigh: f64 = 0
export let rootShift: i32 = 0

/** Indexes the ascending, distinct scores in CUTS. */
export function buildTrie(count: i32): void {
  assert(count > 0 && count <= MAX_CUTS, 'no cuts or too many cuts')
  // No score is at or above NaN, so the top range needs no special case.
  setVector<f64>(CUTS, count, f64x2.splat(NaN))
  nodesUsed = 0
  cellsUsed = 0
  addNode(0, count, 0)
  rootPivot = load<f64>(NODES, PIVOT)
  rootLow = load<f64>(NODES, LOW)
  rootHigh = load<f64>(NODES, HIGH)
  rootShift = load<i32>(NODES, SHIFT)
}

/** The root's grid extends a little past its cuts, so scores beyond them are not taken for ties. */
function layGrid(node: usize, first: i32, end: i32, pivot: f64): void {
  const lowKey = keyOf(get<f64>(CUTS, first) - pivot)
  const highKey = keyOf(get<f64>(CUTS, end - 1) - pivot)
  const margin = node === NODES ? ((highKey - lowKey) >>> 16) + 1 : 0
  const low = scoreOf(max(lowKey - margin, keyOf(-Infinity)))
  const high = scoreOf(min(highKey + margin, keyOf(Infinity)))
  store<f64>(node, pivot, PIVOT)
  store<f64>(node, low, LOW)
  store<f64>(node, high, HIGH)
  store<i32>(node, shiftFor(low, high, bitLength(end - first) + SPARE_BITS), SHIFT)
}

function cellIn(node: usize, score: f64): i32 {
  const offsets = f64x2.splat(score - load<f64>(node, PIVOT))
  // The vector forms compile to one instruction each; the scalar ones branch.
  const clamped = f64x2.pmin(
    f64x2.pmax(offsets, v128.load64_zero(node, LOW)),
    v128.load64_zero(node, HIGH),
  )
  return inline.always(
    cellOf(f64x2.extract_lane(clamped, 0), load<f64>(node, LOW), load<i32>(node, SHIFT)),
  )
}

/** How many cuts share a cell with the one before. */
function crowdedCuts(node: usize, first: i32, end: i32): i32 {
  let crowded = 0
  for (let cut = first + 1; cut < end; cut++) {
    crowded += <i32>(cellIn(node, get<f64>(CUTS, cut)) === cellIn(node, get<f64>(CUTS, cut - 1)))
  }
  return crowded
}

function chooseGrid(node: usize, first: i32, end: i32, depth: i32): void {
  layGrid(node, first, end, 0)
  const low = get<f64>(CUTS, first)
  const high = get<f64>(CUTS, end - 1)
  const pivot = depth === 0 ? low - (high - low) : high + abs(high) * f64.EPSILON
  if (depth > 1 || !(abs(pivot) < Infinity)) return
  const withoutPivot = crowdedCuts(node, first, end)
  layGrid(node, first, end, pivot)
  if (crowdedCuts(node, first, end) >= withoutPivot) layGrid(node, first, end, 0)
}

function addNode(first: i32, end: i32, depth: i32): i32 {
  const number = nodesUsed++
  const node = NODES + <usize>number * NODE_BYTES
  chooseGrid(node, first, end, depth)
  const cellCount = cellIn(node, Infinity) + 1
  const cells = TRIE + <usize>cellsUsed * 2
  cellsUsed += cellCount
  assert(cellsUsed <= TRIE_CELLS, 'the trie is full')
  store<usize>(node, cells, FIRST_CELL)

  let next = first
  for (let cell = 0; cell < cellCount; cell++) {
    const before = next
    while (next < end && cellIn(node, get<f64>(CUTS, next)) === cell) next++
    set<u16>(
      cells,
      cell,
      <u16>(next - before > 2 ? BRANCH + addNode(before, next, depth + 1) : before),
    )
  }
  return number
}

/** The cell that `score` falls in, one level below the cell `branch`. */
export function descend(branch: i32, score: f64): i32 {
  const node = NODES + <usize>(branch - BRANCH) * NODE_BYTES
  return get<u16>(load<usize>(node, FIRST_CELL), inline.always(cellIn(node, score)))
}

/** The range of a score whose descent has ended at `leaf`. */
export function rangeAt(leaf: i32, score: v128): i32 {
  return leaf + popcnt(i64x2.bitmask(f64x2.ge(score, getVector<f64>(CUTS, leaf))))
}
