import type { Areas, Points } from '../backend.js'

export function sumAreas({ size, tp, fp }: Points, positive: number, negative: number): Areas {
  const base = tp[0]
  let tpBefore = base
  let fpBefore = fp[0]
  // The precision-recall curve starts at precision 1.
  let precisionBefore = tpBefore + fpBefore > 0 ? tpBefore / (tpBefore + fpBefore) : 1
  let doubleRoc = 0
  let steps = 0
  let stepsBefore = 0
  let widestGap = 0
  for (let point = 1; point <= size; point++) {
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
  return { doubleRoc, steps, trapezoids: (steps + stepsBefore) / 2, widestGap }
}
