import type { Areas, Points } from '../backend.js'

/** Summing by stretches keeps the rounding errors small. */
const STRETCH_POINTS = 1024

export function sumAreas(points: Points, positive: number, negative: number): Areas {
  const areas = { doubleRoc: 0, steps: 0, trapezoids: 0, widestGap: 0 }
  for (let start = 0; start < points.size; start += STRETCH_POINTS)
    addStretch(areas, points, start, positive, negative)
  return areas
}

function addStretch(
  areas: Areas,
  { size, tp, fp }: Points,
  start: number,
  positive: number,
  negative: number,
): void {
  const end = Math.min(size, start + STRETCH_POINTS)
  const base = tp[0]
  let tpBefore = tp[start]
  let fpBefore = fp[start]
  // The precision-recall curve starts at precision 1.
  let precisionBefore = tpBefore + fpBefore > 0 ? tpBefore / (tpBefore + fpBefore) : 1
  let doubleRoc = 0
  let steps = 0
  let stepsBefore = 0
  let widestGap = 0
  for (let point = start + 1; point <= end; point++) {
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
  areas.doubleRoc += doubleRoc
  areas.steps += steps
  areas.trapezoids += (steps + stepsBefore) / 2
  areas.widestGap = Math.max(areas.widestGap, widestGap)
}
