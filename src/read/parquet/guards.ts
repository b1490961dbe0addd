// hyparquet takes counts on trust, and a damaged one would make it loop or allocate without end.
// These checks go before it.

import { Cursor, ENDS_EARLY, viewOf } from '../binary/cursor.js'
import { ensure } from '../binary/damage.js'
import { MAX_NESTING } from '../limits.js'
import { ensurePageRoom } from './pages.js'

export const MISDESCRIBED = 'the metadata is corrupt'

const THRIFT = { false: 2, byte: 3, double: 7, binary: 8, list: 9, struct: 12 }

/** Passes over a Thrift value, which shows that each list has the items that it claims. */
export function skipThrift(cursor: Cursor, type = THRIFT.struct, depth = 0): void {
  ensure(depth < MAX_NESTING, MISDESCRIBED)
  if (type === THRIFT.struct) {
    for (let field = cursor.byte(); field & 15; field = cursor.byte()) {
      if (field >> 4 === 0) cursor.varint()
      // A boolean field has its value in its type.
      if ((field & 15) > THRIFT.false) skipThrift(cursor, field & 15, depth + 1)
    }
  } else if (type === THRIFT.list) {
    const header = cursor.byte()
    for (let left = header >> 4 === 15 ? cursor.varint() : header >> 4; left > 0; left--)
      skipThrift(cursor, header & 15, depth + 1)
  } else if (type === THRIFT.binary) cursor.skip(cursor.varint())
  else if (type === THRIFT.double) cursor.skip(8)
  else if (type <= THRIFT.byte) cursor.skip(1)
  else cursor.varint()
}

const BAD_DELTAS = 'a page of deltas is corrupt'

/** How many integers a sequence of deltas holds. */
export function countDeltas(bytes: Uint8Array, slots: number): number {
  const header = new Cursor(bytes)
  const [block, miniblocks, count] = [header.varint(), header.varint(), header.varint()]
  const isSound = block > 0 && block <= 1 << 20 && (block / miniblocks) % 8 === 0
  ensure(isSound && count <= slots, BAD_DELTAS)
  return count
}

/** Each value is a prefix of the one before and a suffix, so a small page can spell a lot. */
export function ensurePrefixes(
  bytes: Uint8Array,
  slots: number,
  memory: number,
  unpack: typeof import('hyparquet/src/delta.js').deltaBinaryUnpack,
): void {
  const reader = { view: viewOf(bytes), offset: 0 }
  function nextLengths(): Int32Array {
    const lengths = new Int32Array(countDeltas(bytes.subarray(reader.offset), slots))
    unpack(reader, lengths.length, lengths)
    return lengths
  }
  const [prefixes, suffixes] = [nextLengths(), nextLengths()]
  let [length, total] = [0, 0]
  for (const [index, prefix] of prefixes.entries()) {
    ensure(prefix >= 0 && prefix <= length && suffixes[index] >= 0, BAD_DELTAS)
    length = prefix + suffixes[index]
    total += length
    reader.offset += suffixes[index]
  }
  ensure(reader.offset <= bytes.length, ENDS_EARLY)
  ensurePageRoom(total, memory)
}
