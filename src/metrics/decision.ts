// What comes of flagging some rows: the confusion matrix, its ratios, and the cost.

import { type Confusion, type Counts, confusionOf, type RatioOptions } from './confusion.js'
import { type CostFigures, type Costs, costFiguresOf } from './costs.js'
import type { Totals } from './fold.js'
import type { Interval } from './interval.js'
import { remainder } from './rounding.js'
import type { Flagged, Vertex } from './vertex.js'

export interface Decision extends Confusion, Partial<CostFigures> {}

export interface Rates {
  /** The share of all rows that is flagged. */
  flagRate: number
  /** Recall over the false positive rate. Infinity where only positives are flagged. */
  positiveLikelihoodRatio: number
  /** The false negative rate over specificity. */
  negativeLikelihoodRatio: number
}

export interface OperatingPoint extends Decision, Rates {
  /** Infinity if the chosen rule flags nothing. */
  threshold: number
  /** With `ci`, under each figure's name. */
  intervals?: Partial<Record<keyof Decision | keyof Rates, Interval>>
}

export interface DecisionPlan extends RatioOptions {
  totals: Pick<Totals, 'positive' | 'negative' | 'positiveCost'>
  costs?: Costs
  /** The relative rounding error of the totals, if they are uncompensated sums. */
  drift?: number
}

export function decisionOf(flagged: Flagged, plan: DecisionPlan): Decision {
  const { tp, fp } = flagged
  const { totals, costs, drift } = plan
  const counts = {
    tp,
    fp,
    tn: remainder(totals.negative, fp, drift),
    fn: remainder(totals.positive, tp, drift),
  }
  const confusion = confusionOf(counts, plan)
  return costs ? Object.assign(confusion, costFiguresOf(flagged, costs, totals, drift)) : confusion
}

export function ratesOf(
  { tp, fp, tn, fn }: Counts,
  { zeroDivision = NaN }: RatioOptions = {},
): Rates {
  function likelihoodRatio(positives: number, negatives: number): number {
    const ratio = positives / (tp + fn) / (negatives / (fp + tn))
    return Number.isNaN(ratio) ? zeroDivision : ratio
  }
  return {
    flagRate: (tp + fp) / (tp + fp + tn + fn),
    positiveLikelihoodRatio: likelihoodRatio(tp, fp),
    negativeLikelihoodRatio: likelihoodRatio(fn, tn),
  }
}

export function operatingPointOf(vertex: Vertex, plan: DecisionPlan): OperatingPoint {
  const decision = decisionOf(vertex, plan)
  const threshold = Number.isNaN(vertex.threshold) ? Infinity : vertex.threshold
  // Not Object.assign: V8 would make this many keys a hash table, which is slow to write as JSON.
  return { threshold, ...decision, ...ratesOf(decision, plan) }
}
