// The report as text for a terminal.

import { hasBothClasses } from '../../metrics/fold.js'
import { printable } from '../../text.js'
import { withShortNames } from '../names.js'
import { type AnyFindings, isBinary } from '../report.js'
import { featuresOf } from '../sections/feature-findings.js'
import { sectionsOf } from '../sections/index.js'
import { hasManyModels } from '../sections/standings.js'
import { classText, lacksLabels, leftOutText, rowsText } from '../sections/wording.js'
import { featureBlocks } from './features.js'
import { type Style, sectionLines, wrapped } from './layout.js'
import { type Place, plotLines } from './plot.js'
import { summaryLines } from './summary.js'
import { trendSections } from './trend.js'

const NAME_WIDTH = 32
/** A row of the comparisons holds two names. */
const LEADERBOARD_NAME_WIDTH = 20
const ORIGIN: Place = [0, 0]

/** Only for a single model: in a terminal, curves cannot be told apart. */
function plots(findings: AnyFindings, style: Style): string[] {
  if (!isBinary(findings) || lacksLabels(findings) || findings.details.length !== 1) return []
  const {
    report,
    plan,
    details: [{ outline }],
  } = findings
  const { totals } = plan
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

function openingLines(findings: AnyFindings, style: Style): string[] {
  const input = printable(findings.input)
  const [first, ...rest] = [
    `${input}: ${rowsText(findings)}`,
    ...leftOutText(findings),
    classText(findings),
  ].flatMap((text) => wrapped(text))
  const { title } = findings.report
  if (title) return [style.bold(printable(title)), first, ...rest]
  return [style.bold(first.slice(0, input.length)) + first.slice(input.length), ...rest]
}

export function renderText(given: AnyFindings, style: Style): string {
  const findings = !isBinary(given)
    ? given
    : withShortNames(given, hasManyModels(given) ? LEADERBOARD_NAME_WIDTH : NAME_WIDTH)
  const { main, matrices, further } = sectionsOf(findings)
  const trends = !isBinary(findings) ? [] : trendSections(findings)
  const featureReport = featuresOf(findings)
  const blocks = [
    openingLines(findings, style),
    summaryLines(findings, style),
    ...[...main, ...matrices].map((section) => sectionLines(section, style)),
    plots(findings, style),
    ...[...trends, ...further].map((section) => sectionLines(section, style)),
    ...(featureReport ? featureBlocks(featureReport, style) : []),
  ]
  return `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`
}
