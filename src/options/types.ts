// The options as users' editors show them. list.ts declares what each may be, and its flag.

import type { BackendName } from '../backend/backend.js'
import type { Stage } from '../engine/pass.js'
import type { Label } from '../input/labels.js'
import type { Calendar } from '../input/time.js'
import type { ChoiceOptions } from '../metrics/choice.js'
import type { RatioOptions } from '../metrics/confusion.js'
import type { IntervalMethod } from '../metrics/interval.js'
import type { FormatOptions } from '../read/table.js'

export const DEFAULT_LEVEL = 0.95

/** One number for all models, or each model's under its name, with `'*'` for the rest. */
export type PerModel = number | Readonly<Record<string, number>>

export interface StudyOptions extends RatioOptions, ChoiceOptions {
  /** A row is flagged when its score is at least this. The default for probabilities is 0.5. */
  threshold?: PerModel
  /** Adds `partialAuc`, the area up to this false positive rate. */
  maxFpr?: number
  /** Adds the result of flagging each row where p × miss cost ≥ (1 - p) × false-alarm cost. */
  expectedLoss?: boolean
  /** Adds intervals and, between models, paired tests. */
  ci?: IntervalMethod
  /** Compares each other model with this one alone, in place of every pair. */
  against?: string
  /** The default is 0.95. */
  level?: number
  /** For the bootstrap. The defaults are 1000 and 0. */
  replicates?: number
  seed?: number
  /** The study fixed how many rows each class has, so every replicate keeps both totals. */
  stratified?: boolean
  /** The rows were sampled: reweights their negatives so that the positives have this share. */
  truePrevalence?: number
  /** The model was trained on resampled rows, of which this share were positive. */
  trainPrevalence?: PerModel
  /** The same, given as the rate at which negatives were kept, relative to positives. */
  trainNegativeRate?: PerModel
  /**
   * Fits a map from score to probability on `chooseOn`, for calibration, net benefit and expected
   * loss.
   */
  recalibrate?: 'isotonic' | 'sigmoid'
  calibration?: boolean
  /** For the reliability table. The defaults are 10 and `'quantile'`. */
  bins?: number
  binning?: 'quantile' | 'uniform'
  /** Adds `netBenefit` at these thresholds of risk. */
  netBenefit?: readonly number[]
  /** The scores are logits. Probabilities come from them by sigmoid, or by softmax for classes. */
  logits?: boolean
  /**
   * The models, or with true all of them, for which a lower score means positive. They flag at or
   * below their thresholds.
   */
  lowerIsPositive?: boolean | string | readonly string[]
  deciles?: boolean
  /** Adds each class's distribution of scores and, for files, the count of missing values. */
  checks?: boolean
  /** With `by`: compares each group with this one. */
  referenceGroup?: string
  /** With `query`: the depths for precision, recall and NDCG. */
  at?: readonly number[]
  /**
   * The figures that text, Markdown and HTML show, or `['all']`. With the bootstrap, each gets an
   * interval.
   */
  metrics?: readonly string[]
  /** Adds `curves`: a few hundred true points, enough to draw the ROC and PR curves. */
  plotPoints?: boolean
}

export interface Progress {
  stage: Stage
  /** The rows read so far. */
  rows: number
  /** The share of the stage that is done. Undefined while reading a pipe. */
  fraction?: number
}

/** A column is a name, `@N` for the Nth from 1, or `name[i]` for a vector's element from 0. */
export interface ReadingOptions extends FormatOptions {
  label?: string
  /** One column for each model. */
  score?: string | readonly string[]
  /** The positive class. Needed unless the labels are 0/1, -1/1, false/true, f/t, no/yes or n/y. */
  positive?: Label
  weight?: string
  /** Leaves out, and counts, each row that lacks a value in any column used. */
  dropMissing?: boolean
  /** The words that mean "missing" in labels and numbers, in place of the usual ones. */
  missing?: readonly string[]
  backend?: BackendName
  onProgress?(progress: Progress): void
  signal?: AbortSignal
}

export interface TableOptions extends ReadingOptions, StudyOptions, Calendar {
  /** What a false alarm costs, and what a miss does: a number, or a column. */
  costFp?: number | string
  costFn?: number | string
  /**
   * Adds each group's figures: of a column, `a+b` crossed, `amount:20,100` or `amount:q5` in bands
   * or `ts:week` in periods.
   */
  by?: string | readonly string[]
  /** Adds `queries`: the means of ranking within each value of this column. */
  query?: string
  /** Keeps the rows that meet every condition, such as `country=US,CA` or `amount>=50`. */
  where?: string | readonly string[]
  /**
   * Joins `labels` by a key, in place of row for row: `id`, `a+b`, or `id=case_id` where the labels
   * name it otherwise.
   */
  on?: string
  /** With `on`: what becomes of a scored row that has no label. The default is `'drop'`. */
  unlabelled?: 'drop' | 'negative'
  /** Makes the bootstrap draw whole clusters of rows that share a value in this column. */
  cluster?: string
  /**
   * Adds a count of the rows whose value in this column repeats, or is also among the training
   * rows.
   */
  id?: string
  /**
   * Checks these features, or with `'all'` every column without another role. It needs neither
   * scores nor labels.
   */
  features?: string | readonly string[]
  /**
   * Adds `weakSpots`: the conditions on one or two of these columns, or of `'all'`, under which a
   * model clearly fails.
   */
  find?: string | readonly string[]
  /**
   * Adds `mistakes`: this many of the highest-scored negatives, and of the lowest-scored positives.
   */
  mistakes?: number
  /** The columns whose values `mistakes` holds, besides `id`. */
  show?: string | readonly string[]
  /** Multiclass: the classes, whose names the score columns have unless `score` says otherwise. */
  classes?: readonly Label[]
  /** Multiclass: the column of predicted classes. */
  predicted?: string
  topK?: number
  /** Several labels a row: their columns, each with its own `score` in the same order. */
  multilabel?: readonly string[]
  /** The heading of the text and HTML reports, and the JSON's `title`. */
  title?: string
  /** Adds `gates`: for each metric, the least value that passes. */
  min?: Readonly<Record<string, number>>
  /** Adds `gates`, such as `fpr<=0.02`, `groups.*.recall>=0.6` or `rocAuc>=baseline-0.005`. */
  gate?: string | readonly string[]
}

export interface FileOptions extends TableOptions {
  /** A file or folder that holds the labels, row for row. */
  labels?: string
  /** A file or folder of other rows to choose the threshold on, and to fit `recalibrate` on. */
  chooseOn?: string
  /** A file or folder of the training rows, to compare with these. */
  train?: string
  /** A file or folder of earlier rows, to measure the scores' drift from. It needs no labels. */
  reference?: string
  /** A stored JSON report, whose figures a gate can name as `baseline`. */
  baseline?: string
  /** A folder to write the whole curves to, as CSV. */
  curves?: string
  /** A folder to write each plot to, as SVG. */
  figures?: string
  /** A file to write the report to, as one page. */
  html?: string
  /**
   * The most data to hold, in bytes or as `'512M'`. The default is half of the machine's memory.
   */
  memory?: number | string
  /** Where rows past `memory` go. The default is the system's temporary folder. */
  tempDir?: string
  /** The default is one for each core. */
  threads?: number
}

export interface Flags extends FileOptions {
  json?: boolean
  format?: 'text' | 'json' | 'csv' | 'markdown'
  web?: boolean
}
