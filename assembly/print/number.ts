// Spells a float64 as JavaScript's `String` does. Each function writes at `at`, and returns where its
// text ends. It may leave other bytes beyond that end.

import { decimalExponent, shortestDigits } from './shortest'

const ZEROS: u64 = (0x30303030 << 32) | 0x30303030
/** Texts as they lie in memory, with the first letter in the lowest byte. */
const ZERO_POINT: u64 = (0x30303030 << 32) | 0x30302e30
const INFINITY: u64 = (0x7974696e << 32) | 0x69666e49
const NAN: u32 = 0x4e614e
const PLUS: u8 = 0x2b
const MINUS: u8 = 0x2d
const POINT: u8 = 0x2e
const LETTER_E: u8 = 0x65
const E8: u64 = 100_000_000
const E16: u64 = E8 * E8

/** A digit in each byte, the first in the lowest. Each step halves all groups by one multiplication. */
function eightDigits(value: u32): u64 {
  const upper = value / 10000
  const fours = <u64>upper | ((<u64>(value - upper * 10000)) << 32)
  const hundreds = ((fours * 10486) >> 20) & 0x7f0000007f
  const twos = hundreds | ((fours - hundreds * 100) << 16)
  const tens = ((twos * 103) >> 10) & 0x0f000f000f000f
  return tens | ((twos - tens * 10) << 8)
}

/** For a value below 10^8. */
function printWhole(at: usize, value: u32): usize {
  const digits = inline.always(eightDigits(value))
  const zeros = ctz(digits | ((<u64>1) << 56)) >> 3
  store<u64>(at, (digits | ZEROS) >> (8 * zeros))
  return at + 8 - <usize>zeros
}

/** Writes all 17 digits, but ends before the trailing zeros. */
function printDigits(at: usize, digits: u64): usize {
  const nine = <u32>(digits / E8)
  const first = nine / <u32>E8
  const middle = inline.always(eightDigits(nine - first * <u32>E8))
  const last = inline.always(eightDigits(<u32>(digits - <u64>nine * E8)))
  store<u8>(at, first | <u32>ZEROS)
  store<u64>(at, middle | ZEROS, 1)
  store<u64>(at, last | ZEROS, 9)
  return at + 17 - <usize>((last === 0 ? 64 + clz(middle) : clz(last)) >> 3)
}

/** Puts a point after the first `count` digits, unless there are no more. */
function insertPoint(at: usize, end: usize, count: i32): usize {
  const point = at + <usize>count
  if (end <= point) return point
  v128.store(point, v128.load(point), 1)
  store<u8>(point, POINT)
  return end + 1
}

function printPositive(at: usize, value: f64): usize {
  let digits = inline.always(shortestDigits(reinterpret<u64>(value)))
  const isShort = u64(digits < E16)
  digits *= 1 + 9 * isShort
  // How many digits stand before the point.
  let places = decimalExponent + 17 - <i32>isShort
  // Only subnormal floats have fewer than 16 digits.
  for (; digits < E16; places--) digits *= 10

  if (places > -6 && places <= 0) {
    store<u64>(at, ZERO_POINT)
    return inline.always(printDigits(at + <usize>(2 - places), digits))
  }
  const end = inline.always(printDigits(at, digits))
  if (places > 0 && places <= 21) {
    store<u64>(at, ZEROS, 17)
    return inline.always(insertPoint(at, end, places))
  }
  const mark = insertPoint(at, end, 1)
  store<u8>(mark, LETTER_E)
  store<u8>(mark, places > 0 ? PLUS : MINUS, 1)
  return printWhole(mark + 2, abs(places - 1))
}

export function printNumber(at: usize, value: f64): usize {
  store<u8>(at, MINUS)
  const start = at + usize(value < 0)
  const size = abs(value)
  if (size < <f64>E8 && size === floor(size)) return inline.always(printWhole(start, <i32>size))
  if (size < Infinity) return inline.always(printPositive(start, size))
  if (size === Infinity) {
    store<u64>(start, INFINITY)
    return start + 8
  }
  store<u32>(at, NAN)
  return at + 3
}
