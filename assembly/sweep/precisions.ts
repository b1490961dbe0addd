// Average precision needs only each positive's rank in both classes. Each class is filed in turn,
// and the positives are ranked against it.

import { get, getVector } from '../memory'
import { CELL_ENDS, FILED, file, layCells } from './filing'
import { CELLS, COUNTS, MAX_ROWS, ORDER, RECORDS, SCORES } from './layout'
import { lostIn, roundedSum } from './total'

/** For each positive, the rows of a class that score below it. */
const NEGATIVES_BELOW: usize = RECORDS
const POSITIVES_BELOW: usize = ORDER

/**
 * The sum of the precisions at the positives in SCORES; negatives come first. `fp` and `tp` count
 * these rows and those above them. Returns -1 where the scores crowd together.
 */
export function sumPrecisions(negatives: i32, positives: i32, fp: f64, tp: f64): f64 {
  const rows = negatives + positives
  assert(positives > 0 && rows <= MAX_ROWS, 'no positives or too many rows')
  const cells = layCells(rows, max(negatives, positives))
  if (!file<f64>(SCORES, 0, negatives, cells)) return -1
  countBelow(negatives, rows, NEGATIVES_BELOW)
  if (!file<f64>(SCORES, negatives, rows, cells)) return -1
  countBelow(negatives, rows, POSITIVES_BELOW)
  return addPrecisions(positives, fp, tp)
}

function belowInFour(index: i32, score: v128): i32 {
  const first = f64x2.lt(getVector<f64>(FILED, index), score)
  const second = f64x2.lt(getVector<f64>(FILED + 16, index), score)
  // Each true lane sets two bits.
  return popcnt(i32x4.bitmask(first) | (i32x4.bitmask(second) << 4)) >> 1
}

function countBelow(start: i32, end: i32, target: usize): void {
  for (let row = start; row < end; row++, target += 4) {
    const cell = get<i32>(CELLS, row)
    const score = v128.load64_splat(SCORES + <usize>row * 8)
    const cellStart = get<i32>(COUNTS, cell)
    const cellEnd = get<i32>(CELL_ENDS, cell)
    let below = cellStart + inline.always(belowInFour(cellStart, score))
    for (let index = cellStart + 4; index < cellEnd; index += 4) {
      below += inline.always(belowInFour(index, score))
    }
    store<i32>(target, below)
  }
}

function pairAt(counts: usize, index: i32): v128 {
  return f64x2.convert_low_i32x4_s(v128.load64_zero(counts + <usize>index * 4))
}

/** The sum is compensated, so that the order of the rows does not matter. */
function addPrecisions(positives: i32, fp: f64, tp: f64): f64 {
  const fps = f64x2.splat(fp)
  const tps = f64x2.splat(tp)
  let totals = f64x2.splat(0)
  let errors = totals
  for (let index = 0; index < positives; index += 2) {
    const hits = f64x2.sub(tps, inline.always(pairAt(POSITIVES_BELOW, index)))
    const alarms = f64x2.sub(fps, inline.always(pairAt(NEGATIVES_BELOW, index)))
    let terms = f64x2.div(hits, f64x2.add(hits, alarms))
    if (index + 1 === positives) terms = f64x2.replace_lane(terms, 1, 0)
    const sums = f64x2.add(totals, terms)
    errors = f64x2.add(errors, inline.always(lostIn(sums, totals, terms)))
    totals = sums
  }
  return roundedSum(totals, errors)
}
