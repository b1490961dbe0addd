// The report as Markdown, for a comment on a pull request.

import { printable } from '../text.js'
import type { AnyFindings } from './report.js'
import { cutRows } from './sections/cut.js'
import { featuresOf, severityOf } from './sections/feature-findings.js'
import { featureSections } from './sections/features.js'
import { sectionsOf } from './sections/index.js'
import type { Section } from './sections/section.js'
import { untoldWarnings } from './sections/warnings.js'
import { factsText } from './sections/wording.js'
import { summaryWithData } from './summary/index.js'
import { failedText } from './summary/monitoring.js'

/** About what a comment may hold. */
const MAX_CHARACTERS = 65_000
/** The most tables of a kind, and rows of a table. Each is tried until the report fits. */
const LIMITS = [
  { tables: 10, rows: Infinity },
  { tables: 10, rows: 100 },
  { tables: 10, rows: 30 },
  { tables: 2, rows: 10 },
]
const MAX_LISTED = 50
/** What Markdown would obey. An underscore inside a word is plain. */
const MARKUP = /[\\`*[\]<>|&~$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[-+#=]|(?<=^\d+)[.)](?= )/gu
/** What GitHub would make a link, an emoji or a notification of, whatever the escapes. */
const LINKED = /@(?=\w)|(?:#|(?<=\bGH)-)(?=\d)|:(?=\/\/|[\w+-]+:)|(?<=www)\./gi

/** An invisible word joiner keeps a link from forming. */
const escaped = (text: string) =>
  printable(text)
    .replace(MARKUP, (mark, at, all) =>
      mark === '-' && /^-\d/.test(all) && at === 0 ? mark : `\\${mark}`,
    )
    .replace(LINKED, '&#8288;$&&#8288;')

function sectionText(section: Section): string[] {
  const { head, rows, notes = [], marked = [], hasRemarks, names } = section
  const width = Math.max(head.length, ...rows.map(({ length }) => length))
  const line = (cells: string[]) =>
    `| ${Array.from({ length: width }, (_, at) => cells[at] ?? '').join(' | ')} |`
  const aligns = Array.from({ length: width }, (_, at) =>
    at === 0 || (names && head[at] === names) || (hasRemarks && at === width - 1) ? ':--' : '--:',
  )
  const body = rows.map((cells, row) =>
    line(
      cells
        .map(escaped)
        .map((cell, at) =>
          at === 0 && cell.trim() && marked.includes(row) ? `**${cell.trim()}**` : cell,
        ),
    ),
  )
  const table = [line(head.map(escaped)), line(aligns), ...body].join('\n')
  return [
    ...(rows.length > 0 ? [table] : []),
    ...(notes.length > 0 ? [notes.map(escaped).join(' ')] : []),
  ]
}

function list(title: string, items: string[]): string[] {
  const more = items.length - MAX_LISTED
  const shown =
    more > 0 ? [...items.slice(0, MAX_LISTED), `- The JSON report has ${more} more.`] : items
  return items.length > 0 ? [`### ${title}`, shown.join('\n')] : []
}

function markdownOf(findings: AnyFindings, most: (typeof LIMITS)[0]): string {
  const { report, input } = findings
  const { gates = [] } = report
  const { main, matrices, further } = sectionsOf(findings, most.tables)
  const verdict = `**${report.passed ? 'No gate failed' : failedText(gates)}.**`
  const featureReport = featuresOf(findings)
  const sections = [
    ...main,
    ...matrices,
    ...further,
    ...(featureReport ? featureSections(featureReport) : []),
  ]
  const summary = summaryWithData(findings)
    .filter(([question]) => question !== 'Gates')
    .map(([question, answer]) => `- **${question}:** ${escaped(answer)}`)
  const findingsOfFeatures = (featureReport?.featureFindings ?? []).map(
    (each) => `- **${severityOf(each)}:** ${escaped(`${each.problem} ${each.remedy}`)}`,
  )
  const warnings = untoldWarnings(findings).map((warning) => `- ${escaped(warning)}`)
  const blocks = [
    `## ${escaped(report.title ?? input)}`,
    ...(gates.length > 0 ? [verdict] : []),
    escaped(factsText(findings)),
    summary.join('\n'),
    ...list('Warnings', warnings),
    ...list('Findings', findingsOfFeatures),
    ...sections.flatMap((section) => sectionText(cutRows(section, most.rows))),
  ].filter(Boolean)
  return `${blocks.join('\n\n')}\n`
}

export function renderMarkdown(findings: AnyFindings): string {
  let text = ''
  for (const most of LIMITS) {
    text = markdownOf(findings, most)
    if (text.length <= MAX_CHARACTERS) break
  }
  return text
}
