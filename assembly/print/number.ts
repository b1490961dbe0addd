// Spells a float64 as JavaScript's `String` does. Each printer writes at `at`, and returns where
// its text ends. It may leave other bytes beyond that end.

import { get, set } from '../memory'
import { DIGITS, PLACES } from './layout'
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

/** The first four of eight digits in the low half, and the last four in the high half. */
function splitInFours(value: u32): u64 {
  const first = value / 10000
  return <u64>first | ((<u64>(value - first * 10000)) << 32)
}

/** Turns each lane's number into its four digits. 10486 / 2^20 is 1/100, and 103 / 2^10 is 1/10. */
function spellFours(fours: v128): v128 {
  const hundreds = i32x4.shr_u(i32x4.dot_i16x8_s(fours, i32x4.splat(10486)), 20)
  const rests = i16x8.sub(fours, i16x8.mul(hundreds, i16x8.splat(100)))
  const twos = v128.or(hundreds, i32x4.shl(rests, 16))
  const tens = i16x8.shr_u(i16x8.mul(twos, i16x8.splat(103)), 10)
  const ones = i16x8.sub(twos, i16x8.mul(tens, i16x8.splat(10)))
  return v128.or(tens, i16x8.shl(ones, 8))
}

/** For a value below 10^8. */
function printWhole(at: usize, value: u32): usize {
  const fours = i64x2.splat(inline.always(splitInFours(value)))
  const digits = <u64>i64x2.extract_lane(inline.always(spellFours(fours)), 0)
  const zeros = ctz(digits | ((<u64>1) << 56)) >> 3
  store<u64>(at, (digits | ZEROS) >> (8 * zeros))
  return at + 8 - <usize>zeros
}

/** Writes all 17 digits, but ends before the trailing zeros. */
function printDigits(at: usize, digits: u64): usize {
  const nine = <u32>(digits / E8)
  const first = nine / <u32>E8
  const middle = inline.always(splitInFours(nine - first * <u32>E8))
  const last = inline.always(splitInFours(<u32>(digits - <u64>nine * E8)))
  const rest = inline.always(spellFours(i64x2.replace_lane(i64x2.splat(middle), 1, last)))
  store<u8>(at, first | <u32>ZEROS)
  v128.store(at, v128.or(rest, i64x2.splat(ZEROS)), 1)
  const nonzero = i8x16.bitmask(i8x16.gt_s(rest, i8x16.splat(0)))
  return at + 33 - <usize>clz(nonzero)
}

/** Puts a point after the first `count` digits, unless there are no more. */
function insertPoint(at: usize, end: usize, count: i32): usize {
  const point = at + <usize>count
  if (end <= point) return point
  v128.store(point, v128.load(point), 1)
  store<u8>(point, POINT)
  return end + 1
}

function isSmallWhole(size: f64): bool {
  return size < <f64>E8 && size === floor(size)
}

/** Fills a row of DIGITS and PLACES, if `printNumber` will need it. */
export function findDigits(row: i32, value: f64): void {
  const size = abs(value)
  if (inline.always(isSmallWhole(size)) || !(size < Infinity)) return
  let digits = inline.always(shortestDigits(reinterpret<u64>(size)))
  const isShort = u64(digits < E16)
  digits *= 1 + 9 * isShort
  let places = decimalExponent + 17 - <i32>isShort
  // Only subnormal floats have fewer than 16 digits.
  for (; digits < E16; places--) digits *= 10
  set<u64>(DIGITS, row, digits)
  set<i32>(PLACES, row, places)
}

function printDecimal(at: usize, digits: u64, places: i32): usize {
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

export function printNumber(at: usize, row: i32, value: f64): usize {
  store<u8>(at, MINUS)
  const start = at + usize(value < 0)
  const size = abs(value)
  if (inline.always(isSmallWhole(size))) return inline.always(printWhole(start, <i32>size))
  if (size < Infinity)
    return inline.always(printDecimal(start, get<u64>(DIGITS, row), get<i32>(PLACES, row)))
  if (size === Infinity) {
    store<u64>(start, INFINITY)
    return start + 8
  }
  store<u32>(at, NAN)
  return at + 3
}
