// log and exp on two lanes, to within a few units in the last place.

import { set, setVector } from '../memory'
import { SUMS } from './layout'

/** ln 2 in two parts. The first has few enough bits that its product with an exponent is exact. */
const LN2_HIGH: f64 = 0.6931471803691238
const LN2_LOW: f64 = 1.9082149292705877e-10
const TWO_TO_52: f64 = 4503599627370496
const BIAS: f64 = 1023
const SQRT_HALF_BITS: i64 = 0x3fe6a09e667f3bcd
const ONE_BITS: i64 = 0x3ff0000000000000

/** Twelve coefficients of each series, as vectors: 1 / (2k + 3), and 1 / (k + 2)!. */
const ATANH_TERMS = memory.data(12 * 16, 16)
const EXP_TERMS = memory.data(12 * 16, 16)
for (let term = 0, factorial: f64 = 1; term < 12; term++) {
  factorial *= term + 2
  setVector<v128>(ATANH_TERMS, term, f64x2.splat(1 / <f64>(2 * term + 3)))
  setVector<v128>(EXP_TERMS, term, f64x2.splat(1 / factorial))
}

function plusProduct(sum: v128, left: v128, right: v128): v128 {
  return f64x2.add(sum, f64x2.mul(left, right))
}

function fourTerms(terms: usize, x: v128, square: v128): v128 {
  const low = inline.always(plusProduct(v128.load(terms), v128.load(terms, 16), x))
  const high = inline.always(plusProduct(v128.load(terms, 32), v128.load(terms, 48), x))
  return inline.always(plusProduct(low, high, square))
}

/** Sums 12 terms by Estrin's scheme, whose steps do not wait for each other as Horner's do. */
function series(terms: usize, x: v128): v128 {
  const square = f64x2.mul(x, x)
  const fourth = f64x2.mul(square, square)
  const last = inline.always(fourTerms(terms + 128, x, square))
  const middle = inline.always(fourTerms(terms + 64, x, square))
  const first = inline.always(fourTerms(terms, x, square))
  return inline.always(plusProduct(first, inline.always(plusProduct(middle, last, fourth)), fourth))
}

/** For a positive, normal x = m × 2^e, with m near 1: e ln 2 + 2 atanh((m - 1) / (m + 1)). */
export function log(x: v128): v128 {
  const one = f64x2.splat(1)
  const moved = i64x2.add(x, i64x2.splat(ONE_BITS - SQRT_HALF_BITS))
  const exponent = f64x2.sub(
    v128.or(i64x2.shr_u(moved, 52), f64x2.splat(TWO_TO_52)),
    f64x2.splat(TWO_TO_52 + BIAS),
  )
  const m = i64x2.add(i64x2.shr_u(i64x2.shl(moved, 12), 12), i64x2.splat(SQRT_HALF_BITS))
  const s = f64x2.div(f64x2.sub(m, one), f64x2.add(m, one))
  const square = f64x2.mul(s, s)
  const half = inline.always(
    plusProduct(s, f64x2.mul(s, square), inline.always(series(ATANH_TERMS, square))),
  )
  return inline.always(
    plusProduct(f64x2.add(half, half), exponent, f64x2.splat(LN2_HIGH + LN2_LOW)),
  )
}

/** log(1 + x), for x from 0 to 1. `inverse` is 1 / (1 + x), to correct that sum's rounding. */
export function log1p(x: v128, inverse: v128): v128 {
  const one = f64x2.splat(1)
  const sum = f64x2.add(one, x)
  return inline.always(
    plusProduct(inline.always(log(sum)), f64x2.sub(x, f64x2.sub(sum, one)), inverse),
  )
}

/** exp(-|x|), as 2^k × exp(r) with a small r. It goes no lower than the least normal float. */
export function expOfMinus(x: v128): v128 {
  const power = f64x2.neg(f64x2.pmin(f64x2.abs(x), f64x2.splat(708)))
  // Adding this rounds to a whole number, and leaves that in the low bits.
  const rounder = f64x2.splat(1.5 * TWO_TO_52)
  const rounded = inline.always(plusProduct(rounder, power, f64x2.splat(1 / (LN2_HIGH + LN2_LOW))))
  const k = f64x2.sub(rounded, rounder)
  const r = f64x2.sub(
    f64x2.sub(power, f64x2.mul(k, f64x2.splat(LN2_HIGH))),
    f64x2.mul(k, f64x2.splat(LN2_LOW)),
  )
  const rest = inline.always(plusProduct(r, f64x2.mul(r, r), inline.always(series(EXP_TERMS, r))))
  return i64x2.add(f64x2.add(f64x2.splat(1), rest), i64x2.shl(rounded, 52))
}

/** Writes the sum of both lanes to SUMS. */
export function keepSum(index: i32, lanes: v128): void {
  set<f64>(SUMS, index, f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1))
}
