// The keys of groups and ids, as src/engine/keys.ts makes them.

import { get, set } from '../memory'
import { SCORES } from '../sweep/layout'
import { ABOVE, FIRSTS, MEMBERS } from './layout'

/** The hash table borrows ABOVE, since no cells are dealt meanwhile. */
const TABLE: usize = ABOVE

/**
 * Numbers the distinct keys in SCORES, and returns how many there are. MEMBERS gets each row's
 * number, and FIRSTS each number's first row.
 */
export function numberKeys(rows: i32): i32 {
  const shift = clz(rows) - 1
  const mask = <i32>(u32.MAX_VALUE >>> shift)
  memory.fill(TABLE, 255, <usize>(mask + 1) * 4)
  let count = 0
  for (let row = 0; row < rows; row++) {
    const key = get<u64>(SCORES, row)
    let place = <i32>((<u32>(key ^ (key >> 32)) * 0x9e3779b1) >>> shift)
    // An empty place holds -1, which `min` turns into this row. That saves a branch on whether the
    // key is new, which would often be mispredicted.
    let first = <i32>min(get<u32>(TABLE, place), <u32>row)
    while (get<u64>(SCORES, first) !== key) {
      place = (place + 1) & mask
      first = <i32>min(get<u32>(TABLE, place), <u32>row)
    }
    set<i32>(TABLE, place, first)
    set<i32>(FIRSTS, count, row)
    set<i32>(MEMBERS, row, count)
    set<i32>(MEMBERS, row, get<i32>(MEMBERS, first))
    count += <i32>(first === row)
  }
  return count
}
