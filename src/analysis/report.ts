// The shape of a report. These keys are public: they are what `--json` prints.

import type { Balance } from '../metrics/balance.js'
import type { Calibration } from '../metrics/calibration.js'
import type { ChoiceOptions } from '../metrics/choice.js'
import type { Decile } from '../metrics/deciles.js'
import type { Decision, OperatingPoint } from '../metrics/decision.js'
import type { Distribution } from '../metrics/distribution.js'
import type { Interval } from '../metrics/interval.js'
import type { Ranking } from '../metrics/ranking.js'
import { giniOf, type PartialAuc } from '../metrics/roc-auc.js'
import type { IdCounts } from './ids.js'
import type { Difference } from './paired.js'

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
  /** The figures on the other rows that the threshold was chosen on. Null if it was chosen on these. */
  chosenOn: OperatingPoint | null
}

/** Means by weight over the `groups` that have both classes. */
export interface AcrossGroups extends MainFigures {
  groups: number
  skipped: number
}

export interface Training extends MainFigures {
  rows: number
  prevalence: number
  /** Each figure on the training rows, less the same on these. */
  gap: MainFigures
}

export interface ModelReport extends RankingFigures {
  /** Null when the scores are not probabilities, and no threshold was given or chosen. */
  operatingPoint: OperatingPoint | null
  partialAuc?: PartialAuc
  choice?: Choice
  rocAucInterval?: Interval
  averagePrecisionInterval?: Interval
  /** Both are null when the scores are not probabilities, or `oddsFactor` is NaN. */
  expectedLoss?: Decision | null
  calibration?: Calibration | null
  deciles?: Decile[]
  distribution?: Distribution
  /** Thresholds descend. */
  curves?: Record<'thresholds' | 'fpr' | 'tpr' | 'precision', number[]>
  training?: Training
  acrossGroups?: AcrossGroups
}

/** ROC AUC of model `a` less that of model `b`. */
export interface Comparison extends Difference {
  a: string
  b: string
  /** In words: which is better, or "no clear difference". */
  conclusion: string
  /** From the bootstrap, the differences in other figures. */
  others?: Partial<Record<'averagePrecision' | keyof Decision, Difference>>
}

type GroupRatios =
  'accuracy' | 'precision' | 'recall' | 'specificity' | 'f1' | 'f2' | 'mcc' | 'cost'

export interface GroupModel extends RankingFigures {
  operatingPoint: Pick<OperatingPoint, 'threshold' | 'tp' | 'fp' | 'tn' | 'fn' | GroupRatios> | null
}

export interface GroupReport extends Pick<Balance, 'rows' | 'positives' | 'negatives'> {
  /** Null for the rows that have none. */
  group: string | null
  models: GroupModel[]
}

export interface Study extends Balance {
  /** What each negative's weight was multiplied by, to reach `truePrevalence`. */
  negativeScale?: number
  /** What the odds of each probability were multiplied by, to undo resampling in training. */
  oddsFactor?: number
  models: ModelReport[]
  comparisons?: Comparison[]
  groups?: GroupReport[]
  ids?: IdCounts
  warnings: string[]
}
