// The first part of a block: the bytes that repeat nothing (RFC 8878, sections 3.1.1.3.1 and 4.2).

import { Cursor } from '../../binary/cursor.js'
import { ensure } from '../../binary/damage.js'
import { CORRUPT } from '../output.js'
import {
  BackwardBits,
  firstState,
  highestBit,
  nextState,
  readStateTable,
  symbolOf,
} from './entropy.js'
import { type Huffman, MAX_BLOCK, MAX_CODE_BITS } from './huffman.js'

const RAW = 0
const RUN = 1
const WITH_TABLE = 2

function readWeights(cursor: Cursor): number[] {
  const header = cursor.byte()
  if (header >= 128) {
    const packed = cursor.take((header - 126) >> 1)
    return Array.from(
      { length: header - 127 },
      (_, at) => (packed[at >> 1] >> (at & 1 ? 0 : 4)) & 15,
    )
  }
  const coded = new Cursor(cursor.take(header))
  const table = readStateTable(coded, 6, MAX_CODE_BITS + 2)
  const bits = new BackwardBits(coded.take(coded.left))
  // Two states take turns until the stream runs out.
  const states = [firstState(table, bits), firstState(table, bits)]
  const weights: number[] = []
  for (let turn = 0; ; turn ^= 1) {
    ensure(weights.push(symbolOf(states[turn])) < 255, CORRUPT)
    states[turn] = nextState(table, states[turn], bits)
    if (bits.left < 0) return [...weights, symbolOf(states[turn ^ 1])]
  }
}

function fillTable(weights: number[], table: Uint16Array): void {
  let total = 0
  for (const weight of weights) total += (1 << weight) >> 1
  const longest = highestBit(total) + 1
  // The last symbol's weight is whatever completes the code.
  const rest = (1 << longest) - total
  ensure(total > 0 && longest <= MAX_CODE_BITS && (rest & (rest - 1)) === 0, CORRUPT)
  weights.push(highestBit(rest) + 1)
  // Codes go in order of weight, then of symbol.
  const spanOf = (weight: number) => ((1 << weight) >> 1) << (MAX_CODE_BITS - longest)
  const starts = new Int32Array(longest + 2)
  for (const weight of weights) starts[weight + 1] += spanOf(weight)
  for (let weight = 1; weight <= longest; weight++) starts[weight + 1] += starts[weight]
  for (let symbol = 0; symbol < weights.length; symbol++) {
    const weight = weights[symbol]
    const entry = (symbol << 8) | (longest + 1 - weight)
    const start = starts[weight]
    const end = start + spanOf(weight)
    for (let index = start; index < end; index++) table[index] = entry
    starts[weight] = end
  }
}

/** Reads the literals of one frame, whose blocks may share a table. */
export class Literals {
  private table: Uint16Array | undefined

  constructor(private readonly huffman: Huffman) {}

  read(block: Cursor): Uint8Array {
    const first = block.byte()
    const [kind, form] = [first & 3, (first >> 2) & 3]
    if (kind === RAW || kind === RUN) {
      const count = form & 1 ? (first >> 4) + 16 * block.uint(form === 1 ? 1 : 2) : first >> 3
      ensure(count <= MAX_BLOCK, CORRUPT)
      return kind === RAW ? block.take(count) : new Uint8Array(count).fill(block.byte())
    }
    const sizes = (first >> 4) + 16 * block.uint([2, 2, 3, 4][form])
    const unit = 1 << [10, 10, 14, 18][form]
    const count = sizes % unit
    const coded = new Cursor(block.take(Math.floor(sizes / unit)))
    if (kind === WITH_TABLE) {
      this.table ??= new Uint16Array(1 << MAX_CODE_BITS)
      fillTable(readWeights(coded), this.table)
    }
    const lengths = form === 0 ? [] : [coded.uint(2), coded.uint(2), coded.uint(2)]
    const streams = [...lengths.map((length) => coded.take(length)), coded.take(coded.left)]
    ensure(this.table && count <= MAX_BLOCK && (form === 0 || count >= 6), CORRUPT)
    return this.huffman(this.table, streams, count)
  }
}
