// The sums of src/metrics/losses.ts and logistic.ts, two rows or points at a time.

import { getVector, setVector } from '../memory'
import { expOfMinus, keepSum, log, log1p } from './functions'
import { RESULT } from './layout'

/** The logit that a probability of 1 counts as: -log(epsilon). */
const CERTAIN_LOGIT: f64 = 36.04365338911715

function clamp(x: v128, low: f64, high: f64): v128 {
  return f64x2.pmin(f64x2.pmax(x, f64x2.splat(low)), f64x2.splat(high))
}

/** Both lanes, or only the first where one row is left. */
function lanesLeft(left: i32): v128 {
  return left > 1 ? i64x2(-1, -1) : i64x2(-1, 0)
}

function surprise(probability: v128): v128 {
  return f64x2.neg(
    inline.always(log(inline.always(clamp(probability, f64.EPSILON, 1 - f64.EPSILON)))),
  )
}

/**
 * Sums points 1 to `size` into SUMS: the log loss, the squared errors, the expected positives and
 * the certain mistakes. `oddsFactor` must not be NaN.
 */
export function sumLosses(
  thresholds: usize,
  tp: usize,
  fp: usize,
  size: i32,
  areLogits: bool,
  oddsFactor: f64,
  shift: f64,
): void {
  const zero = f64x2.splat(0)
  const one = f64x2.splat(1)
  const lowest = f64x2.splat(areLogits ? -Infinity : 0)
  const highest = f64x2.splat(areLogits ? Infinity : 1)
  let loss = zero
  let squares = zero
  let expected = zero
  let mistakes = zero
  for (let point = 1; point <= size; point += 2) {
    const lanes = inline.always(lanesLeft(size + 1 - point))
    const hits = v128.and(
      f64x2.sub(getVector<f64>(tp, point), getVector<f64>(tp, point - 1)),
      lanes,
    )
    const alarms = v128.and(
      f64x2.sub(getVector<f64>(fp, point), getVector<f64>(fp, point - 1)),
      lanes,
    )
    let score = v128.and(getVector<f64>(thresholds, point), lanes)
    let probability: v128
    let ofHit: v128
    let ofAlarm: v128
    if (areLogits) {
      const shifted = f64x2.add(score, f64x2.splat(shift))
      const isBounded = f64x2.lt(f64x2.abs(score), highest)
      const logit = v128.bitselect(
        shifted,
        inline.always(clamp(score, -CERTAIN_LOGIT, CERTAIN_LOGIT)),
        isBounded,
      )
      const odds = inline.always(expOfMinus(logit))
      const likelier = f64x2.div(one, f64x2.add(one, odds))
      const shared = inline.always(log1p(odds, likelier))
      probability = v128.bitselect(likelier, f64x2.mul(odds, likelier), f64x2.gt(logit, zero))
      probability = v128.bitselect(probability, inline.always(clamp(score, 0, 1)), isBounded)
      ofHit = f64x2.add(shared, f64x2.pmax(zero, f64x2.neg(logit)))
      ofAlarm = f64x2.add(shared, f64x2.pmax(zero, logit))
    } else {
      probability = inline.always(clamp(score, 0, 1))
      if (oddsFactor !== 1) {
        const raised = f64x2.mul(probability, f64x2.splat(oddsFactor))
        probability = f64x2.div(raised, f64x2.add(raised, f64x2.sub(one, probability)))
      }
      score = probability
      ofHit = inline.always(surprise(probability))
      ofAlarm = inline.always(surprise(f64x2.sub(one, probability)))
    }
    const miss = f64x2.sub(one, probability)
    loss = f64x2.add(loss, f64x2.add(f64x2.mul(hits, ofHit), f64x2.mul(alarms, ofAlarm)))
    squares = f64x2.add(squares, f64x2.mul(hits, f64x2.mul(miss, miss)))
    squares = f64x2.add(squares, f64x2.mul(alarms, f64x2.mul(probability, probability)))
    expected = f64x2.add(expected, f64x2.mul(f64x2.add(hits, alarms), probability))
    mistakes = f64x2.add(mistakes, v128.and(hits, f64x2.eq(score, lowest)))
    mistakes = f64x2.add(mistakes, v128.and(alarms, f64x2.eq(score, highest)))
  }
  keepSum(0, loss)
  keepSum(1, squares)
  keepSum(2, expected)
  keepSum(3, mistakes)
}

