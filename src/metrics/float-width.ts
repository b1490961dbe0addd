// Infers the float width that scores were stored in. It matters since a float32 0.7 lies just below
// the float64 0.7, and must still meet a threshold of 0.7.

export type FloatWidth = 16 | 32 | 64

const LEAST_NORMAL_HALF = 2 ** -14

/** Rounds to this many significant bits, by Veltkamp's splitting. */
function toBits(value: number, bits: number): number {
  const spread = value * (2 ** (53 - bits) + 1)
  return spread - (spread - value)
}

/** The nearest float of that width. */
export function narrowed(value: number, width: FloatWidth): number {
  if (width !== 16) return width === 32 ? Math.fround(value) : value
  if (Math.abs(value) < LEAST_NORMAL_HALF) return Math.round(value * 2 ** 24) / 2 ** 24
  return Math.abs(value) < 2 ** 16 ? toBits(value, 11) : value * Infinity
}

/**
 * The narrowest width that holds all the values, so a column's width is the maximum over its parts.
 * It is 0 for short values such as 5/32, which are no evidence of float16.
 */
export function widthNeeded(values: ArrayLike<number>): FloatWidth | 0 {
  let [row, isShort] = [0, true]
  for (; row < values.length && !(Math.abs(narrowed(values[row], 16) - values[row]) > 0); row++)
    isShort &&= !(Math.abs(toBits(values[row], 9) - values[row]) > 0 && values[row] % 1 !== 0)
  if (row === values.length) return isShort ? 0 : 16
  if (values instanceof Float32Array) return 32
  for (; row < values.length; row++)
    if (Math.abs(Math.fround(values[row]) - values[row]) > 0) return 64
  return 32
}

export const widthFrom = (needed: number) => (needed || 32) as FloatWidth
