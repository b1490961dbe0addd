// Turns the names of groups and ids into keys: numbers that are spread evenly, so that the store
// can partition them as it does scores, at cuts that need no sample.
//
// A key holds 61 scrambled bits. Two say its kind, and the rest hold a whole number, up to seven
// characters, or a hash. Only a hash does not give the name back, so there the text goes along.

import { lazily } from '../backend/lazily.js'

const WHOLE = 0
const SHORT = 1
const HASHED = 2
const MISSING = 3
const KIND_SHIFT = 27
const CONTENT_MASK = (1 << KIND_SHIFT) - 1
/** Set above the 61 bits, to make them a positive, finite float64. */
const EXPONENT = 0x40000000
const HIGH_VALUES = 2 ** 29
const MAX_SHORT = 7
const PLAIN_INTEGER = /^(?:0|-?[1-9]\d{0,15})$/

/** Each text is its length and then its UTF-16 code units, padded to a multiple of eight bytes. */
export interface Texts {
  words: Int32Array
  /** For each row, where its text starts, or -1 if its key needs none. */
  starts: Int32Array
  /** For rows read back from a store: how many 8-byte values their texts take. */
  used?: number
}

/** A column of names. */
export interface Keys {
  keys: Float64Array
  texts?: Texts
  /** If the rows came dictionary-coded: each row's code, and each code's name. */
  coded?: { codes: Int32Array; names: Keys }
}

export const wordsFor = (length: number) => 2 * ((length + 5) >> 2)

export const bitsOf = ({ buffer, byteOffset, length }: Float64Array) =>
  new Int32Array(buffer, byteOffset, 2 * length)

/** A one-to-one mix of 32 bits, with Chris Wellons' constants. */
export function mix(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x7feb352d)
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b)
  return bits ^ (bits >>> 16)
}

// Two rounds of a Feistel network, which can be undone.
const ofHigh = (high: number) => Math.imul(high, 0x9e3779b1)
const ofLow = (low: number) => Math.imul(low ^ (low >>> 15), 0x85ebca6b) >>> 3

function put(bits: Int32Array, index: number, kind: number, low: number, high: number): void {
  const tagged = (kind << KIND_SHIFT) | (high & CONTENT_MASK)
  const scrambled = low ^ ofHigh(tagged)
  bits[2 * index] = scrambled
  bits[2 * index + 1] = EXPONENT | (tagged ^ ofLow(scrambled))
}

function putWhole(bits: Int32Array, index: number, value: number): void {
  if (Number.isNaN(value)) put(bits, index, MISSING, 0, 0)
  else put(bits, index, WHOLE, value | 0, Math.floor(value / 2 ** 32))
}

function putAllWhole(bits: Int32Array, numbers: ArrayLike<number>, rows: number): void {
  for (let row = 0; row < rows; row++) {
    const value = numbers[row]
    const low = value | 0
    // 32-bit integers skip the call, which would make V8 box the number.
    if (low === value) put(bits, row, WHOLE, low, low >> 31)
    else putWhole(bits, row, value)
  }
}

/** Writes a key that holds the whole name. Returns false if the name does not fit in one. */
function putExact(bits: Int32Array, index: number, name: string | null): boolean {
  if (
    name === null ||
    (name.length <= 17 && PLAIN_INTEGER.test(name) && Number.isSafeInteger(+name))
  ) {
    putWhole(bits, index, name === null ? NaN : +name)
    return true
  }
  if (name.length > MAX_SHORT) return false
  let low = 0
  let high = 0
  for (let at = 0; at < name.length; at++) {
    const unit = name.charCodeAt(at)
    if (unit === 0 || unit > 255) return false
    if (at < 4) low |= unit << (8 * at)
    else high |= unit << (8 * at - 32)
  }
  put(bits, index, SHORT, low, high)
  return true
}

/** Writes the text to `words` from `start`, and its hash to `bits`. */
function putHashed(
  bits: Int32Array,
  index: number,
  name: string,
  words: Int32Array,
  start: number,
) {
  let low = name.length
  let high = ~low
  words[start] = name.length
  for (let at = 0; at < name.length; at += 2) {
    const word = name.charCodeAt(at) | (at + 1 < name.length ? name.charCodeAt(at + 1) << 16 : 0)
    words[start + 1 + (at >> 1)] = word
    low = Math.imul(low ^ word, 0x85ebca6b)
    low ^= low >>> 15
    high = Math.imul(high + word, 0xc2b2ae35)
    high ^= high >>> 13
  }
  put(bits, index, HASHED, mix(low), mix(high))
}

/** `numbers` are safe integers, or NaN for a missing name. Their keys overwrite `into`. */
export function keysOfNumbers(numbers: ArrayLike<number>, into: Float64Array): Keys {
  putAllWhole(bitsOf(into), numbers, into.length)
  return { keys: into }
}

function lookUp<Values extends Float64Array | Int32Array>(
  table: Values,
  codes: ArrayLike<number>,
  into: Values,
): Values {
  for (let row = 0; row < into.length; row++) into[row] = table[codes[row]]
  return into
}

