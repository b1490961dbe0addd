// Zstandard's bit streams and finite state entropy tables (RFC 8878, section 4.1).

import type { Cursor } from '../../binary/cursor.js'
import { ensure } from '../../binary/damage.js'
import { CORRUPT } from '../output.js'

export const highestBit = (value: number) => 31 - Math.clz32(value)

/** Up to 24 bits, from bit `position` upwards. Bits past the end are 0. */
function bitsAt(bytes: Uint8Array, position: number, count: number): number {
  const first = position >> 3
  let word = 0
  if (first + 3 < bytes.length) {
    word =
      bytes[first] | (bytes[first + 1] << 8) | (bytes[first + 2] << 16) | (bytes[first + 3] << 24)
  } else
    for (let index = bytes.length - 1; index >= first; index--) word = (word << 8) | bytes[index]
  return (word >> (position & 7)) & ((1 << count) - 1)
}

/** A stream ends with a set bit, which is not part of it. */
export function bitLength(stream: Uint8Array): number {
  ensure(stream.at(-1), CORRUPT)
  return 8 * (stream.length - 1) + highestBit(stream[stream.length - 1])
}

/** Reads from the last bit to the first, and then zeros, as `left` goes below 0. */
export class BackwardBits {
  left: number

  constructor(private readonly bytes: Uint8Array) {
    this.left = bitLength(bytes)
  }

  peek(count: number): number {
    const { bytes, left } = this
    if (left >= count) return bitsAt(bytes, left - count, count)
    return left > 0 ? bitsAt(bytes, 0, left) << (count - left) : 0
  }

  read(count: number): number {
    const value = this.peek(count)
    this.left -= count
    return value
  }
}

/** For each state: its symbol in bits 0 to 7, the bits to read in 8 to 15, and what they add to. */
export interface StateTable {
  log: number
  states: Int32Array
}

export const symbolOf = (state: number) => state & 255

export const firstState = ({ log, states }: StateTable, bits: BackwardBits) =>
  states[bits.read(log)]

export const nextState = ({ states }: StateTable, state: number, bits: BackwardBits) =>
  states[(state >> 16) + bits.read((state >> 8) & 255)]

/** A count of -1 stands for a probability below one state's worth. */
export function stateTable(counts: readonly number[], log: number): StateTable {
  const size = 1 << log
  const states = new Int32Array(size)
  let common = size
  for (const [symbol, count] of counts.entries()) if (count < 0) states[--common] = symbol
  const step = (size >> 1) + (size >> 3) + 3
  for (let symbol = 0, position = 0; symbol < counts.length; symbol++) {
    for (let left = counts[symbol]; left > 0; left--) {
      states[position] = symbol
      do position = (position + step) & (size - 1)
      while (position >= common)
    }
  }
  const ranks = counts.map(Math.abs)
  for (let state = 0; state < size; state++) {
    const rank = ranks[states[state]]++
    const bits = log - highestBit(rank)
    states[state] |= (bits << 8) | (((rank << bits) - size) << 16)
  }
  return { log, states }
}

export function readStateTable(cursor: Cursor, maxLog: number, symbols: number): StateTable {
  const bytes = cursor.bytes.subarray(cursor.position)
  const log = 5 + bitsAt(bytes, 0, 4)
  ensure(log <= maxLog, CORRUPT)
  const counts: number[] = []
  let position = 4
  for (let left = 1 << log; left > 0; ) {
    // The smallest values save a bit, as far as there are codes to spare.
    const width = highestBit(left + 1)
    const spare = (2 << width) - 2 - left
    let value = bitsAt(bytes, position, width)
    if (value >= spare && bitsAt(bytes, position + width, 1)) value += (1 << width) - spare
    position += width + +(value >= spare)
    counts.push(value - 1)
    left -= Math.abs(value - 1)
    for (let more = value === 1; more; position += 2) {
      const zeros = bitsAt(bytes, position, 2)
      for (let count = 0; count < zeros; count++) counts.push(0)
      more = zeros === 3
    }
    ensure(counts.length <= symbols, CORRUPT)
  }
  cursor.skip((position + 7) >> 3)
  return stateTable(counts, log)
}
