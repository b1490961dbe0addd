// Passes over JSON values, and checks them. Each function takes the position where something starts
// and returns the position after it, or FAILED. No value runs past the end of its line.

import { TEXT } from './layout'
import { byteAt, MINUS, QUOTE, SPACE, TAB, ZERO } from './text'

/** The byte here is 0, which nothing accepts, so a failure needs no test at every step. */
export const FAILED: i32 = -1
export const OPEN_BRACE: i32 = 0x7b
export const CLOSE_BRACE: i32 = 0x7d
export const COMMA: i32 = 0x2c
const OPEN_BRACKET: i32 = 0x5b
const COLON: i32 = 0x3a
const BACKSLASH: i32 = 0x5c
const CASE_BIT: i32 = 0x20

/** Applies to the keys above a value and again inside it, so twice this fits the reader's limit. */
export const MAX_DEPTH: i32 = 30

export function vectorAt(position: i32): v128 {
  return v128.load(TEXT + <usize>position)
}

export function afterBlanks(position: i32): i32 {
  while (byteAt(position) === SPACE || byteAt(position) === TAB) position++
  return position
}

/** From the end of a key to the start of its value. */
export function afterColon(position: i32): i32 {
  position = inline.always(afterBlanks(position))
  return byteAt(position) === COLON ? inline.always(afterBlanks(position + 1)) : FAILED
}

function isDigit(position: i32): bool {
  return <u32>(byteAt(position) - ZERO) < 10
}

/** One digit or more. */
function afterDigits(position: i32): i32 {
  if (!isDigit(position++)) return FAILED
  while (isDigit(position)) {
    // Adding 0x46 moves the digits, and only them, to the ten highest signed bytes.
    const shifted = i8x16.add(vectorAt(position), i8x16.splat(0x46))
    position += ctz(~i8x16.bitmask(i8x16.gt_s(shifted, i8x16.splat(0x75))))
  }
  return position
}

function afterUnsigned(position: i32): i32 {
  // A test for a leading 0 would be mispredicted on labels, so the second digit is tested first.
  if (isDigit(position + 1) && byteAt(position) === ZERO) return FAILED
  position = inline.always(afterDigits(position))
  if (byteAt(position) === 0x2e) position = inline.always(afterDigits(position + 1))
  if ((byteAt(position) | CASE_BIT) !== 0x65) return position
  const sign = byteAt(position + 1)
  return afterDigits(position + 1 + <i32>(sign === MINUS || sign === 0x2b))
}

/** Stops at a quote, a backslash or a control character. */
export function afterPlainText(position: i32): i32 {
  let run = 16
  for (; run === 16; position += run) {
    const bytes = vectorAt(position)
    const marks = v128.or(
      i8x16.eq(bytes, i8x16.splat(<i8>QUOTE)),
      i8x16.eq(bytes, i8x16.splat(<i8>BACKSLASH)),
    )
    run = ctz(i8x16.bitmask(v128.or(marks, i8x16.lt_u(bytes, i8x16.splat(<i8>SPACE)))) | 0x10000)
  }
  return position
}

function afterEscape(position: i32): i32 {
  const letter = byteAt(position + 1)
  if (letter === QUOTE || letter === BACKSLASH || letter === 0x2f) return position + 2
  // b, f, n, r and t.
  if (letter === 0x62 || letter === 0x66 || letter === 0x6e || letter === 0x72 || letter === 0x74)
    return position + 2
  if (letter !== 0x75) return FAILED
  for (let at = position + 2; at < position + 6; at++) {
    if (!isDigit(at) && <u32>((byteAt(at) | CASE_BIT) - 0x61) > 5) return FAILED
  }
  return position + 6
}

function afterString(position: i32): i32 {
  if (byteAt(position) !== QUOTE) return FAILED
  position = inline.always(afterPlainText(position + 1))
  while (byteAt(position) === BACKSLASH) position = afterPlainText(afterEscape(position))
  return byteAt(position) === QUOTE ? position + 1 : FAILED
}

function spells(position: i32, word: string): bool {
  for (let at = 0; at < word.length; at++) {
    if (byteAt(position + at) !== word.charCodeAt(at)) return false
  }
  return true
}

/** Python writes NaN and Infinity, which are not JSON. */
function afterWord(position: i32): i32 {
  if (spells(position, 'null') || spells(position, 'true')) return position + 4
  if (spells(position, 'false')) return position + 5
  if (spells(position, 'NaN')) return position + 3
  if (spells(position, 'Infinity')) return position + 8
  return spells(position, '-Infinity') ? position + 9 : FAILED
}

/** An object or an array. */
function afterMembers(position: i32, depth: i32): i32 {
  if (depth > MAX_DEPTH) return FAILED
  const opening = byteAt(position)
  // Each closing mark comes two after its opening one in ASCII.
  const closing = opening + 2
  const first = inline.always(afterBlanks(position + 1))
  if (byteAt(first) === closing) return first + 1
  do {
    position = inline.always(afterBlanks(position + 1))
    if (opening === OPEN_BRACE) position = afterColon(afterString(position))
    position = afterBlanks(afterValue(position, depth + 1))
  } while (byteAt(position) === COMMA)
  return byteAt(position) === closing ? position + 1 : FAILED
}

export function afterValue(position: i32, depth: i32): i32 {
  const first = byteAt(position)
  const unsigned = position + <i32>(first === MINUS)
  if (isDigit(unsigned)) return inline.always(afterUnsigned(unsigned))
  if (first === QUOTE) return afterString(position)
  if (first === OPEN_BRACE || first === OPEN_BRACKET) return afterMembers(position, depth)
  return afterWord(position)
}
