// The shape of a report. These keys are public: they are what `--json` prints.

import type { Balance } from '../metrics/balance.js'
import type { Calibration } from '../metrics/calibration.js'
import type { ChoiceOptions } from '../metrics/choice.js'
import type { RatioOptions } from '../metrics/confusion.js'
import type { Decile } from '../metrics/deciles.js'
import type { Decision, OperatingPoint } from '../metrics/decision.js'
import type { Distribution } from '../metrics/distribution.js'
import type { Interval } from '../metrics/interval.js'
import type { Scalars } from '../metrics/model.js'
import type { NetBenefit } from '../metrics/net-benefit.js'
import type { Stability } from '../metrics/psi.js'
import type { Ranking } from '../metrics/ranking.js'
import { giniOf, type PartialAuc } from '../metrics/roc-auc.js'
import type { Covariates } from './features/report.js'

export type MainFigures = Record<'rocAuc' | 'averagePrecision' | 'ks', number>

export interface RankingFigures extends MainFigures {
  /** The model's name, which in a file is its column. */
  score: string
  gini: number
  prAuc: number
}

export function rankingFiguresOf(
  score: string,
  { rocAuc, averagePrecision, prAuc, ks }: Ranking,
): RankingFigures {
  return { score, rocAuc, gini: giniOf(rocAuc), averagePrecision, prAuc, ks }
}

export interface Choice extends ChoiceOptions {
  /** Flagging nothing is best, or no threshold is within the limits. */
  flagsNothing: boolean
  /** From the bootstrap, with the threshold chosen anew in each replicate. Keyed as `operatingPoint.intervals`. */
  intervals?: OperatingPoint['intervals']
  /** The figures on the other rows that the threshold was chosen on. Null if it was chosen on these. */
  chosenOn: OperatingPoint | null
}

/** Means by weight over the `groups` that have both classes. */
export interface AcrossGroups extends MainFigures {
  groups: number
  skipped: number
  /** Across those groups, unweighted, with n - 1. */
  standardDeviation?: MainFigures
}

export interface Queries {
  count: number
  /** GAUC: the mean, weighted by rows, over the queries that have both classes. */
  rocAuc: number
  /** Plain means over the queries that have a positive. */
  at: Record<'k' | 'precision' | 'recall' | 'ndcg', number>[]
}

/** How far the scores have moved from those of the reference rows. */
export interface Drift extends Stability {
  ks: number
}

export interface Training extends MainFigures {
  rows: number
  prevalence: number
  /** Each figure on the training rows, less the same on these. */
  gap: MainFigures
  /** From ROC AUC. It is also `neither` where the rows are too few to tell. */
  verdict: 'overfitted' | 'underfitted' | 'neither'
  /** Why, in words and figures. */
  grounds: string
}

export type { NetBenefit }

export interface ModelReport extends RankingFigures, Scalars {
  /** Null when the scores are not probabilities, and no threshold was given or chosen. */
  operatingPoint: OperatingPoint | null
  /** Its interval, from the bootstrap, is that of `raw`. */
  partialAuc?: PartialAuc & { interval?: Interval }
  /** Set where the model flags at or below its threshold. */
  lowerIsPositive?: true
  /** From the bootstrap: at each false positive rate, the interval of the ROC curve's height. */
  rocBand?: Record<'fpr' | 'lower' | 'upper', number[]>
  choice?: Choice
  rocAucInterval?: Interval
  /** With DeLong's: the same variance on the logit scale, which covers better near 0 and 1. */
  rocAucLogitInterval?: Interval
  averagePrecisionInterval?: Interval
  /** What the odds of its probabilities were multiplied by, to undo resampling in training. */
  oddsFactor?: number
  /** Both are null when the scores are not probabilities, or `oddsFactor` is NaN. */
  expectedLoss?: Decision | null
  netBenefit?: NetBenefit[] | null
  calibration?: Calibration | null
  deciles?: Decile[]
  distribution?: Distribution
  /** Thresholds descend. */
  curves?: Record<'thresholds' | 'fpr' | 'tpr' | 'precision', number[]>
  training?: Training
  acrossGroups?: AcrossGroups
  queries?: Queries
  drift?: Drift
}

/** The first model's figure less the second's. */
export interface Difference {
  difference: number
  interval: Interval
  z: number
  /** Two-sided. */
  p: number
}

/** ROC AUC of model `a` less that of model `b`. */
export interface Comparison extends Difference {
  a: string
  b: string
  /** By Holm's method, over all the report's comparisons. */
  pAdjusted?: number
  /** In words: which is better, or "no clear difference". */
  conclusion: string
  /** From the bootstrap, the differences in other figures. */
  others?: Partial<Record<'averagePrecision' | keyof Decision, Difference>>
}

