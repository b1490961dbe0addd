// The Poisson bootstrap. A row's count in a replicate is a hash of the two, so no draw depends on
// another, and the same row gets the same count on any thread. src/backend/resampler.ts describes
// the regions.
//
//   rows         UNITS VALUES CODES
//   replicates   SALTS SCALES, then one row of SUMS for each total

import { get, requireMemory } from '../memory'

const MAX_ROWS: usize = 4096
const MAX_REPLICATES: usize = 1024
/** The odd size keeps the rows of SUMS from competing for the same cache sets. */
export const SUM_BYTES: usize = MAX_REPLICATES * 8 + 192

export const UNITS: usize = 0x10000
export const VALUES: usize = UNITS + MAX_ROWS * 4
export const CODES: usize = VALUES + MAX_ROWS * 8
export const SALTS: usize = CODES + MAX_ROWS
export const SCALES: usize = SALTS + MAX_REPLICATES * 2
export const SUMS: usize = SCALES + SUM_BYTES

const FP: usize = SUMS
const TP: usize = FP + SUM_BYTES
const FP_BEFORE: usize = SUMS + 8 * SUM_BYTES
const TP_BEFORE: usize = FP_BEFORE + SUM_BYTES
const LOST: usize = TP_BEFORE + SUM_BYTES
const PRECISE: usize = LOST + SUM_BYTES

const TOTAL_MASK: i32 = 7
const OPENS_TIE: i32 = 8
const ENDS_STEP: i32 = 16
const ENDS_TIE: i32 = 32

requireMemory(PRECISE + SUM_BYTES)

/** -1 in each lane whose 16 bits, read without a sign, are at least `least`. */
function reaches(signed: v128, least: i32): v128 {
  return i16x8.gt_s(signed, i16x8.splat(<i16>(least - 32769)))
}

/**
 * Eight Poisson counts of mean 1. The limits are those of POISSON in src/backend/js/resampler.ts.
 */
function drawEight(units: v128, salts: v128): v128 {
  let bits = i32x4.mul(v128.xor(units, salts), i32x4.splat(0x7feb352d))
  bits = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 15)), i32x4.splat(0x846ca68b))
  bits = v128.xor(bits, i32x4.shr_u(bits, 16))
  const few = i16x8.add(
    i16x8.add(inline.always(reaches(bits, 24109)), inline.always(reaches(bits, 48219))),
    i16x8.add(inline.always(reaches(bits, 60273)), inline.always(reaches(bits, 64292))),
  )
  const many = i16x8.add(inline.always(reaches(bits, 65296)), inline.always(reaches(bits, 65491)))
  return i16x8.neg(i16x8.add(few, many))
}

function addFour(sums: usize, counts: v128, value: v128): void {
  const upper = v128.shuffle<i64>(counts, counts, 1, 1)
  v128.store(sums, f64x2.add(v128.load(sums), f64x2.mul(f64x2.convert_low_i32x4_s(counts), value)))
  v128.store(
    sums,
    f64x2.add(v128.load(sums, 16), f64x2.mul(f64x2.convert_low_i32x4_s(upper), value)),
    16,
  )
}

function addDraws(unit: i32, value: f64, sums: usize, replicates: usize): void {
  const units = i32x4.splat(unit)
  const values = f64x2.splat(value)
  for (let salt = SALTS; salt < SALTS + 2 * replicates; salt += 16, sums += 64) {
    const counts = inline.always(drawEight(units, v128.load(salt)))
    inline.always(addFour(sums, i32x4.extend_low_i16x8_u(counts), values))
    inline.always(addFour(sums + 32, i32x4.extend_high_i16x8_u(counts), values))
  }
}

/** Adds to both areas for the positives that have come since the last step. */
function addStep(fpAbove: usize, replicates: usize): void {
  // Keeps 0/0 out where a replicate has drawn nothing yet.
  const least = f64x2.splat(f64.MIN_NORMAL_VALUE)
  for (let at: usize = 0; at < 8 * replicates; at += 16) {
    const tp = v128.load(at, TP)
    const fp = v128.load(at, FP)
    const gain = f64x2.sub(tp, v128.load(at, TP_BEFORE))
    const flagged = f64x2.pmax(f64x2.add(tp, f64x2.mul(fp, v128.load(at, SCALES))), least)
    const lost = f64x2.mul(gain, f64x2.add(v128.load(fpAbove + at), fp))
    const precise = f64x2.mul(gain, f64x2.div(tp, flagged))
    v128.store(at, f64x2.add(v128.load(at, LOST), lost), LOST)
    v128.store(at, f64x2.add(v128.load(at, PRECISE), precise), PRECISE)
    v128.store(at, tp, TP_BEFORE)
  }
}

export function resample(rows: i32, replicates: usize): void {
  assert(<usize>rows <= MAX_ROWS && replicates <= MAX_REPLICATES, 'too many rows or replicates')
  for (let row = 0; row < rows; row++) {
    const code = <i32>get<u8>(CODES, row)
    if (code & OPENS_TIE) memory.copy(FP_BEFORE, FP, 8 * replicates)
    const sums = SUMS + <usize>(code & TOTAL_MASK) * SUM_BYTES
    inline.always(addDraws(get<i32>(UNITS, row), get<f64>(VALUES, row), sums, replicates))
    if (code & (ENDS_STEP | ENDS_TIE))
      inline.always(addStep(code & ENDS_TIE ? FP_BEFORE : FP, replicates))
  }
}
