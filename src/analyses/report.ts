// The shape of a report. These keys are public: they are what `--json` prints.

import type {
  CellModel,
  Comparison,
  Difference,
  MainFigures,
  Multiclass,
  Multilabel,
  TaskReport,
} from '../estimate/report.js'
import type { Balance } from '../metrics/balance.js'
import type { Calibration } from '../metrics/calibration.js'
import type { ChoiceOptions } from '../metrics/choice.js'
import type { RatioOptions } from '../metrics/confusion.js'
import type { Decile } from '../metrics/deciles.js'
import type { OperatingPoint } from '../metrics/decision.js'
import type { Distribution } from '../metrics/distribution.js'
import type { Losses } from '../metrics/losses.js'
import type { Recalibration } from '../metrics/probability.js'
import type { Stability } from '../metrics/psi.js'
import type { Weakness } from '../metrics/weakness.js'
import type { FeatureReport } from './features/report.js'

export interface Choice extends ChoiceOptions {
  /** Flagging nothing is best, or no threshold is within the limits. */
  flagsNothing: boolean
  /**
   * From the bootstrap, with the threshold chosen anew in each replicate. Keyed as
   * `operatingPoint.intervals`.
   */
  intervals?: OperatingPoint['intervals']
  /**
   * The figures on the other rows that the threshold was chosen on. Null if it was chosen on these.
   */
  chosenOn: OperatingPoint | null
}

/** Means by weight over the `groups` that have both classes. */
export interface AcrossGroups extends MainFigures {
  groups: number
  skipped: number
  /** The sample standard deviation across those groups, unweighted. */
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
  /** Each figure on the training rows minus the same on the evaluated rows. */
  gap: MainFigures
  /** From ROC AUC. It is also `neither` where the rows are too few to tell. */
  verdict: 'overfitted' | 'underfitted' | 'neither'
  /** Why, in words and figures. */
  grounds: string
}

/** Rows on which a model clearly fails, with their figures. */
export interface WeakSpot
  extends Weakness,
    Omit<CellModel, 'score'>,
    Pick<Balance, 'rows' | 'positives' | 'negatives'> {
  /** Conditions for `where` that keep exactly these rows. */
  where: string[]
}

/** What `find` looked at. */
export interface Search {
  columns: string[]
  /** The columns that were skipped for holding ids, free text or a single value. */
  passedOver: string[]
  /** How many conditions, and pairs of them, the correction for multiple tests counts. */
  candidates: number
  /** False where the columns were too many, so that only the most promising pairs were searched. */
  hasAllPairs: boolean
}

export interface Mistake {
  /** The row's number in the table, from 1. */
  row: number
  score: number
  /** The columns of `show` and `id`, as they were written. */
  values: Record<string, string | null>
}

export interface ModelReport extends CellModel {
  /** Set where the model flags at or below its threshold. */
  lowerIsPositive?: true
  /** From the bootstrap: at each false positive rate, the interval of the ROC curve's height. */
  rocBand?: Record<'fpr' | 'lower' | 'upper', number[]>
  choice?: Choice
  /** What the odds of its probabilities were multiplied by, to undo resampling in training. */
  oddsFactor?: number
  calibration?: Calibration | null
  /**
   * `before` is the calibration without the map, or null where the scores are not probabilities.
   */
  recalibration?: (Recalibration & { before: (Losses & { ece: number }) | null }) | null
  deciles?: Decile[]
  distribution?: Distribution
  /** Thresholds descend. */
  curves?: Record<'thresholds' | 'fpr' | 'tpr' | 'precision', number[]>
  training?: Training
  acrossGroups?: AcrossGroups
  /** The worst first. Null if there are too few rows, or no column can be searched. */
  weakSpots?: WeakSpot[] | null
  /** The highest-scored negatives, and the lowest-scored positives. */
  mistakes?: Record<'falseAlarms' | 'misses', Mistake[]>
  queries?: Queries
  drift?: Drift
}

export interface GroupModel extends CellModel, Partial<Weakness> {
  /** `worse`: clearly worse, as `reasons` says. `few`: too few rows of a class to judge. */
  standing?: 'worse' | 'few'
  versusReference?: VersusReference
  drift?: Stability
}

/** The group's ROC AUC minus the reference group's, and its rates divided by that group's. */
export interface VersusReference extends Difference {
  flagRateRatio: number
  recallRatio: number
  fprRatio: number
}

/** Text and HTML show this many of the largest groups. */
export const MAX_GROUPS_SHOWN = 30

/** Of bands and periods, they show this many of the last. */
export const MAX_ORDERED_SHOWN = 400

export interface GroupReport
  extends Pick<Balance, 'rows' | 'positives' | 'negatives'>,
    TaskReport<GroupModel> {
  /** Null for the rows whose group is missing. */
  group: string | null
  /** The slicing, as it was asked for, and the group's value in each of its columns. */
  by?: string
  keys?: (string | null)[]
  /** With a join: its scored rows that have no label. They are not among `rows`. */
  unlabelled?: number
  models: GroupModel[]
  comparisons?: Comparison[]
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

export interface StudyReport extends Balance, Partial<FeatureReport> {
  /** What each negative's weight was multiplied by, to reach `truePrevalence`. */
  negativeScale?: number
  /** The models' `oddsFactor`, where all have the same. */
  oddsFactor?: number
  models: ModelReport[]
  comparisons?: Comparison[]
  /** For files: how many groups each slicing has. `groups` lists them slicing by slicing. */
  slicings?: { by: string; groups: number }[]
  groups?: GroupReport[]
  search?: Search
  ids?: IdCounts
  warnings: string[]
}

export interface MulticlassOptions extends RatioOptions {
  /** The k of `topKAccuracy`. The default is 2. */
  topK?: number
}

type TaskGroup = Pick<GroupReport, 'group' | 'by' | 'keys' | 'rows' | 'unlabelled'> & { models: [] }

export interface MulticlassGroup extends TaskGroup {
  multiclass: Multiclass<GroupModel>
}

export interface MultilabelGroup extends TaskGroup {
  multilabel: Multilabel<GroupModel>
}

/** A section that was not asked for has no key. */
export function withoutUndefined<Value extends object>(value: Value): Value {
  return Object.fromEntries(Object.entries(value).filter(([, each]) => each !== undefined)) as Value
}
