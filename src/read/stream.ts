// Helpers for bytes that can be read only once.

import { CR, LF } from '../backend/scanner.js'
import { fill, type Source, unread } from './source.js'

/** A block is copied out before the next is asked for, so its memory can be used again. */
export function sourceOfBlocks(name: string, blocks: AsyncIterator<Uint8Array>): Source {
  let block: Uint8Array = new Uint8Array(0)
  return {
    name,
    async read(into) {
      while (block.length === 0) {
        const next = await blocks.next()
        if (next.done) return 0
        block = next.value
      }
      const count = Math.min(block.length, into.length)
      into.set(block.subarray(0, count))
      block = block.subarray(count)
      return count
    },
  }
}

export interface Head {
  bytes: Uint8Array
  /** Whether the source ends with these bytes. */
  isWhole: boolean
}

const FIRST_HEAD_BYTES = 1 << 16

/** Takes bytes from the source, more and more, until they are enough or reach the limit. */
export async function takeHead(
  source: Source,
  limit: number,
  isEnough: (bytes: Uint8Array) => boolean = () => false,
  firstLength = FIRST_HEAD_BYTES,
): Promise<Head> {
  let bytes = new Uint8Array(0)
  for (let length = firstLength; ; length = Math.min(limit, 4 * length)) {
    const buffer = new Uint8Array(length)
    buffer.set(bytes)
    bytes = buffer.subarray(0, bytes.length + (await fill(source, buffer.subarray(bytes.length))))
    const isWhole = bytes.length < length
    if (isWhole || length >= limit || isEnough(bytes)) return { bytes, isWhole }
  }
}

export async function skipLines(source: Source, count: number): Promise<Source> {
  if (count === 0) return source
  const block = new Uint8Array(FIRST_HEAD_BYTES)
  for (let left = count, previous = 0; ; ) {
    const length = await source.read(block)
    if (length === 0) return source
    for (let position = 0; position < length; previous = block[position++]) {
      if (block[position] === LF && previous === CR) continue
      if (left === 0) return unread(source, block.subarray(position, length))
      left -= +(block[position] === LF || block[position] === CR)
    }
  }
}
