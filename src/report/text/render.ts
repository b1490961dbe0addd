// The report as text for a terminal.

import { hasBothClasses } from '../../metrics/fold.js'
import { printable } from '../../text.js'
import { type AnyFindings, type Findings, isMulticlass } from '../report.js'
import { sectionsOf } from '../sections/index.js'
import { matrixSection } from '../sections/models.js'
import { classText, rowsText } from '../sections/wording.js'
import { type Style, sectionLines } from './layout.js'
import { type Place, plotLines } from './plot.js'

const ORIGIN: Place = [0, 0]

function plots(
  { report, plan: { totals }, details }: Findings,
  model: number,
  style: Style,
): string[] {
  const { outline } = details[model]
  if (!outline || !hasBothClasses(totals)) return []
  const roc = outline.map(({ tp, fp }): Place => [fp / totals.negative, tp / totals.positive])
  const pr = outline.map(({ tp, fp }): Place => [tp / totals.positive, tp / (tp + fp)])
  const level = (x: number): Place => [x, report.prevalence]
  const left = plotLines(
    {
      title: 'ROC: recall',
      xLabel: 'false positive rate',
      curve: [ORIGIN, ...roc],
      chance: [ORIGIN, [1, 1]],
    },
    style,
  )
  const right = plotLines(
    {
      title: 'PR: precision',
      xLabel: 'recall',
      curve: [[0, pr[0][1]], ...pr],
      chance: [0, 1].map(level),
    },
    style,
  )
  return left.map((line, index) => `${line}     ${right[index]}`.trimEnd())
}

function modelBlocks(findings: Findings, style: Style): string[][] {
  return findings.report.models.flatMap(({ score, operatingPoint }, model) => [
    operatingPoint
      ? sectionLines(matrixSection(score, operatingPoint), style)
      : [style.bold(printable(score))],
    plots(findings, model, style),
  ])
}

export function renderText(findings: AnyFindings, style: Style): string {
  const { main, further } = sectionsOf(findings)
  const blocks = [
    [
      `${style.bold(printable(findings.input))}: ${rowsText(findings)}`,
      printable(classText(findings)),
    ],
    ...main.map((section) => sectionLines(section, style)),
    ...(isMulticlass(findings) ? [] : modelBlocks(findings, style)),
    ...further.map((section) => sectionLines(section, style)),
  ]
  return `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`
}
