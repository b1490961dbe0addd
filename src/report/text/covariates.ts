// The covariates' part of the text report: the findings, and then the tables.

import type { FeatureFinding } from '../../analyses/features/report.js'
import { grouped } from '../../text.js'
import { type CheckedRows, covariateSections } from '../sections/covariates.js'
import { checksText, severityOf, tallyText } from '../sections/feature-findings.js'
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

export function covariateBlocks(covariates: CheckedRows, style: Style): string[][] {
  const { featureFindings } = covariates
  const more = featureFindings.length - MAX_FINDINGS
  return [
    [
      style.bold('Covariates'),
      tallyText(covariates),
      ...wrapped(checksText(covariates)).map(style.dim),
    ],
    ...featureFindings.slice(0, MAX_FINDINGS).map((finding) => findingLines(finding, style)),
    more > 0 ? [style.dim(`The warnings and the JSON report have ${grouped(more)} more.`)] : [],
    ...covariateSections(covariates, NAME_WIDTH).map((section) => sectionLines(section, style)),
  ]
}
