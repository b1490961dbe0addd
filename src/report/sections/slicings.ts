// A report's groups, sorted into their slicings, for tables, plots and prose alike.

import { isOrdered } from '../../analyses/groups/slicing.js'
import type { GroupModel, GroupReport } from '../../analyses/report.js'
import { periodsIn } from '../../input/periods.js'
import type { Assumptions } from '../report.js'

export interface Sliced {
  report: { groups?: GroupReport[]; slicings?: { by: string; groups?: number }[] }
  assumptions: Pick<Assumptions, 'by' | 'slicings' | 'timeZone'>
}

export interface ShownSlicing {
  by: string
  /** The report may hold only some of the `count` groups. */
  groups: GroupReport[]
  count: number
  isOrdered: boolean
  /** Each group is one period. */
  isTime: boolean
  timeZone?: string
}

/** A stored result has no assumptions, so there a slicing's kind is read from its name. */
const BANDS = /:(?:q\d+|[-\d.,e]+)(\+|$)/
const hasPeriods = (by: string) => periodsIn(by).length > 0

export function shownSlicings({ report, assumptions }: Sliced): ShownSlicing[] {
  const { groups: all = [] } = report
  return [...new Set(all.map(({ by }) => by))].map((by) => {
    const name = by ?? ''
    const groups = all.filter((group) => group.by === by)
    const slicing = assumptions.slicings?.find((each) => each.by === by)
    const counted = report.slicings?.find((each) => each.by === name) ?? slicing
    return {
      by: by || assumptions.by || 'group',
      groups,
      count: counted?.groups ?? groups.length,
      isOrdered: slicing ? isOrdered(slicing) : hasPeriods(name) || BANDS.test(name),
      isTime: slicing
        ? slicing.facets.length === 1 && !!slicing.facets[0].period
        : hasPeriods(name) && !name.includes('+'),
      timeZone: assumptions.timeZone,
    }
  })
}

export const groupName = ({ group }: GroupReport) => group ?? '(missing)'

/** Rows without a time belong to no period. */
export const periodsOf = ({ groups }: ShownSlicing) => groups.filter(({ group }) => group !== null)

export function labelledShare({ rows, unlabelled }: GroupReport): number | undefined {
  return unlabelled === undefined ? undefined : rows / (rows + unlabelled)
}

/** Lower is worse: those that rank badly by their ROC AUC, and then the others by how many positives they are off. */
function meritOf({
  standing,
  reasons,
  rocAuc,
  observedPositives = 0,
  expectedPositives = 0,
}: GroupModel): number {
  if (standing !== 'worse') return 3
  return reasons?.includes('ranking') === false
    ? 1 + 1 / (1 + Math.abs(observedPositives - expectedPositives))
    : rocAuc
}

/** The groups that are clearly worse for any of `models`, the worst first, and then the rest as they were. */
export function worseFirst(groups: GroupReport[], models: number[]): GroupReport[] {
  const lowest = (group: GroupReport) =>
    Math.min(3, ...models.map((model) => meritOf(group.models[model])))
  return [...groups].sort((left, right) => lowest(left) - lowest(right))
}

export interface Trend {
  id: 'roc-auc' | 'flag-rate' | 'psi' | 'labelled'
  name: string
  /** A value for each period, NaN where it has none. Without a model, the line is the rows'. */
  lines: { model?: number; values: number[] }[]
}

/** The figures that `periods` have, over time. */
export function trendsOf(periods: GroupReport[], models: number[]): Trend[] {
  const line = (figureOf: (period: GroupReport) => number | undefined, model?: number) => {
    const values = periods.map((period) => figureOf(period) ?? NaN)
    return values.some(Number.isFinite) ? [{ model, values }] : []
  }
  const ofModels = (figureOf: (model: GroupReport['models'][0]) => number | undefined) =>
    models.flatMap((model) => line((period) => figureOf(period.models[model]), model))
  const trends: Trend[] = [
    { id: 'roc-auc', name: 'ROC AUC', lines: ofModels(({ rocAuc }) => rocAuc) },
    { id: 'flag-rate', name: 'Flag rate', lines: ofModels(({ flagRate }) => flagRate) },
    { id: 'psi', name: 'PSI', lines: ofModels(({ drift }) => drift?.psi) },
    { id: 'labelled', name: 'Share labelled', lines: line(labelledShare) },
  ]
  return periods.length > 1 ? trends.filter(({ lines }) => lines.length > 0) : []
}
