// The second part of a block: which literals and repeats make it up (RFC 8878, section 3.1.1.3.2).

import type { Cursor } from '../../binary/cursor.js'
import { ensure } from '../../binary/damage.js'
import { CORRUPT, type Output } from '../output.js'
import {
  BackwardBits,
  firstState,
  nextState,
  readStateTable,
  type StateTable,
  stateTable,
  symbolOf,
} from './entropy.js'

const times = (count: number, value: number) => new Array<number>(count).fill(value)

/** Each code stands for the lengths that follow those of the code before. */
function basesOf(extraBits: Uint8Array, first: number): Int32Array {
  const bases = new Int32Array(extraBits.length).fill(first)
  for (let code = 1; code < bases.length; code++)
    bases[code] = bases[code - 1] + (1 << extraBits[code - 1])
  return bases
}

const LONG_BITS = [7, 8, 9, 10, 11, 12, 13, 14, 15, 16]
const LITERAL_BITS = Uint8Array.of(...times(16, 0), 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, ...LONG_BITS)
const REPEAT_BITS = Uint8Array.of(...times(32, 0), 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, ...LONG_BITS)
const LITERAL_BASES = basesOf(LITERAL_BITS, 0)
const REPEAT_BASES = basesOf(REPEAT_BITS, 3)

const DEFAULT_COUNTS = {
  literals: [4, 3, ...times(11, 2), 1, 1, 1, ...times(9, 2), 3, 2, ...times(5, 1), ...times(4, -1)],
  distances: [...times(6, 1), 2, 2, 2, ...times(15, 1), ...times(5, -1)],
  repeats: [1, 4, 3, ...times(6, 2), ...times(37, 1), ...times(7, -1)],
}

/** In the order of their tables in a block. */
const ALPHABETS = [
  { symbols: 36, maxLog: 9, defaultLog: 6, counts: DEFAULT_COUNTS.literals },
  { symbols: 32, maxLog: 8, defaultLog: 5, counts: DEFAULT_COUNTS.distances },
  { symbols: 53, maxLog: 9, defaultLog: 6, counts: DEFAULT_COUNTS.repeats },
]

const DEFAULT_TABLE = 0
const ONE_SYMBOL = 1
const NEW_TABLE = 2

/** Runs the sequences of one frame, whose blocks may share tables and distances. */
export class Sequences {
  private readonly tables: StateTable[] = []
  private readonly recent = Int32Array.of(1, 4, 8)

  run(block: Cursor, literals: Uint8Array, output: Output): void {
    let count = block.byte()
    if (count === 255) count = 0x7f00 + block.uint(2)
    else if (count >= 128) count = ((count - 128) << 8) + block.byte()
    let used = 0
    if (count > 0) {
      this.readTables(block)
      used = this.execute(new BackwardBits(block.take(block.left)), count, literals, output)
    }
    output.literal(literals, used, literals.length - used)
  }

  private readTables(block: Cursor): void {
    const modes = block.byte()
    for (const [index, { symbols, maxLog, defaultLog, counts }] of ALPHABETS.entries()) {
      const mode = (modes >> (6 - 2 * index)) & 3
      if (mode === DEFAULT_TABLE) this.tables[index] = stateTable(counts, defaultLog)
      if (mode === ONE_SYMBOL) this.tables[index] = { log: 0, states: Int32Array.of(block.byte()) }
      if (mode === NEW_TABLE) this.tables[index] = readStateTable(block, maxLog, symbols)
      ensure(this.tables[index] && symbolOf(this.tables[index].states[0]) < symbols, CORRUPT)
    }
  }

  /** The values 1 to 3 choose among the three latest distances. */
  private distanceOf(value: number, literalCount: number): number {
    const { recent } = this
    const choice = value > 3 ? 4 : value - (literalCount > 0 ? 1 : 0)
    if (choice === 0) return recent[0]
    const distance = choice === 4 ? value - 3 : choice === 3 ? recent[0] - 1 : recent[choice]
    if (choice > 1) recent[2] = recent[1]
    recent[1] = recent[0]
    recent[0] = distance
    return distance
  }

  private execute(bits: BackwardBits, count: number, literals: Uint8Array, output: Output): number {
    const [literalTable, distanceTable, repeatTable] = this.tables
    let literalState = firstState(literalTable, bits)
    let distanceState = firstState(distanceTable, bits)
    let repeatState = firstState(repeatTable, bits)
    let used = 0
    for (let left = count; left > 0; left--) {
      const width = symbolOf(distanceState)
      ensure(width < 31, CORRUPT)
      const extra = width > 24 ? (bits.read(width - 16) << 16) | bits.read(16) : bits.read(width)
      const repeatCode = symbolOf(repeatState)
      const repeatCount = REPEAT_BASES[repeatCode] + bits.read(REPEAT_BITS[repeatCode])
      const literalCode = symbolOf(literalState)
      const literalCount = LITERAL_BASES[literalCode] + bits.read(LITERAL_BITS[literalCode])
      output.literal(literals, used, literalCount)
      used += literalCount
      output.repeat(this.distanceOf((1 << width) + extra, literalCount), repeatCount)
      if (left === 1) break
      literalState = nextState(literalTable, literalState, bits)
      repeatState = nextState(repeatTable, repeatState, bits)
      distanceState = nextState(distanceTable, distanceState, bits)
    }
    ensure(bits.left === 0, CORRUPT)
    return used
  }
}
