// The summary, with each answer beside its question.

import type { AnyFindings } from '../report.js'
import { summaryWithData } from '../summary/index.js'
import { type Style, wrapped } from './layout.js'

export function summaryLines(findings: AnyFindings, style: Style): string[] {
  const summary = summaryWithData(findings)
  const indent = Math.max(...summary.map(([question]) => question.length)) + 2
  return summary.flatMap(([question, answer]) =>
    wrapped(answer, indent).map(
      (line, at) => (at === 0 ? style.bold(question.padEnd(indent)) : ' '.repeat(indent)) + line,
    ),
  )
}
