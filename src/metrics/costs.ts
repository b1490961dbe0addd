import type { Totals } from './fold.js'
import { remainder } from './rounding.js'
import type { Flagged } from './vertex.js'

/** What each kind of mistake costs. Null where each row has a cost of its own. */
export interface Costs {
  falseAlarm: number | null
  miss: number | null
}

export interface CostFigures {
  /** The total cost of all false alarms and misses. */
  cost: number
  /** The cost of flagging nothing, and so missing every positive. */
  costOfNothing: number
  /** The share of `costOfNothing` that the flagged positives account for. */
  valueCaught: number
}

export function costOfNothing(
  { miss }: Costs,
  totals: Pick<Totals, 'positive' | 'positiveCost'>,
): number {
  return miss === null ? totals.positiveCost : miss * totals.positive
}

export function costFiguresOf(
  flagged: Flagged,
  costs: Costs,
  totals: Pick<Totals, 'positive' | 'positiveCost'>,
  drift?: number,
): CostFigures {
  const nothing = costOfNothing(costs, totals)
  const caught = costs.miss === null ? flagged.tpCost : costs.miss * flagged.tp
  const alarms = costs.falseAlarm === null ? flagged.fpCost : costs.falseAlarm * flagged.fp
  return {
    cost: alarms + remainder(nothing, caught, drift),
    costOfNothing: nothing,
    valueCaught: caught / nothing,
  }
}
