// JSON as data tools write it. Unlike JSON.parse, this takes Python's NaN and Infinity, keeps the
// digits of long ids and the order of keys such as "7", and always says where it stopped.

import { quoted } from '../../text.js'
import { Refusal } from '../faults.js'
import { MAX_NESTING } from '../limits.js'

export type Json = null | boolean | number | bigint | string | Json[] | JsonObject
export type JsonObject = Map<string, Json>

const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y
/** Longer whole numbers are no ids, and would be slow to convert. */
const LONG_WHOLE = /^-?\d{16,80}$/
/** A whole number that may be past 2^53, which JSON.parse would round. */
const HOLDS_LONG_WHOLE = /[:,[\s]-?\d{16}/
const WORDS: [string, Json][] = [
  ['true', true],
  ['false', false],
  ['null', null],
  ['NaN', NaN],
  ['Infinity', Infinity],
  ['-Infinity', -Infinity],
]

class Parser {
  private position = 0

  constructor(private readonly text: string) {}

  whole(): Json {
    const value = this.value(1)
    if (this.next() !== undefined) throw this.unexpected('nothing more')
    return value
  }

  /** The next character that is not blank, which is left unread. */
  private next(): string | undefined {
    while (true) {
      const character = this.text[this.position]
      if (character !== ' ' && character !== '\n' && character !== '\r' && character !== '\t')
        return character
      this.position++
    }
  }

  private takes(character: string): boolean {
    const isThere = this.next() === character
    this.position += +isThere
    return isThere
  }

  private value(depth: number): Json {
    const first = this.next()
    if (first === '"') return this.string()
    if (first === '[' || first === '{') {
      if (depth > MAX_NESTING) {
        const problem = `the JSON is nested more than ${MAX_NESTING} deep. Keep only the labels and scores.`
        throw new Refusal('LIMIT_EXCEEDED', problem, { position: this.position })
      }
      this.position++
      return first === '[' ? this.array(depth) : this.object(depth)
    }
    NUMBER.lastIndex = this.position
    const digits = NUMBER.exec(this.text)?.[0]
    if (digits) {
      this.position += digits.length
      const number = Number(digits)
      return Math.abs(number) >= 2 ** 53 && LONG_WHOLE.test(digits) ? BigInt(digits) : number
    }
    const word = WORDS.find(([spelling]) => this.text.startsWith(spelling, this.position))
    if (!word) throw this.unexpected('a value')
    this.position += word[0].length
    return word[1]
  }

  private string(): string {
    const start = this.position
    let isPlain = true
    for (this.position++; this.text[this.position] !== '"'; this.position++) {
      if (!(this.text.charCodeAt(this.position) >= 0x20)) throw this.unexpected('a closing quote')
      if (this.text[this.position] !== '\\') continue
      isPlain = false
      this.position++
    }
    this.position++
    if (isPlain) return this.text.slice(start + 1, this.position - 1)
    try {
      return JSON.parse(this.text.slice(start, this.position))
    } catch {
      this.position = start
      throw this.unexpected('a string with valid escapes')
    }
  }

  private array(depth: number): Json[] {
    const values: Json[] = []
    if (this.takes(']')) return values
    do values.push(this.value(depth + 1))
    while (this.takes(','))
    if (!this.takes(']')) throw this.unexpected('a comma or ]')
    return values
  }

  private object(depth: number): JsonObject {
    const entries: JsonObject = new Map()
    if (this.takes('}')) return entries
    do {
      if (this.next() !== '"') throw this.unexpected('a key in double quotes')
      const key = this.string()
      if (!this.takes(':')) throw this.unexpected('a colon')
      entries.set(key, this.value(depth + 1))
    } while (this.takes(','))
    if (!this.takes('}')) throw this.unexpected('a comma or }')
    return entries
  }

  private unexpected(wanted: string): Refusal {
    const rest = this.text.slice(this.position, this.position + 12)
    const problem = rest
      ? `this is not valid JSON: expected ${wanted}, but found ${quoted(rest)}. Correct it, or write the file again.`
      : `the JSON is cut short: expected ${wanted}. Copy or write the file again.`
    return new Refusal('MALFORMED_FILE', problem, { position: this.position })
  }
}

/** Throws a Refusal. */
export function parseJson(text: string): Json {
  return new Parser(text).whole()
}

/**
 * Uses JSON.parse, which is several times faster, wherever it gives the same result as `parseJson`.
 * It does not apply the limit on depth.
 */
export function parseQuickly(text: string): unknown {
  try {
    if (!HOLDS_LONG_WHOLE.test(text) && !text.includes('NaN')) return JSON.parse(text)
  } catch {
    // The other parser takes Infinity, or says what is wrong.
  }
  return parseJson(text)
}

/** A value as batches take it: null where it is absent, and a struct as a plain object. */
export function cellOf(value: unknown): unknown {
  return value instanceof Map ? Object.fromEntries(value) : (value ?? null)
}
