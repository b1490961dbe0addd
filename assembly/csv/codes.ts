// Numbers a column's distinct spellings, so that the caller decodes each one once.
// Both tables hold code + 1, with 0 for a free place.

import { get, set } from '../memory'
import { BYTE_CODES, CODES, ENDS, FIRSTS, HASH_TABLE, ROWS, TEXT } from './layout'
import { byteAt, fieldEnd, fieldStart } from './text'

/** 2^64 divided by the golden ratio, which spreads near values far apart. */
const SPREAD: u64 = ((<u64>0x9e3779b9) << 32) | 0x7f4a7c15

/** Fills CODES and FIRSTS, and returns the number of codes. `seed` prevents crafted collisions. */
export function readCodes(rows: i32, column: i32, seed: u32): i32 {
  // At least twice as many places as rows.
  const tableBits = 33 - clz(max(rows - 1, 1))
  memory.fill(BYTE_CODES, 0, 1024 + ((<usize>4) << tableBits))
  let count = 0
  for (let row = 0; row < rows; row++) {
    const field = get<i32>(ROWS, row) + column
    const start = fieldStart(field)
    const length = inline.always(fieldEnd(field)) - start
    const place =
      length === 1
        ? BYTE_CODES + <usize>byteAt(start) * 4
        : findPlace(start, length, column, tableBits, seed)
    if (load<i32>(place) === 0) {
      set<i32>(FIRSTS, count, row)
      store<i32>(place, ++count)
    }
    set<i32>(CODES, row, load<i32>(place) - 1)
  }
  return count
}

/** Up to eight bytes of a field, with zeros past its end. */
function wordAt(start: i32, offset: i32, length: i32): u64 {
  const word = load<u64>(TEXT + <usize>(start + offset))
  return word << (8 * max(0, offset + 8 - length))
}

function findPlace(start: i32, length: i32, column: i32, tableBits: i32, seed: u32): usize {
  let hash = (<u64>seed + <u64>length) * SPREAD
  for (let offset = 0; offset < length; offset += 8) {
    hash = (hash ^ inline.always(wordAt(start, offset, length))) * SPREAD
    hash = (hash ^ (hash >> 32)) * SPREAD
  }
  const mask = (1 << tableBits) - 1
  let index = <i32>(hash >> (64 - tableBits))
  for (; get<i32>(HASH_TABLE, index) !== 0; index = (index + 1) & mask) {
    const firstRow = get<i32>(FIRSTS, get<i32>(HASH_TABLE, index) - 1)
    if (spells(get<i32>(ROWS, firstRow) + column, start, length)) break
  }
  return HASH_TABLE + <usize>index * 4
}

function spells(field: i32, start: i32, length: i32): bool {
  const other = fieldStart(field)
  if (inline.always(fieldEnd(field)) - other !== length) return false
  for (let offset = 0; offset < length; offset += 8) {
    const word = inline.always(wordAt(start, offset, length))
    if (word !== inline.always(wordAt(other, offset, length))) return false
  }
  return true
}

/** If every field of the column is 0 or 1, as labels mostly are, writes them to CODES as bytes. */
export function readFlags(rows: i32, column: i32): bool {
  for (let row = 0; row < rows; row++) {
    const field = get<i32>(ROWS, row) + column
    const start = fieldStart(field)
    const flag = byteAt(start) ^ 0x30
    if (flag > 1) return false
    if (get<i32>(ENDS, field) !== start + 1 && inline.always(fieldEnd(field)) !== start + 1)
      return false
    set<u8>(CODES, row, <u8>flag)
  }
  return true
}
