// The JS scanner: a state machine that takes one byte at a time, with `Number` for the digits.

import {
  CR,
  type Fields,
  LF,
  QUOTE,
  type Scanner,
  SPACE,
  type Syntax,
  USUAL_TEXT_BYTES,
} from '../scanner.js'

const BACKSLASH = 0x5c
const PLAIN_DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i

/** Growable scratch for a list of integers. */
class Integers {
  private values = new Int32Array(1 << 12)
  length = 0

  push(value: number): void {
    if (this.length === this.values.length) {
      const larger = new Int32Array(2 * this.length)
      larger.set(this.values)
      this.values = larger
    }
    this.values[this.length++] = value
  }

  /** Returns the list, and starts a new one in the same memory. */
  take(): Int32Array {
    const list = this.values.subarray(0, this.length)
    this.length = 0
    return list
  }
}

function endsLine(text: Uint8Array, position: number): boolean {
  return text[position] === LF || (text[position] === CR && text[position + 1] !== LF)
}

/** The position of the quote that closes the one at `open`, or -1. */
function closingQuote(text: Uint8Array, open: number, syntax: Syntax): number {
  for (let position = open + 1; position < text.length; position++) {
    if (text[position] === BACKSLASH && syntax.backslashEscapes) position++
    else if (text[position] === QUOTE && text[++position] !== QUOTE) return position - 1
  }
  return -1
}

function endsField(text: Uint8Array, from: number, delimiter: number): boolean {
  let position = from
  while (text[position] === SPACE && delimiter !== SPACE) position++
  return text[position] === delimiter || text[position] === LF || text[position] === CR
}

function findFields(text: Uint8Array, syntax: Syntax, ends: Integers): Fields {
  const { delimiter } = syntax
  const found = { lines: 0, openQuote: -1, strayQuote: -1 }
  let atStart = true
  for (let position = 0; position < text.length; position++) {
    const byte = text[position]
    if (byte === delimiter || (byte <= CR && endsLine(text, position))) {
      ends.push(position)
      if (byte !== delimiter) found.lines++
      atStart = true
    } else if (atStart && byte === QUOTE) {
      const open = position
      const linesBefore = found.lines
      const close = closingQuote(text, open, syntax)
      const last = close < 0 ? text.length - 1 : close
      while (position < last) found.lines += +endsLine(text, ++position)
      const isStray = found.lines > linesBefore && !endsField(text, last + 1, delimiter)
      if (close < 0) found.openQuote = open
      else if (isStray && found.strayQuote < 0) found.strayQuote = open
      atStart = false
    } else if (byte !== SPACE) {
      atStart = false
    }
  }
  return { ends: ends.take(), ...found }
}

export function createJsScanner(): Scanner {
  const lists = { ends: new Integers(), rows: new Integers(), codes: new Integers() }
  // One character a byte, so that positions in the text are positions in the string.
  const decoder = new TextDecoder('latin1')
  let text: Uint8Array
  let characters: string | undefined
  let memory: Uint8Array | undefined
  let syntax: Syntax
  let ends: Int32Array
  let rows: Int32Array
  let numbers = new Float64Array(0)

  const startOf = (field: number) => (field > 0 ? ends[field - 1] + 1 : 0)
  const endOf = (field: number) =>
    ends[field] - +(text[ends[field]] === LF && text[ends[field] - 1] === CR)

  function spelling(field: number): string {
    characters ??= decoder.decode(text)
    return characters.slice(startOf(field), endOf(field))
  }

  return {
    textMemory() {
      memory ??= new Uint8Array(USUAL_TEXT_BYTES)
      return memory
    },

    findFields(bytes, textSyntax) {
      text = bytes
      characters = undefined
      syntax = textSyntax
      const fields = findFields(text, syntax, lists.ends)
      ends = fields.ends
      return fields
    },

    findRows(columns) {
      const odd: number[] = []
      for (let field = 0, first = 0; field < ends.length; field++) {
        if (text[ends[field]] === syntax.delimiter) continue
        const count = field + 1 - first
        if (endOf(field) - startOf(first) >= count) {
          if (count === columns) lists.rows.push(first)
          else odd.push(first, count, lists.rows.length)
        }
        first = field + 1
      }
      rows = lists.rows.take()
      return { rows, odd: Int32Array.from(odd) }
    },

    readNumbers(column) {
      if (numbers.length < rows.length) numbers = new Float64Array(2 * rows.length)
      const point = String.fromCharCode(syntax.point)
      const undecided: number[] = []
      for (let row = 0; row < rows.length; row++) {
        let decimal = spelling(rows[row] + column)
        if (point !== '.') decimal = decimal.includes('.') ? '' : decimal.replace(point, '.')
        const isPlain = PLAIN_DECIMAL.test(decimal)
        numbers[row] = isPlain ? Number(decimal) : NaN
        if (!isPlain) undecided.push(row)
      }
      return { numbers: numbers.subarray(0, rows.length), undecided: Int32Array.from(undecided) }
    },

    readCodes(column) {
      const known = new Map<string, number>()
      const firsts: number[] = []
      for (let row = 0; row < rows.length; row++) {
        const key = spelling(rows[row] + column)
        let code = known.get(key)
        if (code === undefined) {
          code = firsts.push(row) - 1
          known.set(key, code)
        }
        lists.codes.push(code)
      }
      return { codes: lists.codes.take(), firsts: Int32Array.from(firsts) }
    },
  }
}
