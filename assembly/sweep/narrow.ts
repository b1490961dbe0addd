// The grid of keys.ts for float32 scores, whose keys have 32 bits and go four at a time.

import { get, getVector, setVector } from '../memory'
import { gridBits } from './filing'
import { bitLength } from './keys'
import { CELLS, NARROW } from './layout'

function keysAt(row: i32): v128 {
  // Adding zero turns -0 into 0. Negative floats grow as their bits fall, so those are flipped.
  const bits = f32x4.add(getVector<f32>(NARROW, row), f32x4.splat(0))
  return v128.xor(bits, i32x4.shr_u(i32x4.shr_s(bits, 31), 1))
}

/** Writes the cell of each row in NARROW, and returns the number of cells. */
export function layNarrowCells(rows: i32, filed: i32): i32 {
  setVector<f32>(NARROW, rows, f32x4.splat(get<f32>(NARROW, 0)))
  let lows = keysAt(0)
  let highs = lows
  for (let row = 0; row < rows; row += 4) {
    const keys = inline.always(keysAt(row))
    setVector<i32>(CELLS, row, keys)
    lows = i32x4.min_s(lows, keys)
    highs = i32x4.max_s(highs, keys)
  }
  lows = i32x4.min_s(lows, v128.shuffle<i32>(lows, lows, 2, 3, 0, 1))
  highs = i32x4.max_s(highs, v128.shuffle<i32>(highs, highs, 2, 3, 0, 1))
  const low = min(i32x4.extract_lane(lows, 0), i32x4.extract_lane(lows, 1))
  const span = max(i32x4.extract_lane(highs, 0), i32x4.extract_lane(highs, 1)) - low
  const shift = max(0, bitLength(span) - gridBits(filed))
  const origin = i32x4.splat(low)
  for (let row = 0; row < rows; row += 4) {
    setVector<i32>(CELLS, row, i32x4.shr_u(i32x4.sub(getVector<i32>(CELLS, row), origin), shift))
  }
  return (span >>> shift) + 1
}
