// Lists the true lanes of a comparison without a branch on each.

import { getVector, set, setVector } from './memory'

/** For each mask of four lanes, the numbers of those that are set. */
const SET_LANES = memory.data(16 * 16, 16)
for (let mask = 0; mask < 16; mask++) {
  for (let left = mask, at = 4 * mask; left !== 0; left &= left - 1)
    set<i32>(SET_LANES, at++, ctz(left))
}

/**
 * Appends `first` + lane for each bit of `mask`, and returns the list's new length. It writes a
 * little past that.
 */
export function listLanes(mask: i32, first: i32, list: usize, length: i32): i32 {
  setVector<i32>(list, length, i32x4.add(i32x4.splat(first), getVector<v128>(SET_LANES, mask)))
  return length + popcnt(mask)
}
