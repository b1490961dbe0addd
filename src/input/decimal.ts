// What counts as a number, and as a missing value, in text.

const DECIMAL = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+))(?:e([+-]?\d+))?(\s?%)?$/i
const INFINITY = /^([+-]?)inf(?:inity)?$/i
const MISSING = /^(?:|na|n\/a|[+-]?nan|null|none|#n\/a|<na>|\\n)$/i

export function isMissing(text: string): boolean {
  return MISSING.test(text.trim())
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
