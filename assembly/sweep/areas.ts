// The four sums that src/backend/points.ts calls Areas, two points at a time.

import { get, set } from '../memory'
import { AREAS } from './layout'

/** Summing by stretches keeps the rounding errors small. */
const STRETCH_POINTS: i32 = 1024

function sumOfLanes(vector: v128): f64 {
  return f64x2.extract_lane(vector, 0) + f64x2.extract_lane(vector, 1)
}

/** Reads points 0 to `size` of `tp` and `fp`, and writes to AREAS. */
export function sumAreas(tp: usize, fp: usize, size: i32, positive: f64, negative: f64): void {
  v128.store(AREAS, f64x2.splat(0))
  v128.store(AREAS, f64x2.splat(0), 16)
  for (let start = 0; start < size; start += STRETCH_POINTS) {
    const offset = <usize>start * 8
    const count = min(STRETCH_POINTS, size - start)
    addStretch(tp + offset, fp + offset, count, get<f64>(tp, 0), positive, negative)
  }
}

function addTo(area: i32, term: f64): void {
  set<f64>(AREAS, area, get<f64>(AREAS, area) + term)
}

function addStretch(
  tp: usize,
  fp: usize,
  size: i32,
  base: f64,
  positive: f64,
  negative: f64,
): void {
  const flaggedAbove = get<f64>(tp, 0) + get<f64>(fp, 0)
  // The precision-recall curve starts at precision 1.
  let precisions = f64x2.splat(flaggedAbove > 0 ? get<f64>(tp, 0) / flaggedAbove : 1)
  const bases = f64x2.splat(base)
  const positives = f64x2.splat(positive)
  const negatives = f64x2.splat(negative)
  let roc = f64x2.splat(0)
  let steps = roc
  let stepsBefore = roc
  let gaps = roc

  for (let offset: usize = 0, end = <usize>size * 8; offset < end; offset += 16) {
    const tpBefore = v128.load(tp + offset)
    const fpBefore = v128.load(fp + offset)
    // An odd last point is paired with itself, which adds nothing.
    const isPair = offset + 8 < end
    const hits = isPair ? v128.load(tp + offset, 8) : v128.load64_splat(tp + offset, 8)
    const alarms = isPair ? v128.load(fp + offset, 8) : v128.load64_splat(fp + offset, 8)

    const heights = f64x2.add(f64x2.sub(hits, bases), f64x2.sub(tpBefore, bases))
    roc = f64x2.add(roc, f64x2.mul(f64x2.sub(alarms, fpBefore), heights))

    const gains = f64x2.sub(hits, tpBefore)
    const next = f64x2.div(hits, f64x2.add(hits, alarms))
    steps = f64x2.add(steps, f64x2.mul(gains, next))
    stepsBefore = f64x2.add(
      stepsBefore,
      f64x2.mul(gains, v128.shuffle<i64>(precisions, next, 1, 2)),
    )
    precisions = next

    const gap = f64x2.sub(f64x2.mul(hits, negatives), f64x2.mul(alarms, positives))
    gaps = f64x2.pmax(gaps, f64x2.abs(gap))
  }
  addTo(0, sumOfLanes(roc))
  addTo(1, sumOfLanes(steps))
  addTo(2, (sumOfLanes(steps) + sumOfLanes(stepsBefore)) / 2)
  const widest = max(f64x2.extract_lane(gaps, 0), f64x2.extract_lane(gaps, 1))
  set<f64>(AREAS, 3, max(get<f64>(AREAS, 3), widest))
}
