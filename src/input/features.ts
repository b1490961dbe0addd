// Sorts a feature's values into numbers, words and missing values, each by its own spelling, so
// that the result does not depend on the order of the rows.

import { isMissingNumber, isThousandsOrFraction, parseDecimal, parseGrouped } from './decimal.js'

/** Every pair is correlated, so this also limits the pairs, to 499,500. */
export const MAX_FEATURES = 1000

/** A column of any kind. A row has a finite number, or a word, or is missing. */
export interface FeatureValues {
  /** NaN where there is none. */
  numbers: Float64Array
  /** A row's code is -1 where it has none. The values are distinct, and some may go unused. */
  words?: { codes: Int32Array; values: readonly string[] }
  /** The words, such as `NA`, that were taken for missing values. */
  missingWords?: string[]
  isFloat32?: boolean
  /** Set where it holds lists or records, and is left out. */
  isCompound?: boolean
}

interface Spelling {
  point?: string
  isGrouped?: boolean
  missing?: readonly string[]
  /** Whether the format has a null of its own, so that `None` is a word like any other. */
  hasNulls?: boolean
  /** Whether long whole numbers are floats, and not ids that a float would round. */
  areFloats?: boolean
}

const LONG_WHOLE = /^[+-]?\d{16,}$/
const BOOLEAN = /^(?:true|false)$/i

function sortValue(text: string | null, spelling: Spelling): number | string | null {
  const { point = '.', isGrouped, missing, hasNulls, areFloats } = spelling
  const word = text?.trim()
  if (!word || ((missing || !hasNulls) && isMissingNumber(word, missing))) return null
  const number =
    parseDecimal(word, point) ??
    (isGrouped || !isThousandsOrFraction(word) ? parseGrouped(word, point) : undefined)
  if (number === undefined || Number.isNaN(number))
    return BOOLEAN.test(word) ? word.toLowerCase() : text
  if (!Number.isFinite(number)) return String(number)
  if (missing?.some((each) => parseDecimal(each) === number)) return null
  return !areFloats && !Number.isSafeInteger(number) && LONG_WHOLE.test(word) ? word : number
}

/** 0 for false, 1 for true, and -1 for any other word. */
export const flagOfWord = (word: string) => ['false', 'true'].indexOf(word)

/** Row r has `texts[codes[r]]`. It overwrites `numbers`. */
export function featureValuesOfTexts(
  codes: ArrayLike<number>,
  texts: readonly (string | null)[],
  numbers: Float64Array,
  spelling: Spelling,
): FeatureValues {
  const known = new Map<string, number>()
  const missingWords: string[] = []
  const numberOf = new Float64Array(texts.length).fill(NaN)
  const wordOf = new Int32Array(texts.length).fill(-1)
  for (const [code, text] of texts.entries()) {
    const value = sortValue(text, spelling)
    if (typeof value === 'number') numberOf[code] = value
    else if (value !== null) {
      wordOf[code] = known.get(value) ?? known.size
      known.set(value, wordOf[code])
    } else if (text?.trim() && !spelling.missing) missingWords.push(text.trim())
  }
  const wordCodes = new Int32Array(numbers.length)
  for (let row = 0; row < numbers.length; row++) {
    numbers[row] = numberOf[codes[row]]
    wordCodes[row] = wordOf[codes[row]]
  }
  const words = known.size > 0 ? { codes: wordCodes, values: [...known.keys()] } : undefined
  return { numbers, words, missingWords }
}

/** Whether none is infinite, or so large that it may be a rounded id. */
export function areOrdinary(numbers: Float64Array): boolean {
  for (let row = 0; row < numbers.length; row++) if (Math.abs(numbers[row]) >= 2 ** 53) return false
  return true
}
