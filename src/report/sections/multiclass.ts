import { type ClassFigures, MAX_GROUPS_SHOWN, type Multiclass } from '../../analyses/report.js'
import type { Interval } from '../../metrics/interval.js'
import { grouped, percent } from '../../text.js'
import { amount, metric } from '../format.js'
import type { MulticlassReport } from '../report.js'
import { present, rowEach, type Section, shown, withInterval } from './section.js'

/** Past this many classes the matrix is too wide to read. */
const MAX_MATRIX_CLASSES = 20
const FIGURES = {
  precision: 'Precision',
  recall: 'Recall',
  f1: 'F1',
  fBeta: 'F-beta',
  rocAuc: 'ROC AUC',
  averagePrecision: 'Average precision',
}

function overall(multiclass: Multiclass): Section {
  const { intervals } = multiclass
  const lines: [string, number | undefined, string, Interval?][] = [
    [
      'Accuracy',
      multiclass.accuracy,
      `always guessing the largest class scores ${metric(multiclass.majorityAccuracy)}`,
      intervals?.accuracy,
    ],
    ['MCC', multiclass.mcc, '', intervals?.mcc],
    ["Cohen's kappa", multiclass.kappa, '', intervals?.kappa],
    ['Macro F1', intervals && multiclass.macro.f1, '', intervals?.macroF1],
    [`Top-${multiclass.topK} accuracy`, multiclass.topKAccuracy, ''],
    ['ROC AUC, one-vs-rest', multiclass.rocAucOvr, 'macro average', intervals?.rocAucOvr],
    ['ROC AUC, one-vs-one', multiclass.rocAucOvo, 'Hand and Till'],
    ['Log loss', multiclass.logLoss, ''],
    ['Brier score', multiclass.brier, 'summed over classes'],
  ]
  const rows = lines.flatMap(([name, value, remark, interval]) =>
    value === undefined ? [] : [[name, withInterval(value, interval), remark]],
  )
  const notes = present(
    intervals && `In brackets: ${percent(intervals.accuracy.level)} intervals, from the bootstrap.`,
  )
  return { head: ['Overall', 'Value', ''], rows, hasRemarks: true, notes }
}

function byClass({ perClass, macro, weighted, micro }: Multiclass): Section {
  const keys = (Object.keys(FIGURES) as (keyof ClassFigures)[]).filter((key) => key in macro)
  const cells = (figures: ClassFigures) =>
    keys.map((key) => (key in figures ? metric(figures[key]) : ''))
  const averages = Object.entries({
    'Macro average': macro,
    'Weighted average': weighted,
    'Micro average': micro,
  })
  return {
    head: ['Class', 'Support', ...keys.map((key) => FIGURES[key])],
    rows: [
      ...perClass.map((each) => [each.class, amount(each.support), ...cells(each)]),
      ...averages.map(([name, figures]) => [name, '', ...cells(figures)]),
    ],
  }
}

function matrix({ classes, confusion }: Multiclass): Section {
  if (classes.length > MAX_MATRIX_CLASSES)
    return { head: [], rows: [], notes: ['The JSON report has the confusion matrix.'] }
  return {
    head: ['Actual \\ predicted', ...classes],
    rows: confusion.map((row, index) => [classes[index], ...row.map(amount)]),
  }
}

export function multiclassSections(multiclass: Multiclass): Section[] {
  return [overall(multiclass), byClass(multiclass), matrix(multiclass)]
}

/** A table for each slicing. */
export function classGroupSections({ groups = [], slicings = [] }: MulticlassReport): Section[] {
  return slicings.map(({ by, groups: count }) => {
    const kept = groups.filter((group) => group.by === by).slice(0, MAX_GROUPS_SHOWN)
    const table = rowEach(`By ${by}`, kept, ({ group }) => group ?? '(missing)', [
      ['Rows', ({ rows }) => amount(rows)],
      ['Accuracy', ({ multiclass }) => metric(multiclass.accuracy)],
      ['MCC', ({ multiclass }) => metric(multiclass.mcc)],
      ['Kappa', ({ multiclass }) => metric(multiclass.kappa)],
      ['Macro F1', ({ multiclass }) => metric(multiclass.macro.f1)],
      ['AUC, OvR', ({ multiclass }) => shown(multiclass.rocAucOvr)],
      ['AUC, OvO', ({ multiclass }) => shown(multiclass.rocAucOvo)],
      ['Log loss', ({ multiclass }) => shown(multiclass.logLoss)],
      ['Brier', ({ multiclass }) => shown(multiclass.brier)],
    ])
    const notes = present(
      count > kept.length &&
        `These are the first ${kept.length} of ${grouped(count)} groups. The JSON report has them all.`,
    )
    return { ...table, notes, spare: ['Brier', 'Kappa', 'AUC, OvO'] }
  })
}
