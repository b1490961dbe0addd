// The rule that needs no threshold: flag a row when missing it is expected to cost at least as much
// as a false alarm. It is only as good as the probabilities are calibrated.

import type { Floats } from '../backend/backend.js'
import { addTo, sumOf, totalOf } from '../backend/sum.js'
import { type Decision, decisionOf } from '../metrics/decision.js'
import type { ModelPlan } from '../metrics/model.js'
import { shifted } from '../metrics/prior.js'
import { isBelow } from '../metrics/rounding.js'
import type { Sample } from './sample.js'

export function expectedLossOf(
  sample: Sample,
  scores: Floats,
  plan: ModelPlan,
  oddsFactor: number,
): Decision {
  const { classes, weights, costFp, costFn } = sample
  const [fp, tp, fpCost, tpCost] = [sumOf(0), sumOf(0), sumOf(0), sumOf(0)]
  for (let row = 0; row < classes.length; row++) {
    const probability = shifted(scores[row], oddsFactor)
    const miss = costFn?.[row] ?? Number(plan.costs?.miss)
    const falseAlarm = costFp?.[row] ?? Number(plan.costs?.falseAlarm)
    if (isBelow(probability * (miss + falseAlarm), falseAlarm)) continue
    const weight = weights?.[row] ?? 1
    addTo(classes[row] ? tp : fp, weight)
    addTo(classes[row] ? tpCost : fpCost, weight * (classes[row] ? miss : falseAlarm))
  }
  const scale = plan.totals.negativeScale
  return decisionOf(
    {
      tp: totalOf(tp),
      fp: totalOf(fp) * scale,
      tpCost: totalOf(tpCost),
      fpCost: totalOf(fpCost) * scale,
    },
    plan,
  )
}
