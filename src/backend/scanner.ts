// The kernels that read delimited text and JSON Lines. Results are views of scratch memory.

/** A megabyte of text, and a last line break. Only a longer record makes a longer text. */
export const USUAL_TEXT_BYTES = (1 << 20) + 1

export const TAB = 0x09
export const LF = 0x0a
export const CR = 0x0d
export const SPACE = 0x20
export const QUOTE = 0x22

export interface Syntax {
  /** The byte between fields. */
  delimiter: number
  /** The byte that starts a fraction. */
  point: number
  /** Whether a backslash escapes a quote in a quoted field, as Spark writes it. */
  backslashEscapes: boolean
}

export interface Fields {
  /** For each field, the position of the delimiter or line break after it. */
  ends: Int32Array
  /** Line breaks, those inside quotes included. */
  lines: number
  /** Where a quote opens that never closes, or -1. */
  openQuote: number
  /** Where a quote opens that runs over a line break and closes in mid-field, or -1. */
  strayQuote: number
}

interface Records {
  /** The first field of each record that has the expected number of fields, not all empty. */
  rows: Int32Array
  /** Three numbers for each record of another length: first field, fields, rows before it. */
  odd: Int32Array
}

/** Each method works on what the one before it found. */
export interface Scanner {
  /** Room for a text of the usual size. One that starts here is scanned without a copy. */
  textMemory(): Uint8Array
  findFields(text: Uint8Array, syntax: Syntax): Fields
  /** The text must end with a line break. */
  findRows(columns: number): Records
  /**
   * A shortcut for JSON Lines, in place of `findFields` and `findRows`. `ends` has two entries for
   * each row and path: the positions before and after the value, which is empty if absent. Path p
   * is then column 2p. Undefined if a line is not a valid object, and perhaps if one is unusual.
   */
  findValues?(text: Uint8Array, paths: string[][]): { rows: number; ends: Int32Array } | undefined
  /**
   * A column's decimals, each equal to `Number(text)`. Fields that are not plain decimals, or are
   * too close to round, are listed in `undecided`.
   */
  readNumbers(column: number): { numbers: Float64Array; undecided: Int32Array }
  /** A shortcut for a column in which every field is 0 or 1. */
  readFlags?(column: number): Uint8Array | undefined
  /** A code for each row, the same for the same bytes, and the first row that has each code. */
  readCodes(column: number): { codes: Int32Array; firsts: Int32Array }
}
