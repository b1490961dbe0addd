// Finds a score's range, which is the number of cuts at or below it, without a binary search.
// A node lays a grid over some of the cuts. A cell with at most one cut in it holds the number of
// cuts before it, and one comparison settles the rest. A cell with more points to a finer node.
//
//   node:  low f64 | high f64 | shift i32 | address of its cells u32
//   cell:  u16, BRANCH + a node's number, or a number of cuts

import { get, set } from '../memory'
import { bitLength, cellOf, shiftFor } from './keys'
import { CUTS, MAX_CUTS, NODES, TRIE, TRIE_CELLS } from './layout'

export const BRANCH: i32 = 0x8000
const NODE_BYTES: usize = 32
const LOW: usize = 0
const HIGH: usize = 8
const SHIFT: usize = 16
const FIRST_CELL: usize = 20

// At least 16 cells a cut: few cells then hold two. Each level uses up six key bits or more.
const SPARE_BITS: i32 = 4

let nodesUsed: i32 = 0
let cellsUsed: i32 = 0

/** The root's grid. Its cells start at TRIE. */
export let rootLow: f64 = 0
export let rootHigh: f64 = 0
export let rootShift: i32 = 0

/** Indexes the ascending, distinct scores in CUTS. */
export function indexCuts(count: i32): void {
  assert(count > 0 && count <= MAX_CUTS)
  // No score is at or above NaN, so the top range needs no special case.
  set<f64>(CUTS, count, NaN)
  nodesUsed = 0
  cellsUsed = 0
  addNode(0, count)
  rootLow = load<f64>(NODES, LOW)
  rootHigh = load<f64>(NODES, HIGH)
  rootShift = load<i32>(NODES, SHIFT)
}

function addNode(first: i32, end: i32): i32 {
  const number = nodesUsed++
  const low = get<f64>(CUTS, first)
  const high = get<f64>(CUTS, end - 1)
  const shift = shiftFor(low, high, bitLength(end - first) + SPARE_BITS)
  const cellCount = cellOf(high, low, shift) + 1
  const cells = TRIE + <usize>cellsUsed * 2
  cellsUsed += cellCount
  assert(cellsUsed <= TRIE_CELLS)

  const node = NODES + <usize>number * NODE_BYTES
  store<f64>(node, low, LOW)
  store<f64>(node, high, HIGH)
  store<i32>(node, shift, SHIFT)
  store<usize>(node, cells, FIRST_CELL)

  let next = first
  for (let cell = 0; cell < cellCount; cell++) {
    const before = next
    while (next < end && cellOf(get<f64>(CUTS, next), low, shift) === cell) next++
    set<u16>(cells, cell, <u16>(next - before > 1 ? BRANCH + addNode(before, next) : before))
  }
  return number
}

/** The cell that `score` falls in, one level below the cell `branch`. */
export function descend(branch: i32, score: f64): i32 {
  const node = NODES + <usize>(branch - BRANCH) * NODE_BYTES
  const lows = v128.load64_zero(node, LOW)
  const highs = v128.load64_zero(node, HIGH)
  // The vector forms compile to one instruction each; the scalar ones branch.
  const clamped = f64x2.extract_lane(f64x2.pmin(f64x2.pmax(f64x2.splat(score), lows), highs), 0)
  const cell = inline.always(cellOf(clamped, load<f64>(node, LOW), load<i32>(node, SHIFT)))
  return get<u16>(load<usize>(node, FIRST_CELL), cell)
}
