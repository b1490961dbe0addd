// Decodes the Huffman streams of one Zstandard block.
//
//   TABLE    for each value of the next 11 bits: a code's length, then its symbol, a byte each
//   PLACES   for each stream, the address in bits of the end of what is still unread
//   OUTPUT   the block's literals
//   INPUT    the streams, which are read backwards
//
// A corrupt stream may run 11 bits a symbol past its start. INPUT comes last, so that this stays
// inside memory, and the caller sees it in PLACES.

import { get, requireMemory, set } from '../memory'

const MAX_BLOCK = 1 << 17
const CODE_BITS = 11
/** The codes that surely fit the 56 bits of one load. */
const CODES_PER_LOAD = 5

export const TABLE: usize = 0x10000
export const PLACES: usize = TABLE + (2 << CODE_BITS)
export const OUTPUT: usize = PLACES + 64
export const INPUT: usize = OUTPUT + MAX_BLOCK

requireMemory(INPUT + MAX_BLOCK + 8)

/** The bits before `place`, with the nearest on top. */
function bitsBefore(place: i32): u64 {
  return load<u64>((place >> 3) - 7) << (8 - (place & 7))
}

function entryOf(bits: u64): i32 {
  return load<u16>((<usize>(bits >> (64 - CODE_BITS))) << 1, TABLE)
}

/** Does most of four streams in step, so that the processor overlaps their chains of look-ups. */
function decodeTogether(share: i32, shortest: i32): i32 {
  let done = 0
  for (; done + CODES_PER_LOAD <= shortest; done += CODES_PER_LOAD) {
    // A marker in the lowest bit rises with each shift, and so counts the bits used.
    let first = bitsBefore(get<i32>(PLACES, 0)) | 1
    let second = bitsBefore(get<i32>(PLACES, 1)) | 1
    let third = bitsBefore(get<i32>(PLACES, 2)) | 1
    let fourth = bitsBefore(get<i32>(PLACES, 3)) | 1
    for (let index = done; index < done + CODES_PER_LOAD; index++) {
      const a = entryOf(first)
      const b = entryOf(second)
      const c = entryOf(third)
      const d = entryOf(fourth)
      store<u8>(index, a >> 8, OUTPUT)
      store<u8>(index + share, b >> 8, OUTPUT)
      store<u8>(index + 2 * share, c >> 8, OUTPUT)
      store<u8>(index + 3 * share, d >> 8, OUTPUT)
      // A shift uses only the low six bits of its count, which are the code's length.
      first <<= a
      second <<= b
      third <<= c
      fourth <<= d
    }
    set<i32>(PLACES, 0, get<i32>(PLACES, 0) - <i32>ctz(first))
    set<i32>(PLACES, 1, get<i32>(PLACES, 1) - <i32>ctz(second))
    set<i32>(PLACES, 2, get<i32>(PLACES, 2) - <i32>ctz(third))
    set<i32>(PLACES, 3, get<i32>(PLACES, 3) - <i32>ctz(fourth))
  }
  return done
}

/** Each stream gives `share` bytes, but for the last, which gives the rest of `count`. */
export function decode(streams: i32, share: i32, count: i32): void {
  assert(count <= MAX_BLOCK)
  const done = streams === 4 ? decodeTogether(share, count - 3 * share) : 0
  for (let stream = 0; stream < streams; stream++) {
    let place = get<i32>(PLACES, stream)
    const end = min(count, (stream + 1) * share)
    for (let index = stream * share + done; index < end; index++) {
      const entry = entryOf(bitsBefore(place))
      set<u8>(OUTPUT, index, <u8>(entry >> 8))
      place -= entry & 255
    }
    set<i32>(PLACES, stream, place)
  }
}
