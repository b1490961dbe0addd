// Huffman streams, where nearly all the time goes for a column of floats.

import binary from '#wasm/huffman'
import { type Constants, instantiate } from '../../../backend/wasm/instantiate.js'
import { ensure } from '../../binary/damage.js'
import { CORRUPT } from '../output.js'
import { BackwardBits, bitLength } from './entropy.js'

export const MAX_BLOCK = 1 << 17
export const MAX_CODE_BITS = 11

/**
 * Decodes `count` bytes, shared among one stream or four. For each value of the next 11 bits,
 * `table` has a code's length in the low byte and its symbol in the high. The next call overwrites
 * the result.
 */
export type Huffman = (table: Uint16Array, streams: Uint8Array[], count: number) => Uint8Array

export function createJsHuffman(): Huffman {
  const output = new Uint8Array(MAX_BLOCK)
  return (table, streams, count) => {
    const share = Math.ceil(count / streams.length)
    for (const [index, stream] of streams.entries()) {
      const bits = new BackwardBits(stream)
      const end = Math.min(count, (index + 1) * share)
      for (let position = index * share; position < end; position++) {
        const entry = table[bits.peek(MAX_CODE_BITS)]
        output[position] = entry >> 8
        bits.left -= entry & 255
      }
      ensure(bits.left === 0, CORRUPT)
    }
    return output.subarray(0, count)
  }
}

interface Kernel extends Constants<'TABLE' | 'PLACES' | 'OUTPUT' | 'INPUT'> {
  decode(streams: number, share: number, count: number): void
}

export function createWasmHuffman(): Huffman {
  const { memory, decode, TABLE, PLACES, OUTPUT, INPUT } = instantiate<Kernel>(binary)
  const bytes = new Uint8Array(memory.buffer)
  const codes = new Uint16Array(memory.buffer, TABLE.value)
  const places = new Int32Array(memory.buffer, PLACES.value)
  return (table, streams, count) => {
    codes.set(table)
    let address = INPUT.value
    const starts = streams.map((stream, index) => {
      const start = 8 * address
      bytes.set(stream, address)
      places[index] = start + bitLength(stream)
      address += stream.length
      return start
    })
    decode(streams.length, Math.ceil(count / streams.length), count)
    ensure(
      starts.every((start, index) => places[index] === start),
      CORRUPT,
    )
    return bytes.subarray(OUTPUT.value, OUTPUT.value + count)
  }
}
