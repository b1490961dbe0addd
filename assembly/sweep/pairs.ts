// ROC AUC needs only the number of (negative, positive) pairs in the right order. The smaller class
// is filed, and the larger is ranked against it.

import { get, getVector } from '../memory'
import { CELL_ENDS, FILED, file, layCells } from './filing'
import { highest, lowest } from './keys'
import { CELLS, COUNTS, MAX_ROWS, NARROW, SCORES } from './layout'
import { layNarrowCells } from './narrow'

/**
 * Twice the pairs in SCORES, or in NARROW, that a positive wins, plus those tied; negatives come
 * first. Returns -1 where the scores crowd together.
 */
export function countPairs(negatives: i32, positives: i32, isNarrow: bool): f64 {
  const rows = negatives + positives
  assert(negatives > 0 && positives > 0 && rows <= MAX_ROWS, 'an empty class or too many rows')
  const pairs = <f64>negatives * <f64>positives
  const fewer = min(negatives, positives)
  const cells = isNarrow ? layNarrowCells(rows, fewer) : layCells(rows, fewer)
  if (!isNarrow && lowest === highest) return pairs

  const start = negatives <= positives ? 0 : negatives
  const end = start + fewer
  if (!(isNarrow ? file<f32>(NARROW, start, end, cells) : file<f64>(SCORES, start, end, cells))) {
    return -1
  }
  const first = start === 0 ? negatives : 0
  const after = first + rows - fewer
  const beaten = isNarrow ? countBeaten<f32>(first, after) : countBeaten<f64>(first, after)
  return start === 0 ? beaten : 2 * pairs - beaten
}

/**
 * For four filed scores from `index` on: -1 for each below `score`, and -1 for each at or below it.
 */
function compareFour<T>(index: i32, score: v128): v128 {
  const first = getVector<T>(FILED, index)
  if (sizeof<T>() === 4) return i32x4.add(f32x4.lt(first, score), f32x4.le(first, score))
  const second = getVector<T>(FILED + 16, index)
  const below = i32x4.add(f64x2.lt(first, score), f64x2.lt(second, score))
  return i32x4.add(below, i32x4.add(f64x2.le(first, score), f64x2.le(second, score)))
}

/** For each row: the filed scores below it, plus those at or below it. */
function countBeaten<T>(start: i32, end: i32): f64 {
  const scores = sizeof<T>() === 4 ? NARROW : SCORES
  let inLowerCells: i64 = 0
  let inOwnCell = i32x4.splat(0)
  for (let row = start; row < end; row++) {
    const cell = get<i32>(CELLS, row)
    const score = v128.load_splat<T>(scores + <usize>row * sizeof<T>())
    const cellStart = get<i32>(COUNTS, cell)
    const cellEnd = get<i32>(CELL_ENDS, cell)
    inLowerCells += <i64>(<u32>cellStart)
    // The first four are nearly always all, and are quicker outside the loop.
    inOwnCell = i32x4.sub(inOwnCell, inline.always(compareFour<T>(cellStart, score)))
    for (let index = cellStart + 4; index < cellEnd; index += 4) {
      inOwnCell = i32x4.sub(inOwnCell, inline.always(compareFour<T>(index, score)))
    }
  }
  let own = i32x4.extract_lane(inOwnCell, 0) + i32x4.extract_lane(inOwnCell, 2)
  // A float64 comparison fills two lanes alike.
  if (sizeof<T>() === 4) own += i32x4.extract_lane(inOwnCell, 1) + i32x4.extract_lane(inOwnCell, 3)
  return 2 * <f64>inLowerCells + <f64>own
}
