// The findings in words and tables, from the parts of the HTML report.

import { covariateParts, dataRow } from '../../report/html/covariates.js'
import { headlineOf, sectionCards, warningList } from '../../report/html/elements.js'
import { summaryOf } from '../../report/html/summary.js'
import { type AnyFindings, hasNoScores } from '../../report/report.js'
import { covariatesOf, otherWarnings } from '../../report/sections/feature-findings.js'
import { sectionsOf } from '../../report/sections/index.js'
import { warningsOnce } from '../../report/sections/warnings.js'
import { byId, kit, make } from './dom.js'
import { svgButton } from './downloads.js'

export function showFindings(findings: AnyFindings): void {
  const { main, further } = sectionsOf(findings)
  const covariates = covariatesOf(findings)
  const answers = summaryOf(findings).map(([question, answer]) =>
    make('div', {}, make('dt', {}, question), make('dd', {}, answer)),
  )
  const card = (...rows: HTMLElement[]) => make('dl', { class: 'card summary' }, rows)
  const data = covariates && !hasNoScores(findings) ? card(dataRow(make, covariates)) : undefined
  // Following the link would add a step to the browser's history.
  data?.querySelector('a')?.addEventListener('click', (click) => {
    click.preventDefault()
    byId('covariates').scrollIntoView()
  })
  const warnings = warningList(make, otherWarnings(warningsOnce(findings.report), covariates))
  byId('headline').replaceChildren(headlineOf(make, findings))
  byId('summary').replaceChildren(answers.length > 0 ? card(...answers) : '')
  byId('data-summary').replaceChildren(data ?? '')
  byId('warnings').replaceChildren(warnings ?? '')
  byId('tables').replaceChildren(...sectionCards(make, [...main, ...further]))
}

/** No threshold or cost bears on these, so they are drawn once. */
export function showCovariates(findings: AnyFindings): void {
  const covariates = covariatesOf(findings)
  const heading = hasNoScores(findings) ? [] : [make('h2', {}, 'Covariates')]
  const parts = covariates ? [...heading, ...covariateParts(kit, covariates, Infinity)] : []
  byId('covariates').replaceChildren(...parts)
  const title = document.querySelector('#plot-correlations h3')
  title?.after(svgButton({ id: 'correlations', title: String(title.textContent) }))
}
