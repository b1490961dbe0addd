// A row's placement is the other class's weight above it, plus that at or above it.

import { get, set } from '../memory'
import { FP, ORDER, SCORES, THRESHOLDS, TP } from '../sweep/layout'
import { keepSum } from './functions'
import { GIVEN, MEMBERS, RESULT } from './layout'

/** Writes the placement of each row of the last sweep to RESULT. */
export function placeRows(negatives: i32, rows: i32): void {
  for (let rank = 0, point = 1; rank < rows; rank++) {
    const row = get<i32>(ORDER, rank)
    if (get<f64>(SCORES, row) < get<f64>(THRESHOLDS, point)) point++
    const others = select(FP, TP, row >= negatives)
    set<f64>(RESULT, row, get<f64>(others, point - 1) + get<f64>(others, point))
  }
}

/**
 * Writes to SUMS, for the negatives and then the positives: the sum of their placements' distances
 * from their origin, and the sum of the squares.
 */
export function sumPlacements(
  tp: usize,
  fp: usize,
  size: i32,
  negativeOrigin: f64,
  positiveOrigin: f64,
): void {
  const negativeOrigins = f64x2.splat(negativeOrigin)
  const positiveOrigins = f64x2.splat(positiveOrigin)
  let negatives = f64x2.splat(0)
  let negativeSquares = negatives
  let positives = negatives
  let positiveSquares = negatives
  for (let offset: usize = 0, end = <usize>size * 8; offset < end; offset += 16) {
    const tpBefore = v128.load(tp + offset)
    const fpBefore = v128.load(fp + offset)
    // An odd last point is paired with itself, which adds nothing.
    const isPair = offset + 8 < end
    const hits = isPair ? v128.load(tp + offset, 8) : v128.load64_splat(tp + offset, 8)
    const alarms = isPair ? v128.load(fp + offset, 8) : v128.load64_splat(fp + offset, 8)
    const ofNegatives = f64x2.sub(f64x2.add(tpBefore, hits), negativeOrigins)
    const ofPositives = f64x2.sub(f64x2.add(fpBefore, alarms), positiveOrigins)
    const negativeTerms = f64x2.mul(f64x2.sub(alarms, fpBefore), ofNegatives)
    const positiveTerms = f64x2.mul(f64x2.sub(hits, tpBefore), ofPositives)
    negatives = f64x2.add(negatives, negativeTerms)
    negativeSquares = f64x2.add(negativeSquares, f64x2.mul(negativeTerms, ofNegatives))
    positives = f64x2.add(positives, positiveTerms)
    positiveSquares = f64x2.add(positiveSquares, f64x2.mul(positiveTerms, ofPositives))
  }
  keepSum(0, negatives)
  keepSum(1, negativeSquares)
  keepSum(2, positives)
  keepSum(3, positiveSquares)
}

/**
 * Unpacks placements into RESULT, with a column for each model, and each row's class into MEMBERS.
 * SCORES has row numbers from `first` on, and GIVEN has placement × `models` + model.
 */
export function spreadPlacements(negatives: i32, count: i32, models: i32, first: f64): void {
  const rows = count / models
  for (let at = 0; at < count; at++) {
    const row = <i32>(get<f64>(SCORES, at) - first)
    const both = get<f64>(GIVEN, at)
    const placement = floor(both / models)
    set<f64>(RESULT, <i32>(both - placement * models) * rows + row, placement)
    set<i32>(MEMBERS, row, <i32>(at >= negatives))
  }
}
