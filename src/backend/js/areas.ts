import type { Areas, SumAreas } from '../points.js'

/** Summing by stretches keeps the rounding errors small. */
const STRETCH_POINTS = 1024

const found: Areas = { doubleRoc: NaN, steps: NaN, trapezoids: NaN, widestGap: NaN }

export const sumAreas: SumAreas = ({ tp, fp }, first, last, positive, negative) => {
  const base = tp[first]
  let tpBefore = base
  let fpBefore = fp[first]
  // The precision-recall curve starts at precision 1.
  let precisionBefore = tpBefore + fpBefore > 0 ? tpBefore / (tpBefore + fpBefore) : 1
  let widestGap = 0
  found.doubleRoc = found.steps = found.trapezoids = 0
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
    found.doubleRoc += doubleRoc
    found.steps += steps
    found.trapezoids += (steps + stepsBefore) / 2
  }
  found.widestGap = widestGap
  return found
}
