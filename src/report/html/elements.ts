// The parts that the page and the HTML report share. Text only ever enters as a text node.

import { shortened } from '../../text.js'
import { amount, metric } from '../format.js'
import { shortNames } from '../names.js'
import { colourOf, type Drawn, type Figure } from '../plots/figure.js'
import { plottedIndices } from '../plots/shown.js'
import { type AnyFindings, hasNoScores, isMulticlass, isMultilabel } from '../report.js'
import type { Format, Histogram, Section } from '../sections/section.js'
import { bestFirst, hasManyModels } from '../sections/standings.js'
import { originOf, shownThreshold } from '../sections/thresholds.js'
import { lacksLabels } from '../sections/wording.js'

/** No sentence of ours is this long, but a name in a file can be. */
const MAX_TEXT = 2000
const MAX_NAME = 80

type Child = Node | string | false | undefined
export type Maker = <Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes?: Record<string, string>,
  ...children: (Child | Child[])[]
) => HTMLElementTagNameMap[Tag]

export function makerOf(document: Document): Maker {
  return (tag, attributes = {}, ...children) => {
    const element = document.createElement(tag)
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value)
    for (const child of children.flat()) {
      if (child)
        element.append(
          typeof child === 'string' ? document.createTextNode(shortened(child, MAX_TEXT)) : child,
        )
    }
    return element
  }
}

const BAR_HEIGHT = 24

/** A bin with any rows is at least one unit tall, so that a thin tail shows. */
function histogramOf(make: Maker, { counts, ends }: Histogram): HTMLElement {
  const cell = make('td', { class: 'histogram' })
  const tallest = Math.max(...counts)
  if (!(tallest > 0)) return cell
  const steps = counts.map((rows) => `V${BAR_HEIGHT - Math.ceil((BAR_HEIGHT * rows) / tallest)}h1`)
  // Only numbers enter this markup.
  cell.innerHTML = `<svg viewBox="0 0 ${counts.length} ${BAR_HEIGHT}" preserveAspectRatio="none" aria-hidden="true"><path d="M0 ${BAR_HEIGHT}${steps.join('')}V${BAR_HEIGHT}"></path></svg>`
  cell.append(
    make(
      'small',
      {},
      ends.map((end) => make('span', {}, end)),
    ),
  )
  return cell
}

/** Too long for one line, or with a word that is too long for a phone's column. */
const isLong = (text: string) => text.length > 28 || /\S{15}/.test(text)

/** Evaluates the rows that meet some conditions. */
export type Filtering = (where: string[]) => void

