// The bootstrap reweights rows that were sorted once. It runs four replicates at a time, one in each
// lane, and the caller lays out the memory:
//
//   counts   for each unit (a row or a cluster), four bytes: how often each replicate drew it
//   sums     for each place in a class's order, four float64: the weight drawn before it
//   steps    for each score that a positive has, three i32: positives at or above it,
//            negatives above it, negatives at or above it

import { get } from '../memory'

const LANES: usize = 4
const SUM_BYTES: usize = 32

function increment(address: usize): void {
  store<u8>(address, load<u8>(address) + 1)
}

/**
 * Draws `size` units with replacement from the `size` that start at `start`. `state` holds four
 * vectors, which are a generator for each lane: Chris Doty-Humphrey's sfc32.
 */
export function draw(state: usize, counts: usize, start: i32, size: i32): void {
  let first = v128.load(state)
  let second = v128.load(state, 16)
  let third = v128.load(state, 32)
  let counter = v128.load(state, 48)
  const own = counts + <usize>start * LANES
  const one = i32x4.splat(1)
  const sizes = i32x4.splat(size)
  const laneStarts = i32x4.add(i32x4.splat(<i32>own), i32x4(0, 1, 2, 3))
  memory.fill(own, 0, <usize>size * LANES)

  for (let drawn = 0; drawn < size; drawn++) {
    const random = i32x4.add(i32x4.add(first, second), counter)
    counter = i32x4.add(counter, one)
    first = v128.xor(second, i32x4.shr_u(second, 9))
    second = i32x4.add(third, i32x4.shl(third, 3))
    third = i32x4.add(v128.or(i32x4.shl(third, 21), i32x4.shr_u(third, 11)), random)

    // The high half of random × size is a unit.
    const low = i64x2.extmul_low_i32x4_u(random, sizes)
    const high = i64x2.extmul_high_i32x4_u(random, sizes)
    const addresses = i32x4.add(i32x4.shl(v128.shuffle<i32>(low, high, 1, 3, 5, 7), 2), laneStarts)
    increment(<usize>i32x4.extract_lane(addresses, 0))
    increment(<usize>i32x4.extract_lane(addresses, 1))
    increment(<usize>i32x4.extract_lane(addresses, 2))
    increment(<usize>i32x4.extract_lane(addresses, 3))
  }
  v128.store(state, first)
  v128.store(state, second, 16)
  v128.store(state, third, 32)
  v128.store(state, counter, 48)
}

/** Fills `sums` with the running total of each row's value times its unit's count. */
export function accumulate(
  units: usize,
  values: usize,
  rows: i32,
  counts: usize,
  sums: usize,
): void {
  let low = f64x2.splat(0)
  let high = low
  for (let row = 0; row < rows; row++) {
    const bytes = v128.load32_zero(counts + <usize>get<i32>(units, row) * LANES)
    const drawn = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(bytes))
    const upper = v128.shuffle<i64>(drawn, drawn, 1, 1)
    const value = v128.load64_splat(values + <usize>row * 8)
    low = f64x2.add(low, f64x2.mul(f64x2.convert_low_i32x4_s(drawn), value))
    high = f64x2.add(high, f64x2.mul(f64x2.convert_low_i32x4_s(upper), value))
    sums += SUM_BYTES
    v128.store(sums, low)
    v128.store(sums, high, 16)
  }
}

/**
 * Writes two sums for each lane to `areas`: over the steps, the gain in positives times the
 * negatives above plus those at or above; then the gain times the precision.
 */
export function sumAreas(
  steps: usize,
  count: i32,
  negatives: usize,
  positives: usize,
  scale: f64,
  areas: usize,
): void {
  const scales = f64x2.splat(scale)
  // Keeps 0/0 out where a replicate has drawn nothing yet.
  const least = f64x2.splat(f64.MIN_NORMAL_VALUE)
  for (let half: usize = 0; half < SUM_BYTES; half += 16) {
    const negativeSums = negatives + half
    const positiveSums = positives + half
    let tpBefore = f64x2.splat(0)
    let lost = tpBefore
    let precise = tpBefore
    for (let step = steps, end = steps + <usize>count * 12; step < end; step += 12) {
      const tp = v128.load(positiveSums + load<usize>(step) * SUM_BYTES)
      const fpAbove = v128.load(negativeSums + load<usize>(step, 4) * SUM_BYTES)
      const fp = v128.load(negativeSums + load<usize>(step, 8) * SUM_BYTES)
      const gain = f64x2.sub(tp, tpBefore)
      const flagged = f64x2.pmax(f64x2.add(tp, f64x2.mul(fp, scales)), least)
      lost = f64x2.add(lost, f64x2.mul(gain, f64x2.add(fpAbove, fp)))
      precise = f64x2.add(precise, f64x2.mul(gain, f64x2.div(tp, flagged)))
      tpBefore = tp
    }
    v128.store(areas + half, lost)
    v128.store(areas + half, precise, SUM_BYTES)
  }
}
