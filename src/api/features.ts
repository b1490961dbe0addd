// The array API's features.

import { RocsweepError } from '../errors.js'
import { checkList } from '../input/arrays.js'
import { Dictionary } from '../input/dictionary.js'
import {
  areOrdinary,
  type FeatureValues,
  featureValuesOfTexts,
  MAX_FEATURES,
} from '../input/features.js'
import { invalidOption, isLabel } from '../input/options.js'
import { valuesOf } from '../input/vectors.js'
import { described, grouped, quoted } from '../text.js'
import type { Features, Names } from './types.js'

const isAbsent = (value: unknown) => value === null || value === undefined || Number.isNaN(value)

function featureValuesOf(name: string, column: Names, length: number): FeatureValues {
  const title = `features ${quoted(name)}`
  checkList(title, column, length)
  const values = valuesOf<unknown>(column)
  const numbers = new Float64Array(length)
  const isFloat32 = values instanceof Float32Array
  let row = 0
  for (; row < length && (typeof values[row] === 'number' || isAbsent(values[row])); row++)
    numbers[row] = (values[row] ?? NaN) as number
  const areFloats = row === length
  if (areFloats && areOrdinary(numbers)) return { numbers, isFloat32 }

  const dictionary = new Dictionary()
  const codes = new Int32Array(length).map((_, index) => {
    const value = values[index]
    if (isAbsent(value)) return dictionary.codeOf(null)
    if (isLabel(value)) return dictionary.codeOf(String(value))
    const message = `${title} at index ${index} is ${described(value)}, not a number, a string or a boolean.`
    throw new RocsweepError('INVALID_INPUT', message)
  })
  const spelling = { hasNulls: true, areFloats }
  return { ...featureValuesOfTexts(codes, dictionary.names, numbers, spelling), isFloat32 }
}

/** Other rows must have each of the main rows' features, whose names `wanted` gives. */
export function featuresOf(given: Features | undefined, length: number, wanted?: string[]) {
  if (!wanted) {
    if (given) throw invalidOption('features is given, but the main rows have none.', 'features')
    return {}
  }
  if (wanted.length > MAX_FEATURES) {
    const message = `features takes at most ${grouped(MAX_FEATURES)} columns, and these are ${grouped(wanted.length)}. Give some of them at a time.`
    throw new RocsweepError('LIMIT_EXCEEDED', message, { options: ['features'] })
  }
  const features = wanted.map((name) => {
    if (given && Object.hasOwn(given, name)) return featureValuesOf(name, given[name], length)
    throw invalidOption(`features needs ${quoted(name)}, as the main rows have it.`, 'features')
  })
  return { features, featureNames: wanted }
}
