import { hasBothClasses } from '../../metrics/fold.js'
import { type AnyFindings, isMulticlass } from '../report.js'
import { costFigure, gainFigure, prFigure, rocFigure } from './curves.js'
import type { Figure } from './figure.js'
import type { Plotted } from './plotted.js'
import { calibrationFigure, histogramFigures, matrixFigure, segmentFigure } from './summaries.js'

type RocAxes = ('linear' | 'log')[]

/** Every plot that the findings allow, with a ROC curve for each of `rocAxes`. */
export function figuresOf(findings: AnyFindings, rocAxes: RocAxes): Figure[] {
  return isMulticlass(findings)
    ? [matrixFigure(findings.report.multiclass)]
    : binaryFigures(findings, rocAxes)
}

export function binaryFigures(plotted: Plotted, rocAxes: RocAxes): Figure[] {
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
    segmentFigure(plotted),
  ]
  return figures.filter((figure) => figure !== undefined)
}
