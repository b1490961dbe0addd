// The tables of several classes, or of several labels.

import { type GroupReport, MAX_GROUPS_SHOWN, type ModelReport } from '../../analyses/report.js'
import { type Multiclass, type Multilabel, RATIOS, type TaskReport } from '../../estimate/report.js'
import { METRICS, type MetricName } from '../../metrics/catalogue.js'
import { listed } from '../../text.js'
import { amount, metric } from '../format.js'
import type { Assumptions, Findings, TaskFindings } from '../report.js'
import { cutNote } from './groups.js'
import { cellOfMetric, metricLines, shownMetrics } from './metrics.js'
import { type Line, present, rowEach, type Section, withInterval } from './section.js'
import { groupName, shownSlicings } from './slicings.js'
import { reversedNotes, thresholdCell } from './thresholds.js'
import { anewNotes, choiceText, intervalText } from './wording.js'

/** Past this many classes the matrix is too wide to read. */
const MAX_MATRIX_CLASSES = 20
const AREAS: MetricName[] = ['rocAuc', 'partialAuc', 'averagePrecision']

/** Each class or label, as a model under its own name. */
function modelsIn<Model>({
  multiclass,
  multilabel,
}: TaskReport<Model>): (Model & { score: string; support: number })[] {
  const all =
    multiclass?.perClass.map((each) => ({ ...each, score: each.class })) ??
    multilabel?.perLabel.map((each) => ({ ...each, score: each.label }))
  return all as unknown as (Model & { score: string; support: number })[]
}

/** For the tables that any model has. They must not read the balance of the classes, which differs for each. */
export function asModels({ report, ...rest }: TaskFindings): Findings {
  const groups = report.groups?.map((group) => ({ ...group, models: modelsIn(group) }))
  return {
    ...rest,
    details: [],
    report: { ...report, models: modelsIn<ModelReport>(report), groups },
  } as unknown as Findings
}

function overall(multiclass: Multiclass, assumptions: Assumptions): Section {
  const { intervals, macro } = multiclass
  const usual: MetricName[] = [
    'accuracy',
    'mcc',
    'kappa',
    'f1',
    'topKAccuracy',
    'rocAucOvr',
    'rocAucOvo',
    'logLoss',
    'brier',
  ]
  const remarks: Partial<Record<MetricName, string>> = {
    accuracy: `always guessing the largest class scores ${metric(multiclass.majorityAccuracy)}`,
    rocAucOvr: 'macro average',
    rocAucOvo: 'Hand and Till',
    brier: 'summed over classes',
  }
  const rows = shownMetrics(assumptions, usual).flatMap((name) => {
    if (name === 'f1')
      return intervals?.macroF1 ? [['Macro F1', withInterval(macro.f1, intervals.macroF1), '']] : []
    const cell = cellOfMetric(multiclass, name)
    const title = name === 'topKAccuracy' ? `Top-${multiclass.topK} accuracy` : METRICS[name].title
    return cell === undefined ? [] : [[title, cell, remarks[name] ?? '']]
  })
  return {
    head: ['Overall', 'Value', ''],
    rows,
    hasRemarks: true,
    notes: intervalText(intervals?.accuracy, assumptions),
  }
}

function eachSection(
  findings: TaskFindings,
  task: Multiclass | Multilabel,
  usual: MetricName[],
): Section {
  type Row = Partial<ModelReport> & { score: string; support?: number }
  const modelled = asModels(findings)
  const {
    report: { models },
    assumptions,
  } = modelled
  const intervals: Record<string, unknown> = 'perLabel' in task ? (task.intervals ?? {}) : {}
  const averages = (['macro', 'weighted', 'micro'] as const).map((kind): Row => {
    const own = Object.keys(task[kind]).map((name) => [
      `${name}Interval`,
      intervals[kind + name[0].toUpperCase() + name.slice(1)],
    ])
    return {
      ...task[kind],
      ...Object.fromEntries(own),
      score: `${kind[0].toUpperCase()}${kind.slice(1)} average`,
    }
  })
  const reversed = reversedNotes(models)
  const isShared = 'threshold' in task && !Number.isNaN(task.threshold) && reversed.length === 0
  const table = rowEach(
    'perLabel' in task ? 'Label' : 'Class',
    [...models, ...averages] as Row[],
    ({ score }) => score,
    [
      ['Support', ({ support }) => (support === undefined ? undefined : amount(support))],
      ...metricLines<Row>(assumptions, usual, ['rocAuc'], (row) => row),
      ['Threshold', (row) => (isShared ? undefined : thresholdCell(modelled, row as ModelReport))],
    ],
  )
  const { choice, rocAucInterval } = models[0]
  const ranged = shownMetrics(assumptions, [])
  const notes = present(
    isShared && `A label is predicted from a score of ${task.threshold} up.`,
    ...reversed,
    choice && `Each is chosen ${choiceText(choice, assumptions)}.`,
    ...intervalText(rocAucInterval, assumptions),
    ...anewNotes(models, ranged),
    choice?.intervals && ranged.includes('f1') && 'For those of the averages, it is held fixed.',
  )
  return { ...table, notes }
}

