// Parquet's runs of repeated and bit-packed integers. Each starts with a varint, whose low bit says
// which kind it is.

import { set, setVector } from '../memory'
import { CODES } from './layout'

/** Unpacks 1-bit values, as labels mostly are. The multiplication spreads a byte over eight. */
function unpackFlags(from: usize, first: i32, end: i32): void {
  for (let index = first; index < end; index += 8, from++) {
    const spread = (<u64>load<u8>(from) * 0x0101010101010101) & 0x8040201008040201
    store<u64>(CODES + <usize>index, ((spread + 0x7f7f7f7f7f7f7f7f) >> 7) & 0x0101010101010101)
  }
}

/** Unpacks values of `width` bits to CODES, and returns the largest. */
function unpack<T>(from: usize, width: u32, first: i32, end: i32): u32 {
  const mask = <u32>(((<u64>1) << width) - 1)
  let largest: u32 = 0
  for (let index = first, bit: u32 = 0; index < end; index++, bit += width) {
    const value = <u32>(load<u64>(from + (bit >> 3)) >> (bit & 7)) & mask
    largest = max(largest, value)
    set<T>(CODES, index, <T>value)
  }
  return largest
}

function readAs<T>(from: usize, length: usize, width: u32, limit: u32, count: i32): bool {
  const end = from + length
  for (let filled = 0; filled < count; ) {
    let header: u32 = 0
    for (let shift: u32 = 0, byte: u32 = 128; byte >= 128; shift += 7) {
      if (from >= end || shift > 21) return false
      byte = load<u8>(from++)
      header |= (byte & 127) << shift
    }
    const size = header >> 1
    const last = min(count, filled + <i32>(header & 1 ? 8 * size : size))
    if (header & 1) {
      if (<u64>(last - filled) * width > 8 * <u64>(end - from)) return false
      if (sizeof<T>() === 1 && width === 1 && limit >= 2) unpackFlags(from, filled, last)
      else if (unpack<T>(from, width, filled, last) >= limit) return false
      // Some writers leave out the padding of the last run.
      from += <usize>min(<u64>size * width, <u64>(end - from))
    } else {
      const bytes = (width + 7) >> 3
      const value = <u32>(load<u64>(from) & (((<u64>1) << (8 * bytes)) - 1))
      from += bytes
      if (from > end || value >= limit) return false
      const values = sizeof<T>() === 1 ? i8x16.splat(<i8>value) : i32x4.splat(value)
      for (let index = filled; index < last; index += 16 / sizeof<T>())
        setVector<T>(CODES, index, values)
    }
    filled = last
  }
  return true
}

/**
 * Writes `count` integers of `codeBytes` each to CODES. Returns false if the runs end early, or one
 * reaches `limit`.
 */
export function readRuns(
  from: usize,
  length: usize,
  width: u32,
  limit: u32,
  count: i32,
  codeBytes: i32,
): bool {
  return codeBytes === 1
    ? readAs<u8>(from, length, width, limit, count)
    : readAs<u32>(from, length, width, limit, count)
}
