// Marshals text to assembly/csv.

import binary from '#wasm/csv'
import { copyInto } from '../copy.js'
import { type Scanner, type Syntax, USUAL_TEXT_BYTES } from '../scanner.js'
import { type Constants, instantiate } from './instantiate.js'

type Region = 'POWERS' | 'TEXT' | 'ENDS' | 'ROWS' | 'ODD' | 'NUMBERS' | 'CODES' | 'FIRSTS'
type JsonRegion = 'KEYS' | 'PATTERN'
type Result = 'lines' | 'openQuote' | 'strayQuote' | 'oddRecords'

interface Kernels extends Constants<Region | JsonRegion | Result | 'MIN_POWER' | 'MAX_POWER'> {
  findFields(length: number, delimiter: number, backslashEscapes: number): number
  findRows(fields: number, columns: number, delimiter: number): number
  findValues(length: number, keys: number, columns: number): number
  readNumbers(rows: number, column: number, point: number, isJson: number): number
  readFlags(rows: number, column: number): number
  readCodes(rows: number, column: number, seed: number): number
}

/** The leading 64 bits of each power of ten, rounded down. Powers of five have the same bits. */
function writePowers(table: BigUint64Array, minPower: number, maxPower: number): void {
  for (let power = 0, five = 1n; power <= -minPower; power++, five *= 5n) {
    const bits = BigInt(Math.floor(power * Math.log2(5)) + 1)
    if (power > 0) table[-power - minPower] = (1n << (bits + 63n)) / five
    if (power <= maxPower) table[power - minPower] = (five << 64n) >> bits
  }
}

const FULL_STOP = 0x2e
const NO_COLUMN = -1
/** The size of a `Key` in assembly/csv/json-lines.ts. */
const KEY_WORDS = 5

/**
 * Returns the number of keys, or undefined if they do not fit or one path leads through another.
 */
function writeKeys(paths: string[][], region: Uint8Array): number | undefined {
  const keys = new Map<string, { number: number; parent: number; column: number; name: string }>()
  for (const [column, path] of paths.entries()) {
    let parent = 0
    for (const [depth, name] of path.entries()) {
      const isLast = depth === path.length - 1
      const id = `${parent} ${name}`
      const known = keys.get(id)
      if (known && (isLast || known.column !== NO_COLUMN)) return undefined
      const key = known ?? {
        number: keys.size + 1,
        parent,
        column: isLast ? column : NO_COLUMN,
        name,
      }
      keys.set(id, key)
      parent = key.number
    }
  }
  const words = new Int32Array(region.buffer, region.byteOffset)
  const encoder = new TextEncoder()
  let start = 4 * KEY_WORDS * keys.size
  for (const { number, parent, column, name } of keys.values()) {
    const bytes = encoder.encode(name)
    if (start + bytes.length > region.length) return undefined
    region.set(bytes, start)
    words.set([parent, column, start, bytes.length, 0], KEY_WORDS * (number - 1))
    start += bytes.length
  }
  return keys.size
}

export function createWasmScanner(): Scanner {
  const kernels = instantiate<Kernels>(binary)
  const { buffer } = kernels.memory
  const integers = (name: Region, length: number) =>
    new Int32Array(buffer, kernels[name].value, length)
  const powers = new BigUint64Array(buffer, kernels.POWERS.value)
  writePowers(powers, kernels.MIN_POWER.value, kernels.MAX_POWER.value)

  const textRegion = new Uint8Array(buffer, kernels.TEXT.value, USUAL_TEXT_BYTES)
  const keyRegion = new Uint8Array(buffer).subarray(kernels.KEYS.value, kernels.PATTERN.value)
  const seed = Math.floor(Math.random() * 2 ** 31)
  /** Undefined for JSON. */
  let syntax: Syntax | undefined
  let fields = 0
  let rows = 0

  function take(text: Uint8Array): void {
    if (text.buffer !== buffer || text.byteOffset !== textRegion.byteOffset)
      copyInto(textRegion, text)
  }

  return {
    textMemory: () => textRegion,

    findFields(text, textSyntax) {
      syntax = textSyntax
      take(text)
      fields = kernels.findFields(text.length, syntax.delimiter, Number(syntax.backslashEscapes))
      return {
        ends: integers('ENDS', fields),
        lines: kernels.lines.value,
        openQuote: kernels.openQuote.value,
        strayQuote: kernels.strayQuote.value,
      }
    },

    findRows(columns) {
      rows = kernels.findRows(fields, columns, (syntax as Syntax).delimiter)
      return { rows: integers('ROWS', rows), odd: integers('ODD', 3 * kernels.oddRecords.value) }
    },

    findValues(text, paths) {
      const keys = writeKeys(paths, keyRegion)
      if (keys === undefined) return undefined
      syntax = undefined
      take(text)
      rows = kernels.findValues(text.length, keys, paths.length)
      return rows < 0 ? undefined : { rows, ends: integers('ENDS', 2 * paths.length * rows) }
    },

    readNumbers(column) {
      const count = kernels.readNumbers(rows, column, syntax?.point ?? FULL_STOP, Number(!syntax))
      const undecided = integers('CODES', count)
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
