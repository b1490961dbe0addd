// The rule that needs no threshold: flag a row when missing it is expected to cost at least as much
// as a false alarm. It is only as good as the probabilities are calibrated.

import type { Sum } from '../backend/backend.js'
import { addTo, joinSums, sumOf, totalOf } from '../backend/sum.js'
import { reusable } from '../engine/rows.js'
import { decisionOf } from '../metrics/decision.js'
import { givesProbabilities, toProbability } from '../metrics/probability.js'
import { isBelow } from '../metrics/rounding.js'
import type { Analysis } from './analysis.js'

/** Of the flagged rows: the negatives' and the positives' weight, and then their own costs. */
type Flagged = Sum[]

export const expectedLoss: Analysis<unknown, Flagged> = {
  isWanted: ({ settings }) => !!settings.expectedLoss && !settings.hasNoLabels,

  /** The probability at which both mistakes are expected to cost the same. */
  rider({ settings }) {
    const take = reusable(Float64Array)
    return ({ classes, costFp, costFn }) => {
      const breakEven = take(classes.length)
      for (let row = 0; row < breakEven.length; row++) {
        const falseAlarm = costFp ? costFp[row] : Number(settings.costFp)
        breakEven[row] =
          falseAlarm / (falseAlarm + (costFn ? costFn[row] : Number(settings.costFn)))
      }
      return breakEven
    }
  },

  foldRows({ plan }) {
    const probabilityOf = toProbability(plan)
    return {
      of({ classes, keys, weights, costs }, breakEven) {
        const sums = [0, 0, 0, 0].map(sumOf)
        for (let row = 0; row < keys.length; row++) {
          if (isBelow(probabilityOf(keys[row]), breakEven[row])) continue
          addTo(sums[classes[row]], weights ? weights[row] : 1)
          if (costs) addTo(sums[2 + classes[row]], costs[row])
        }
        return sums
      },
      join: (left, right) => left.map((sum, index) => joinSums(sum, right[index])),
    }
  },

  conclude({ study: { models, plans }, folded, report }) {
    for (const [index, plan] of plans.entries()) {
      const [fp, tp, fpCost, tpCost] = folded[index].map(totalOf)
      const scale = plan.totals.negativeScale
      const isDefined =
        givesProbabilities(models[index].spread, plan.logits) && (plan.oddsFactor ?? 1) > 0
      report.models[index].expectedLoss = isDefined
        ? decisionOf({ tp, tpCost, fp: fp * scale, fpCost: fpCost * scale }, plan)
        : null
    }
  },
}