/**
 * Row r has the name `names[codes[r]]`, where null is missing. The keys are written to `into`, and
 * the texts to memory from `take`.
 */
export function keysOfNames(
  codes: ArrayLike<number>,
  names: readonly (string | null)[],
  into: Float64Array,
  take = (length: number): Float64Array => new Float64Array(length),
): Keys {
  const keys = new Float64Array(names.length)
  const bits = bitsOf(keys)
  const starts = new Int32Array(names.length).fill(-1)
  let size = 0
  for (let code = 0; code < names.length; code++) {
    if (putExact(bits, code, names[code])) continue
    starts[code] = size
    size += wordsFor((names[code] as string).length)
  }
  const words = bitsOf(take(size / 2)).fill(0)
  for (let code = 0; size > 0 && code < names.length; code++) {
    if (starts[code] >= 0) putHashed(bits, code, names[code] as string, words, starts[code])
  }
  lookUp(keys, codes, into)
  if (size === 0) return { keys: into }
  const rowStarts = new Int32Array(into.length)
  lookUp(starts, codes, rowStarts)
  return { keys: into, texts: { words, starts: rowStarts } }
}

/** Like `keysOfNames`, but the rows' keys are written only when first read. */
export function codedKeys(
  codes: Int32Array,
  values: readonly (string | null)[],
  take: (length: number) => Float64Array,
): Keys {
  const names = keysOfNames([...values.keys()], values, new Float64Array(values.length))
  const ofRows = lazily(() => ({
    keys: lookUp(names.keys, codes, take(codes.length)),
    texts: names.texts && {
      ...names.texts,
      starts: lookUp(names.texts.starts, codes, new Int32Array(codes.length)),
    },
  }))
  return {
    coded: { codes, names },
    get keys() {
      return ofRows().keys
    },
    get texts() {
      return ofRows().texts
    },
  }
}

const one = new Float64Array(1)
const oneBits = bitsOf(one)

/** The key's high bits, with its kind. It leaves the key in `one`. */
function highOf(key: number): number {
  one[0] = key
  return oneBits[1] ^ EXPONENT ^ ofLow(oneBits[0])
}

export function hasText(key: number): boolean {
  return highOf(key) >> KIND_SHIFT === HASHED
}

export const MISSING_KEY = /* @__PURE__ */ (() =>
  keysOfNumbers(Float64Array.of(NaN), new Float64Array(1)).keys[0])()

/** Keys that need no text, for names that are only compared. Long names differ by 59-bit hash. */
export function withoutTexts({ keys, texts }: Keys): Float64Array {
  if (!texts) return keys
  const bare = keys.slice()
  const bits = bitsOf(bare)
  for (let row = 0; row < keys.length; row++) {
    const high = highOf(keys[row])
    if (high >> KIND_SHIFT === HASHED) put(bits, row, MISSING, oneBits[0] ^ ofHigh(high), high)
  }
  return bare
}

function textAt({ words, starts }: Texts, row: number): string {
  const units = new Uint16Array(
    words.buffer,
    words.byteOffset + 4 * starts[row] + 4,
    words[starts[row]],
  )
  let text = ''
  // In chunks, since a call can take only so many arguments.
  for (let at = 0; at < units.length; at += 4096)
    text += String.fromCharCode.apply(null, units.subarray(at, at + 4096) as unknown as number[])
  return text
}

export function nameAt({ keys, texts }: Keys, row: number): string | null {
  const high = highOf(keys[row])
  const low = oneBits[0] ^ ofHigh(high)
  const kind = high >> KIND_SHIFT
  if (kind === MISSING) return null
  if (kind === HASHED) return textAt(texts as Texts, row)
  const signedHigh = (high << (32 - KIND_SHIFT)) >> (32 - KIND_SHIFT)
  if (kind === WHOLE) return String(signedHigh * 2 ** 32 + (low >>> 0))
  let name = ''
  for (let at = 0; at < MAX_SHORT; at++) {
    const unit = (at < 4 ? low >>> (8 * at) : high >>> (8 * at - 32)) & 255
    if (unit > 0) name += String.fromCharCode(unit)
  }
  return name
}

/** Compares the texts of two rows that have the same key. */
export function haveSameText({ words, starts }: Texts, first: number, second: number): boolean {
  const left = starts[first]
  const right = starts[second]
  if (left === right) return true
  for (let at = 0, end = wordsFor(words[left]); at < end; at++)
    if (words[left + at] !== words[right + at]) return false
  return true
}

/** Cuts that share all keys evenly among this many ranges. */
export function keyCuts(ranges: number): Float64Array {
  const cuts = new Float64Array(ranges - 1)
  const bits = bitsOf(cuts)
  for (let cut = 0; cut < cuts.length; cut++)
    bits[2 * cut + 1] = EXPONENT + Math.floor((HIGH_VALUES * (cut + 1)) / ranges)
  return cuts
}
