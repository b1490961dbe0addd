// A key is an integer that sorts as its score does. A grid cuts a span of keys into equal cells:
// cell = (key - key of the lowest score) >> shift. Every kernel here starts from one.

import { get, getVector, set, setVector } from '../memory'

export function keyOf(score: f64): i64 {
  // Adding zero turns -0 into 0. Negative floats grow as their bits fall, so those are flipped.
  const bits = reinterpret<i64>(score + 0.0)
  return bits ^ ((bits >> 63) >>> 1)
}

export function scoreOf(key: i64): f64 {
  return reinterpret<f64>(key ^ ((key >> 63) >>> 1))
}

function keysOf(scores: v128): v128 {
  const zero = f64x2.splat(0)
  const bits = f64x2.add(scores, zero)
  return v128.xor(bits, i64x2.shr_u(f64x2.lt(bits, zero), 1))
}

/** The number of bits that hold `value`. */
export function bitLength(value: i32): i32 {
  return 32 - clz(value)
}

/** The smallest shift that fits `low` to `high` into 2^bits cells. */
export function shiftFor(low: f64, high: f64, bits: i32): i32 {
  return max(0, 64 - <i32>clz(keyOf(high) - keyOf(low)) - bits)
}

export function cellOf(score: f64, low: f64, shift: i32): i32 {
  return <i32>((keyOf(score) - keyOf(low)) >>> shift)
}

/**
 * Writes the cell of each score - pivot; one outside `low` to `high` gets the nearest one.
 * Returns false if it met a NaN. The three elements after the last score must not be NaN.
 */
export function writeCells(
  scores: usize,
  count: i32,
  pivot: f64,
  low: f64,
  high: f64,
  shift: i32,
  cells: usize,
): bool {
  const pivots = f64x2.splat(pivot)
  const lows = f64x2.splat(low)
  const highs = f64x2.splat(high)
  const origin = i64x2.splat(keyOf(low))
  const isPositive = low > 0
  let unordered = i64x2.splat(0)
  for (let row = 0; row < count; row += 4) {
    let first = f64x2.sub(getVector<f64>(scores, row), pivots)
    let second = f64x2.sub(getVector<f64>(scores + 16, row), pivots)
    unordered = v128.or(unordered, v128.or(f64x2.ne(first, first), f64x2.ne(second, second)))
    first = f64x2.pmin(f64x2.pmax(first, lows), highs)
    second = f64x2.pmin(f64x2.pmax(second, lows), highs)
    // A score above zero is its own key.
    if (!isPositive) {
      first = inline.always(keysOf(first))
      second = inline.always(keysOf(second))
    }
    first = i64x2.shr_u(i64x2.sub(first, origin), shift)
    second = i64x2.shr_u(i64x2.sub(second, origin), shift)
    setVector<i32>(cells, row, v128.shuffle<i32>(first, second, 0, 2, 4, 6))
  }
  return !v128.any_true(unordered)
}

/** The same for scores that are known to lie from `low` to `high`. */
export function writeCellsWithin(
  scores: usize,
  count: i32,
  low: f64,
  high: f64,
  shift: i32,
  cells: usize,
): void {
  if (low <= 0 && high >= 0) {
    writeCells(scores, count, 0, low, high, shift, cells)
    return
  }
  // Scores of one sign all have the same bits flipped in their keys.
  const flipped = i64x2.splat(keyOf(low) ^ reinterpret<i64>(low))
  const origin = i64x2.splat(keyOf(low))
  for (let row = 0; row < count; row += 4) {
    let first = i64x2.sub(v128.xor(getVector<f64>(scores, row), flipped), origin)
    let second = i64x2.sub(v128.xor(getVector<f64>(scores + 16, row), flipped), origin)
    first = i64x2.shr_u(first, shift)
    second = i64x2.shr_u(second, shift)
    setVector<i32>(cells, row, v128.shuffle<i32>(first, second, 0, 2, 4, 6))
  }
}

/** Results of the last `measure`. */
export let lowest: f64 = 0
export let highest: f64 = 0

export function measure(scores: usize, count: i32): void {
  let lows = f64x2.splat(get<f64>(scores, 0))
  let highs = lows
  let row = 0
  for (; row + 4 <= count; row += 4) {
    const first = getVector<f64>(scores, row)
    const second = getVector<f64>(scores + 16, row)
    lows = f64x2.pmin(lows, f64x2.pmin(first, second))
    highs = f64x2.pmax(highs, f64x2.pmax(first, second))
  }
  for (; row < count; row++) {
    const score = f64x2.splat(get<f64>(scores, row))
    lows = f64x2.pmin(lows, score)
    highs = f64x2.pmax(highs, score)
  }
  lowest = min(f64x2.extract_lane(lows, 0), f64x2.extract_lane(lows, 1))
  highest = max(f64x2.extract_lane(highs, 0), f64x2.extract_lane(highs, 1))
}

/** Widens float32 scores, which changes no value. */
export function widen(source: usize, count: i32, target: usize): void {
  for (let row = 0; row < count; row += 4) {
    const four = getVector<f32>(source, row)
    setVector<f64>(target, row, f64x2.promote_low_f32x4(four))
    setVector<f64>(target + 16, row, f64x2.promote_low_f32x4(v128.shuffle<i64>(four, four, 1, 1)))
  }
}

/** Fills the elements that a vector loop reads past the last row. */
export function pad(scores: usize, count: i32, value: f64): void {
  for (let extra = 0; extra < 4; extra++) set<f64>(scores, count + extra, value)
}
