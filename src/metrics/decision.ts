// What comes of flagging some rows: the confusion matrix, its ratios, and the cost.

import { type Confusion, confusionOf, type RatioOptions } from './confusion.js'
import { type CostFigures, type Costs, costFiguresOf } from './costs.js'
import type { Totals } from './fold.js'
import type { Interval } from './interval.js'
import type { Flagged, Vertex } from './vertex.js'

export interface Decision extends Confusion, Partial<CostFigures> {}

export interface OperatingPoint extends Decision {
  /** Infinity where nothing is flagged by choice. */
  threshold: number
  /** With `ci`, under each figure's name. */
  intervals?: Partial<Record<keyof Decision, Interval>>
}

export interface DecisionPlan extends RatioOptions {
  totals: Pick<Totals, 'positive' | 'negative' | 'positiveCost'>
  costs?: Costs
}

export function decisionOf(flagged: Flagged, plan: DecisionPlan): Decision {
  const { tp, fp } = flagged
  const { totals, costs } = plan
  const counts = {
    tp,
    fp,
    tn: Math.max(0, totals.negative - fp),
    fn: Math.max(0, totals.positive - tp),
  }
  const confusion = confusionOf(counts, plan)
  return costs ? Object.assign(confusion, costFiguresOf(flagged, costs, totals)) : confusion
}

export function operatingPointOf(vertex: Vertex, plan: DecisionPlan): OperatingPoint {
  return {
    threshold: Number.isNaN(vertex.threshold) ? Infinity : vertex.threshold,
    ...decisionOf(vertex, plan),
  }
}
