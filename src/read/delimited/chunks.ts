// Cuts text into chunks of whole records. The cuts depend on the bytes alone, so neither results
// nor errors depend on how the bytes arrive or on which thread reads them.

import {
  CR,
  LF,
  QUOTE,
  type Scanner,
  type Syntax,
  USUAL_TEXT_BYTES,
} from '../../backend/scanner.js'
import { fill, type Source } from '../source.js'
import type { ReadContext } from '../table.js'

export const CHUNK_BYTES = USUAL_TEXT_BYTES - 1
export const MAX_RECORD_BYTES = 16 << 20

interface Chunk {
  /** Ends with a line break. Undefined where a record is longer than the limit. */
  text?: Uint8Array
  release(): void
}

/**
 * Node's Buffer searches quickly. A plain array would go a byte at a time, so this goes by fours.
 */
export function hasQuote(text: Uint8Array): boolean {
  if (globalThis.Buffer?.isBuffer(text) || text.byteOffset % 4 !== 0) return text.includes(QUOTE)
  const words = new Int32Array(text.buffer, text.byteOffset, text.length >> 2)
  let borrows = 0
  for (let index = 0; index < words.length; index++) {
    // The usual test of a word for a zero byte: subtracting 1 turns on a top bit that was off.
    const differences = words[index] ^ (QUOTE * 0x01010101)
    borrows |= (differences - 0x01010101) & ~differences
  }
  return (borrows & 0x80808080) !== 0 || text.includes(QUOTE, words.byteLength)
}

/** A last CR may be the first half of a CRLF. */
function withoutLastReturn(text: Uint8Array): Uint8Array {
  return text.subarray(0, text.length - +(text.at(-1) === CR))
}

/** The position after the last line that is certainly whole, or 0. */
export function linesEnd(filled: Uint8Array): number {
  const text = withoutLastReturn(filled)
  const afterFeed = text.lastIndexOf(LF) + 1
  return afterFeed + text.subarray(afterFeed).lastIndexOf(CR) + 1
}

/** The same for records, in which quotes may hold line breaks. */
function recordsEnd(
  filled: Uint8Array,
  syntax: Syntax | undefined,
  scanner: () => Scanner,
): number {
  if (!syntax || !hasQuote(filled)) return linesEnd(filled)
  const text = withoutLastReturn(filled)
  const { ends } = scanner().findFields(text, syntax)
  return (ends.findLast((position) => text[position] !== syntax.delimiter) ?? -1) + 1
}

/** Each host's spare buffers, which outlast a file: a table may have thousands of small ones. */
const spare = new WeakMap<ReadContext['allocate'], Uint8Array[]>()

/** Without a syntax, every line is a record. */
export async function* chunksOf(
  source: Source,
  syntax: Syntax | undefined,
  { scanner, allocate }: Pick<ReadContext, 'scanner' | 'allocate'>,
  chunkBytes = CHUNK_BYTES,
): AsyncGenerator<Chunk> {
  const free = (chunkBytes === CHUNK_BYTES && spare.get(allocate)) || []
  if (chunkBytes === CHUNK_BYTES) spare.set(allocate, free)
  // One byte is spare, for a last line that lacks its line break.
  const takeBuffer = () => free.pop() ?? allocate(chunkBytes + 1)
  let long: Uint8Array | undefined
  let buffer = takeBuffer()
  let capacity = chunkBytes
  let length = 0

  while (true) {
    length += await fill(source, buffer.subarray(length, capacity))
    const isLast = length < capacity
    if (isLast && length === 0) return
    if (isLast && buffer[length - 1] !== LF) buffer[length++] = LF
    const end = isLast ? length : recordsEnd(buffer.subarray(0, length), syntax, scanner)

    if (end === 0) {
      if (capacity >= MAX_RECORD_BYTES) return yield { release() {} }
      if (buffer !== long) {
        long = allocate(MAX_RECORD_BYTES + 1)
        long.set(buffer.subarray(0, length))
        buffer = long
      }
      capacity = Math.min(MAX_RECORD_BYTES, capacity + chunkBytes)
      continue
    }
    const full = buffer
    buffer = takeBuffer()
    buffer.set(full.subarray(end, length))
    length -= end
    capacity = chunkBytes
    yield {
      text: full.subarray(0, end),
      release: () => full.length === chunkBytes + 1 && free.push(full),
    }
    if (isLast) return void free.push(buffer)
  }
}
