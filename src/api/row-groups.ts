// The group of each row that an accumulator holds.

import { RocsweepError } from '../errors.js'
import { checkList } from '../input/arrays.js'
import { Dictionary } from '../input/dictionary.js'
import { isLabel } from '../input/options.js'
import { valuesOf } from '../input/vectors.js'
import { described } from '../text.js'
import type { Names } from './types.js'

export interface RowGroups {
  /** For each row, an index into `names`. */
  codes: Int32Array
  /** Null stands for no group. */
  names: readonly (string | null)[]
}

/** Groups are compared as text, and may be missing, as in `evaluate`. */
export function groupsOf(by: Names, length: number): RowGroups {
  checkList('by', by, length)
  const values = valuesOf(by)
  const dictionary = new Dictionary()
  const codes = new Int32Array(length).map((_, index) => {
    const value = values[index]
    if (value === null || value === undefined || value === '' || Number.isNaN(value))
      return dictionary.codeOf(null)
    if (isLabel(value)) return dictionary.codeOf(String(value))
    const message = `by at index ${index} is ${described(value)}, not a string or a number.`
    throw new RocsweepError('INVALID_INPUT', message)
  })
  return { codes, names: dictionary.names }
}

export function namesOfRows({ codes, names }: RowGroups): (string | null)[] {
  return Array.from(codes, (code) => names[code])
}
