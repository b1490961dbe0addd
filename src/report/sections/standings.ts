// Which model is best, and which differences are clear.

import type { Comparison, ModelReport } from '../../analyses/report.js'
import type { Findings } from '../report.js'
import { MAX_SIDE_BY_SIDE } from './section.js'

export const hasManyModels = ({ report }: Findings) => report.models.length > MAX_SIDE_BY_SIDE

export function allHaveCosts(models: readonly ModelReport[]): boolean {
  return models.every(({ operatingPoint }) => operatingPoint?.cost !== undefined)
}

/** By cost where every model has one, and otherwise by ROC AUC. */
export function bestFirst({ report: { models } }: Findings): ModelReport[] {
  const byCost = allHaveCosts(models)
  const merit = ({ operatingPoint, rocAuc }: ModelReport) =>
    byCost ? -Number(operatingPoint?.cost) : rocAuc
  return [...models].sort((left, right) => merit(right) - merit(left) || 0)
}

/** The interval is for one pair alone, so the adjusted p must agree with it. */
export function betterOf({ a, b, interval, pAdjusted = 0 }: Comparison): string | undefined {
  if (pAdjusted >= 1 - interval.level) return undefined
  return interval.lower > 0 ? a : interval.upper < 0 ? b : undefined
}

export function verdictOf(comparison: Comparison): string {
  const { a, b } = comparison
  const better = betterOf(comparison)
  return better === undefined
    ? 'no clear difference'
    : `${better} ranks better than ${better === a ? b : a}`
}
