// The findings in words and tables, from the parts of the HTML report.

import type { Filtering } from '../../report/html/elements.js'
import { headlineOf, sectionCards, warningList } from '../../report/html/elements.js'
import { dataRow, featureParts } from '../../report/html/features.js'
import { type AnyFindings, hasNoScores } from '../../report/report.js'
import { featuresOf } from '../../report/sections/feature-findings.js'
import { sectionsOf } from '../../report/sections/index.js'
import { untoldWarnings } from '../../report/sections/warnings.js'
import { summaryOf } from '../../report/summary/index.js'
import { byId, kit, make } from './dom.js'
import { svgButton } from './downloads.js'

export function showFindings(findings: AnyFindings, filter: Filtering): void {
  const { main, further } = sectionsOf(findings)
  const featureReport = featuresOf(findings)
  const answers = summaryOf(findings).map(([question, answer]) =>
    make('div', {}, make('dt', {}, question), make('dd', {}, answer)),
  )
  const card = (...rows: HTMLElement[]) => make('dl', { class: 'card summary' }, rows)
  const data =
    featureReport && !hasNoScores(findings) ? card(dataRow(make, featureReport)) : undefined
  // Following the link would add a step to the browser's history.
  data?.querySelector('a')?.addEventListener('click', (click) => {
    click.preventDefault()
    byId('features').scrollIntoView()
  })
  const warnings = warningList(make, untoldWarnings(findings))
  byId('headline').replaceChildren(headlineOf(make, findings))
  byId('summary').replaceChildren(answers.length > 0 ? card(...answers) : '')
  byId('data-summary').replaceChildren(data ?? '')
  byId('warnings').replaceChildren(warnings ?? '')
  byId('tables').replaceChildren(...sectionCards(make, [...main, ...further], filter))
  showFeatures(findings)
}

function showFeatures(findings: AnyFindings): void {
  const featureReport = featuresOf(findings)
  const heading = hasNoScores(findings) ? [] : [make('h2', {}, 'Features')]
  const parts = featureReport ? [...heading, ...featureParts(kit, featureReport, Infinity)] : []
  byId('features').replaceChildren(...parts)
  const title = document.querySelector('#plot-correlations h3')
  title?.after(svgButton({ id: 'correlations', title: String(title.textContent) }))
}
