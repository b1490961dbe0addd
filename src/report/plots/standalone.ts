// A result's plots as SVG files, which need no style sheet.

import type { FeatureReport } from '../../analyses/features/report.js'
import type { ModelReport, StudyReport } from '../../analyses/report.js'
import { RocsweepError } from '../../errors.js'
import type { Multiclass, Multilabel } from '../../estimate/report.js'
import type { AnyFindings } from '../report.js'
import { lacksLabels } from '../sections/wording.js'
import { correlationFigures } from './correlations.js'
import type { Figure, Kit } from './figure.js'
import { binaryFigures, figuresOf } from './index.js'
import { type Plotted, plottedOf } from './plotted.js'
import { printed } from './print.js'
import { matrixFigure } from './summaries.js'

/** What any of the evaluating functions returns, or that parsed from JSON. */
export type Plottable =
  | StudyReport
  | (Omit<StudyReport, 'models'> & Omit<ModelReport, 'score'>)
  | FeatureReport
  | Multiclass
  | { multiclass: Multiclass }
  | Multilabel
  | { multilabel: Multilabel }

export interface SvgKit extends Kit {
  serialize(svg: Element): string
}

/** The kit for a host that has linkedom's parser in place of a DOM. */
export function withoutDom(
  Plot: Kit['Plot'],
  parser: { parseFromString(text: string, type: 'image/svg+xml'): unknown },
): SvgKit {
  return {
    Plot,
    document: parser.parseFromString('<svg/>', 'image/svg+xml') as Document,
    serialize(svg) {
      svg.setAttribute('xmlns', String(svg.namespaceURI))
      return svg.outerHTML
    },
  }
}

function svgOf(kit: SvgKit, figure: Figure, details?: Plotted['details']): string {
  return kit.serialize(printed(kit, figure, details))
}

/** Every plot of the HTML report, under its name. */
export function plotsOfFindings(findings: AnyFindings, kit: SvgKit): Record<string, string> {
  const details = 'details' in findings && !lacksLabels(findings) ? findings.details : []
  return Object.fromEntries(
    figuresOf(findings, ['linear', 'log']).map((figure) => [
      figure.id,
      svgOf(kit, figure, details),
    ]),
  )
}

export function plotsOf(result: Plottable, kit: SvgKit): Record<string, string> {
  const given: Partial<StudyReport & ModelReport & Multiclass & { multiclass: Multiclass }> & {
    perLabel?: object
    multilabel?: object
  } = result ?? {}
  const heatMap = Object.fromEntries(
    correlationFigures(given).map((figure) => [figure.id, svgOf(kit, figure)]),
  )
  const multiclass = given.confusion ? (result as Multiclass) : given.multiclass
  if (multiclass) return { confusion: svgOf(kit, matrixFigure(multiclass)), ...heatMap }
  if (given.perLabel ?? given.multilabel) return {}
  if (given.features && (given.models?.length === 0 || given.prevalence === undefined))
    return heatMap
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
  if (figures.length === 0 && !heatMap.correlations) {
    const message = plotted.details[0].outline
      ? 'This result has only one class, so it has no curves to draw.'
      : 'This result has no points to draw. Evaluate with plotPoints: true.'
    throw new RocsweepError('INVALID_INPUT', message, { options: ['plotPoints'] })
  }
  const plots = figures.map((figure) => [figure.id, svgOf(kit, figure, plotted.details)])
  return { ...Object.fromEntries(plots), ...heatMap }
}
