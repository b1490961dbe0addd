// What the plots are drawn from. Findings have all of it, and a result has what it was asked for.

import type { NamedModel } from '../../analyses/analysis.js'
import type { ModelReport, StudyReport } from '../../analyses/report.js'
import type { Costs } from '../../metrics/costs.js'
import type { Totals } from '../../metrics/fold.js'
import type { Vertex } from '../../metrics/vertex.js'
import type { Assumptions } from '../report.js'

export interface Plotted {
  report: Pick<StudyReport, 'negatives' | 'prevalence' | 'groups' | 'oddsFactor' | 'models'>
  assumptions: Pick<Assumptions, 'by' | 'slicings'>
  plan: { totals: Pick<Totals, 'positive' | 'negative' | 'positiveCost'>; costs?: Costs }
  details: (Pick<
    NamedModel,
    | 'score'
    | 'rocAuc'
    | 'floatWidth'
    | 'isReversed'
    | 'outline'
    | 'flagged'
    | 'distribution'
    | 'calibration'
    | 'decisionCurve'
  > &
    Pick<ModelReport, 'rocBand'>)[]
}

/** A result does not hold the classes' weights, so here they add up to 1. */
export function plottedOf(report: Plotted['report'], models: ModelReport[]): Plotted {
  const [positive, negative] = [report.prevalence, 1 - report.prevalence]
  // A stored report spells Infinity as a string.
  const vertexOf = (threshold: number, tpr: number, fpr: number): Vertex => ({
    threshold: Number(threshold),
    tp: tpr * positive,
    fp: fpr * negative,
    tpCost: 0,
    fpCost: 0,
  })
  const details = models.map(
    ({
      score,
      rocAuc,
      lowerIsPositive,
      curves,
      operatingPoint: point,
      distribution,
      calibration,
      netBenefit,
    }) => ({
      score,
      rocAuc,
      isReversed: lowerIsPositive,
      outline: curves?.thresholds.map((threshold, at) =>
        vertexOf(threshold, curves.tpr[at], curves.fpr[at]),
      ),
      flagged: point ? vertexOf(point.threshold, point.recall, point.fpr) : undefined,
      distribution,
      calibration: calibration ?? undefined,
      decisionCurve: netBenefit ?? undefined,
    }),
  )
  return {
    report: { ...report, models },
    assumptions: {},
    plan: { totals: { positive, negative, positiveCost: 0 } },
    details,
  }
}
