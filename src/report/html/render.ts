// The report as one page that needs no script and no other file.

import { fileName } from '../format.js'
import { draw, type Kit, mark } from '../plots/figure.js'
import { modelFigures } from '../plots/index.js'
import { type AnyFindings, hasNoScores, isBinary } from '../report.js'
import { featuresOf } from '../sections/feature-findings.js'
import { GATES_TOPIC, MAIN_TOPIC, sectionsOf } from '../sections/index.js'
import { present } from '../sections/section.js'
import { hasManyModels } from '../sections/standings.js'
import { untoldWarnings } from '../sections/warnings.js'
import { factsText, lacksLabels } from '../sections/wording.js'
import { summaryOf } from '../summary/index.js'
import { figureCard, headlineOf, makerOf, warningList } from './elements.js'
import { dataRow, featureParts } from './features.js'
import { bytesOf, fitted } from './fit.js'
import { folded, foldedTables } from './fold.js'
import style from './style.css'

const MAX_PAGE_BYTES = 990_000
/** For the warnings, and again for the headline figures. The tables get what the plots leave. */
const MAX_LIST_BYTES = 40_000
/** Of the room that the plots leave, the most that features take from the models' tables. */
const FEATURES_SHARE = 0.6
const MAX_TABLES_OF_A_KIND = 12
/** The plots that stand beside the summary. Without any of these, the first one does. */
const OPENING_PLOTS = ['plot-roc', 'plot-precision-recall']

function documentOf(title: HTMLElement, page: HTMLElement): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title.innerHTML}</title>
<style>${style}</style>
</head>
<body>${page.outerHTML}</body>
</html>
`
}

export function renderHtml(findings: AnyFindings, kit: Kit): string {
  const make = makerOf(kit.document)
  const details = !isBinary(findings) || lacksLabels(findings) ? [] : findings.details
  const plots = modelFigures(findings, ['linear', 'log']).map((figure) => {
    const svg = draw(kit, figure)
    for (const [model, { flagged }] of details.entries()) mark(svg, figure, model, flagged)
    return figureCard(make, figure, svg)
  })
  const { main, matrices, further } = sectionsOf(findings, MAX_TABLES_OF_A_KIND)
  const featureReport = featuresOf(findings)
  const hasModels = !hasNoScores(findings)
  const subject = hasModels ? 'Model evaluation' : 'Data check'
  const warnings = warningList(make, untoldWarnings(findings))
  const data = make('section', { id: 'features' }, hasModels && make('h2', {}, 'Features'))
  const [input, given] = [fileName(findings.input), findings.report.title]
  // Markup is escaped in a span, as it must be in the head. Not every DOM does that in a title.
  const title = make('span', {}, given || `${subject}: ${input}`)
  const curves = plots.filter(({ id }) => OPENING_PLOTS.includes(id))
  const first = curves.length > 0 ? curves : plots.slice(0, 1)
  const others = plots.filter((plot) => !first.includes(plot))
  const tables = make('div')
  const summary = summaryOf(findings).map(([question, answer]) =>
    make('div', {}, make('dt', {}, question), make('dd', {}, answer)),
  )

  const page = make(
    'main',
    { class: 'report' },
    make('p', { class: 'eyebrow' }, subject),
    make('h1', {}, given || input),
    make('p', { class: 'note' }, `${given ? `${input}: ` : ''}${factsText(findings)}`),
    make(
      'div',
      { class: 'opening' },
      make(
        'div',
        {},
        hasModels &&
          make(
            'dl',
            { class: 'card summary' },
            featureReport && dataRow(make, featureReport),
            summary,
          ),
        warnings && fitted(make, warnings, MAX_LIST_BYTES),
        fitted(make, headlineOf(make, findings), MAX_LIST_BYTES),
      ),
      first.length > 0 && make('div', { class: 'plots' }, first),
    ),
    others.length > 0 && folded(make, 'More plots', make('div', { class: 'plots' }, others)),
    tables,
    featureReport && data,
    make(
      'footer',
      { class: 'note' },
      `Made with rocsweep.${hasModels ? ' Figures are exact; a dot on a curve marks the threshold.' : ''}`,
    ),
  )
  const roomLeft = () => MAX_PAGE_BYTES - bytesOf(documentOf(title, page))
  if (featureReport)
    data.append(
      ...featureParts(
        kit,
        featureReport,
        roomLeft() * (hasModels ? FEATURES_SHARE : 1),
        !hasModels,
      ),
    )
  // With a few models, the headline has shown the main figures.
  const openTopics = present(
    (!isBinary(findings) || hasManyModels(findings)) && MAIN_TOPIC,
    findings.report.passed === false && GATES_TOPIC,
  )
  tables.append(...foldedTables(make, [...main, ...matrices, ...further], openTopics, roomLeft()))
  return documentOf(title, page)
}
