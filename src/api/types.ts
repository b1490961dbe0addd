// The array API, as users see it. Both backends' entry points have exactly these functions.

import type { BackendName } from '../backend/backend.js'
import type { Labels, Numbers, RowOptions } from '../input/arrays.js'
import type { Balance } from '../metrics/balance.js'
import type { Confusion, RatioOptions } from '../metrics/confusion.js'
import type { ModelFigures, ModelOptions, OperatingPoint } from '../metrics/model.js'

export type { BackendName, Confusion, Labels, Numbers, OperatingPoint, RowOptions }

export interface CurveOptions extends RowOptions {
  /** Keeps at most this many points; each one left out is within 4 / (maxPoints - 2) of one kept, in tpr + fpr. */
  maxPoints?: number
}

export interface RocCurveOptions extends CurveOptions {
  /** Whether to leave out points in the middle of a run of equal steps. The default is true. */
  dropIntermediate?: boolean
}

export type ConfusionOptions = RowOptions & RatioOptions
export type EvaluateOptions = RowOptions & ModelOptions

export type RocCurve = Record<'fpr' | 'tpr' | 'thresholds', Float64Array>
export type PrCurve = Record<'precision' | 'recall' | 'thresholds', Float64Array>
export type DetCurve = Record<'fpr' | 'fnr' | 'thresholds', Float64Array>
export type ConfusionCurve = Record<'thresholds' | 'tp' | 'fp' | 'tn' | 'fn', Float64Array>

export interface Evaluation extends Balance, ModelFigures {
  warnings: string[]
}

/** The functions that read scores. */
export interface ScoreMetrics {
  /** The area under the ROC curve. With `maxFpr`, the McClish-standardised area up to that rate. */
  rocAuc(labels: Labels, scores: Numbers, options?: RowOptions & { maxFpr?: number }): number
  /** The raw area under the ROC curve up to `maxFpr`, which is at most `maxFpr`. */
  partialAuc(labels: Labels, scores: Numbers, options: RowOptions & { maxFpr: number }): number
  /** 2 × ROC AUC - 1. */
  gini(labels: Labels, scores: Numbers, options?: RowOptions): number
  /** The step sum under the precision-recall curve, as in scikit-learn. */
  averagePrecision(labels: Labels, scores: Numbers, options?: RowOptions): number
  /** The trapezoid area under the precision-recall curve, which flatters tied scores. */
  prAuc(labels: Labels, scores: Numbers, options?: RowOptions): number
  /** The Kolmogorov-Smirnov statistic: the largest |tpr - fpr|. */
  ks(labels: Labels, scores: Numbers, options?: RowOptions): number
  /** Starts at (0, 0) with threshold Infinity; thresholds then descend. */
  rocCurve(labels: Labels, scores: Numbers, options?: RocCurveOptions): RocCurve
  /** Thresholds ascend. The last point, precision 1 at recall 0, has none. */
  prCurve(labels: Labels, scores: Numbers, options?: CurveOptions): PrCurve
  /** The detection error trade-off. Thresholds ascend. */
  detCurve(labels: Labels, scores: Numbers, options?: CurveOptions): DetCurve
  /** The confusion matrix at every distinct score, highest first. */
  confusionCurve(labels: Labels, scores: Numbers, options?: CurveOptions): ConfusionCurve
  /** Every figure of one model, from one sort. */
  evaluate(labels: Labels, scores: Numbers, options?: EvaluateOptions): Evaluation
}

/** The same functions, over the rows that an accumulator holds. */
export type AccumulatedMetrics = {
  [Name in keyof ScoreMetrics]: (
    options?: Omit<NonNullable<Parameters<ScoreMetrics[Name]>[2]>, keyof RowOptions>,
  ) => ReturnType<ScoreMetrics[Name]>
}

export interface Accumulator extends AccumulatedMetrics {
  readonly rows: number
  /** Copies a batch in. A batch that is refused changes nothing. */
  add(labels: Labels, scores: Numbers, options?: Pick<RowOptions, 'weights'>): Accumulator
  /** Copies in the rows of another accumulator, which stays as it is. */
  merge(other: Accumulator): Accumulator
}

export interface Api extends ScoreMetrics {
  /** The backend in use. WebAssembly starts on first use, and JavaScript takes over if it cannot. */
  backend(): BackendName
  /** The confusion matrix of hard predictions, and what follows from it. */
  confusion(labels: Labels, predictions: Labels, options?: ConfusionOptions): Confusion
  /** The same, where a row is predicted positive when its score is at least `threshold`. */
  confusionAt(
    labels: Labels,
    scores: Numbers,
    threshold: number,
    options?: ConfusionOptions,
  ): OperatingPoint
  /** Takes batches as they are produced, and gives the same results as one call. */
  createAccumulator(options?: Pick<RowOptions, 'positive'>): Accumulator
}
