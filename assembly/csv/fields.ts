// Finds every separator, 64 bytes at a time: vector comparisons give one bit a byte, and the set
// bits are written out as positions. Only blocks with quotes are walked one event at a time.

import { set } from '../memory'
import { ENDS, MAX_BYTES, TEXT } from './layout'
import { byteAt, CR, fieldStart, LF, QUOTE, SPACE } from './text'

const BACKSLASH: i32 = 0x5c

/** Results of the last `findFields`. */
export let lines: i32 = 0
export let records: i32 = 0
/** Where a quote opens that never closes, or -1. */
export let openQuote: i32 = -1
/** Where a quote opens that runs over a line break and closes in mid-field, or -1. */
export let strayQuote: i32 = -1

let lastClose: i32 = 0
let lastOpen: i32 = 0
let spansLines: bool = false

function bitsOf(block: usize, wanted: v128): u64 {
  const first = <u32>i8x16.bitmask(i8x16.eq(v128.load(block), wanted))
  const second = <u32>i8x16.bitmask(i8x16.eq(v128.load(block, 16), wanted))
  const third = <u32>i8x16.bitmask(i8x16.eq(v128.load(block, 32), wanted))
  const fourth = <u32>i8x16.bitmask(i8x16.eq(v128.load(block, 48), wanted))
  return <u64>(first | (second << 16)) | ((<u64>(third | (fourth << 16))) << 32)
}

function eitherIn(bytes: v128, one: v128, other: v128): v128 {
  return v128.or(i8x16.eq(bytes, one), i8x16.eq(bytes, other))
}

function hasEither(block: usize, one: v128, other: v128): bool {
  const front = v128.or(
    eitherIn(v128.load(block), one, other),
    eitherIn(v128.load(block, 16), one, other),
  )
  const back = v128.or(
    eitherIn(v128.load(block, 32), one, other),
    eitherIn(v128.load(block, 48), one, other),
  )
  return v128.any_true(v128.or(front, back))
}

/** Fills ENDS and returns the number of fields. A line ends with LF, CRLF or a lone CR. */
export function findFields(length: i32, delimiter: i32, backslashEscapes: bool): i32 {
  assert(length <= MAX_BYTES, 'the text is too long')
  memory.fill(TEXT + <usize>length, 0, 128)
  set<i32>(ENDS - 4, 0, -1)
  records = 0
  openQuote = -1
  strayQuote = -1
  lastClose = -2

  const delimiters = i8x16.splat(<i8>delimiter)
  const feeds = i8x16.splat(<i8>LF)
  const returns = i8x16.splat(<i8>CR)
  const quoteMarks = i8x16.splat(<i8>QUOTE)
  let fields = 0
  let breakCount = 0
  let plainBreakCount = 0
  for (let position = 0; position < length; position += 64) {
    const block = TEXT + <usize>position
    let breaks = inline.always(bitsOf(block, feeds))
    let quotes: u64 = 0
    if (inline.always(hasEither(block, returns, quoteMarks))) {
      const beforeFeeds = (breaks >> 1) | ((<u64>(byteAt(position + 64) === LF)) << 63)
      breaks |= inline.always(bitsOf(block, returns)) & ~beforeFeeds
      quotes = inline.always(bitsOf(block, quoteMarks))
    }
    const separators = breaks | inline.always(bitsOf(block, delimiters))
    breakCount += <i32>popcnt(breaks)
    if (quotes === 0 && openQuote < 0) {
      plainBreakCount += <i32>popcnt(breaks)
      fields = inline.always(writePositions(separators, position, fields))
    } else {
      fields = walkQuoted(separators | quotes, position, fields, delimiter, backslashEscapes)
    }
  }
  lines = breakCount
  records += plainBreakCount
  return fields
}

/** Writes in fours, past the last bit if need be: a loop that ends on it would be mispredicted. */
function writePositions(bits: u64, position: i32, fields: i32): i32 {
  const after = fields + <i32>popcnt(bits)
  let target = ENDS + <usize>fields * 4
  do {
    store<i32>(target, position + <i32>ctz(bits))
    bits &= bits - 1
    store<i32>(target, position + <i32>ctz(bits), 4)
    bits &= bits - 1
    store<i32>(target, position + <i32>ctz(bits), 8)
    bits &= bits - 1
    store<i32>(target, position + <i32>ctz(bits), 12)
    bits &= bits - 1
    target += 16
  } while (bits !== 0)
  return after
}

function walkQuoted(events: u64, base: i32, fields: i32, delimiter: i32, escapes: bool): i32 {
  for (; events !== 0; events &= events - 1) {
    const position = base + <i32>ctz(events)
    const byte = byteAt(position)
    if (byte === QUOTE) {
      if (openQuote < 0) open(position, fieldStart(fields))
      else if (!(escapes && isEscaped(position))) close(position, delimiter)
    } else if (openQuote < 0) {
      set<i32>(ENDS, fields++, position)
      records += <i32>(byte !== delimiter)
    } else if (byte !== delimiter) {
      spansLines = true
    }
  }
  return fields
}

/** A quote opens at the start of a field, or as the second of a doubled pair. Others are text. */
function open(position: i32, start: i32): void {
  if (position !== lastClose + 1) {
    let before = position
    while (before > start && byteAt(before - 1) === SPACE) before--
    if (before > start) return
    lastOpen = position
    spansLines = false
  }
  openQuote = lastOpen
}

function close(position: i32, delimiter: i32): void {
  openQuote = -1
  lastClose = position
  if (!spansLines || strayQuote >= 0) return
  let after = position + 1
  if (byteAt(after) === QUOTE) return
  while (byteAt(after) === SPACE && delimiter !== SPACE) after++
  const next = byteAt(after)
  if (next !== delimiter && next !== LF && next !== CR) strayQuote = lastOpen
}

function isEscaped(position: i32): bool {
  let before = position
  while (byteAt(before - 1) === BACKSLASH) before--
  return ((position - before) & 1) === 1
}