export function tableOf(make: Maker, section: Section, filter?: Filtering): HTMLElement {
  const { head, rows, hasRemarks, names, marked, histograms, filters } = section
  const kind = (column: number): Record<string, string> => {
    if (hasRemarks && column === head.length - 1) return { class: 'remark' }
    return names && column > 0 && head[column] === names ? { class: 'name' } : {}
  }
  const heading = (scope: string, text: string, attributes = {}) =>
    make('th', { scope, ...attributes, ...(isLong(text) && { class: 'long' }) }, text)
  function nameOf(text: string, row: number): HTMLElement {
    const cell = heading('row', text)
    if (!filter || !filters) return cell
    const button = make(
      'button',
      { type: 'button', class: 'link', title: 'Evaluate just these rows' },
      text,
    )
    cell.replaceChildren(Object.assign(button, { onclick: () => filter(filters[row]) }))
    return cell
  }
  // In a narrow table an interval may wrap, but not between "to" and its upper end. Nor may "< 0.0001".
  const line = (cells: string[], row: number) =>
    make(
      'tr',
      marked?.includes(row) ? { class: 'marked' } : {},
      cells.map((cell, column) =>
        column === 0
          ? nameOf(cell, row)
          : column === 1 && histograms
            ? histogramOf(make, histograms[row])
            : make(
                'td',
                kind(column),
                cell.replace(/\(\S+ to |^< /, (start) => `${start.slice(0, -1)}\u00a0`),
              ),
      ),
    )
  const titles = head.map((title, column) =>
    title ? heading('col', title, kind(column)) : make('td', kind(column)),
  )
  const table = make(
    'table',
    {},
    make('thead', {}, make('tr', {}, titles)),
    make('tbody', {}, rows.map(line)),
  )
  // Focusable, so that a wide table can be scrolled from the keyboard.
  return make(
    'div',
    { class: 'scroll', tabindex: '0', role: 'region', 'aria-label': shortened(head[0], MAX_NAME) },
    table,
  )
}

export function sectionCards(make: Maker, sections: Section[], filter?: Filtering): HTMLElement[] {
  return sections
    .filter(({ rows, notes }) => rows.length > 0 || notes?.length)
    .map((section) =>
      make(
        'section',
        { class: 'card' },
        section.rows.length > 0 && tableOf(make, section, filter),
        section.notes?.map((note) => make('p', { class: 'note' }, note)),
      ),
    )
}

export function figureCard(
  make: Maker,
  { id, title, caption }: Figure,
  svg: Drawn,
  tools: Node[] = [],
): HTMLElement {
  const heading = make(
    'figcaption',
    {},
    make('h3', {}, title),
    tools,
    make('p', { class: 'note' }, caption),
  )
  return make('figure', { class: 'card', id: `plot-${id}` }, heading, svg)
}

export function headlineOf(make: Maker, findings: AnyFindings): HTMLElement {
  const tile = (name: string, value: number | undefined, remark = '', format: Format = metric) =>
    value !== undefined &&
    make(
      'div',
      {},
      make('dt', {}, name),
      make('dd', {}, make('strong', {}, format(value)), make('small', {}, remark)),
    )
  const card = (title: Child, ...tiles: Child[]) =>
    make('section', { class: 'card' }, title, make('dl', { class: 'tiles' }, tiles))

  if (hasNoScores(findings)) return make('div')
  if (isMulticlass(findings)) {
    const { accuracy, majorityAccuracy, macro, rocAucOvr, rocAucOvo } = findings.report.multiclass
    const tiles = [
      tile('Accuracy', accuracy, `largest class ${metric(majorityAccuracy)}`),
      tile('Macro F1', macro.f1),
      tile('AUC, one-vs-rest', rocAucOvr),
      tile('AUC, one-vs-one', rocAucOvo),
    ]
    return make('div', { class: 'headline' }, card(undefined, ...tiles))
  }
  if (isMultilabel(findings)) {
    const { macro, micro } = findings.report.multilabel
    const tiles = [tile('Macro ROC AUC', macro.rocAuc), tile('Micro ROC AUC', micro.rocAuc)]
    return make('div', { class: 'headline' }, card(undefined, ...tiles))
  }
  const { models, prevalence } = findings.report
  const leaders =
    hasManyModels(findings) && !lacksLabels(findings) ? bestFirst(findings).slice(0, 2) : models
  const names = shortNames(
    models.map(({ score }) => score),
    MAX_NAME,
  )
  const plotted = plottedIndices(findings)
  const cards = leaders.map((each) => {
    const { rocAuc, averagePrecision, gini, ks, drift, operatingPoint, choice } = each
    const model = models.indexOf(each)
    const swatch =
      plotted.includes(model) &&
      make('span', { class: 'swatch', style: `background: ${colourOf(plotted.indexOf(model))}` })
    return card(
      make('h3', {}, swatch, names[model]),
      tile('ROC AUC', rocAuc, 'chance 0.5000'),
      tile('Avg. precision', averagePrecision, `chance ${metric(prevalence)}`),
      tile('Gini', gini),
      tile('KS', ks),
      operatingPoint?.cost !== undefined &&
        tile(
          'Cost',
          operatingPoint.cost,
          choice?.flagsNothing
            ? 'flagging nothing'
            : `at ${shownThreshold(findings, each)} (${originOf(findings, each)})`,
          amount,
        ),
      lacksLabels(findings) && tile('PSI', drift?.psi, 'from the reference'),
    )
  })
  return make('div', { class: 'headline' }, cards)
}

export function warningList(make: Maker, warnings: readonly string[]): HTMLElement | undefined {
  return warnings.length > 0
    ? make(
        'ul',
        { class: 'warnings', 'aria-label': 'Warnings' },
        warnings.map((warning) => make('li', {}, warning)),
      )
    : undefined
}
