import { hasBothClasses } from '../../metrics/fold.js'
import { type AnyFindings, hasNoScores, isMulticlass, isMultilabel } from '../report.js'
import { featuresOf } from '../sections/feature-findings.js'
import { lacksLabels } from '../sections/wording.js'
import { correlationFigures } from './correlations.js'
import { costFigure, gainFigure, prFigure, rocFigure } from './curves.js'
import { decisionFigure } from './decision-curve.js'
import type { Figure } from './figure.js'
import { periodFigures, slicingFigures } from './groups.js'
import type { Plotted } from './plotted.js'
import { ofPlottedModels } from './shown.js'
import { calibrationFigure, histogramFigures, matrixFigure } from './summaries.js'

type RocAxes = ('linear' | 'log')[]

/** Every plot that the findings allow, with a ROC curve for each of `rocAxes`. */
export function figuresOf(findings: AnyFindings, rocAxes: RocAxes): Figure[] {
  return [...modelFigures(findings, rocAxes), ...correlationFigures(featuresOf(findings) ?? {})]
}

export function modelFigures(findings: AnyFindings, rocAxes: RocAxes): Figure[] {
  if (isMulticlass(findings)) return [matrixFigure(findings.report.multiclass)]
  if (isMultilabel(findings) || hasNoScores(findings)) return []
  if (lacksLabels(findings))
    return ofPlottedModels(findings, (shown) => periodFigures(shown, shown.report.models))
  // On a page the groups come first, since they show where a model fails.
  const place = ({ id }: Figure) => (/^(segments|periods)/.test(id) ? 0 : 1)
  return binaryFigures(findings, rocAxes).sort((left, right) => place(left) - place(right))
}

export function binaryFigures(plotted: Plotted, rocAxes: RocAxes): Figure[] {
  return ofPlottedModels(plotted, (shown) => figuresOfShown(shown, rocAxes))
}

function figuresOfShown(plotted: Plotted, rocAxes: RocAxes): Figure[] {
  const curves =
    plotted.details[0].outline && hasBothClasses(plotted.plan.totals)
      ? [
          ...rocAxes.map((axis) => rocFigure(plotted, axis)),
          prFigure(plotted),
          costFigure(plotted),
          gainFigure(plotted),
        ]
      : []
  const figures = [
    ...curves,
    ...histogramFigures(plotted),
    calibrationFigure(plotted),
    decisionFigure(plotted),
    ...slicingFigures(plotted),
    ...periodFigures(plotted, plotted.details),
  ]
  return figures.filter((figure) => figure !== undefined)
}
