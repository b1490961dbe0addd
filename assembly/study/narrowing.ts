// Copies a column of float64 to RESULT in fewer bytes, if that changes no bit of any value. The
// three elements after the column must be 0.

import { getVector, setVector } from '../memory'
import { RESULT } from './layout'

/** Narrows to u32. Returns the bitwise OR of all the values, or -1 if one does not fit. */
export function narrowToWholes(column: usize, rows: i32): f64 {
  // Adding 2^52 leaves a whole number in a float's low bits.
  const shift = f64x2.splat(4503599627370496)
  const lowBits = i64x2.splat(0xffffffff)
  let seen = i32x4.splat(0)
  for (let row = 0; row < rows; row += 4) {
    const first = getVector<f64>(column, row)
    const second = getVector<f64>(column + 16, row)
    const firstWholes = v128.and(f64x2.add(first, shift), lowBits)
    const secondWholes = v128.and(f64x2.add(second, shift), lowBits)
    const firstChange = v128.xor(f64x2.sub(v128.or(firstWholes, shift), shift), first)
    const secondChange = v128.xor(f64x2.sub(v128.or(secondWholes, shift), shift), second)
    if (v128.any_true(v128.or(firstChange, secondChange))) return -1
    const wholes = v128.shuffle<i32>(firstWholes, secondWholes, 0, 2, 4, 6)
    setVector<i32>(RESULT, row, wholes)
    seen = v128.or(seen, wholes)
  }
  seen = v128.or(seen, v128.shuffle<i32>(seen, seen, 2, 3, 0, 1))
  return <f64>(<u32>(i32x4.extract_lane(seen, 0) | i32x4.extract_lane(seen, 1)))
}

/** Narrows the u32 values in RESULT to u16, in place. */
export function packShorts(rows: i32): void {
  for (let row = 0; row < rows; row += 8)
    setVector<u16>(
      RESULT,
      row,
      i16x8.narrow_i32x4_u(getVector<i32>(RESULT, row), getVector<i32>(RESULT + 16, row)),
    )
}

export function narrowToFloats(column: usize, rows: i32): bool {
  for (let row = 0; row < rows; row += 4) {
    const first = getVector<f64>(column, row)
    const second = getVector<f64>(column + 16, row)
    const firstFloats = f32x4.demote_f64x2_zero(first)
    const secondFloats = f32x4.demote_f64x2_zero(second)
    const firstChange = f64x2.ne(f64x2.promote_low_f32x4(firstFloats), first)
    if (
      v128.any_true(v128.or(firstChange, f64x2.ne(f64x2.promote_low_f32x4(secondFloats), second)))
    )
      return false
    setVector<f32>(RESULT, row, v128.shuffle<i64>(firstFloats, secondFloats, 0, 2))
  }
  return true
}
