// Reads a column of decimals. Whatever is not plainly one becomes NaN, for the caller to look at.

import { get, set } from '../memory'
import { CODES, NUMBERS, ROWS, TEXT } from './layout'
import { CUT_MARGIN, round, UNDECIDED, WHOLE_MARGIN } from './round'
import { byteAt, fieldEnd, fieldStart, MINUS, QUOTE, SPACE, TAB, ZERO } from './text'
import { readUsual } from './usual'

const PLUS: i32 = 0x2b
const PERCENT: i32 = 0x25
const LOWER_E: i32 = 0x65
const CASE_BIT: i32 = 0x20

/** Any 19 digits fit in 64 bits. Below these values there is room for one more digit, or eight. */
const ROOM_FOR_ONE: u64 = 1000000000000000000
const ROOM_FOR_EIGHT: u64 = 100000000000

/**
 * Fills NUMBERS from one column, lists the rows that are NaN in CODES, and returns their number.
 */
export function readNumbers(rows: i32, column: i32, point: i32, isJson: bool): i32 {
  if (!readUsual(rows, column, point)) return 0
  let undecided = 0
  for (let row = 0; row < rows; row++) {
    const isRead = get<f64>(NUMBERS, row) < Infinity
    if (isRead) continue
    const field = get<i32>(ROWS, row) + column
    const start = fieldStart(field)
    let bits = readAny(start, fieldEnd(field), point)
    // In JSON, what is in quotes is text, and a long whole number keeps its digits.
    if (isJson && (byteAt(start) === QUOTE || abs(reinterpret<f64>(bits)) > f64.MAX_SAFE_INTEGER))
      bits = UNDECIDED
    if (bits === UNDECIDED) set<i32>(CODES, undecided++, row)
    set<u64>(NUMBERS, row, bits)
  }
  return undecided
}

function digitAt(position: i32): u32 {
  return <u32>(byteAt(position) - ZERO)
}

/** The number that the next eight bytes spell, or -1 if they are not all digits. */
function eightDigitsAt(position: i32): i32 {
  const digits = i16x8.sub(v128.load8x8_u(TEXT + <usize>position), i16x8.splat(<i16>ZERO))
  if (v128.any_true(i16x8.sub_sat_u(digits, i16x8.splat(9)))) return -1
  const pairs = i32x4.dot_i16x8_s(digits, i16x8(1000, 100, 10, 1, 1000, 100, 10, 1))
  const quads = i32x4.add(pairs, i64x2.shr_u(pairs, 32))
  return i32x4.extract_lane(quads, 0) * 10000 + i32x4.extract_lane(quads, 2)
}

function withSign(bits: u64, negative: i32): u64 {
  return bits | ((<u64>(negative & <i32>(bits !== UNDECIDED))) << 63)
}

function isBlank(position: i32): bool {
  return byteAt(position) === SPACE || byteAt(position) === TAB
}

function isSign(position: i32): bool {
  return byteAt(position) === MINUS || byteAt(position) === PLUS
}

/** Any decimal, with blanks or quotes around it, an exponent or a percent sign. */
function readAny(start: i32, end: i32, point: i32): u64 {
  while (start < end && isBlank(start)) start++
  while (start < end && isBlank(end - 1)) end--
  if (end - start > 2 && byteAt(start) === QUOTE && byteAt(end - 1) === QUOTE) {
    start++
    end--
  }
  let power = 0
  if (start < end && byteAt(end - 1) === PERCENT) {
    power = -2
    end--
  }
  const negative = <i32>(byteAt(start) === MINUS)
  let position = start + <i32>isSign(start)

  let digits: u64 = 0
  let margin = WHOLE_MARGIN
  let digitCount = 0
  let afterPoint = 0
  for (; position < end; position++) {
    const digit = digitAt(position)
    if (digit > 9) {
      if (byteAt(position) !== point || afterPoint) break
      afterPoint = 1
      while (position + 8 < end && digits < ROOM_FOR_EIGHT) {
        const eight = inline.always(eightDigitsAt(position + 1))
        if (eight < 0) break
        digits = digits * 100000000 + eight
        digitCount += 8
        power -= 8
        position += 8
      }
      continue
    }
    digitCount++
    if (digits < ROOM_FOR_ONE) {
      digits = digits * 10 + digit
      power -= afterPoint
    } else {
      margin = CUT_MARGIN
      power += 1 - afterPoint
    }
  }
  if (digitCount === 0) return UNDECIDED
  if (position < end) {
    const exponent = readExponent(position, end)
    if (exponent === i32.MAX_VALUE) return UNDECIDED
    power += exponent
  }
  return withSign(round(digits, power, margin), negative)
}

/** Returns i32.MAX_VALUE unless the rest of the field is an exponent of up to four digits. */
function readExponent(position: i32, end: i32): i32 {
  if ((byteAt(position++) | CASE_BIT) !== LOWER_E) return i32.MAX_VALUE
  const sign = byteAt(position) === MINUS ? -1 : 1
  position += <i32>isSign(position)
  if (position >= end || end - position > 4) return i32.MAX_VALUE
  let exponent = 0
  for (; position < end; position++) {
    if (digitAt(position) > 9) return i32.MAX_VALUE
    exponent = exponent * 10 + digitAt(position)
  }
  return sign * exponent
}
