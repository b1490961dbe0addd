// Snappy's raw format. A tag's low two bits give its kind: 0 is new bytes, and the others repeat
// earlier ones, with a distance of 11, 16 or 32 bits.

import { PACKED, PLAIN } from './layout'

const LITERAL: usize = 0
/** A literal longer than this has its length in the bytes after its tag. */
const MAX_TAG_LENGTH: usize = 60

/** A repeat may overlap its source, so it copies no more bytes at a time than its distance. */
function repeat(to: usize, distance: usize, count: usize): void {
  if (distance >= 8)
    for (let at: usize = 0; at < count; at += 8) store<u64>(to + at, load<u64>(to + at - distance))
  else for (let at: usize = 0; at < count; at++) store<u8>(to + at, load<u8>(to + at - distance))
}

/** Expands the tags in PACKED to PLAIN. Returns false unless they make exactly `length` bytes. */
export function expandSnappy(packedLength: usize, length: usize): bool {
  const end = PACKED + packedLength
  const limit = PLAIN + length
  let from = PACKED
  let to = PLAIN
  while (from < end) {
    const tag = <usize>load<u8>(from++)
    const kind = tag & 3
    const following = <usize>load<u32>(from)
    let count = (tag >> 2) + 1
    if (kind === LITERAL) {
      if (count > MAX_TAG_LENGTH) {
        const width = count - MAX_TAG_LENGTH
        count = (following & (<usize>u32.MAX_VALUE >> (32 - 8 * width))) + 1
        from += width
      }
      if (from > end || count - 1 >= end - from || count > limit - to) return false
      if (count <= 16) v128.store(to, v128.load(from))
      else memory.copy(to, from, count)
      from += count
    } else {
      const isShort = kind === 1
      const distance = select(
        ((tag >> 5) << 8) | (following & 255),
        select(following & 0xffff, following, kind === 2),
        isShort,
      )
      count = select<usize>(4 + ((tag >> 2) & 7), count, isShort)
      from += 1 << (kind - 1)
      if (from > end || distance - 1 >= to - PLAIN || count > limit - to) return false
      inline.always(repeat(to, distance, count))
    }
    to += count
  }
  return to === limit
}
