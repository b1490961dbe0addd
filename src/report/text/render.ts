// The report as text for a terminal.

import { hasBothClasses } from '../../metrics/fold.js'
import type { OperatingPoint } from '../../metrics/model.js'
import { counted, grouped, printable, quoted } from '../../text.js'
import { amount, metric, percent, rarity } from '../format.js'
import type { Findings, ModelReport, Report } from '../report.js'
import { type Style, tableLines } from './layout.js'
import { type Place, plotLines } from './plot.js'

type Row<Subject> = [
  name: string,
  figure: (subject: Subject) => number | undefined,
  remark?: string,
]

function overview({ input, report }: Findings, style: Style): string[] {
  const { rows, dropped, positives, label, positiveLabel, prevalence, weight } = report
  const left = dropped > 0 ? `, after dropping ${grouped(dropped)} with a missing value` : ''
  const weighted =
    weight === undefined ? '' : `; ${percent(prevalence)} when weighted by ${quoted(weight)}`
  return [
    `${style.bold(printable(input))}: ${counted(rows, 'row')}${left}`,
    `Positive class: ${printable(label)} = ${quoted(positiveLabel)}, in ${counted(positives, 'row')} (${rarity(positives / rows)}${weighted})`,
  ]
}

function figureTable<Subject>(
  title: string,
  rows: Row<Subject>[],
  models: ModelReport[],
  subjects: Subject[],
) {
  return {
    head: [title, ...models.map(({ score }) => printable(score)), ''],
    rows: rows
      .filter(([, figure]) => figure(subjects[0]) !== undefined)
      .map(([name, figure, remark = '']) => [
        name,
        ...subjects.map((subject) => metric(figure(subject))),
        remark,
      ]),
    remarks: true,
  }
}

function ranking({ models, prevalence }: Report, style: Style): string[] {
  const rows: Row<ModelReport>[] = [
    ['ROC AUC', (model) => model.rocAuc, 'chance scores 0.5000'],
    [
      'Partial AUC',
      (model) => model.partialAuc?.standardized,
      `standardised, up to FPR ${models[0].partialAuc?.maxFpr}`,
    ],
    ['Gini', (model) => model.gini],
    [
      'Average precision',
      (model) => model.averagePrecision,
      `chance scores the prevalence, ${metric(prevalence)}`,
    ],
    ['PR AUC (trapezoid)', (model) => model.prAuc],
    ['KS', (model) => model.ks],
  ]
  return tableLines(figureTable('Ranking', rows, models, models), style)
}

function decisions({ models: all, majorityAccuracy, prevalence }: Report, style: Style): string[] {
  const models = all.filter(({ operatingPoint }) => operatingPoint)
  const notes = all
    .filter(({ operatingPoint }) => !operatingPoint)
    .map(
      ({ score }) =>
        `${printable(score)} is not a probability, so it has no default threshold. Give --threshold.`,
    )
  if (models.length === 0) return notes
  const points = models.map(({ operatingPoint }) => operatingPoint as OperatingPoint)
  const majority = prevalence > 0.5 ? 'positive' : 'negative'
  const rows: Row<OperatingPoint>[] = [
    [
      'Accuracy',
      (point) => point.accuracy,
      `always guessing ${majority} scores ${metric(majorityAccuracy)}`,
    ],
    ['Balanced accuracy', (point) => point.balancedAccuracy],
    ['Precision', (point) => point.precision],
    ['Recall', (point) => point.recall],
    ['Specificity', (point) => point.specificity],
    ['F1', (point) => point.f1],
    ['F2', (point) => point.f2],
    ['F-beta', (point) => point.fBeta],
    ['MCC', (point) => point.mcc],
  ]
  const table = figureTable('At a threshold', rows, models, points)
  table.rows.unshift(['Flag scores from', ...points.map(({ threshold }) => String(threshold)), ''])
  return [...tableLines(table, style), ...notes]
}

function matrix({ score, operatingPoint: point }: ModelReport, style: Style): string[] {
  if (!point) return [style.bold(printable(score))]
  const rows = [
    ['Actually positive', amount(point.tp), amount(point.fn)],
    ['Actually negative', amount(point.fp), amount(point.tn)],
  ]
  return tableLines({ head: [printable(score), 'Flagged', 'Not flagged'], rows }, style)
}

function plots({ report, totals, outlines }: Findings, model: number, style: Style): string[] {
  if (!hasBothClasses(totals)) return []
  const roc = outlines[model].map(
    ({ tp, fp }): Place => [fp / totals.negative, tp / totals.positive],
  )
  const pr = outlines[model].map(({ tp, fp }): Place => [tp / totals.positive, tp / (tp + fp)])
  const { prevalence } = report
  const left = plotLines(
    {
      title: 'ROC: recall',
      xLabel: 'false positive rate',
      curve: [[0, 0], ...roc],
      chance: [
        [0, 0],
        [1, 1],
      ],
    },
    style,
  )
  const right = plotLines(
    {
      title: 'PR: precision',
      xLabel: 'recall',
      curve: [[0, pr[0][1]], ...pr],
      chance: [
        [0, prevalence],
        [1, prevalence],
      ],
    },
    style,
  )
  return left.map((line, index) => `${line}     ${right[index]}`.trimEnd())
}

export function renderText(findings: Findings, style: Style): string {
  const { report } = findings
  const sections = [
    overview(findings, style),
    ranking(report, style),
    decisions(report, style),
    ...report.models.flatMap((model, index) => [
      matrix(model, style),
      plots(findings, index, style),
    ]),
  ]
  return `${sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`
}
