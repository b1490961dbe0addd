// LZ4 blocks, bare and in their two wrappings. hyparquet-compressors reads no frames, and pads a
// short block with zeros.

import { Cursor, viewOf } from '../binary/cursor.js'
import { ensure } from '../binary/damage.js'
import { CORRUPT, filling, type Output } from './output.js'

const FRAME_MAGIC = 0x184d2204
const HAS = { dictionary: 1, checksum: 4, size: 8, blockChecksums: 16 }
const STORED = 2 ** 31

function extended(length: number, cursor: Cursor): number {
  let total = length
  for (let more = length === 15; more; ) {
    const byte = cursor.byte()
    total += byte
    more = byte === 255
  }
  return total
}

function block(input: Uint8Array, output: Output): void {
  const cursor = new Cursor(input)
  while (cursor.left > 0) {
    const token = cursor.byte()
    const count = extended(token >> 4, cursor)
    output.literal(input, cursor.skip(count), count)
    if (cursor.left > 0) output.repeat(cursor.uint(2), 4 + extended(token & 15, cursor))
  }
}

export const lz4Raw = filling(block)

export const lz4Frame = filling((input, output) => {
  const cursor = new Cursor(input)
  while (cursor.left > 0) {
    ensure(cursor.uint(4) === FRAME_MAGIC, CORRUPT)
    const flags = cursor.byte()
    cursor.skip(2 + (flags & HAS.size ? 8 : 0) + (flags & HAS.dictionary ? 4 : 0))
    for (let size = cursor.uint(4); size !== 0; size = cursor.uint(4)) {
      if (size >= STORED) output.literal(input, cursor.skip(size - STORED), size - STORED)
      else block(cursor.take(size), output)
      cursor.skip(flags & HAS.blockChecksums ? 4 : 0)
    }
    cursor.skip(flags & HAS.checksum ? 4 : 0)
  }
})

/** Each of Hadoop's blocks is its plain size, then chunks that each follow their stored size. */
const hadoopBlocks = filling((input, output) => {
  const cursor = new Cursor(input)
  const nextSize = () => viewOf(cursor.take(4)).getUint32(0)
  while (cursor.left > 0) {
    const end = output.length + nextSize()
    while (output.length < end) block(cursor.take(nextSize()), output)
    ensure(output.length === end, CORRUPT)
  }
})

/** Some writers give this codec's name to a bare block. */
export function lz4Hadoop(input: Uint8Array, length: number): Uint8Array {
  try {
    return hadoopBlocks(input, length)
  } catch {
    return lz4Raw(input, length)
  }
}
