// Finds the wanted values in JSON Lines, and presents them as fields to the readers of numbers and
// codes. Each value takes two places in ENDS: the position before it, and the one after it.
//
// A line that is parsed leaves a pattern: the text between its values. A later line with the same
// text between valid values is valid too, and has the same keys, so most lines need no parsing.

import { set } from '../memory'
import {
  afterBlanks,
  afterColon,
  afterPlainText,
  afterValue,
  CLOSE_BRACE,
  COMMA,
  FAILED,
  MAX_DEPTH,
  OPEN_BRACE,
  vectorAt,
} from './json-values'
import { ENDS, KEYS, MAX_BYTES, PATTERN, ROWS, TEXT } from './layout'
import { byteAt, CR, LF, QUOTE } from './text'

/** An entry of KEYS, as the caller writes it. */
@unmanaged
class Key {
  /** The key of the object that holds it, counted from 1, or 0 for the line's own object. */
  parent!: i32
  /** NO_COLUMN for an object that holds wanted keys. */
  column!: i32
  /** Where its UTF-8 lies, counted from KEYS. */
  start!: i32
  length!: i32
  /** Where it was last met in the text, or 0. */
  lastSeen!: i32
}

/** An entry of PATTERN: some text, and the column of the value after it. */
@unmanaged
class Gap {
  start!: i32
  length!: i32
  column!: i32
}

const NO_COLUMN: i32 = -1
const LINE_END: i32 = -2
/** The two ends of an empty field: -1 and 0. */
const ABSENT: u64 = 0xffffffff

let keyCount: i32 = 0
let lineStart: i32 = 0
let gapCount: i32 = 0
let gapStart: i32 = 0

function keyAt(number: i32): Key {
  return changetype<Key>(KEYS + <usize>(number - 1) * offsetof<Key>())
}

function gapAt(index: i32): Gap {
  return changetype<Gap>(PATTERN + <usize>index * offsetof<Gap>())
}

function hasBytes(position: i32, bytes: usize, length: i32): bool {
  let same = 16
  let count = 0
  for (; same === 16 && count < length; count += same) {
    same = ctz(~i8x16.bitmask(i8x16.eq(vectorAt(position + count), v128.load(bytes + count))))
  }
  return count >= length
}

/** The number of a wanted key, or 0. */
function findKey(parent: i32, start: i32, length: i32): i32 {
  for (let number = 1; number <= keyCount; number++) {
    const key = keyAt(number)
    if (key.parent !== parent || key.length !== length) continue
    if (hasBytes(start, KEYS + key.start, length)) return number
  }
  return 0
}

function setField(fields: usize, column: i32, start: i32, end: i32): void {
  set<i32>(fields, 2 * column, start - 1)
  set<i32>(fields, 2 * column + 1, end)
}

function addGap(end: i32, column: i32): void {
  const gap = gapAt(gapCount++)
  gap.start = gapStart
  gap.length = end - gapStart
  gap.column = column
}

function parseMember(position: i32, parent: i32, depth: i32, fields: usize): i32 {
  if (byteAt(position) !== QUOTE) return FAILED
  const keyEnd = inline.always(afterPlainText(position + 1))
  // An escape could spell a wanted key.
  if (byteAt(keyEnd) !== QUOTE) return FAILED
  const number = findKey(parent, position + 1, keyEnd - position - 1)
  const start = afterColon(keyEnd + 1)
  let column = NO_COLUMN
  if (number > 0) {
    const key = keyAt(number)
    if (key.lastSeen > lineStart) return FAILED
    key.lastSeen = position
    column = key.column
    if (column === NO_COLUMN) {
      // Any other value stays in the gap, so that an object in its place cannot match.
      if (byteAt(start) !== OPEN_BRACE) return afterValue(start, 0)
      return parseObject(start, number, depth + 1, fields)
    }
  }
  addGap(start, column)
  gapStart = afterValue(start, 0)
  if (column !== NO_COLUMN) setField(fields, column, start, gapStart)
  return gapStart
}

function parseObject(position: i32, parent: i32, depth: i32, fields: usize): i32 {
  if (byteAt(position) !== OPEN_BRACE || depth > MAX_DEPTH) return FAILED
  const first = afterBlanks(position + 1)
  if (byteAt(first) === CLOSE_BRACE) return first + 1
  do position = afterBlanks(parseMember(afterBlanks(position + 1), parent, depth, fields))
  while (byteAt(position) === COMMA)
  return byteAt(position) === CLOSE_BRACE ? position + 1 : FAILED
}

function parseLine(position: i32, fields: usize): i32 {
  lineStart = gapStart = position
  gapCount = 0
  position = afterBlanks(parseObject(afterBlanks(position), 0, 0, fields))
  position += <i32>(byteAt(position) === CR)
  if (byteAt(position) !== LF) return FAILED
  addGap(position + 1, LINE_END)
  return position + 1
}

function matchLine(position: i32, fields: usize): i32 {
  for (let index = 0; position !== FAILED; index++) {
    const gap = gapAt(index)
    const bytes = TEXT + gap.start
    const length = gap.length
    const column = gap.column
    if (!inline.always(hasBytes(position, bytes, length))) break
    const start = position + length
    if (column === LINE_END) return start
    position = inline.always(afterValue(start, 0))
    if (column !== NO_COLUMN) inline.always(setField(fields, column, start, position))
  }
  return FAILED
}

/**
 * Fills ENDS and ROWS. Returns the number of lines, or FAILED if any is not a usual, valid object.
 */
export function findValues(length: i32, keys: i32, columns: i32): i32 {
  assert(length <= MAX_BYTES, 'the text is too long')
  memory.fill(TEXT + <usize>length, 0, 128)
  keyCount = keys
  let rows = 0
  for (let position = 0; position < length; rows++) {
    const first = 2 * columns * rows
    if (first + 2 * columns > MAX_BYTES) return FAILED
    set<i32>(ROWS, rows, first + 1)
    const fields = ENDS + <usize>first * 4
    for (let column = 0; column < columns; column++) set<u64>(fields, column, ABSENT)
    // A match that fails midway has set only fields that parsing sets again.
    let end = rows > 0 ? matchLine(position, fields) : FAILED
    if (end === FAILED) end = parseLine(position, fields)
    if (end === FAILED) return FAILED
    position = end
  }
  return rows
}
