// The report as one page that needs no script and no other file.

import { fileName } from '../format.js'
import { draw, type Kit, MAX_PLOTTED_MODELS, mark } from '../plots/figure.js'
import { figuresOf } from '../plots/index.js'
import { type AnyFindings, isMulticlass } from '../report.js'
import { sectionsOf } from '../sections/index.js'
import { matrixSection } from '../sections/models.js'
import { classText, rowsText } from '../sections/wording.js'
import { figureCard, headlineOf, makerOf, sectionCards, warningList } from './elements.js'
import style from './style.css'
import { summaryOf } from './summary.js'

/** Longer tables are cut, so that the page stays small whatever the input. */
const MAX_TABLE_ROWS = 100

export function renderHtml(findings: AnyFindings, kit: Kit): string {
  const make = makerOf(kit.document)
  const details = isMulticlass(findings) ? [] : findings.details
  const plots = figuresOf(findings, ['linear', 'log']).map((figure) => {
    const svg = draw(kit, figure)
    for (const [model, { flagged }] of details.entries()) mark(svg, figure, model, flagged)
    return figureCard(make, figure, svg)
  })
  const { main, further } = sectionsOf(findings)
  const matrices = findings.report.models.flatMap(({ score, operatingPoint }) =>
    operatingPoint ? matrixSection(score, operatingPoint) : [],
  )
  const sections = [...main, ...matrices, ...further].map(({ rows, notes = [], ...section }) => ({
    ...section,
    rows: rows.slice(0, MAX_TABLE_ROWS),
    notes:
      rows.length > MAX_TABLE_ROWS
        ? [...notes, 'The JSON report has the rest of this table.']
        : notes,
  }))
  const summary = summaryOf(findings).map(([question, answer]) =>
    make('div', {}, make('dt', {}, question), make('dd', {}, answer)),
  )

  const page = make(
    'main',
    { class: 'report' },
    make('p', { class: 'eyebrow' }, 'Model evaluation'),
    make('h1', {}, fileName(findings.input)),
    make('p', { class: 'note' }, `${rowsText(findings)}. ${classText(findings)}.`),
    make('dl', { class: 'card summary' }, summary),
    warningList(make, findings.report.warnings),
    headlineOf(make, findings),
    make('h2', {}, 'Plots'),
    details.length > MAX_PLOTTED_MODELS &&
      make('p', { class: 'note' }, `The plots show the first ${MAX_PLOTTED_MODELS} models.`),
    make('div', { class: 'plots' }, plots),
    make('h2', {}, 'Tables'),
    make('div', { class: 'tables' }, sectionCards(make, sections)),
    make(
      'footer',
      { class: 'note' },
      'Made with rocsweep. Figures are exact; a dot on a curve marks the threshold.',
    ),
  )
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Model evaluation: ${make('span', {}, fileName(findings.input)).innerHTML}</title>
<style>${style}</style>
</head>
<body>${page.outerHTML}</body>
</html>
`
}
