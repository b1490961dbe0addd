// The features' part of the text report: the findings, and then the tables.

import type { FeatureFinding } from '../../analyses/features/report.js'
import { grouped } from '../../text.js'
import { checksText, severityOf, tallyText } from '../sections/feature-findings.js'
import { type CheckedRows, featureSections } from '../sections/features.js'
import { type Style, sectionLines, wrapped } from './layout.js'

const NAME_WIDTH = 24
const MAX_FINDINGS = 50
const INDENT = 9

function findingLines(finding: FeatureFinding, style: Style): string[] {
  const severity = severityOf(finding).padEnd(INDENT)
  const mark = finding.serious ? style.bold(severity.toUpperCase()) : style.dim(severity)
  return [
    ...wrapped(finding.problem, INDENT),
    ...wrapped(finding.remedy, INDENT).map(style.accent),
  ].map((line, index) => (index === 0 ? mark : ' '.repeat(INDENT)) + line)
}

export function featureBlocks(featureReport: CheckedRows, style: Style): string[][] {
  const { featureFindings } = featureReport
  const more = featureFindings.length - MAX_FINDINGS
  return [
    [
      style.bold('Features'),
      tallyText(featureReport),
      ...wrapped(checksText(featureReport)).map(style.dim),
    ],
    ...featureFindings.slice(0, MAX_FINDINGS).map((finding) => findingLines(finding, style)),
    more > 0 ? [style.dim(`The warnings and the JSON report have ${grouped(more)} more.`)] : [],
    ...featureSections(featureReport, NAME_WIDTH).map((section) => sectionLines(section, style)),
  ]
}
