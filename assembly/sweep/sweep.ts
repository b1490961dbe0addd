// Turns a sorted range into points: each distinct score, with both classes' totals at or above it.
// Point 0 is what lies above the range. Every row writes the current point, and only a change of
// score moves on to the next, so ties cost no branch. Vectors hold (negative, positive).

import { get, set } from '../memory'
import { FP, ORDER, SORTED, THRESHOLDS, TP } from './layout'

/** Indexed by class, these keep one lane of a vector. */
const LANE_MASKS = memory.data<i64>([-1, 0, 0, -1], 16)
const LANE_ONES = memory.data<f64>([1, 0, 0, 1], 16)

function laneOf(table: usize, row: i32, negatives: i32): v128 {
  return v128.load(table + <usize>(row >= negatives) * 16)
}

function writeTotals(fp: usize, tp: usize, point: i32, totals: v128): void {
  v128.store64_lane(fp + <usize>point * 8, totals, 0)
  v128.store64_lane(tp + <usize>point * 8, totals, 1)
}

/** Writes the threshold of `point`, and returns the point that the next row belongs to. */
function closePoint(point: i32, rank: i32): i32 {
  const score = get<f64>(SORTED, rank)
  set<f64>(THRESHOLDS, point, score + 0.0)
  return point + <i32>(score > get<f64>(SORTED + 8, rank))
}

/** Counts rows into FP and TP, and returns the number of points. Negatives come first. */
export function sweepCounts(negatives: i32, rows: i32, fpAbove: f64, tpAbove: f64): i32 {
  let totals = f64x2(fpAbove, tpAbove)
  writeTotals(FP, TP, 0, totals)
  set<f64>(SORTED, rows, NaN)
  let point = 1
  for (let rank = 0; rank < rows; rank++) {
    totals = f64x2.add(totals, inline.always(laneOf(LANE_ONES, get<i32>(ORDER, rank), negatives)))
    inline.always(writeTotals(FP, TP, point, totals))
    point = inline.always(closePoint(point, rank))
  }
  return point
}

/**
 * Sums a column into `fp` and `tp`, and returns the number of points. What each addition rounds
 * away is kept (Knuth's two-sum), so the totals do not depend on the order of the rows.
 */
export function sweepSums(
  negatives: i32,
  rows: i32,
  column: usize,
  fp: usize,
  tp: usize,
  fpAbove: f64,
  tpAbove: f64,
  fpError: f64,
  tpError: f64,
): i32 {
  let totals = f64x2(fpAbove, tpAbove)
  let errors = f64x2(fpError, tpError)
  writeTotals(fp, tp, 0, f64x2.add(totals, errors))
  set<f64>(SORTED, rows, NaN)
  let point = 1
  for (let rank = 0; rank < rows; rank++) {
    const row = get<i32>(ORDER, rank)
    const lane = inline.always(laneOf(LANE_MASKS, row, negatives))
    const addend = v128.and(v128.load64_splat(column + <usize>row * 8), lane)
    const sums = f64x2.add(totals, addend)
    const added = f64x2.sub(sums, totals)
    const lost = f64x2.add(f64x2.sub(totals, f64x2.sub(sums, added)), f64x2.sub(addend, added))
    errors = f64x2.add(errors, lost)
    totals = sums
    inline.always(writeTotals(fp, tp, point, f64x2.add(totals, errors)))
    point = inline.always(closePoint(point, rank))
  }
  return point
}
