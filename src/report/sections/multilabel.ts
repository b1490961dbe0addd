import type { LabelFigures, Multilabel } from '../../analyses/report.js'
import { amount, metric } from '../format.js'
import type { Section } from './section.js'

const FIGURES = {
  rocAuc: 'ROC AUC',
  averagePrecision: 'Average precision',
  precision: 'Precision',
  recall: 'Recall',
  f1: 'F1',
  fBeta: 'F-beta',
}

export function multilabelSection(multilabel: Multilabel): Section {
  const { threshold, perLabel, macro, weighted, micro } = multilabel
  const hasThreshold = !Number.isNaN(threshold)
  const keys = (Object.keys(FIGURES) as (keyof LabelFigures)[])
    .filter((key) => key in macro)
    .slice(0, hasThreshold ? undefined : 2)
  const cells = (figures: LabelFigures) => keys.map((key) => metric(figures[key]))
  const averages = Object.entries({
    'Macro average': macro,
    'Weighted average': weighted,
    'Micro average': micro,
  })
  return {
    head: ['Label', 'Support', ...keys.map((key) => FIGURES[key])],
    rows: [
      ...perLabel.map((each) => [each.label, amount(each.support), ...cells(each)]),
      ...averages.map(([name, figures]) => [name, '', ...cells(figures)]),
    ],
    notes: hasThreshold ? [`A label is predicted from a score of ${threshold} up.`] : [],
  }
}
