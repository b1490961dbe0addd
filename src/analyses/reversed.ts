// Models for which a lower score means positive. Their scores are negated as they are stored, so
// the engine and every fold see an ordinary model. Here the results go back to the score's own
// scale.

import type { ClassDistribution, Distribution, Quantiles } from '../metrics/distribution.js'
import type { ModelPlan } from '../metrics/model.js'
import { areProbabilities } from '../metrics/spread.js'
import type { Vertex } from '../metrics/vertex.js'
import type { Settings } from '../options/settings.js'
import type { Analysis, NamedModel } from './analysis.js'

/** Unlike a minus sign, it never gives -0. */
export const negated = (score: number) => 0 - score

export function isReversed({ lowerIsPositive = false }: Settings, model: string): boolean {
  return typeof lowerIsPositive === 'boolean'
    ? lowerIsPositive
    : [lowerIsPositive].flat().includes(model)
}

/** A reversed score is no probability of the positive class, so it has no calibration. */
export function reversedPlan(plan: ModelPlan, { logits }: Settings): ModelPlan {
  const threshold = negated(plan.threshold ?? (logits ? 0 : 0.5))
  return { ...plan, threshold, reliability: undefined }
}

function ofClass({ quantiles, histogram, outliers }: ClassDistribution): ClassDistribution {
  const values = Object.values(quantiles).map(negated).reverse()
  return {
    quantiles: Object.fromEntries(
      Object.keys(quantiles).map((name, at) => [name, values[at]]),
    ) as Quantiles,
    histogram: histogram.toReversed(),
    outliers: { low: outliers.high, high: outliers.low },
  }
}

function mirrored({ edges, positive, negative }: Distribution): Distribution {
  return {
    edges: edges.map(negated).reverse(),
    positive: ofClass(positive),
    negative: ofClass(negative),
  }
}

/**
 * Puts the spread and distribution back on the scores' own scale. `hasThreshold` says whether a
 * threshold was given or chosen.
 */
export function withOwnSpread(model: NamedModel, hasThreshold: boolean): NamedModel {
  const { lowest, highest, distinct, heavyTie } = model.spread
  const spread = {
    lowest: negated(highest),
    highest: negated(lowest),
    distinct,
    heavyTie: heavyTie && { ...heavyTie, score: negated(heavyTie.score) },
  }
  return {
    ...model,
    spread,
    isReversed: true,
    missesFloat32: undefined,
    flagged: hasThreshold || areProbabilities(spread) ? model.flagged : undefined,
    distribution: model.distribution && mirrored(model.distribution),
  }
}

function turned<Point extends { threshold: number }>(point: Point): Point {
  return { ...point, threshold: negated(point.threshold) }
}

function turnedVertex(vertex: Vertex): Vertex {
  const { below } = vertex
  return { ...turned(vertex), ...(below !== undefined && { below: negated(below) }) }
}

/** Puts the thresholds that plots show back on the scores' own scale. */
export function withOwnThresholds(model: NamedModel): NamedModel {
  if (!model.isReversed) return model
  return {
    ...model,
    flagged: model.flagged && turnedVertex(model.flagged),
    outline: model.outline?.map(turnedVertex),
  }
}

export const reversed: Analysis = {
  isWanted: ({ reversed = [] }) => reversed.includes(true),

  conclude({ study, report }) {
    for (const [index, model] of report.models.entries()) {
      if (!study.models[index].isReversed) continue
      const { choice, deciles, curves } = model
      model.lowerIsPositive = true
      if (choice?.chosenOn) choice.chosenOn = turned(choice.chosenOn)
      if (deciles) model.deciles = deciles.map(turned)
      if (curves) curves.thresholds = curves.thresholds.map(negated)
    }
  },
}
