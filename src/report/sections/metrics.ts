// Which metrics a table shows, and where a model keeps each.

import type { ModelReport } from '../../analyses/report.js'
import { METRICS, type MetricName } from '../../metrics/catalogue.js'
import type { Interval } from '../../metrics/interval.js'
import { amount, metric } from '../format.js'
import type { Assumptions } from '../report.js'
import { type Format, type Line, withInterval } from './section.js'

/** Those of `offered` that were asked for, or else the `usual` ones. */
export function shownMetrics(
  { metrics }: Pick<Assumptions, 'metrics'>,
  usual: readonly MetricName[],
  offered: object = METRICS,
): MetricName[] {
  const names = metrics?.includes('all') ? Object.keys(offered) : (metrics ?? usual)
  return [...new Set(names)].filter((name) => name in offered) as MetricName[]
}

export const formatOf = (name: MetricName): Format => (METRICS[name].isAmount ? amount : metric)

type Holder = Partial<Record<string, unknown>> & { intervals?: Partial<Record<string, Interval>> }

/** Where a threshold was chosen on these rows, the intervals to show are those that allow for it. */
export function shownPoint({ operatingPoint: point, choice }: Partial<ModelReport>) {
  return point && choice?.intervals ? { ...point, intervals: choice.intervals } : point
}

/** `subject` is a model, or anything else with figures under their own names. */
function figureIn(
  subject: object,
  name: MetricName,
): [value: number, interval?: Interval] | undefined {
  const { calibration, partialAuc, netBenefit, flagRate } = subject as Partial<ModelReport>
  if (name === 'flagRate' && flagRate !== undefined) return [flagRate]
  if (name === 'partialAuc') return partialAuc && [partialAuc.standardized]
  if (name === 'netBenefit')
    return netBenefit?.length === 1 ? [netBenefit[0].netBenefit, netBenefit[0].interval] : undefined
  for (const holder of [shownPoint(subject), subject, calibration] as (Holder | undefined)[]) {
    const value = holder?.[name]
    if (typeof value === 'number')
      return [value, (holder?.[`${name}Interval`] as Interval) ?? holder?.intervals?.[name]]
  }
  return undefined
}

export function cellOfMetric(
  subject: object,
  name: MetricName,
  hasInterval = true,
): string | undefined {
  const [value, interval] = figureIn(subject, name) ?? []
  return value === undefined
    ? undefined
    : withInterval(value, hasInterval ? interval : undefined, formatOf(name))
}

/** A row has room for few intervals, so unless metrics were asked for, only those in `ranged` show theirs. */
export function metricLines<Subject>(
  assumptions: Pick<Assumptions, 'metrics'>,
  usual: readonly MetricName[],
  ranged: readonly MetricName[],
  figuresOf: (subject: Subject) => object,
): Line<Subject>[] {
  return shownMetrics(assumptions, usual).map((name) => [
    METRICS[name].title,
    (subject) =>
      cellOfMetric(figuresOf(subject), name, !!assumptions.metrics || ranged.includes(name)),
  ])
}
