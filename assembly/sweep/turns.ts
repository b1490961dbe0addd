// Drops the points that lie evenly between their neighbours, as scikit-learn's ROC curve does.

import { listLanes } from '../lanes'
import { get, getVector, set } from '../memory'
import { FP, RECORDS, THRESHOLDS, TP } from './layout'

const TURNS: usize = RECORDS

/** For two points from `point` on: whether the step to each differs from the step after it. */
function changesStep(column: usize, point: i32): v128 {
  const here = getVector<f64>(column, point)
  const before = f64x2.sub(here, getVector<f64>(column - 8, point))
  return f64x2.ne(before, f64x2.sub(getVector<f64>(column + 8, point), here))
}

function turnsAt(point: i32): v128 {
  return v128.or(inline.always(changesStep(TP, point)), inline.always(changesStep(FP, point)))
}

/** Moves the turns among points 1 to `size` - 1 to the front, and returns their number. */
export function keepTurns(size: i32): i32 {
  let count = 0
  for (let point = 1; point < size; point += 4) {
    const front = inline.always(turnsAt(point))
    const back = inline.always(turnsAt(point + 2))
    const mask = i32x4.bitmask(v128.shuffle<i32>(front, back, 0, 2, 4, 6))
    count = inline.always(listLanes(mask, point, TURNS, count))
  }
  while (count > 0 && get<i32>(TURNS, count - 1) >= size) count--

  for (let kept = 0; kept < count; kept++) {
    const point = get<i32>(TURNS, kept)
    const threshold = get<f64>(THRESHOLDS, point)
    const tp = get<f64>(TP, point)
    const fp = get<f64>(FP, point)
    set<f64>(THRESHOLDS + 8, kept, threshold)
    set<f64>(TP + 8, kept, tp)
    set<f64>(FP + 8, kept, fp)
  }
  return count
}
