// Zstandard (RFC 8878), without dictionaries. The output is its own window, so nothing is allocated
// on a header's word.

import { Cursor } from '../../binary/cursor.js'
import { ensure } from '../../binary/damage.js'
import { CORRUPT, type Decompress, Output } from '../output.js'
import { type Huffman, MAX_BLOCK } from './huffman.js'
import { Literals } from './literals.js'
import { Sequences } from './sequences.js'

const MAGIC = 0xfd2fb528
const SKIPPABLE_MAGIC = 0x184d2a5
const RAW = 0
const RUN = 1
const COMPRESSED = 2

function frame(cursor: Cursor, output: Output, huffman: Huffman): void {
  const descriptor = cursor.byte()
  const hasWindow = !(descriptor & 32)
  cursor.skip(+hasWindow)
  const dictionary = cursor.uint([0, 1, 2, 4][descriptor & 3])
  ensure(dictionary === 0, CORRUPT)
  cursor.skip([+!hasWindow, 2, 4, 8][descriptor >> 6])

  const literals = new Literals(huffman)
  const sequences = new Sequences()
  for (let isLast = false; !isLast; ) {
    const header = cursor.uint(3)
    const [kind, size] = [(header >> 1) & 3, header >> 3]
    isLast = (header & 1) === 1
    ensure(kind <= COMPRESSED && size <= MAX_BLOCK, CORRUPT)
    if (kind === RAW) output.literal(cursor.bytes, cursor.skip(size), size)
    else if (kind === RUN) {
      output.literal(cursor.bytes, cursor.skip(1), Math.min(size, 1))
      if (size > 1) output.repeat(1, size - 1)
    } else {
      const block = new Cursor(cursor.take(size))
      sequences.run(block, literals.read(block), output)
    }
  }
  const checksumBytes = descriptor & 4
  cursor.skip(checksumBytes)
}

export function createZstd(huffman: Huffman): Decompress {
  return (input, into) => {
    const cursor = new Cursor(input)
    const output = new Output(into)
    while (cursor.left > 0) {
      const magic = cursor.uint(4)
      ensure(magic === MAGIC || magic >>> 4 === SKIPPABLE_MAGIC, CORRUPT)
      if (magic === MAGIC) frame(cursor, output, huffman)
      else cursor.skip(cursor.uint(4))
    }
    output.finish()
  }
}
