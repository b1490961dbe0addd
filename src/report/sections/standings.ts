// Which model is best, and which differences are clear.

import type { ModelReport } from '../../analyses/report.js'
import { areClear, hasVerdict } from '../../estimate/comparison.js'
import type { Interval } from '../../metrics/interval.js'
import type { Findings } from '../report.js'
import { MAX_SIDE_BY_SIDE } from './section.js'
import { areSetAlike } from './thresholds.js'

export const hasManyModels = ({ report }: Findings) => report.models.length > MAX_SIDE_BY_SIDE

/** Costs compare the models only where every one has a threshold, and all were set alike. */
export function isRankedByCost(findings: Findings): boolean {
  const { models } = findings.report
  return (
    models.every(({ operatingPoint }) => operatingPoint?.cost !== undefined) &&
    areSetAlike(findings)
  )
}

/** By cost where that compares like with like, and otherwise by ROC AUC. */
export function bestFirst(findings: Findings): ModelReport[] {
  const { models } = findings.report
  const byCost = isRankedByCost(findings)
  const merit = ({ operatingPoint, rocAuc }: ModelReport) =>
    byCost ? -Number(operatingPoint?.cost) : rocAuc
  return [...models].sort((left, right) => merit(right) - merit(left) || 0)
}

/** How far the leading model is ahead of a rival: the cost that it saves, or the ROC AUC that it gains. */
export interface Lead {
  rival: string
  size: number
  interval: Interval
  /** It allows for the number of comparisons. */
  isClear: boolean
}

/** In the figure that ranks the models, over each rival that it was tested against, the nearest first. */
export function leadsOf(findings: Findings): Lead[] {
  const byCost = isRankedByCost(findings)
  const [leader, ...rivals] = bestFirst(findings)
  const tests = (findings.report.comparisons ?? []).flatMap((comparison) => {
    const found = byCost ? comparison.others?.cost : comparison
    return found ? { ...comparison, ...found } : []
  })
  const { positiveRows, negativeRows } = findings.plan.sampled
  const clear = byCost
    ? areClear(tests, Math.min(positiveRows, negativeRows))
    : tests.map(hasVerdict)
  return rivals.flatMap(({ score: rival }) => {
    const [first, second] = byCost ? [rival, leader.score] : [leader.score, rival]
    const at = tests.findIndex(
      ({ a, b }) => (a === first && b === second) || (a === second && b === first),
    )
    if (at < 0 || Number.isNaN(tests[at].interval.lower)) return []
    const { a, difference, interval: own } = tests[at]
    const interval = a === first ? own : { ...own, lower: 0 - own.upper, upper: 0 - own.lower }
    const isClear = interval.lower > 0 && clear[at]
    return { rival, size: Math.abs(difference), interval, isClear }
  })
}
