// Compensated sums, by Knuth's two-sum: what each addition rounds away is found exactly, and kept.

import { getVector, setVector } from '../memory'
import { TOTAL } from './layout'

/** The rounding error of `sums`, which are `totals` + `terms`. */
export function lostIn(sums: v128, totals: v128, terms: v128): v128 {
  const added = f64x2.sub(sums, totals)
  return f64x2.add(f64x2.sub(totals, f64x2.sub(sums, added)), f64x2.sub(terms, added))
}

/**
 * Adds up rows `start` to `end` of a column. TOTAL gets two partial sums, and then their errors.
 */
export function addUp(column: usize, start: i32, end: i32): void {
  const isOdd = (end - start) & 1
  let totals = isOdd ? v128.load64_zero(column + <usize>start * 8) : f64x2.splat(0)
  let errors = f64x2.splat(0)
  for (let row = start + isOdd; row < end; row += 2) {
    const terms = getVector<f64>(column, row)
    const sums = f64x2.add(totals, terms)
    errors = f64x2.add(errors, inline.always(lostIn(sums, totals, terms)))
    totals = sums
  }
  setVector<f64>(TOTAL, 0, totals)
  setVector<f64>(TOTAL, 2, errors)
}

/** Both lanes of `totals` and of their `errors`, as one number. */
export function roundedSum(totals: v128, errors: v128): f64 {
  const swapped = v128.shuffle<i64>(totals, totals, 1, 0)
  const sums = f64x2.add(totals, swapped)
  const lost = f64x2.add(errors, lostIn(sums, totals, swapped))
  return f64x2.extract_lane(sums, 0) + (f64x2.extract_lane(lost, 0) + f64x2.extract_lane(errors, 1))
}
