// LZ4 blocks, bare and in their two wrappings.

import { Cursor, viewOf } from '../binary/cursor.js'
import { ensure } from '../binary/damage.js'
import { CORRUPT, Output } from './output.js'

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

export function lz4Raw(input: Uint8Array, into: Uint8Array): void {
  const output = new Output(into)
  block(input, output)
  output.finish()
}

export function lz4Frame(input: Uint8Array, into: Uint8Array): void {
  const cursor = new Cursor(input)
  const output = new Output(into)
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
  output.finish()
}

/** Hadoop puts two sizes before each block. Some writers give this codec's name to a bare block. */
export function lz4Hadoop(input: Uint8Array, into: Uint8Array): void {
  const view = viewOf(input)
  const blocks: Uint8Array[] = []
  let [position, total] = [0, 0]
  while (position + 8 < input.length && total < into.length) {
    const end = position + 8 + view.getUint32(position + 4)
    total += view.getUint32(position)
    blocks.push(input.subarray(position + 8, end))
    position = end
  }
  const isWrapped = position === input.length && total === into.length
  const output = new Output(into)
  for (const each of isWrapped ? blocks : [input]) block(each, output)
  output.finish()
}
