import { hasBothClasses } from '../../metrics/fold.js'
import { type AnyFindings, isMulticlass } from '../report.js'
import { lacksLabels } from '../sections/wording.js'
import { costFigure, gainFigure, prFigure, rocFigure } from './curves.js'
import type { Figure } from './figure.js'
import { periodFigures, segmentFigures } from './groups.js'
import type { Plotted } from './plotted.js'
import { calibrationFigure, histogramFigures, matrixFigure } from './summaries.js'

type RocAxes = ('linear' | 'log')[]

/** Every plot that the findings allow, with a ROC curve for each of `rocAxes`. */
export function figuresOf(findings: AnyFindings, rocAxes: RocAxes): Figure[] {
  if (isMulticlass(findings)) return [matrixFigure(findings.report.multiclass)]
  if (!lacksLabels(findings)) return binaryFigures(findings, rocAxes)
  return periodFigures(findings, findings.report.models)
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
    ...periodFigures(plotted, plotted.details),
    ...curves,
    ...histogramFigures(plotted),
    calibrationFigure(plotted),
    ...segmentFigures(plotted),
  ]
  return figures.filter((figure) => figure !== undefined)
}
