// What counts as a number, and as a missing value, in text.

const DECIMAL = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+))(?:e([+-]?\d+))?(\s?%)?$/i
const INFINITY = /^([+-]?)inf(?:inity)?$/i
const MISSING = /^(?:|na|n\/a|[+-]?nan|null|none|#n\/a|<na>|\\n)$/i
/** Threes with one separator throughout, or India's twos before the last three. */
const GROUPED =
  /^([+\u2212-]?)([1-9]\d{0,2}([.,'\u2019 \u00a0\u2009\u202f])\d{3}(?:\3\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})([.,]\d+)?$/
const THOUSANDS_OR_FRACTION = /^[+\u2212-]?[1-9]\d{0,2}[.,]\d{3}$/

/** A sign such as $, € or R$ before or after the digits. Accountants put brackets round a loss. */
const MONEY =
  /^(\()?([-\u2212]?)\s*(?:([A-Z]{0,2}\p{Sc})\s*([^\p{Sc}]+?)|([^\p{Sc}]+?)\s*([A-Z]{0,2}\p{Sc}))\)?$/u

/** An amount of money, as its currency and the text of its number. */
export function splitMoney(text: string): { currency: string; amount: string } | undefined {
  const [, bracket, minus, before, first, last, after] = MONEY.exec(text.trim()) ?? []
  const digits = (first ?? last)?.trim()
  if (digits === undefined || !/^[-\u2212(]?[\d.,]|^-$/.test(digits)) return undefined
  const sign = bracket || minus || digits[0] === '(' ? '-' : ''
  // A spreadsheet's accounting format writes a dash for 0.
  const amount = digits === '-' ? '0' : sign + digits.replace(/^\(|\)$/g, '')
  return { currency: before ?? after, amount }
}

export function isMissing(text: string): boolean {
  return MISSING.test(text.trim())
}

/**
 * `words` replace the usual ones, which for numbers include Weka's `?` and the `.` of SAS and
 * Stata.
 */
export function isMissingNumber(text: string, words?: readonly string[]): boolean {
  const word = text.trim().toLowerCase()
  if (!words) return word === '?' || word === '.' || MISSING.test(word)
  return word === '' || words.some((each) => each.trim().toLowerCase() === word)
}

/** 1,234 and 1.234 are a thousand and more in one country, and less than two in the next. */
export function isThousandsOrFraction(text: string): boolean {
  return THOUSANDS_OR_FRACTION.test(text.trim())
}

/** The number that `text` spells with thousands separators, which are never the same as `point`. */
export function parseGrouped(text: string, point: string): number | undefined {
  const [, sign, whole, separator = ',', fraction = ''] = GROUPED.exec(text.trim()) ?? []
  if (whole === undefined || separator === point) return undefined
  return parseDecimal(sign + whole.replaceAll(separator, '') + fraction, point)
}

/** The number that `text` spells, NaN if it is a missing value, and undefined if it is neither. */
export function parseDecimal(text: string, point = '.'): number | undefined {
  let spelling = text.trim().replace(/^\u2212/, '-')
  if (point !== '.') {
    if (spelling.includes('.')) return undefined
    spelling = spelling.replace(point, '.')
  }
  const decimal = DECIMAL.exec(spelling)
  if (decimal) {
    // Moving the exponent rounds once, where dividing by 100 would round twice.
    return Number(decimal[3] ? `${decimal[1]}e${BigInt(decimal[2] ?? 0) - 2n}` : spelling)
  }
  const infinity = INFINITY.exec(spelling)
  if (infinity) return infinity[1] === '-' ? -Infinity : Infinity
  return MISSING.test(spelling) ? NaN : undefined
}
