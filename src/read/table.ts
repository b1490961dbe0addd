// What every format's reader offers: named columns, and rows in batches.

import type { BackendName } from '../backend/backend.js'
import type { Floats } from '../backend/points.js'
import type { Scanner } from '../backend/scanner.js'
import type { ErrorCode } from '../errors.js'
import type { Calendar } from '../input/time.js'

/** A column by its position from 0 and, in a column of vectors, an element by its position. */
export interface ColumnRef extends Calendar {
  /** Positions past the table's columns are those of its `fields`. */
  index: number
  element?: number
  /** The words that mean "missing" in text that is read as numbers, in place of the usual ones. */
  missing?: readonly string[]
  /** What starts a fraction in such text, where the user has said. */
  decimal?: '.' | ','
}

/** A column of text: row r has `values[codes[r]]`, where null is missing. Some may go unused. */
export interface Coded {
  codes: ArrayLike<number>
  values: readonly (string | null)[]
  /** What starts a fraction, in values that are numbers. The default is a full stop. */
  point?: string
  /** Whether the other mark is known to group thousands. */
  isGrouped?: boolean
  currency?: string
  /** Whether the format has a null of its own, so that `None` may be a word like any other. */
  hasNulls?: boolean
}

/** What is wrong at one row of a batch. The scan's log adds the file, the line and the column. */
export class RowFault extends Error {
  constructor(
    readonly code: ErrorCode,
    readonly row: number,
    /** The cause and the remedy, starting in lower case. */
    problem: string,
    /** The options that the remedy names, in camel case. */
    readonly options?: readonly string[],
  ) {
    super(problem)
  }
}

/** Consecutive rows. Each result may be overwritten by the next call. */
export interface Batch {
  rows: number
  /** The lines, or rows, that the batch takes up. */
  span: number
  /** How far into the span a row starts. It must also answer for the row of `fault`. */
  offsetOf(row: number): number
  /** For a subset of another batch's rows: the row's position in that batch. */
  placeOf?(row: number): number
  /** A missing value is NaN. Throws a RowFault at the first value that is no number. */
  numbers(column: ColumnRef): Floats
  /** True if reading the column's numbers showed that none is missing, which saves looking. */
  isComplete?(column: ColumnRef): boolean
  /**
   * Numbers and booleans are spelt out. Text stays as it is, even `NA`. May throw a RowFault.
   * With `only`, it need answer for no other rows, and may repeat a value.
   */
  texts(column: ColumnRef, only?: Uint32Array): Coded
  /**
   * A shortcut for groups and ids: the column as numbers, with NaN for missing, if `texts` would
   * spell every value as a plain integer (not `007`, `+7` or `7.0`) below 2^53 in size and would be
   * no quicker. Never throws. The next call overwrites the result, even a call on another batch.
   */
  wholeNumbers?(column: ColumnRef): Float64Array | undefined
  /** For a column of timestamps: milliseconds since 1970, with NaN for missing. */
  times?(column: ColumnRef): Float64Array | undefined
  /** Why reading cannot go on after these rows. */
  fault?: RowFault
}

/** A batch that is yet to be decoded. */
export interface Piece {
  load(): Batch | Promise<Batch>
  /** Plain data from which another thread can load the same batch. */
  job?: { format: string }
  /** For a large piece: its size, and some of its first rows, which are much quicker to decode. */
  large?: { rows: number; sample(): Promise<Batch> }
  /**
   * Whether the next piece, of the same file, is ready too, so that they can be handed out as one.
   */
  goesWithNext?: boolean
  /** The byte of the file at which it ends, where finding it took no reading. */
  end?: number
  /** Called once the batch has been used. */
  release?(): void
}

export interface Table {
  /** Columns without names are called `@1`, `@2` and so on. An empty file has none. */
  columns: string[]
  /**
   * The fields of nested records, such as `a.b`. They are chosen by name, and numbered after the
   * columns.
   */
  fields?: string[]
  /** The columns and fields whose declared type is a list, a record or unreadable. */
  compound?: string[]
  /** The options that were given, and that mean nothing in this format. */
  unusedOptions?: (keyof FormatOptions)[]
  /**
   * Whether a column may be absent only because all its values are missing, as in JSON from Spark.
   */
  omitsNulls?: boolean
  /** Whether a missing value can only be written as a blank or a word, as in CSV. */
  lacksNulls?: boolean
  /** Set if the header may be the wrong row: a hint for the error about a missing column. */
  headerDoubt?: string
  /** What places are counted in, and the number of the first one after the header. */
  unit: 'line' | 'row'
  first: number
  /** About how many rows there are, if that can be told. */
  rows?: number
  /** Batches need answer only for the `needed` columns. Called at most once. */
  pieces(needed: readonly ColumnRef[]): AsyncIterable<Piece>
}

/** What the user has said of the format. Whatever is left out is found from the content. */
export interface FormatOptions {
  /** One character, or `tab` or `space`. */
  delimiter?: string
  decimal?: '.' | ','
  /** Whether the first row holds the columns' names. */
  header?: boolean
  /** Lines, or a sheet's rows, to pass over before the table starts. */
  skip?: number
  /** A workbook's sheet, by name. */
  sheet?: string
}

export interface ReadContext {
  options: FormatOptions & { backend?: BackendName }
  /** The columns that the user named, which can settle whether a first row is a header. */
  named: readonly string[]
  /** The most bytes that a reader may hold at once. */
  memory: number
  /** Whether the caller reads the table again if a reader throws `wrongGuess()`. */
  mayGuess?: boolean
  scanner(): Scanner
  /** Bytes that a job can carry to another thread without a copy. */
  allocate(length: number): Uint8Array
}

export function unnamedColumns(count: number): string[] {
  return Array.from({ length: count }, (_, index) => `@${index + 1}`)
}

/** The texts of only some of a batch's rows. */
export function codedAt(
  rows: number,
  only: Uint32Array,
  textAt: (row: number) => string | null,
): Coded {
  const codes = new Int32Array(rows)
  for (let at = 0; at < only.length; at++) codes[only[at]] = at
  return { codes, values: Array.from(only, textAt) }
}