/** Writes each score's logit minus `centre` to RESULT, or NaN if its probability is 0 or 1. */
export function writeLogits(
  scores: usize,
  rows: i32,
  areLogits: bool,
  shift: f64,
  centre: f64,
): void {
  const lowest = f64x2.splat(areLogits ? -Infinity : 0)
  const highest = f64x2.splat(areLogits ? Infinity : 1)
  for (let row = 0; row < rows; row += 2) {
    const score = getVector<f64>(scores, row)
    let logit = f64x2.add(score, f64x2.splat(shift))
    if (!areLogits) {
      const odds = f64x2.pmax(
        f64x2.div(score, f64x2.sub(highest, score)),
        f64x2.splat(f64.MIN_NORMAL_VALUE),
      )
      logit = inline.always(
        clamp(
          f64x2.add(inline.always(log(odds)), f64x2.splat(shift)),
          -CERTAIN_LOGIT,
          CERTAIN_LOGIT,
        ),
      )
    }
    const isUncertain = v128.and(f64x2.gt(score, lowest), f64x2.lt(score, highest))
    setVector<f64>(
      RESULT,
      row,
      v128.bitselect(f64x2.sub(logit, f64x2.splat(centre)), f64x2.splat(NaN), isUncertain),
    )
  }
}

/**
 * Writes FitSums to SUMS, for rows of one class whose logits are in RESULT. `sign` is 1 for
 * positives and -1 for negatives, and the caller must multiply r and rx by it. `weights` is an
 * address, or 0 for none.
 */
export function sumFit(
  start: i32,
  end: i32,
  weights: usize,
  sign: f64,
  offset: f64,
  slope: f64,
): void {
  const zero = f64x2.splat(0)
  const one = f64x2.splat(1)
  const offsets = f64x2.splat(sign * offset)
  const slopes = f64x2.splat(sign * slope)
  let loss = zero
  let r = zero
  let rx = zero
  let v = zero
  let vx = zero
  let vxx = zero
  for (let row = start; row < end; row += 2) {
    const given = getVector<f64>(RESULT, row)
    const lanes = v128.and(f64x2.eq(given, given), inline.always(lanesLeft(end - row)))
    const x = v128.and(given, lanes)
    const weight = v128.and(weights ? getVector<f64>(weights, row) : one, lanes)
    const margin = f64x2.add(offsets, f64x2.mul(slopes, x))
    const odds = inline.always(expOfMinus(margin))
    const likelier = f64x2.div(one, f64x2.add(one, odds))
    const rarer = f64x2.mul(odds, likelier)
    const residual = f64x2.mul(weight, v128.bitselect(rarer, likelier, f64x2.gt(margin, zero)))
    const variance = f64x2.mul(weight, f64x2.mul(rarer, likelier))
    const own = f64x2.add(f64x2.pmax(zero, f64x2.neg(margin)), inline.always(log1p(odds, likelier)))
    loss = f64x2.add(loss, f64x2.mul(weight, own))
    r = f64x2.add(r, residual)
    rx = f64x2.add(rx, f64x2.mul(residual, x))
    v = f64x2.add(v, variance)
    vx = f64x2.add(vx, f64x2.mul(variance, x))
    vxx = f64x2.add(vxx, f64x2.mul(f64x2.mul(variance, x), x))
  }
  keepSum(0, loss)
  keepSum(1, r)
  keepSum(2, rx)
  keepSum(3, v)
  keepSum(4, vx)
  keepSum(5, vxx)
}
