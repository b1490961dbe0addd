// A batch over columns that are already decoded, whatever the format.

import type { Floats } from '../backend/points.js'
import type { Notation } from './cells.js'
import { elementOf, numberOf, textOf } from './decoded.js'
import { roomFor, speltInteger } from './integers.js'
import { type Batch, type Coded, type ColumnRef, codedAt } from './table.js'
import { type NumberStyle, vectorFault } from './values.js'

export type Codes = Int8Array | Int32Array

/** Row r holds `entries[codes[r]]`. A code of `MISSING` has no entry. */
export class Indexed {
  constructor(
    readonly codes: Codes,
    readonly entries: ArrayLike<unknown>,
  ) {}
}

export const MISSING = -1

/** One value a row. In an array of floats, NaN is missing. */
export type Scalars = ArrayLike<unknown> | Indexed

/** A column of vectors that gives one element of every row, with no array made for each. */
export class Vectors {
  constructor(
    readonly element: (element: number) => Scalars,
    /** Whether every vector has one element, which then needs no index. */
    readonly isSingle = () => false,
  ) {}
}

export type Values = Scalars | Vectors

const isWide = (values: unknown): values is BigInt64Array | BigUint64Array =>
  values instanceof BigInt64Array || values instanceof BigUint64Array

const wordsOf = ({ buffer, byteOffset, length }: BigInt64Array | BigUint64Array) =>
  new Uint32Array(buffer, byteOffset, 2 * length)

/** Reads the two halves of an integer, since reading it whole would allocate a bigint. */
const wideAt = (words: Uint32Array, at: number, isSigned: boolean) =>
  (isSigned ? words[2 * at + 1] | 0 : words[2 * at + 1]) * 2 ** 32 + words[2 * at]

function wideNumbers(values: BigInt64Array | BigUint64Array, into: Float64Array): void {
  const words = wordsOf(values)
  const isSigned = values instanceof BigInt64Array
  for (let row = 0; row < into.length; row++) {
    const number = wideAt(words, row, isSigned)
    into[row] = Math.abs(number) < 2 ** 53 ? number : numberOf(values[row], row)
  }
}

function gatherFloats(codes: Codes, entries: Floats, rows: number): Floats {
  const into = entries instanceof Float32Array ? new Float32Array(rows) : new Float64Array(rows)
  for (let row = 0; row < into.length; row++) {
    const code = codes[row]
    into[row] = code === MISSING ? NaN : entries[code]
  }
  return into
}

/** Converts an entry when a row first uses it, as an unused one need not be a number. */
function gatherNumbers({ codes, entries }: Indexed, into: Float64Array, style?: NumberStyle): void {
  const known = new Float64Array(entries.length).fill(NaN)
  for (let row = 0; row < into.length; row++) {
    const code = codes[row]
    if (code !== MISSING && Number.isNaN(known[code]))
      known[code] = numberOf(entries[code], row, style)
    into[row] = code === MISSING ? NaN : known[code]
  }
}

const isFloats = (values: unknown): values is Floats =>
  values instanceof Float64Array || values instanceof Float32Array

export function numbersOf(values: Scalars, rows: number, style?: NumberStyle): Floats {
  if (isFloats(values)) return values.subarray(0, rows)
  if (values instanceof Indexed && isFloats(values.entries))
    return gatherFloats(values.codes, values.entries, rows)
  const numbers = new Float64Array(rows)
  if (values instanceof Indexed) gatherNumbers(values, numbers, style)
  else if (isWide(values)) wideNumbers(values, numbers)
  else if (ArrayBuffer.isView(values)) numbers.set((values as Int32Array).subarray(0, rows))
  else for (let row = 0; row < rows; row++) numbers[row] = numberOf(values[row], row, style)
  return numbers
}

function wideFlags(words: Uint32Array, codes: Uint8Array): boolean {
  let otherBits = 0
  for (let row = 0; row < codes.length && otherBits === 0; row++) {
    codes[row] = words[2 * row]
    otherBits = (words[2 * row] & ~1) | words[2 * row + 1]
  }
  return otherBits === 0
}

function narrowFlags(values: ArrayLike<number>, codes: Uint8Array): boolean {
  for (let row = 0; row < codes.length; row++) {
    // One comparison, where `=== 0 || === 1` would branch unpredictably.
    const flag = values[row] & 1
    if (flag !== values[row]) return false
    codes[row] = flag
  }
  return true
}

function plainFlags(values: ArrayLike<unknown>, codes: Uint8Array, [no, yes]: unknown[]): boolean {
  for (let row = 0; row < codes.length; row++) {
    if (values[row] === yes) codes[row] = 1
    else if (values[row] !== no) return false
  }
  return true
}

/** The column as one byte a row, if it holds only 0 and 1, or only false and true. */
function flagsOf(values: ArrayLike<unknown>, rows: number): Coded | undefined {
  const codes = new Uint8Array(rows)
  const pair = typeof values[0] === 'boolean' ? [false, true] : [0, 1]
  const isFlags = isWide(values)
    ? wideFlags(wordsOf(values), codes)
    : ArrayBuffer.isView(values)
      ? narrowFlags(values as ArrayLike<number>, codes)
      : plainFlags(values, codes, pair)
  return isFlags ? { codes, values: pair.map(String) } : undefined
}

/** Does four rows at a time where the entries are 0 and 1, in either order. Returns how many. */
function copyFlags(codes: Codes, flags: ArrayLike<number>, into: Uint8Array): number {
  if (!(codes instanceof Int8Array) || flags.length !== 2 || flags[0] === flags[1]) return 0
  into.set(codes.subarray(0, into.length))
  const words = new Int32Array(into.buffer, 0, into.length >> 2)
  const flip = flags[0] * 0x01010101
  for (let word = 0; word < words.length; word++) {
    if (words[word] & ~0x01010101) return 4 * word
    words[word] ^= flip
  }
  return 4 * words.length
}

