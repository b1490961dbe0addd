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

/**
 * Takes a two-sided p from the normal curve to Student's t with that many degrees of freedom, by
 * Wallace's approximation (1959).
 */
export function studentP(p: number, degrees: number): number {
  if (!(degrees > 0)) return 1
  const square = 2 * erfcinv(p) ** 2
  const z = Math.sqrt(degrees * Math.log1p(square / degrees))
  return 2 * upperTail((z * (8 * degrees + 1)) / (8 * degrees + 3))
}
