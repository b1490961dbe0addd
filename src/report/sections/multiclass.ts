import type { ClassFigures, Multiclass } from '../../analyses/report.js'
import { amount, metric } from '../format.js'
import type { Section } from './section.js'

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
  const lines: [string, number | undefined, string][] = [
    [
      'Accuracy',
      multiclass.accuracy,
      `always guessing the largest class scores ${metric(multiclass.majorityAccuracy)}`,
    ],
    [`Top-${multiclass.topK} accuracy`, multiclass.topKAccuracy, ''],
    ['ROC AUC, one-vs-rest', multiclass.rocAucOvr, 'macro average'],
    ['ROC AUC, one-vs-one', multiclass.rocAucOvo, 'Hand and Till'],
    ['Log loss', multiclass.logLoss, ''],
  ]
  const rows = lines.flatMap(([name, value, remark]) =>
    value === undefined ? [] : [[name, metric(value), remark]],
  )
  return { head: ['Overall', 'Value', ''], rows, hasRemarks: true }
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
