// Every figure of a report as one flat table, ready to log.

import type { GroupReport } from '../analyses/report.js'
import type { Comparison } from '../estimate/report.js'
import { COUNTED, elementsOf } from '../gates/path.js'
import type { Interval } from '../metrics/interval.js'
import { csvText } from './csv.js'
import type { AnyReport } from './report.js'

/** `metric` is the figure's path in a gate, without the steps that the other keys stand for. */
export interface Estimate {
  metric: string
  model?: string
  /** The class, or the label. */
  class?: string
  by?: string
  group?: string
  /** The model that `model` is compared with. `value` is then their difference. */
  versus?: string
  value: number
  lower?: number
  upper?: number
  p?: number
}

const COLUMNS = [
  'metric',
  'model',
  'class',
  'by',
  'group',
  'versus',
  'value',
  'lower',
  'upper',
  'p',
] as const
/** These have rows of their own, or hold no estimates. */
const PASSED_OVER = new Set(
  'models groups comparisons perClass perLabel gates slicings costs featureFindings curves rocBand confusion intervals interval mistakes search'.split(
    ' ',
  ),
)
/** A gate's path need not name these. */
const UNNAMED = ['operatingPoint', 'multiclass', 'multilabel']
const LINES_PER_PIECE = 2000

type Subject = Omit<Estimate, 'metric' | 'value'>
type Holder = Record<string, unknown> & {
  intervals?: Record<string, Interval>
  interval?: Interval
}

/** `averages` are the intervals of the object around this one, under names such as `macroF1`. */
function intervalOf(
  holder: Holder,
  key: string,
  path: string,
  averages?: Holder['intervals'],
): Interval | undefined {
  const own = holder[`${key}Interval`] ?? holder.intervals?.[key]
  const beside = ['raw', 'difference', 'netBenefit', 'observedRate'].includes(key)
    ? holder.interval
    : undefined
  return (
    (own as Interval) ??
    beside ??
    averages?.[path.slice(0, -1) + key[0].toUpperCase() + key.slice(1)]
  )
}

function addFigures(
  holder: Holder,
  subject: Subject,
  into: Estimate[],
  path = '',
  averages?: Holder['intervals'],
): void {
  for (const key in holder) {
    const own = holder[key]
    const value = key === COUNTED ? ((own as unknown[] | null)?.length ?? NaN) : own
    if (typeof value === 'number') {
      // A label repeats some figures of its operating point, which has their intervals.
      if (key !== 'flagRate' && Object.hasOwn(Object(holder.operatingPoint), key)) continue
      const { lower, upper } = intervalOf(holder, key, path, averages) ?? {}
      const p = key === 'difference' ? (holder.p as number) : undefined
      into.push({ metric: path + key, ...subject, value, lower, upper, p })
    } else if (
      typeof value !== 'object' ||
      !value ||
      PASSED_OVER.has(key) ||
      key.endsWith('Interval')
    )
      continue
    else if (Array.isArray(value)) {
      for (const { value: element, key: naming, name } of typeof value[0] === 'object'
        ? elementsOf(value)
        : [])
        addFigures(
          element as Holder,
          subject,
          into,
          `${path}${key}.${naming ? `${naming}=` : ''}${name}.`,
        )
    } else {
      const isUnnamed = UNNAMED.includes(key)
      // The intervals of a choice are those of the figures at its threshold.
      let inner = key === 'choice' ? { ...value, intervals: undefined } : value
      // A gate on the share flagged finds that of all scored rows.
      if (isUnnamed && 'flagRate' in holder) inner = { ...value, flagRate: undefined }
      addFigures(
        inner as Holder,
        subject,
        into,
        isUnnamed ? path : `${path}${key}.`,
        holder.intervals,
      )
    }
  }
}

function estimatesOfCell(cell: Partial<GroupReport>, where: Subject): Estimate[] {
  const { models = [], comparisons = [], multiclass, multilabel } = cell
  const found: Estimate[] = []
  addFigures(cell as Holder, where, found)
  for (const model of models)
    addFigures(model as unknown as Holder, { ...where, model: model.score }, found)
  for (const each of multiclass?.perClass ?? [])
    addFigures(each as unknown as Holder, { ...where, class: each.class }, found)
  for (const each of multilabel?.perLabel ?? [])
    addFigures(each as unknown as Holder, { ...where, class: each.label }, found)
  for (const { a: model, b: versus, others, ...rocAuc } of comparisons as Comparison[])
    for (const [
      metric,
      {
        difference: value,
        interval: { lower, upper },
        p,
      },
    ] of Object.entries({ rocAuc, ...others }))
      found.push({ metric, ...where, model, versus, value, lower, upper, p })
  return found
}

/** `allGroups` takes the place of the report's own. */
export function* estimatesOf(
  report: AnyReport,
  allGroups?: Iterable<GroupReport>,
): Generator<Estimate> {
  const cell = report as Partial<GroupReport> & { groups?: GroupReport[] }
  yield* estimatesOfCell(cell, {})
  for (const group of allGroups ?? cell.groups ?? [])
    yield* estimatesOfCell(group, { by: group.by, group: group.group ?? '(missing)' })
}

function cellText(value: string | number | undefined): string {
  if (typeof value === 'string') return csvText(value)
  return value === undefined || Number.isNaN(value) ? '' : String(value)
}

/** In pieces, since there may be more groups than one string holds. */
export function* renderEstimates(
  report: AnyReport,
  allGroups?: Iterable<GroupReport>,
): Generator<string> {
  let [piece, lines] = [`${COLUMNS.join()}\n`, 0]
  for (const estimate of estimatesOf(report, allGroups)) {
    piece += `${COLUMNS.map((column) => cellText(estimate[column])).join()}\n`
    if (++lines % LINES_PER_PIECE > 0) continue
    yield piece
    piece = ''
  }
  yield piece
}
