// Turns a sorted range into points: each distinct score, with both classes' totals at or above it.
// Point 0 is what lies above the range. Each row first makes a point of its own, which needs no
// branch, and then ties are merged, if there are any.

import { get, getVector, set, setVector } from '../memory'
import { FP, FP_COST, ORDER, SORTED, TP, TP_COST } from './layout'
import { lostIn } from './total'

/** Indexed by class, these keep one lane of a (negative, positive) vector. */
const LANE_MASKS = memory.data<i64>([-1, 0, 0, -1], 16)

function writeFour(column: usize, rank: i32, above: v128, counts: v128): void {
  const upper = v128.shuffle<i64>(counts, counts, 1, 1)
  setVector<f64>(column + 8, rank, f64x2.add(above, f64x2.convert_low_i32x4_s(counts)))
  setVector<f64>(column + 24, rank, f64x2.add(above, f64x2.convert_low_i32x4_s(upper)))
}

/** Counts rows into FP and TP. The range's negatives have the first row numbers. */
export function countRows(negatives: i32, rows: i32, fpAbove: f64, tpAbove: f64): void {
  set<f64>(FP, 0, fpAbove)
  set<f64>(TP, 0, tpAbove)
  const fpStart = f64x2.splat(fpAbove)
  const tpStart = f64x2.splat(tpAbove)
  const lastNegative = i32x4.splat(negatives - 1)
  const four = i32x4.splat(4)
  const zero = i32x4.splat(0)
  let seen = i32x4(1, 2, 3, 4)
  let positives = zero
  for (let rank = 0; rank < rows; rank += 4) {
    // A true lane is -1, so these prefix sums are subtracted.
    let found = i32x4.gt_s(getVector<i32>(ORDER, rank), lastNegative)
    found = i32x4.add(found, v128.shuffle<i32>(zero, found, 3, 4, 5, 6))
    found = i32x4.add(found, v128.shuffle<i32>(zero, found, 2, 3, 4, 5))
    positives = i32x4.sub(v128.shuffle<i32>(positives, positives, 3, 3, 3, 3), found)
    inline.always(writeFour(TP, rank, tpStart, positives))
    inline.always(writeFour(FP, rank, fpStart, i32x4.sub(seen, positives)))
    seen = i32x4.add(seen, four)
  }
}

/**
 * Sums a column into `fp` and `tp`, with compensation, so that the order of the rows does not
 * matter.
 */
export function sumColumn(
  negatives: i32,
  rows: i32,
  column: usize,
  fp: usize,
  tp: usize,
  fpAbove: f64,
  tpAbove: f64,
  fpError: f64,
  tpError: f64,
): void {
  set<f64>(fp, 0, fpAbove + fpError)
  set<f64>(tp, 0, tpAbove + tpError)
  let totals = f64x2(fpAbove, tpAbove)
  let errors = f64x2(fpError, tpError)
  for (let rank = 0; rank < rows; rank++) {
    const row = get<i32>(ORDER, rank)
    const lane = v128.load(LANE_MASKS + <usize>(row >= negatives) * 16)
    const addend = v128.and(v128.load64_splat(column + <usize>row * 8), lane)
    const sums = f64x2.add(totals, addend)
    errors = f64x2.add(errors, inline.always(lostIn(sums, totals, addend)))
    totals = sums
    const rounded = f64x2.add(totals, errors)
    v128.store64_lane(fp + <usize>rank * 8, rounded, 0, 8)
    v128.store64_lane(tp + <usize>rank * 8, rounded, 1, 8)
  }
}

/** Keeps the last point of each tie, and returns how many points are left. */
export function mergeTies(rows: i32, hasCosts: bool): i32 {
  // Nothing equals NaN, so it closes the last tie.
  set<f64>(SORTED, rows, NaN)
  let first = 0
  for (; first + 4 <= rows; first += 4) {
    const front = f64x2.eq(getVector<f64>(SORTED, first), getVector<f64>(SORTED + 8, first))
    const back = f64x2.eq(getVector<f64>(SORTED + 16, first), getVector<f64>(SORTED + 24, first))
    if (v128.any_true(v128.or(front, back))) break
  }
  if (hasCosts) keepLast(first, rows, FP_COST, TP_COST, false)
  return keepLast(first, rows, FP, TP, true)
}

/** Every row overwrites the current point, and only a change of score moves on to the next. */
function keepLast(first: i32, rows: i32, fp: usize, tp: usize, movesScores: bool): i32 {
  let kept = first
  for (let rank = first; rank < rows; rank++) {
    const score = get<f64>(SORTED, rank)
    const isLast = !(score <= get<f64>(SORTED + 8, rank))
    const fpTotal = get<f64>(fp + 8, rank)
    const tpTotal = get<f64>(tp + 8, rank)
    if (movesScores) set<f64>(SORTED, kept, score)
    set<f64>(fp + 8, kept, fpTotal)
    set<f64>(tp + 8, kept, tpTotal)
    kept += <i32>isLast
  }
  return kept
}
