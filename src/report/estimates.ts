// Every figure of a report as one flat table, ready to log.

import type { GroupReport } from '../analyses/report.js'
import type { Comparison } from '../estimate/report.js'
import { COUNTED, elementsOf } from '../gates/path.js'
import type { Interval } from '../metrics/interval.js'
import { csvText } from './csv.js'
import type { AnyReport } from './report.js'
import { shownPoint } from './sections/metrics.js'
import { groupName } from './sections/slicings.js'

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

const SUBJECT_COLUMNS = ['model', 'class', 'by', 'group', 'versus'] as const
const HEADER = `metric,${SUBJECT_COLUMNS.join()},value,lower,upper,p\n`
/** These have rows of their own, or hold no estimates. */
const PASSED_OVER = new Set(
  'models groups comparisons perClass perLabel gates slicings costs beta bins featureFindings curves rocBand confusion mistakes search'.split(
    ' ',
  ),
)
/** A gate's path need not name these. */
const UNNAMED = ['operatingPoint', 'multiclass', 'multilabel']
const PIECE_CHARACTERS = 1 << 16

type Subject = Pick<Estimate, (typeof SUBJECT_COLUMNS)[number]>
type Figure = Omit<Estimate, keyof Subject>
type Holder = Record<string, unknown> & {
  intervals?: Record<string, Interval>
  interval?: Interval
}

const isIntervalKey = (key: string) => key.endsWith('Interval') || key.startsWith('interval')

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
  into: Figure[],
  path = '',
  averages?: Holder['intervals'],
): void {
  const point = holder.operatingPoint as object | undefined
  const hasIntervals = !!averages || Object.keys(holder).some(isIntervalKey)
  for (const key in holder) {
    if (PASSED_OVER.has(key)) continue
    const own = holder[key]
    const value = key === COUNTED ? ((own as unknown[] | null)?.length ?? NaN) : own
    if (typeof value === 'number') {
      // A label repeats some figures of its operating point, which has their intervals.
      if (point && key !== 'flagRate' && Object.hasOwn(point, key)) continue
      const interval = hasIntervals ? intervalOf(holder, key, path, averages) : undefined
      const p = key === 'difference' ? (holder.p as number) : undefined
      into.push({ metric: path + key, value, lower: interval?.lower, upper: interval?.upper, p })
    } else if (typeof value !== 'object' || !value || isIntervalKey(key)) continue
    else if (Array.isArray(value)) {
      const holdsObjects = typeof value[0] === 'object' && value[0] !== null
      for (const { value: element, key: naming, name } of holdsObjects ? elementsOf(value) : [])
        addFigures(element as Holder, into, `${path}${key}.${naming ? `${naming}=` : ''}${name}.`)
    } else {
      const isUnnamed = UNNAMED.includes(key)
      let inner: unknown = value
      // The intervals of a choice are those of the figures at its threshold.
      if (key === 'choice') inner = { ...value, intervals: undefined }
      if (key === 'operatingPoint') inner = shownPoint(holder as object)
      // A gate on the share flagged finds that of all scored rows.
      if (isUnnamed && 'flagRate' in holder) inner = { ...Object(inner), flagRate: undefined }
      addFigures(inner as Holder, into, isUnnamed ? path : `${path}${key}.`, holder.intervals)
    }
  }
}

function figuresOf(holder: object): Figure[] {
  const figures: Figure[] = []
  addFigures(holder as Holder, figures)
  return figures
}

function* subjectsOfCell(
  cell: Partial<GroupReport>,
  where: Subject,
): Generator<[Subject, Figure[]]> {
  const { models = [], comparisons = [], multiclass, multilabel } = cell
  yield [where, figuresOf(cell)]
  for (const model of models) yield [{ ...where, model: model.score }, figuresOf(model)]
  for (const each of multiclass?.perClass ?? [])
    yield [{ ...where, class: each.class }, figuresOf(each)]
  for (const each of multilabel?.perLabel ?? [])
    yield [{ ...where, class: each.label }, figuresOf(each)]
  for (const { a: model, b: versus, others, ...rocAuc } of comparisons as Comparison[])
    yield [
      { ...where, model, versus },
      Object.entries({ rocAuc, ...others }).map(([metric, { difference, interval, p }]) => ({
        metric,
        value: difference,
        lower: interval.lower,
        upper: interval.upper,
        p,
      })),
    ]
}

/** `allGroups` takes the place of the report's own. */
function* subjectsOf(
  report: AnyReport,
  allGroups?: Iterable<GroupReport>,
): Generator<[Subject, Figure[]]> {
  const cell = report as Partial<GroupReport> & { groups?: GroupReport[] }
  yield* subjectsOfCell(cell, {})
  for (const group of allGroups ?? cell.groups ?? [])
    yield* subjectsOfCell(group, { by: group.by, group: groupName(group) })
}

export function* estimatesOf(report: AnyReport): Generator<Estimate> {
  for (const [subject, figures] of subjectsOf(report))
    for (const { metric, ...numbers } of figures) yield { metric, ...subject, ...numbers }
}

const numberText = (value = NaN) => (Number.isNaN(value) ? '' : String(value))

/** In pieces, since there may be more groups than one string holds. */
export function* renderEstimates(
  report: AnyReport,
  allGroups?: Iterable<GroupReport>,
): Generator<string> {
  let piece = HEADER
  for (const [subject, figures] of subjectsOf(report, allGroups)) {
    const names = SUBJECT_COLUMNS.map((column) => csvText(subject[column] ?? '')).join()
    for (const { metric, value, lower, upper, p } of figures)
      piece += `${csvText(metric)},${names},${numberText(value)},${numberText(lower)},${numberText(upper)},${numberText(p)}\n`
    if (piece.length < PIECE_CHARACTERS) continue
    yield piece
    piece = ''
  }
  yield piece
}
