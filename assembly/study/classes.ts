// Compares the classes' scores in each row. RESULT has a column of STANDING_ROWS for each of:
//
//   LABEL OWN AHEAD LIKELIEST HIGHEST MASS SQUARES
//
// `Standings` in src/backend/study-kernels.ts says what they mean.

import { GIVEN, RESULT } from './layout'

const STANDING_ROWS: i32 = 1024
const COLUMN: usize = STANDING_ROWS * 8
const LABEL: usize = RESULT
const OWN: usize = LABEL + COLUMN
const AHEAD: usize = OWN + COLUMN
const LIKELIEST: usize = AHEAD + COLUMN
const HIGHEST: usize = LIKELIEST + COLUMN
const MASS: usize = HIGHEST + COLUMN
const SQUARES: usize = MASS + COLUMN

/** GIVEN has the scores of the class with this index. */
export function addStandings(rows: i32, index: f64): void {
  assert(rows <= STANDING_ROWS, 'too many rows')
  const zero = f64x2.splat(0)
  const one = f64x2.splat(1)
  const indices = f64x2.splat(index)
  for (let at: usize = 0; at < <usize>rows * 8; at += 16) {
    const score = v128.load(at, GIVEN)
    const label = v128.load(at, LABEL)
    const own = v128.load(at, OWN)
    const highest = v128.load(at, HIGHEST)
    v128.store(
      at,
      v128.bitselect(indices, v128.load(at, LIKELIEST), f64x2.gt(score, highest)),
      LIKELIEST,
    )
    v128.store(at, f64x2.pmax(highest, score), HIGHEST)
    const isAhead = v128.or(
      f64x2.gt(score, own),
      v128.and(f64x2.eq(score, own), f64x2.lt(indices, label)),
    )
    v128.store(at, f64x2.add(v128.load(at, AHEAD), v128.and(one, isAhead)), AHEAD)
    // A negative score makes the sum NaN: a true lane is all ones, which is a NaN.
    v128.store(at, f64x2.add(v128.load(at, MASS), v128.or(score, f64x2.lt(score, zero))), MASS)
    const error = f64x2.sub(score, v128.and(one, f64x2.eq(indices, label)))
    v128.store(at, f64x2.add(v128.load(at, SQUARES), f64x2.mul(error, error)), SQUARES)
  }
}
