// Weighted ROC AUC without a sort. The negatives are filed with their weights, and each positive is
// ranked against them. Filing the smaller class would take a subtraction, which loses digits.

import { bump, get, getVector, set } from '../memory'
import { CELL_ENDS, FILED, layCells, openCells } from './filing'
import { pad } from './keys'
import { CELLS, COUNTS, FP, MAX_ROWS, SCORES, SPARE_SCORES, WEIGHTS } from './layout'
import { lostIn, roundedSum } from './total'

const FILED_WEIGHTS: usize = SPARE_SCORES
/** For each filed row, the weight of those before it. */
const WEIGHT_BEFORE: usize = FP

/**
 * Twice the weight of the pairs in SCORES that a positive wins, plus that of those tied; negatives
 * come first. Returns -1 where the scores crowd together.
 */
export function weighPairs(negatives: i32, positives: i32): f64 {
  const rows = negatives + positives
  assert(negatives > 0 && positives > 0 && rows <= MAX_ROWS, 'an empty class or too many rows')
  if (!openCells(0, negatives, layCells(rows, negatives))) return -1
  fileWithWeights(negatives)
  sumWeightsBefore(negatives)
  return weighBeaten(negatives, rows)
}

function fileWithWeights(count: i32): void {
  for (let row = 0; row < count; row++) {
    const score = get<f64>(SCORES, row)
    const weight = get<f64>(WEIGHTS, row)
    const place = inline.always(bump(CELL_ENDS, get<i32>(CELLS, row)))
    set<f64>(FILED, place, score)
    set<f64>(FILED_WEIGHTS, place, weight)
  }
  pad(FILED, count, NaN)
}

function sumWeightsBefore(count: i32): void {
  let totals = f64x2.splat(0)
  let errors = totals
  set<f64>(WEIGHT_BEFORE, 0, 0)
  for (let index = 0; index < count; index++) {
    const terms = v128.load64_zero(FILED_WEIGHTS + <usize>index * 8)
    const sums = f64x2.add(totals, terms)
    errors = f64x2.add(errors, inline.always(lostIn(sums, totals, terms)))
    totals = sums
    set<f64>(WEIGHT_BEFORE + 8, index, f64x2.extract_lane(f64x2.add(totals, errors), 0))
  }
}

/**
 * For two filed rows from `index` on: the weight of each below `score`, plus that at or below it.
 */
function weighTwo(index: i32, score: v128): v128 {
  const scores = getVector<f64>(FILED, index)
  const weights = getVector<f64>(FILED_WEIGHTS, index)
  const below = v128.and(weights, f64x2.lt(scores, score))
  return f64x2.add(below, v128.and(weights, f64x2.le(scores, score)))
}

function weighFour(index: i32, score: v128): v128 {
  return f64x2.add(inline.always(weighTwo(index, score)), inline.always(weighTwo(index + 2, score)))
}

function weighBeaten(start: i32, end: i32): f64 {
  let totals = f64x2.splat(0)
  let errors = totals
  for (let row = start; row < end; row++) {
    const cell = get<i32>(CELLS, row)
    const score = v128.load64_splat(SCORES + <usize>row * 8)
    const cellStart = get<i32>(COUNTS, cell)
    const cellEnd = get<i32>(CELL_ENDS, cell)
    let beaten = inline.always(weighFour(cellStart, score))
    for (let index = cellStart + 4; index < cellEnd; index += 4) {
      beaten = f64x2.add(beaten, inline.always(weighFour(index, score)))
    }
    // The lower cells count twice, once in each lane.
    beaten = f64x2.add(beaten, v128.load64_splat(WEIGHT_BEFORE + <usize>cellStart * 8))
    const terms = f64x2.mul(beaten, v128.load64_splat(WEIGHTS + <usize>row * 8))
    const sums = f64x2.add(totals, terms)
    errors = f64x2.add(errors, inline.always(lostIn(sums, totals, terms)))
    totals = sums
  }
  return roundedSum(totals, errors)
}
