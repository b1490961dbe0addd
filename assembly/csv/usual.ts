// Reads decimals of the usual form, two at a time: an optional minus, one digit, and perhaps the
// point and up to 30 more. The digits are taken in four groups, counted from the left, so each
// group always has the same scale:
//
//   0.123456 78901234 56789012 34567890
//   × 1e-6   × 1e-14  × 1e-22  × 1e-30
//
// The sum is found to about 70 bits, once a little too low and once a little too high. If both
// round to the same float64, so does the true value.

import { get, setVector } from '../memory'
import { NUMBERS, ROWS, TEXT } from './layout'
import { byteAt, fieldEnd, fieldStart, MINUS, ZERO } from './text'

const MAX_LENGTH: u32 = 32

// V8 rebuilds a vector constant each time it is used, so loading one is cheaper.
const ZEROS = memory.data<u8>([48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48], 16)
const NINES = memory.data<u8>([9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9], 16)
/** The point counts as a digit that must be zero. */
const FRONT_LIMITS = memory.data<u8>([9, 0, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9], 16)
/** 2561 is 10 × 256 + 1, which joins a pair of digits. 256 keeps the one before the point alone. */
const PAIR_FACTORS = memory.data<u16>([2561, 2561, 2561, 2561, 2561, 2561, 2561, 2561], 16)
const FRONT_PAIR_FACTORS = memory.data<u16>([256, 2561, 2561, 2561, 2561, 2561, 2561, 2561], 16)
const QUAD_FACTORS = memory.data<u16>([100, 1, 100, 1, 100, 1, 100, 1], 16)
const GROUP_FACTORS = memory.data<u16>([10000, 1, 10000, 1, 10000, 1, 10000, 1], 16)
/** Read from offset 32 - n, this keeps the first n of 32 bytes. */
const HEAD_MASKS = memory.data<i64>([-1, -1, -1, -1, 0, 0, 0, 0], 16)

/** Stores 1 / power in two parts. The first has 20 bits, so its products here are exact. */
function splitInverse(power: f64, coarse: usize, fine: usize): void {
  const leading = reinterpret<f64>(reinterpret<i64>(1 / power) & ((<i64>-1) << 33))
  v128.store(coarse, f64x2.splat(leading))
  v128.store(fine, f64x2.splat((1 - power * leading) / power))
}

/** Over twice what the roundings in the sum of the small terms can add up to. */
const MARGIN: f64 = 8 * f64.EPSILON

const FIRST_COARSE = memory.data(16, 16)
const SECOND_COARSE = memory.data(16, 16)
const FIRST_FINE = memory.data(16, 16)
const SECOND_FINE = memory.data(16, 16)
const THIRD = memory.data<f64>([1e-22, 1e-22], 16)
const FOURTH = memory.data<f64>([1e-30, 1e-30], 16)
const BELOW = memory.data<f64>([1 - MARGIN, 1 - MARGIN], 16)
const ABOVE = memory.data<f64>([1 + MARGIN, 1 + MARGIN], 16)
splitInverse(1e6, FIRST_COARSE, FIRST_FINE)
splitInverse(1e14, SECOND_COARSE, SECOND_FINE)

function times(values: v128, factors: usize): v128 {
  return f64x2.mul(values, v128.load(factors))
}

function quadsOf(digits: v128, pairFactors: usize): v128 {
  const pairs = i16x8.shr_u(i16x8.mul(digits, v128.load(pairFactors)), 8)
  return i32x4.dot_i16x8_s(pairs, v128.load(QUAD_FACTORS))
}

/**
 * The four digit groups of an unsigned decimal, which are negative unless it has the usual form.
 */
function groupsOf(start: i32, end: i32, frontZeros: v128): v128 {
  if (<u32>(end - start - 1) >= MAX_LENGTH) return i32x4.splat(-1)
  const text = TEXT + <usize>start
  const masks = HEAD_MASKS + MAX_LENGTH - <usize>(end - start)
  const front = v128.and(i8x16.sub(v128.load(text), frontZeros), v128.load(masks))
  const back = v128.and(i8x16.sub(v128.load(text, 16), v128.load(ZEROS)), v128.load(masks, 16))
  const excess = v128.or(
    i8x16.sub_sat_u(front, v128.load(FRONT_LIMITS)),
    i8x16.sub_sat_u(back, v128.load(NINES)),
  )
  if (v128.any_true(excess)) return i32x4.splat(-1)
  const quads = i16x8.narrow_i32x4_u(
    inline.always(quadsOf(front, FRONT_PAIR_FACTORS)),
    inline.always(quadsOf(back, PAIR_FACTORS)),
  )
  return i32x4.dot_i16x8_s(quads, v128.load(GROUP_FACTORS))
}

function upperHalf(integers: v128): v128 {
  return f64x2.convert_low_i32x4_s(v128.shuffle<i64>(integers, integers, 1, 1))
}

/** Two rows' groups as their two values, or NaN for one that is unusual or too close to call. */
function valuesOf(one: v128, other: v128): v128 {
  const leading = v128.shuffle<i32>(one, other, 0, 4, 1, 5)
  const trailing = v128.shuffle<i32>(one, other, 2, 6, 3, 7)
  const first = f64x2.convert_low_i32x4_s(leading)
  const second = upperHalf(leading)

  // Dekker's fast two-sum: `lost` is exactly what `sum` rounds away.
  const large = times(first, FIRST_COARSE)
  const small = times(second, SECOND_COARSE)
  const sum = f64x2.add(large, small)
  const lost = f64x2.sub(small, f64x2.sub(sum, large))
  const rest = f64x2.add(
    f64x2.add(times(first, FIRST_FINE), times(second, SECOND_FINE)),
    f64x2.add(
      times(f64x2.convert_low_i32x4_s(trailing), THIRD),
      times(upperHalf(trailing), FOURTH),
    ),
  )
  const low = f64x2.add(sum, f64x2.add(lost, times(rest, BELOW)))
  const high = f64x2.add(sum, f64x2.add(lost, times(rest, ABOVE)))
  // A true lane is all ones, which is a NaN.
  return v128.or(low, v128.or(f64x2.ne(low, high), f64x2.lt(low, f64x2.splat(0))))
}

/** Fills NUMBERS from one column, and returns whether it left any NaN. */
export function readUsual(rows: i32, column: i32, point: i32): bool {
  const frontZeros = i8x16.replace_lane(i8x16.splat(<i8>ZERO), 1, <i8>point)
  let unread = i64x2.splat(0)
  for (let row = 0; row < rows; row += 2) {
    const field = get<i32>(ROWS, row) + column
    const nextField = get<i32>(ROWS, min(row + 1, rows - 1)) + column
    const sign = <i32>(byteAt(fieldStart(field)) === MINUS)
    const nextSign = <i32>(byteAt(fieldStart(nextField)) === MINUS)
    const one = inline.always(
      groupsOf(fieldStart(field) + sign, inline.always(fieldEnd(field)), frontZeros),
    )
    const other = inline.always(
      groupsOf(fieldStart(nextField) + nextSign, inline.always(fieldEnd(nextField)), frontZeros),
    )
    const values = inline.always(valuesOf(one, other))
    unread = v128.or(unread, f64x2.ne(values, values))
    setVector<f64>(NUMBERS, row, v128.or(values, i64x2.shl(i64x2(sign, nextSign), 63)))
  }
  return v128.any_true(unread)
}