function gatherFlags(codes: Codes, flags: ArrayLike<number>, into: Uint8Array): boolean {
  for (let row = copyFlags(codes, flags, into); row < into.length; row++) {
    const code = codes[row]
    if (code === MISSING) return false
    into[row] = flags[code]
  }
  return true
}

function indexedFlags({ codes, entries }: Indexed, rows: number): Coded | undefined {
  const flags = flagsOf(entries, entries.length)
  const bytes = new Uint8Array(rows)
  return flags && gatherFlags(codes, flags.codes, bytes) ? { ...flags, codes: bytes } : undefined
}

/** Where there are few entries, spelling them all is quicker than a look at each row. */
const hasFewEntries = (
  column: Scalars,
  rows: number,
): column is Indexed & { entries: { length: number } } =>
  column instanceof Indexed &&
  column.entries.length <= rows / 16 &&
  typeof column.entries[0] !== 'object'

function textsOf(column: Scalars, rows: number): Coded {
  const flags = column instanceof Indexed ? indexedFlags(column, rows) : flagsOf(column, rows)
  if (flags) return flags
  if (hasFewEntries(column, rows) && !column.codes.includes(MISSING))
    return { codes: column.codes.subarray(0, rows), values: Array.from(column.entries, textOf) }
  const codes = new Int32Array(rows)
  const values: (string | null)[] = []
  const known = new Map<unknown, number>()
  function codeOf(value: unknown, row: number): number {
    let code = known.get(value)
    if (code === undefined) {
      code = values.push(textOf(value, row)) - 1
      known.set(value, code)
    }
    return code
  }
  if (column instanceof Indexed) {
    // Shifted by one, so that the first place is that of a missing value.
    const ofEntry = new Int32Array(column.entries.length + 1).fill(-1)
    for (let row = 0; row < rows; row++) {
      const entry = column.codes[row]
      if (ofEntry[entry + 1] < 0) ofEntry[entry + 1] = codeOf(column.entries[entry], row)
      codes[row] = ofEntry[entry + 1]
    }
  } else for (let row = 0; row < rows; row++) codes[row] = codeOf(column[row], row)
  return { codes, values }
}

/** The usual ids and groups: 64-bit integers from 0 to 2^32, with none missing. */
function smallIntegers(codes: Codes | null, words: Uint32Array, into: Float64Array): boolean {
  for (let row = 0; row < into.length; row++) {
    const at = codes === null ? row : codes[row]
    if (at === MISSING || words[2 * at + 1] !== 0) return false
    into[row] = words[2 * at]
  }
  return true
}

/** Looks only at the entries that rows use, since a dictionary may be far longer than a batch. */
function wholeNumbersOf(column: Scalars, rows: number): Float64Array | undefined {
  if (hasFewEntries(column, rows)) return undefined
  const { codes, entries } = column instanceof Indexed ? column : { codes: null, entries: column }
  const words = isWide(entries) ? wordsOf(entries) : null
  if (words && smallIntegers(codes, words, roomFor(rows))) return roomFor(rows)
  const isSigned = entries instanceof BigInt64Array
  const spell = (at: number) => textOf(entries[at], at)
  const into = roomFor(rows)
  for (let row = 0; row < rows; row++) {
    const at = codes === null ? row : codes[row]
    let number = NaN
    if (at !== MISSING && words !== null) number = wideAt(words, at, isSigned)
    else if (at !== MISSING) {
      const value = entries[at]
      number = typeof value === 'number' ? value : speltInteger(spell, at)
    }
    // NaN passes both tests, and adding 0 turns -0 into 0.
    if (Math.abs(number) >= 2 ** 53 || Math.floor(number) < number) return undefined
    into[row] = number + 0
  }
  return into
}

/**
 * `valuesOf` gives a column by its position, and is called whenever that column is asked for. The
 * caller fixes the `notations`: inferred batch by batch, they could differ within a column.
 */
export function columnarBatch(
  rows: number,
  valuesOf: (index: number) => Values,
  notations: readonly Notation[] = [],
): Batch {
  function scalarsOf({ index, element, missing }: ColumnRef): Scalars {
    if (rows === 0) return []
    const column = valuesOf(index)
    if (column instanceof Vectors) {
      if (element === undefined && !column.isSingle()) throw vectorFault(0)
      return column.element(element ?? 0)
    }
    if (element === undefined) return column
    return Array.from({ length: rows }, (_, row) => {
      const value = column instanceof Indexed ? column.entries[column.codes[row]] : column[row]
      return elementOf(value, row, element, missing)
    })
  }
  return {
    rows,
    span: rows,
    offsetOf: (row) => row,
    numbers(column) {
      const { index, element, missing, decimal } = column
      const notation = decimal ? { point: decimal, isGrouped: true } : notations[index]
      return numbersOf(scalarsOf(column), rows, { ...(element === undefined && notation), missing })
    },
    texts(column, only) {
      const own = scalarsOf(column)
      const textAt = (row: number) =>
        textOf(own instanceof Indexed ? own.entries[own.codes[row]] : own[row], row)
      return {
        ...(only ? codedAt(rows, only, textAt) : textsOf(own, rows)),
        ...notations[column.index],
        hasNulls: true,
      }
    },
    wholeNumbers(column) {
      try {
        return wholeNumbersOf(scalarsOf(column), rows)
      } catch {
        // `texts` reports the fault.
        return undefined
      }
    },
  }
}
