// Columns of names, such as each row's group or id, as codes.

import { RocsweepError } from '../errors.js'
import { checkList, missingValue } from '../input/arrays.js'
import { Dictionary, plainName } from '../input/dictionary.js'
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

/** Names are compared as text. Only those of `by` may be missing. */
export function groupsOf(column: Names, length: number, option = 'by'): RowGroups {
  checkList(option, column, length)
  const values = valuesOf(column)
  const dictionary = new Dictionary()
  const codes = new Int32Array(length).map((_, index) => {
    const value = values[index]
    const isAbsent = value === null || value === undefined || value === '' || Number.isNaN(value)
    if (isAbsent && option !== 'by') throw missingValue(option, index, value)
    if (isAbsent) return dictionary.codeOf(null)
    if (isLabel(value)) return dictionary.codeOf(plainName(String(value)))
    const message = `${option} at index ${index} is ${described(value)}, not a string or a number.`
    throw new RocsweepError('INVALID_INPUT', message)
  })
  return { codes, names: dictionary.names }
}

export function namesOfRows({ codes, names }: RowGroups): (string | null)[] {
  return Array.from(codes, (code) => names[code])
}
