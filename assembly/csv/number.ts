// Reads a column of decimals. Whatever is not plainly one becomes NaN, for the caller to look at.

import { get, set } from '../memory'
import { FORMS, NUMBERS, ROWS, TEXT } from './layout'
import { CUT_MARGIN, round, UNDECIDED, WHOLE_MARGIN } from './round'
import { byteAt, fieldEnd, fieldStart, QUOTE, SPACE, TAB } from './text'

const ZERO: i32 = 0x30
const PLUS: i32 = 0x2b
const MINUS: i32 = 0x2d
const PERCENT: i32 = 0x25
const LOWER_E: i32 = 0x65
const CASE_BIT: i32 = 0x20

/** Any 19 digits fit 64 bits. */
const MAX_DIGITS: i32 = 19
const MAX_VECTOR_DIGITS: i32 = 24

// V8 rebuilds a vector constant each time it is used, so loading one is cheaper.
const ZEROS = memory.data<u8>([48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48, 48], 16)
const NINES = memory.data<u8>([9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9], 16)
const PAIR_FACTORS = memory.data<u16>([2561, 2561, 2561, 2561, 2561, 2561, 2561, 2561], 16)
const QUAD_FACTORS = memory.data<u16>([100, 1, 100, 1, 100, 1, 100, 1], 16)
const OCTET_FACTORS = memory.data<u16>([10000, 1, 10000, 1, 10000, 1, 10000, 1], 16)
/** Read from offset n, this keeps the last n of 32 bytes. */
const TAIL_MASKS = memory.data<i64>([0, 0, 0, 0, -1, -1, -1, -1], 16)

const TENS = memory.data((MAX_VECTOR_DIGITS + 1) * 8, 8)
for (let power = 0, ten: u64 = 1; power <= MAX_DIGITS; power++, ten *= 10)
  set<u64>(TENS, power, ten)

/** Marks, in FORMS, a field that is not of the usual form. */
const UNUSUAL: i32 = -1

/**
 * Fills NUMBERS from one column, and returns how many are NaN. Digits are gathered in one loop and
 * rounded in another: each is then short enough for the processor to overlap several rows.
 */
export function readNumbers(rows: i32, column: i32, point: i32): i32 {
  for (let row = 0; row < rows; row++) {
    const field = get<i32>(ROWS, row) + column
    const end = inline.always(fieldEnd(field))
    set<i32>(FORMS, row, inline.always(gatherDigits(row, fieldStart(field), end, point)))
  }
  let undecided = 0
  for (let row = 0; row < rows; row++) {
    const form = get<i32>(FORMS, row)
    let bits = UNDECIDED
    if (form !== UNUSUAL)
      bits = inline.always(round(get<u64>(NUMBERS, row), -(form >> 1), WHOLE_MARGIN))
    if (bits === UNDECIDED) {
      const field = get<i32>(ROWS, row) + column
      bits = readAny(fieldStart(field), fieldEnd(field), point)
      undecided += <i32>(bits === UNDECIDED)
    } else {
      bits |= (<u64>form) << 63
    }
    set<u64>(NUMBERS, row, bits)
  }
  return undecided
}

function digitAt(position: i32): u32 {
  return <u32>(byteAt(position) - ZERO)
}

/**
 * The usual form is an optional minus, one digit, the point, and digits to the end. Puts all the
 * digits in NUMBERS as one integer, and returns 2 × those after the point, plus 1 for a minus.
 */
function gatherDigits(row: i32, start: i32, end: i32, point: i32): i32 {
  const negative = <i32>(byteAt(start) === MINUS)
  const unit = digitAt(start + negative)
  const length = end - start - negative - 2
  if (<u32>length > <u32>MAX_VECTOR_DIGITS || unit > 9) return UNUSUAL
  if (byteAt(start + negative + 1) !== point) return UNUSUAL

  const zeros = v128.load(ZEROS)
  const last = TEXT + <usize>end
  const masks = TAIL_MASKS + <usize>length
  const front = v128.and(i8x16.sub(v128.load(last - 32), zeros), v128.load(masks))
  const back = v128.and(i8x16.sub(v128.load(last - 16), zeros), v128.load(masks, 16))
  if (v128.any_true(i8x16.sub_sat_u(i8x16.max_u(front, back), v128.load(NINES)))) return UNUSUAL

  const quads = i16x8.narrow_i32x4_u(inline.always(quadsOf(front)), inline.always(quadsOf(back)))
  const octets = i32x4.dot_i16x8_s(quads, v128.load(OCTET_FACTORS))
  const head = <u64>i32x4.extract_lane(octets, 1)
  const fits = (<i32>(length < MAX_DIGITS) | <i32>(unit === 0)) & <i32>(head < 1000)
  if (!fits) return UNUSUAL
  const middle = <u64>i32x4.extract_lane(octets, 2)
  const tail = <u64>i32x4.extract_lane(octets, 3)
  const fraction = (head * 100000000 + middle) * 100000000 + tail
  set<u64>(NUMBERS, row, <u64>unit * get<u64>(TENS, length) + fraction)
  return 2 * length + negative
}

/** Sixteen digits as four numbers of four digits. 2561 is 10 × 256 + 1, which joins a pair. */
function quadsOf(digits: v128): v128 {
  const pairs = i16x8.shr_u(i16x8.mul(digits, v128.load(PAIR_FACTORS)), 8)
  return i32x4.dot_i16x8_s(pairs, v128.load(QUAD_FACTORS))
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
      continue
    }
    digitCount++
    if (digits < 1000000000000000000) {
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
