// The features' part of the HTML report: the findings, the tables and the heat map.

import type { FeatureReport } from '../../analyses/features/report.js'
import { correlationFigures } from '../plots/correlations.js'
import { draw, type Kit } from '../plots/figure.js'
import { checksText, severityOf, tallyText } from '../sections/feature-findings.js'
import { type CheckedRows, featureSections } from '../sections/features.js'
import { figureCard, type Maker, makerOf, sectionCards } from './elements.js'
import { bytesOf, fitted } from './fit.js'
import { folded } from './fold.js'

const MAX_FINDINGS_BYTES = 60_000
const MAX_TOLD = 4

/** Opens the summary of a run with models, whose figures a serious finding puts in doubt. */
export function dataRow(make: Maker, featureReport: FeatureReport): HTMLElement {
  const { featureFindings } = featureReport
  const serious = featureFindings.filter((each) => each.serious)
  const problems = serious.slice(0, MAX_TOLD).map(({ problem }) => make('li', {}, problem))
  const link =
    featureFindings.length === 0
      ? 'See what was checked.'
      : `See ${serious.length > MAX_TOLD ? 'the rest, and ' : ''}what to do.`
  const answer = make(
    'dd',
    {},
    tallyText(featureReport),
    problems.length > 0 ? make('ul', {}, problems) : ' ',
    make('a', { href: '#features' }, link),
  )
  return make(
    'div',
    serious.length > 0 ? { class: 'serious' } : {},
    make('dt', {}, 'The data'),
    answer,
  )
}

function findingList(make: Maker, { featureFindings }: FeatureReport): HTMLElement | false {
  const items = featureFindings.map((finding) =>
    make(
      'li',
      finding.serious ? { class: 'serious' } : {},
      make('strong', {}, severityOf(finding)),
      make('div', {}, make('p', {}, finding.problem), make('p', {}, finding.remedy)),
    ),
  )
  const list = make('ul', { class: 'card findings', 'aria-label': 'Findings' }, items)
  return items.length > 0 && fitted(make, list, MAX_FINDINGS_BYTES)
}

/** The tables get what the findings and the heat map leave of `bytes`. */
export function featureParts(
  kit: Kit,
  featureReport: CheckedRows,
  bytes: number,
  isOpen = true,
): HTMLElement[] {
  const make = makerOf(kit.document)
  const tables = make('div', { class: 'tables' })
  const plots = correlationFigures(featureReport).map((figure) =>
    figureCard(make, figure, draw(kit, figure)),
  )
  const parts = [
    make('p', { class: 'lead' }, tallyText(featureReport)),
    make('p', { class: 'note' }, checksText(featureReport)),
    findingList(make, featureReport),
    folded(
      make,
      'Columns',
      make('div', {}, tables, make('div', { class: 'plots' }, plots)),
      isOpen,
    ),
  ].filter((part) => part !== false)
  const room = parts.reduce((left, part) => left - bytesOf(part.outerHTML), bytes)
  tables.append(...sectionCards(make, featureSections(featureReport)))
  fitted(make, tables, room)
  return parts
}
