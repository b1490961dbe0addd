// The keys that the report of any cell has. They are public: they are what `--json` prints.

import type { Scalars } from '../metrics/catalogue.js'
import { RANKING_METRICS } from '../metrics/catalogue.js'
import type { Decision, OperatingPoint } from '../metrics/decision.js'
import type { Interval } from '../metrics/interval.js'
import type { CalibrationSums, Losses } from '../metrics/losses.js'
import type { NetBenefit } from '../metrics/net-benefit.js'
import type { PartialAuc } from '../metrics/roc-auc.js'

export type MainFigures = Record<'rocAuc' | 'averagePrecision' | 'ks', number>

export interface RankingFigures extends MainFigures, Scalars {
  gini: number
  prAuc: number
}

/**
 * DeLong gives an interval for ROC AUC, and the bootstrap for average precision too. The others
 * need the bootstrap and `metrics`.
 */
type RankingIntervals = { [Name in keyof RankingFigures as `${Name}Interval`]?: Interval }

export interface CellModel extends RankingFigures, RankingIntervals {
  /** The model's name, which in a file is its column. */
  score: string
  /** Null when the scores are not probabilities, and no threshold was given or chosen. */
  operatingPoint: OperatingPoint | null
  /** With a join, or without labels: the share of all scored rows that is flagged. */
  flagRate?: number
  /** Its interval, from the bootstrap, is that of `raw`. */
  partialAuc?: PartialAuc & { interval?: Interval }
  /** With DeLong: the interval on the logit scale, which has better coverage near 0 and 1. */
  rocAucLogitInterval?: Interval
  /** These are null when the scores are not probabilities, or `oddsFactor` is NaN. */
  expectedLoss?: Decision | null
  netBenefit?: NetBenefit[] | null
  calibration?: CalibrationSums | null
}

/** The figures that are averaged over classes or labels. */
export function rankingOf(model: CellModel): RankingFigures {
  const names = Object.keys(RANKING_METRICS).filter((name) => name !== 'partialAuc')
  return Object.fromEntries(
    names.map((name) => [name, model[name as keyof RankingFigures]]),
  ) as unknown as RankingFigures
}

/** The first model's figure minus the second's. */
export interface Difference {
  difference: number
  interval: Interval
  z: number
  /** Two-sided. */
  p: number
}

/** ROC AUC of model `a` minus that of model `b`. */
export interface Comparison extends Difference {
  a: string
  b: string
  /** `p` adjusted by Holm's method, over all comparisons on the same rows. */
  pAdjusted?: number
  /** In words: which is better, or "no clear difference". */
  conclusion: string
  /** From the bootstrap, the differences in other figures. */
  others?: Partial<
    Record<keyof RankingFigures | keyof OperatingPoint | keyof Losses | 'partialAuc', Difference>
  >
}

export const RATIOS = ['precision', 'recall', 'f1', 'fBeta'] as const
export type Ratio = (typeof RATIOS)[number]

export interface Ratios {
  precision: number
  recall: number
  f1: number
  fBeta?: number
}

/** With scores, it also has the figures of ranking. */
export interface ClassFigures extends Ratios, Partial<RankingFigures> {}

export interface Multiclass<Model = CellModel> {
  classes: string[]
  /** Rows are true classes, and columns predicted ones. */
  confusion: number[][]
  accuracy: number
  majorityAccuracy: number
  mcc: number
  /** Cohen's, unweighted. */
  kappa: number
  /**
   * `support` is the class's weight. With scores, each is also a model: this class against the
   * rest. A ratio has an interval with the bootstrap, if `metrics` names it.
   */
  perClass: (ClassFigures &
    Partial<Record<`${Ratio}Interval`, Interval>> &
    Partial<Omit<Model, 'operatingPoint'>> & { class: string; support: number })[]
  /** Means over the classes for which a figure is defined: plain, and by support. */
  macro: ClassFigures
  weighted: ClassFigures
  /**
   * From the counts of all classes together. Its `rocAuc` ranks every pair of a row and a class.
   */
  micro: ClassFigures
  /** The rest need scores. These two are macro averages; the second is Hand and Till's. */
  rocAucOvr?: number
  rocAucOvo?: number
  topK?: number
  topKAccuracy?: number
  /** NaN unless each row's scores are probabilities that add up to 1. */
  logLoss?: number
  /** Summed over the classes, so from 0 to 2. NaN where `logLoss` is. */
  brier?: number
  /** With `ci`. Only accuracy has one without the bootstrap, and `rocAucOvr` needs scores. */
  intervals?: Partial<Record<'accuracy' | 'mcc' | 'kappa' | 'macroF1' | 'rocAucOvr', Interval>>
}

export interface LabelFigures extends Ratios, Partial<RankingFigures> {
  rocAuc: number
  averagePrecision: number
}

export interface Multilabel<Model = CellModel> {
  /** NaN unless every label has the same threshold. */
  threshold: number
  /** Each is a model. `support` is the weight of the rows that have the label. */
  perLabel: (LabelFigures & Model & { label: string; support: number })[]
  /** Means over the labels for which a figure is defined: plain, and by support. */
  macro: LabelFigures
  weighted: LabelFigures
  /** From the rows of all labels pooled. */
  micro: LabelFigures
  /** From the bootstrap. */
  intervals?: Partial<
    Record<'macroRocAuc' | 'macroAveragePrecision' | 'macroF1' | 'microF1', Interval>
  >
}

export interface TaskReport<Model = CellModel> {
  multiclass?: Multiclass<Model>
  multilabel?: Multilabel<Model>
}
