// A column in which weak spots are looked for, as one number a row.

/** Plain data, so that it can be sent to other threads. */
export interface SearchedColumn {
  name: string
  timeZone?: string
  /** Set where the user did not name it, so that it is passed over if it holds ids. */
  isOptional?: boolean
}

export interface SearchedValues {
  /** A number, a time in milliseconds, or the key of a word. NaN is missing. */
  numbers: Float64Array
  /**
   * `flags` are numbers that are all 0 or 1, and `mixed` is mostly numbers, with some words. It is
   * absent where every value is missing.
   */
  kind?: 'numbers' | 'flags' | 'times' | 'levels' | 'mixed'
  isFloat32?: boolean
  /** How the missing values were written. */
  blanks: string[]
  /** The commoner levels. */
  levels?: [key: number, name: string][]
}

/** A word's key is multiplied by this, which puts it above any number in its column. */
export const WORD_SCALE = 2 ** 500

/** A level must hold this share of the rows to be looked at. */
export const LEAST_LEVEL_SHARE = 0.001
