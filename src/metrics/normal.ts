// The standard normal distribution.

import erfc from '@stdlib/math-base-special-erfc'
import erfcinv from '@stdlib/math-base-special-erfcinv'

/** The chance of exceeding |z|, accurate far into the tail. */
export function upperTail(z: number): number {
  return erfc(Math.abs(z) / Math.SQRT2) / 2
}

/** The z for which -z to z holds the share `level`. */
export function criticalValue(level: number): number {
  return Math.SQRT2 * erfcinv(1 - level)
}
