// Everything that is reported of one model, from one pass over its sweep.

import {
  type Confusion,
  confusionOf,
  countsOf,
  flaggedFold,
  type RatioOptions,
} from './confusion.js'
import { type Fold, type Totals, together } from './fold.js'
import { ksFold } from './ks.js'
import { outlineFold, type Vertex } from './outline.js'
import { averagePrecisionFold, prAucFold } from './precision-recall.js'
import { giniOf, type PartialAuc, partialAucFold, rocAucFold } from './roc-auc.js'
import { areProbabilities, type ScoreSpread, spreadFold } from './spread.js'

const DEFAULT_THRESHOLD = 0.5

export interface ModelOptions extends RatioOptions {
  /** A row is flagged when its score is at least this. The default for probabilities is 0.5. */
  threshold?: number
  /** Adds `partialAuc`, the area up to this false positive rate. */
  maxFpr?: number
}

/** What to compute, as plain data that another thread can be sent. */
export interface ModelPlan extends ModelOptions {
  totals: Totals
  outline?: boolean
}

export interface OperatingPoint extends Confusion {
  threshold: number
}

export interface ModelFigures {
  rocAuc: number
  gini: number
  averagePrecision: number
  prAuc: number
  ks: number
  partialAuc?: PartialAuc
  /** Null when the scores are not probabilities and no threshold was given. */
  operatingPoint: OperatingPoint | null
}

export interface Model {
  figures: ModelFigures
  spread: ScoreSpread
  outline?: Vertex[]
}

export function modelFold(plan: ModelPlan): Fold<Model, unknown[]> {
  const { totals, maxFpr, threshold = DEFAULT_THRESHOLD } = plan
  const folds = together({
    rocAuc: rocAucFold(totals),
    averagePrecision: averagePrecisionFold(totals),
    prAuc: prAucFold(totals),
    ks: ksFold(totals),
    partialAuc: maxFpr === undefined ? undefined : partialAucFold(totals, maxFpr),
    flagged: flaggedFold(threshold),
    spread: spreadFold,
    outline: plan.outline ? outlineFold(totals) : undefined,
  })
  return {
    ...folds,
    finish(parts) {
      const { rocAuc, flagged, spread, outline, ...areas } = folds.finish(parts)
      const hasThreshold = plan.threshold !== undefined || areProbabilities(spread)
      const operatingPoint = hasThreshold
        ? { threshold, ...confusionOf(countsOf(flagged, totals), plan) }
        : null
      return {
        figures: { rocAuc, gini: giniOf(rocAuc), ...areas, operatingPoint },
        spread,
        outline,
      }
    },
  }
}
