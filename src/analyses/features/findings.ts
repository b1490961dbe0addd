// Turns the features' figures into findings in plain words, each with what to do.

import { counted, listed } from '../../text.js'
import { columnFindings } from './column-findings.js'
import type { Evidence } from './evidence.js'
import { labelFindings } from './label-findings.js'
import type { FeatureFinding } from './report.js'
import { rowFindings } from './row-findings.js'

/** Past this many findings of one kind, the others' columns are only named. */
const MAX_OF_A_KIND = 10

function limited(findings: FeatureFinding[]): FeatureFinding[] {
  if (findings.length <= MAX_OF_A_KIND + 1) return findings
  const rest = findings.slice(MAX_OF_A_KIND)
  const columns = [...new Set(rest.flatMap((finding) => finding.columns))]
  const problem = `The last finding also holds for ${counted(rest.length, 'more case')}, in ${listed(columns)}.`
  return [
    ...findings.slice(0, MAX_OF_A_KIND),
    { ...rest[0], columns, problem, remedy: 'Their figures are in the table of features.' },
  ]
}

export function findingsIn(evidence: Evidence): FeatureFinding[] {
  const all = [labelFindings, rowFindings, columnFindings].flatMap((find) => find(evidence))
  return [true, false].flatMap((serious) => {
    const own = all.filter((finding) => finding.serious === serious)
    const kinds = new Set(own.map(({ kind }) => kind))
    return [...kinds].flatMap((kind) => limited(own.filter((finding) => finding.kind === kind)))
  })
}