function matrix({ classes, confusion }: Multiclass): Section {
  if (classes.length > MAX_MATRIX_CLASSES)
    return { head: [], rows: [], notes: ['The JSON report has the confusion matrix.'] }
  return {
    head: ['Actual \\ predicted', ...classes],
    rows: confusion.map((row, index) => [classes[index], ...row.map(amount)]),
  }
}

export function taskSections(findings: TaskFindings): Section[] {
  const { report, assumptions } = findings
  if ('multiclass' in report) {
    const sections = [
      overall(report.multiclass, assumptions),
      eachSection(findings, report.multiclass, [...RATIOS, ...AREAS]),
    ]
    return [...sections.filter(({ rows }) => rows.length > 0), matrix(report.multiclass)]
  }
  const hasThreshold = report.multilabel.perLabel.some(({ operatingPoint }) => operatingPoint)
  return [
    eachSection(findings, report.multilabel, hasThreshold ? [...AREAS, ...RATIOS, 'cost'] : AREAS),
  ]
}

function groupLines({ report, assumptions }: TaskFindings): Line<GroupReport>[] {
  const macro = ([title, cell]: Line<GroupReport>): Line<GroupReport> => [
    `Macro ${title.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase())}`,
    cell,
  ]
  const averaged = (usual: MetricName[]) =>
    metricLines<GroupReport>(
      assumptions,
      usual,
      [],
      (group) => (group.multiclass ?? group.multilabel)?.macro ?? {},
    ).map(macro)
  if (!('multiclass' in report))
    return averaged(['rocAuc', 'averagePrecision', 'precision', 'recall', 'f1'])
  const own = metricLines<GroupReport>(assumptions, [], [], ({ multiclass = {} }) => multiclass)
  if (assumptions.metrics) return [...own, ...averaged([])]
  const line = (title: string, name: MetricName): Line<GroupReport> => [
    title,
    ({ multiclass = {} }) => cellOfMetric(multiclass, name, name === 'accuracy'),
  ]
  return [
    line('Accuracy', 'accuracy'),
    line('MCC', 'mcc'),
    line('Kappa', 'kappa'),
    ...averaged(['f1']),
    line('AUC, OvR', 'rocAucOvr'),
    line('AUC, OvO', 'rocAucOvo'),
    line('Log loss', 'logLoss'),
    line('Brier', 'brier'),
  ]
}

/** A table for each slicing. */
export function taskGroupSections(findings: TaskFindings): Section[] {
  return shownSlicings(asModels(findings)).map((slicing) => {
    const worseIn = (group: GroupReport) =>
      group.models.flatMap(({ score, standing }) => (standing === 'worse' ? score : []))
    const kept = slicing.groups.filter(
      (group, place) => place < MAX_GROUPS_SHOWN || worseIn(group).length > 0,
    )
    const table = rowEach(`By ${slicing.by}`, kept, groupName, [
      ['Rows', ({ rows }) => amount(rows)],
      ...groupLines(findings),
    ])
    const marked = [...kept.keys()].filter((row) => worseIn(kept[row]).length > 0)
    const notes = present(
      ...marked.map(
        (row) =>
          `${table.rows[row][0]} is clearly worse than the other groups for ${listed(worseIn(kept[row]))}.`,
      ),
      cutNote(slicing, kept, marked.length > 0),
    )
    return { ...table, notes, marked, spare: ['Brier', 'Kappa', 'AUC, OvO'] }
  })
}
