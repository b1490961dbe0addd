// The three steps of a counting sort. Rows go four at a time, with their loads ahead of their
// stores: a load that follows a store to a computed address waits for that address.

import { bump, get, getVector, set, setVector } from '../memory'

export function clearCounts(counts: usize, length: i32): void {
  memory.fill(counts, 0, <usize>(length + 4) * 4)
}

/** Replaces each count by the sum of those before it, and returns the largest count. */
export function countsToOffsets(counts: usize, length: i32): i32 {
  const zero = i32x4.splat(0)
  let carry = zero
  let largest = zero
  for (let index = 0; index < length; index += 4) {
    const own = getVector<i32>(counts, index)
    largest = i32x4.max_s(largest, own)
    let sums = i32x4.add(own, v128.shuffle<i32>(zero, own, 3, 4, 5, 6))
    sums = i32x4.add(sums, v128.shuffle<i32>(zero, sums, 2, 3, 4, 5))
    setVector<i32>(counts, index, i32x4.add(carry, i32x4.sub(sums, own)))
    carry = i32x4.add(carry, v128.shuffle<i32>(sums, sums, 3, 3, 3, 3))
  }
  largest = i32x4.max_s(largest, v128.shuffle<i32>(largest, largest, 2, 3, 0, 1))
  return max(i32x4.extract_lane(largest, 0), i32x4.extract_lane(largest, 1))
}

/** Counts the rows in each cell. */
export function countCells(cells: usize, rows: i32, counts: usize): void {
  let row = 0
  for (; row + 4 <= rows; row += 4) {
    const at = cells + <usize>row * 4
    const first = load<i32>(at)
    const second = load<i32>(at, 4)
    const third = load<i32>(at, 8)
    const fourth = load<i32>(at, 12)
    bump(counts, first)
    bump(counts, second)
    bump(counts, third)
    bump(counts, fourth)
  }
  for (; row < rows; row++) bump(counts, get<i32>(cells, row))
}

/** Moves each value to where its cell's cursor points, and advances the cursor. */
export function scatter<T>(
  values: usize,
  cells: usize,
  rows: i32,
  cursors: usize,
  target: usize,
): void {
  let row = 0
  for (; row + 4 <= rows; row += 4) {
    const at = cells + <usize>row * 4
    const from = values + <usize>row * sizeof<T>()
    let first = load<i32>(at)
    let second = load<i32>(at, 4)
    let third = load<i32>(at, 8)
    let fourth = load<i32>(at, 12)
    const firstValue = load<T>(from)
    const secondValue = load<T>(from, sizeof<T>())
    const thirdValue = load<T>(from, 2 * sizeof<T>())
    const fourthValue = load<T>(from, 3 * sizeof<T>())
    first = bump(cursors, first)
    second = bump(cursors, second)
    third = bump(cursors, third)
    fourth = bump(cursors, fourth)
    set<T>(target, first, firstValue)
    set<T>(target, second, secondValue)
    set<T>(target, third, thirdValue)
    set<T>(target, fourth, fourthValue)
  }
  for (; row < rows; row++) set<T>(target, bump(cursors, get<i32>(cells, row)), get<T>(values, row))
}
