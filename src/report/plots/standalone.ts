// A result's plots as SVG files, which need no style sheet.

import type { ModelReport, Multiclass, Multilabel, StudyReport } from '../../analyses/report.js'
import { RocsweepError } from '../../errors.js'
import style from '../html/style.css'
import { draw, type Figure, type Kit, mark } from './figure.js'
import { binaryFigures } from './index.js'
import { type Plotted, plottedOf } from './plotted.js'
import { matrixFigure } from './summaries.js'

/** What any of the evaluating functions returns, or that parsed from JSON. */
export type Plottable =
  | StudyReport
  | (Omit<StudyReport, 'models'> & Omit<ModelReport, 'score'>)
  | Multiclass
  | { multiclass: Multiclass }
  | Multilabel
  | { multilabel: Multilabel }

export interface SvgKit extends Kit {
  serialize(svg: Element): string
}

/** The style sheet gives each colour first for a light page. */
function withColours(value: string): string {
  return value.replace(/var\((--[\w-]+)\)/, (_, name) => style.split(`${name}: `)[1].split(';')[0])
}

function svgOf(kit: SvgKit, figure: Figure, details: Plotted['details'] = []): string {
  const svg = draw(kit, figure)
  for (const [model, { flagged }] of details.entries()) mark(svg, figure, model, flagged)
  for (const element of svg.querySelectorAll('*')) {
    for (const name of ['fill', 'stroke']) {
      const colour = element.getAttribute(name)
      if (colour) element.setAttribute(name, withColours(colour))
    }
  }
  const title = kit.document.createElementNS(svg.namespaceURI, 'title')
  title.textContent = figure.title
  svg.prepend(title)
  svg.setAttribute('style', `color: ${withColours('var(--ink)')}; background: white`)
  return kit.serialize(svg)
}

export function plotsOf(result: Plottable, kit: SvgKit): Record<string, string> {
  const given: Partial<StudyReport & ModelReport & Multiclass & { multiclass: Multiclass }> & {
    perLabel?: object
    multilabel?: object
  } = result ?? {}
  const multiclass = given.confusion ? (result as Multiclass) : given.multiclass
  if (multiclass) return { confusion: svgOf(kit, matrixFigure(multiclass)) }
  if (given.perLabel ?? given.multilabel) return {}
  if (typeof given.prevalence !== 'number') {
    const message =
      'plots takes the result of evaluate, evaluateModels, evaluateMulticlass or evaluateFile, once it has been awaited.'
    throw new RocsweepError('INVALID_INPUT', message)
  }
  const plotted = plottedOf(
    result as StudyReport,
    given.models ?? [{ ...(given as ModelReport), score: 'score' }],
  )
  const figures = binaryFigures(plotted, ['linear', 'log'])
  if (figures.length === 0) {
    const message = plotted.details[0].outline
      ? 'This result has only one class, so it has no curves to draw.'
      : 'This result has no points to draw. Evaluate with plotPoints: true.'
    throw new RocsweepError('INVALID_INPUT', message, { options: ['plotPoints'] })
  }
  return Object.fromEntries(
    figures.map((figure) => [figure.id, svgOf(kit, figure, plotted.details)]),
  )
}
