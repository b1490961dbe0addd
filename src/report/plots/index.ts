import { hasBothClasses } from '../../metrics/fold.js'
import { type AnyFindings, isMulticlass } from '../report.js'
import { costFigure, gainFigure, prFigure, rocFigure } from './curves.js'
import type { Figure } from './figure.js'
import { calibrationFigure, histogramFigures, matrixFigure, segmentFigure } from './summaries.js'

/** Every plot that the findings allow, with a ROC curve for each of `rocAxes`. */
export function figuresOf(findings: AnyFindings, rocAxes: ('linear' | 'log')[]): Figure[] {
  if (isMulticlass(findings)) return [matrixFigure(findings.report.multiclass)]
  const curves = hasBothClasses(findings.plan.totals)
    ? [
        ...rocAxes.map((axis) => rocFigure(findings, axis)),
        prFigure(findings),
        costFigure(findings),
        gainFigure(findings),
      ]
    : []
  const figures = [
    ...curves,
    ...histogramFigures(findings),
    calibrationFigure(findings),
    segmentFigure(findings),
  ]
  return figures.filter((figure) => figure !== undefined)
}