type GroupRatios =
  'accuracy' | 'precision' | 'recall' | 'specificity' | 'fpr' | 'f1' | 'f2' | 'mcc' | 'cost'

export interface GroupModel extends RankingFigures {
  operatingPoint:
    | (Pick<OperatingPoint, 'threshold' | 'tp' | 'fp' | 'tn' | 'fn' | GroupRatios> &
        Partial<OperatingPoint>)
    | null
  rocAucInterval?: Interval
  /** `worse`: its ROC AUC is clearly below that inside the other groups. `few`: too few rows to judge. */
  standing?: 'worse' | 'few'
  /** Where it is `worse`: the mean ROC AUC inside the other groups. */
  othersRocAuc?: number
  versusReference?: VersusReference
  drift?: Stability
}

/** The group's ROC AUC less the reference group's, and its rates at the threshold over that group's. */
export interface VersusReference extends Difference {
  flagRateRatio: number
  recallRatio: number
  fprRatio: number
}

/** Text and HTML show this many of the largest groups. */
export const MAX_GROUPS_SHOWN = 30

/** Of bands and periods, they show this many of the last. */
export const MAX_ORDERED_SHOWN = 400

export interface GroupReport extends Pick<Balance, 'rows' | 'positives' | 'negatives'> {
  /** Null for the rows that have none. */
  group: string | null
  /** The slicing, as it was asked for, and the group's value in each of its columns. */
  by?: string
  keys?: (string | null)[]
  /** With a join: its scored rows that have no label. They are not among `rows`. */
  unlabelled?: number
  models: GroupModel[]
}

export interface IdCounts {
  distinct: number
  /** Rows whose id an earlier row has. */
  repeated: number
  /** The same among the training rows. */
  repeatedInTraining?: number
  /** Rows whose id is also among the training rows. */
  inTraining?: number
}

export interface StudyReport extends Balance, Partial<Covariates> {
  /** What each negative's weight was multiplied by, to reach `truePrevalence`. */
  negativeScale?: number
  /** The models' `oddsFactor`, where all have the same. */
  oddsFactor?: number
  models: ModelReport[]
  comparisons?: Comparison[]
  /** For files: how many groups each slicing has. `groups` holds each one's in turn. */
  slicings?: { by: string; groups: number }[]
  groups?: GroupReport[]
  ids?: IdCounts
  warnings: string[]
}

export interface MulticlassOptions extends RatioOptions {
  /** The k of `topKAccuracy`. The default is 2. */
  topK?: number
}

export interface ClassFigures {
  precision: number
  recall: number
  f1: number
  fBeta?: number
  /** With scores: this class against the rest. */
  rocAuc?: number
  averagePrecision?: number
}

export interface Multiclass {
  classes: string[]
  /** Rows are true classes, and columns predicted ones. */
  confusion: number[][]
  accuracy: number
  majorityAccuracy: number
  mcc: number
  /** Cohen's, unweighted. */
  kappa: number
  /** `support` is the class's weight. */
  perClass: (ClassFigures & { class: string; support: number })[]
  /** Means over the classes for which a figure is defined: plain, and by support. */
  macro: ClassFigures
  weighted: ClassFigures
  /** From the counts of all classes together. Its `rocAuc` ranks every pair of a row and a class. */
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
  /** From the bootstrap. `rocAucOvr` needs scores. */
  intervals?: Record<'accuracy' | 'mcc' | 'kappa' | 'macroF1', Interval> & { rocAucOvr?: Interval }
}

export interface MulticlassGroup
  extends Pick<GroupReport, 'group' | 'by' | 'keys' | 'rows' | 'unlabelled'> {
  models: []
  multiclass: Multiclass
}

export interface LabelFigures {
  rocAuc: number
  averagePrecision: number
  /** The rest are at the threshold. */
  precision: number
  recall: number
  f1: number
  fBeta?: number
}

export interface Multilabel {
  /** NaN when some scores are not probabilities, and none was given. */
  threshold: number
  /** `support` is the weight of the rows that have the label. */
  perLabel: (LabelFigures & { label: string; score: string; support: number })[]
  /** Means over the labels for which a figure is defined: plain, and by support. */
  macro: LabelFigures
  weighted: LabelFigures
  /** Of every label's rows together. */
  micro: LabelFigures
}

/** A section that was not asked for has no key. */
export function withoutUndefined<Value extends object>(value: Value): Value {
  return Object.fromEntries(Object.entries(value).filter(([, each]) => each !== undefined)) as Value
}
