// Marshals text to assembly/csv.

import binary from '#wasm/csv'
import { copyInto } from '../copy.js'
import { type Scanner, type Syntax, USUAL_TEXT_BYTES } from '../scanner.js'
import { type Constants, instantiate } from './instantiate.js'

type Region = 'POWERS' | 'TEXT' | 'ENDS' | 'ROWS' | 'ODD' | 'NUMBERS' | 'CODES' | 'FIRSTS'
type Result = 'lines' | 'openQuote' | 'strayQuote' | 'oddRecords'

interface Kernels extends Constants<Region | Result | 'MIN_POWER' | 'MAX_POWER'> {
  findFields(length: number, delimiter: number, backslashEscapes: number): number
  findRows(fields: number, columns: number, delimiter: number): number
  readNumbers(rows: number, column: number, point: number): number
  readFlags(rows: number, column: number): number
  readCodes(rows: number, column: number, seed: number): number
}

/** The leading 64 bits of each power of ten, rounded down. Those of five are the same bits. */
function writePowers(table: BigUint64Array, minPower: number, maxPower: number): void {
  for (let power = 0, five = 1n; power <= -minPower; power++, five *= 5n) {
    const bits = BigInt(Math.floor(power * Math.log2(5)) + 1)
    if (power > 0) table[-power - minPower] = (1n << (bits + 63n)) / five
    if (power <= maxPower) table[power - minPower] = (five << 64n) >> bits
  }
}

export function createWasmScanner(): Scanner {
  const kernels = instantiate<Kernels>(binary)
  const { buffer } = kernels.memory
  const integers = (name: Region, length: number) =>
    new Int32Array(buffer, kernels[name].value, length)
  const powers = new BigUint64Array(buffer, kernels.POWERS.value)
  writePowers(powers, kernels.MIN_POWER.value, kernels.MAX_POWER.value)

  const textRegion = new Uint8Array(buffer, kernels.TEXT.value, USUAL_TEXT_BYTES)
  const seed = Math.floor(Math.random() * 2 ** 31)
  let syntax: Syntax
  let fields = 0
  let rows = 0

  return {
    textMemory: () => textRegion,

    findFields(text, textSyntax) {
      syntax = textSyntax
      if (text.buffer !== buffer || text.byteOffset !== textRegion.byteOffset)
        copyInto(textRegion, text)
      fields = kernels.findFields(text.length, syntax.delimiter, Number(syntax.backslashEscapes))
      return {
        ends: integers('ENDS', fields),
        lines: kernels.lines.value,
        openQuote: kernels.openQuote.value,
        strayQuote: kernels.strayQuote.value,
      }
    },

    findRows(columns) {
      rows = kernels.findRows(fields, columns, syntax.delimiter)
      return { rows: integers('ROWS', rows), odd: integers('ODD', 3 * kernels.oddRecords.value) }
    },

    readNumbers(column) {
      const undecided = integers('CODES', kernels.readNumbers(rows, column, syntax.point))
      return { numbers: new Float64Array(buffer, kernels.NUMBERS.value, rows), undecided }
    },

    readFlags(column) {
      return kernels.readFlags(rows, column)
        ? new Uint8Array(buffer, kernels.CODES.value, rows)
        : undefined
    },

    readCodes(column) {
      const count = kernels.readCodes(rows, column, seed)
      return { codes: integers('CODES', rows), firsts: integers('FIRSTS', count) }
    },
  }
}
