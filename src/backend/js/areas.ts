import type { Areas, Points } from '../backend.js'

/** Summing by stretches keeps the rounding errors small. */
const STRETCH_POINTS = 1024

const found = new Float64Array(4)

export function sumAreas({ size, tp, fp }: Points, positive: number, negative: number): Areas {
  writeAreas(tp, fp, 0, size, positive, negative, found)
  return { doubleRoc: found[0], steps: found[1], trapezoids: found[2], widestGap: found[3] }
}

/** Writes the four sums of Areas to `into`, for the points after `first`, as far as `last`. */
export function writeAreas(
  tp: Float64Array,
  fp: Float64Array,
  first: number,
  last: number,
  positive: number,
  negative: number,
  into: Float64Array,
): void {
  const base = tp[first]
  let tpBefore = base
  let fpBefore = fp[first]
  // The precision-recall curve starts at precision 1.
  let precisionBefore = tpBefore + fpBefore > 0 ? tpBefore / (tpBefore + fpBefore) : 1
  let widestGap = 0
  into[0] = into[1] = into[2] = 0
  for (let start = first; start < last; start += STRETCH_POINTS) {
    let doubleRoc = 0
    let steps = 0
    let stepsBefore = 0
    for (
      let point = start + 1, end = Math.min(last, start + STRETCH_POINTS);
      point <= end;
      point++
    ) {
      const hits = tp[point]
      const alarms = fp[point]
      const precision = hits / (hits + alarms)
      doubleRoc += (alarms - fpBefore) * (hits - base + (tpBefore - base))
      steps += (hits - tpBefore) * precision
      stepsBefore += (hits - tpBefore) * precisionBefore
      const gap = Math.abs(hits * negative - alarms * positive)
      if (gap > widestGap) widestGap = gap
      tpBefore = hits
      fpBefore = alarms
      precisionBefore = precision
    }
    into[0] += doubleRoc
    into[1] += steps
    into[2] += (steps + stepsBefore) / 2
  }
  into[3] = widestGap
}
