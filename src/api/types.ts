// The array API, as users see it. Both backends' entry points have exactly these functions.

import type { FeatureReport } from '../analyses/features/report.js'
import type {
  ModelReport,
  MulticlassGroup,
  MulticlassOptions,
  MultilabelGroup,
  StudyReport,
} from '../analyses/report.js'
import type { BackendName } from '../backend/backend.js'
import type { Multiclass, Multilabel } from '../estimate/report.js'
import type { Labels, Numbers, RowOptions } from '../input/arrays.js'
import type { Label } from '../input/labels.js'
import type { ArrowVector } from '../input/vector-types.js'
import type { ChoiceOptions } from '../metrics/choice.js'
import type { Confusion, RatioOptions } from '../metrics/confusion.js'
import type { OperatingPoint } from '../metrics/decision.js'
import type { NOT_IN_MEMORY } from '../options/list.js'
import type { StudyOptions, TableOptions } from '../options/types.js'
import type { TableData } from '../table/memory-table.js'
import type { ModelFor, None, Only, ReportFor, TableReportFor } from './asked.js'

export type { Labels, Numbers, RowOptions }

export interface CurveOptions extends RowOptions {
  /**
   * Keeps at most this many points. Each point left out is within 4 / (maxPoints - 2) of a kept
   * one, in tpr + fpr.
   */
  maxPoints?: number
}

export interface RocCurveOptions extends CurveOptions {
  /** Whether to leave out points in the middle of a run of equal steps. The default is true. */
  dropIntermediate?: boolean
}

export type ConfusionOptions = RowOptions & RatioOptions

/** Group names or ids, one for each row. */
export type Names = ArrayLike<Label | null> | ArrowVector
/** Each model's scores, under its name. */
export type ModelScores = Readonly<Record<string, Numbers>>

/** Each feature's values, under its name. null and NaN are missing. */
export type Features = Readonly<Record<string, Names>>

export interface Columns {
  /** What a false alarm costs, and what a miss does: one number, or one for each row. */
  costFp?: number | Numbers
  costFn?: number | Numbers
  /** Adds each group's figures. */
  by?: Names
  /** Adds `queries`: the means of ranking within each user or query. */
  query?: Names
  /** Makes the bootstrap draw whole clusters. */
  cluster?: Names
  /** Adds a count of the rows that repeat, or that are also in `train`. */
  id?: Names
  /** Adds the checks of these features. `train` and `reference` then need them too. */
  features?: Features
}

/** Other rows that the same models have scored. */
export interface OtherRows<Scores, Truths = Labels>
  extends Pick<Columns, 'costFp' | 'costFn' | 'id' | 'features'> {
  labels: Truths
  scores: Scores
  weights?: Numbers
}

/** Earlier rows that the same models have scored. They need no labels. */
export type ReferenceRows<Scores> = Pick<OtherRows<Scores>, 'scores' | 'weights' | 'features'> &
  Pick<Columns, 'by'>

export interface StudyArrayOptions<Scores, Truths = Labels>
  extends RowOptions,
    StudyOptions,
    Columns {
  /** The rows to choose the threshold on. */
  chooseOn?: OtherRows<Scores, Truths>
  /** The training rows, to compare with these. */
  train?: OtherRows<Scores, Truths>
  /** Adds `drift`: how far the scores have moved from these. */
  reference?: ReferenceRows<Scores>
}

export type EvaluateOptions = StudyArrayOptions<Numbers>
export type EvaluateModelsOptions = StudyArrayOptions<ModelScores>

/** Each class's scores under its name, one array of scores a row, or one predicted class a row. */
export type ClassOutputs = ModelScores | ArrayLike<Numbers> | Labels

/** The options that do not apply to several classes, or to several labels. */
type OfRivals = 'against' | 'truePrevalence' | 'stratified'
type OfThreshold =
  keyof ChoiceOptions | 'threshold' | 'costFp' | 'costFn' | 'expectedLoss' | 'chooseOn'

export interface EvaluateMulticlassOptions
  extends MulticlassOptions,
    Omit<StudyArrayOptions<ClassOutputs>, OfRivals | OfThreshold | 'positive' | 'lowerIsPositive'> {
  /** The classes in order. Needed for one array of scores a row. */
  classes?: readonly Label[]
}

type OfRows = Pick<StudyReport, 'rows' | 'ids' | 'warnings'> & Partial<FeatureReport>

export interface MulticlassEvaluation extends Multiclass<ModelReport>, OfRows {
  groups?: MulticlassGroup[]
}

/** A column under each label's name, or one array a row. */
export type ByLabel<Values> = Readonly<Record<string, Values>> | ArrayLike<Values>

export type EvaluateMultilabelOptions = Omit<
  StudyArrayOptions<ByLabel<Numbers>, ByLabel<Labels>>,
  OfRivals
>

export interface MultilabelEvaluation extends Multilabel<ModelReport>, OfRows {
  groups?: MultilabelGroup[]
}

/** The options of `evaluateFile` that are not about files. Other rows come as tables, not paths. */
export interface EvaluateTableOptions
  extends Omit<TableOptions, (typeof NOT_IN_MEMORY)[number]>,
    Partial<Record<'chooseOn' | 'train' | 'reference', TableData>> {
  /** An earlier report, whose figures a gate can name as `baseline`. */
  baseline?: object
}

export type RocCurve = Record<'fpr' | 'tpr' | 'thresholds', Float64Array>
export type PrCurve = Record<'precision' | 'recall' | 'thresholds', Float64Array>
export type DetCurve = Record<'fpr' | 'fnr' | 'thresholds', Float64Array>
export type ConfusionCurve = Record<'thresholds' | 'tp' | 'fp' | 'tn' | 'fn', Float64Array>
export type GainCurve = Record<'share' | 'gain' | 'lift' | 'thresholds', Float64Array>

export type Evaluation = Omit<StudyReport, 'models' | 'comparisons'> & Omit<ModelReport, 'score'>

/** The functions that read scores. */
export interface ScoreMetrics {
  /**
   * The area under the ROC curve. With `maxFpr`, the McClish-standardised area up to that rate.
   * @example
   * rocAuc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]) // 0.75
   */
  rocAuc(labels: Labels, scores: Numbers, options?: RowOptions & { maxFpr?: number }): number
  /**
   * The raw area under the ROC curve up to `maxFpr`, which is at most `maxFpr`.
   * @example
   * partialAuc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], { maxFpr: 0.5 }) // 0.25
   */
  partialAuc(labels: Labels, scores: Numbers, options: RowOptions & { maxFpr: number }): number
  /**
   * 2 × ROC AUC - 1.
   * @example
   * gini([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]) // 0.5
   */
  gini(labels: Labels, scores: Numbers, options?: RowOptions): number
  /**
   * The step sum under the precision-recall curve, as in scikit-learn.
   * @example
   * averagePrecision([1, 0], [0.2, 0.9]) // 0.5
   */
  averagePrecision(labels: Labels, scores: Numbers, options?: RowOptions): number
  /**
   * The trapezoid area under the precision-recall curve, which flatters tied scores.
   * @example
   * prAuc([1, 0], [0.2, 0.9]) // 0.25
   */
  prAuc(labels: Labels, scores: Numbers, options?: RowOptions): number
  /**
   * The Kolmogorov-Smirnov statistic: the largest |tpr - fpr|.
   * @example
   * ks([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]) // 0.5
   */
  ks(labels: Labels, scores: Numbers, options?: RowOptions): number
  /**
   * Starts at (0, 0) with threshold Infinity; thresholds then descend.
   * @example
   * rocCurve([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).tpr // Float64Array.of(0, 0.5, 0.5, 1, 1)
   */
  rocCurve(labels: Labels, scores: Numbers, options?: RocCurveOptions): RocCurve
  /**
   * Thresholds ascend. The last point, precision 1 at recall 0, has none.
   * @example
   * prCurve([0, 1], [0.2, 0.9]).precision // Float64Array.of(0.5, 1, 1)
   */
  prCurve(labels: Labels, scores: Numbers, options?: CurveOptions): PrCurve
  /**
   * The detection error trade-off. Thresholds ascend.
   * @example
   * detCurve([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).fnr // Float64Array.of(0, 0.5, 0.5)
   */
  detCurve(labels: Labels, scores: Numbers, options?: CurveOptions): DetCurve
  /**
   * The confusion matrix at every distinct score, highest first.
   * @example
   * confusionCurve([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).tp // Float64Array.of(1, 1, 2, 2)
   */
  confusionCurve(labels: Labels, scores: Numbers, options?: CurveOptions): ConfusionCurve
  /**
   * At every distinct score, highest first: the share of rows flagged, of positives caught, and
   * their ratio.
   * @example
   * gainCurve([0, 1], [0.2, 0.9]).lift // Float64Array.of(2, 1)
   */
  gainCurve(labels: Labels, scores: Numbers, options?: CurveOptions): GainCurve
  /**
   * Every figure of one model, from one sort.
   * @example
   * const result = evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], { best: 'f1' })
   * result.operatingPoint.threshold // 0.35
   */
  evaluate<Given extends EvaluateOptions = None>(
    labels: Labels,
    scores: Numbers,
    options?: Only<Given, EvaluateOptions>,
  ): ModelFor<ReportFor<Evaluation, Given>, Given>
}

type HeldOptions = Omit<EvaluateOptions, keyof RowOptions>

/** The same functions, over the rows that an accumulator holds. */
export type AccumulatedMetrics = {
  [Name in Exclude<keyof ScoreMetrics, 'evaluate'>]: (
    options?: Omit<NonNullable<Parameters<ScoreMetrics[Name]>[2]>, keyof RowOptions>,
  ) => ReturnType<ScoreMetrics[Name]>
} & {
  evaluate<Given extends HeldOptions = None>(
    options?: Only<Given, HeldOptions>,
  ): ModelFor<ReportFor<Evaluation, Given>, Given>
}

/** What can be read from rows that are held, by an accumulator or a sweep. */
export interface HeldRows extends AccumulatedMetrics {
  readonly rows: number
  /**
   * The confusion matrix where a row is predicted positive when its score is at least `threshold`.
   */
  confusionAt(threshold: number, options?: RatioOptions): OperatingPoint
}

export interface SortedScores extends HeldRows {
  /** What `confusionAt` gives, by binary search. */
  at(threshold: number, options?: RatioOptions): OperatingPoint
}

export interface AccumulatorOptions extends Pick<RowOptions, 'positive'> {
  /** Bytes from `toBytes`, whose rows and positive class the accumulator starts with. */
  from?: Uint8Array | ArrayBuffer
}

/** Each is given for every batch, or for none. */
export type BatchOptions = Pick<RowOptions, 'weights'> & Pick<Columns, 'by'>

export interface Accumulator extends HeldRows {
  /** Copies a batch in. A batch that is refused changes nothing. */
  add(labels: Labels, scores: Numbers, options?: BatchOptions): Accumulator
  /** Copies in the rows of another accumulator, which stays as it is. */
  merge(other: Accumulator): Accumulator
  /** The rows as a NumPy .npz, which `createAccumulator({ from })` and the command line read. */
  toBytes(): Uint8Array<ArrayBuffer>
}

export interface Api extends ScoreMetrics {
  /**
   * The backend in use. WebAssembly starts on first use, and JavaScript takes over if it cannot.
   * @example
   * backend() // 'wasm'
   */
  backend(): BackendName
  /**
   * The confusion matrix of hard predictions, and what follows from it.
   * @example
   * confusion([0, 0, 1, 1], [0, 0, 0, 1]).recall // 0.5
   */
  confusion(labels: Labels, predictions: Labels, options?: ConfusionOptions): Confusion
  /**
   * The same, where a row is predicted positive when its score is at least `threshold`.
   * @example
   * confusionAt([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], 0.4).precision // 0.5
   */
  confusionAt(
    labels: Labels,
    scores: Numbers,
    threshold: number,
    options?: ConfusionOptions,
  ): OperatingPoint
  /**
   * Several models on the same rows, with paired tests between them if `ci` is given.
   * @example
   * const scores = { old: [0.1, 0.4, 0.35, 0.8], tuned: [0.1, 0.2, 0.7, 0.8] }
   * evaluateModels([0, 0, 1, 1], scores).models[1].rocAuc // 1
   */
  evaluateModels<Given extends EvaluateModelsOptions = None>(
    labels: Labels,
    scores: ModelScores,
    options?: Only<Given, EvaluateModelsOptions>,
  ): ReportFor<StudyReport, Given>
  /**
   * More than two classes, from scores or from predictions.
   * @example
   * const scores = { cat: [0.7, 0.2, 0.1], dog: [0.2, 0.6, 0.3], fox: [0.1, 0.2, 0.6] }
   * evaluateMulticlass(['cat', 'dog', 'fox'], scores).accuracy // 1
   */
  evaluateMulticlass<Given extends EvaluateMulticlassOptions = None>(
    labels: Labels,
    outputs: ClassOutputs,
    options?: Only<Given, EvaluateMulticlassOptions>,
  ): ReportFor<MulticlassEvaluation, Given>
  /**
   * Several labels a row, each with its own score.
   * @example
   * const labels = { cat: [1, 0, 1, 0], dog: [0, 0, 1, 1] }
   * const scores = { cat: [0.9, 0.2, 0.7, 0.4], dog: [0.1, 0.4, 0.35, 0.8] }
   * evaluateMultilabel(labels, scores).macro.rocAuc // 0.875
   */
  evaluateMultilabel<Given extends EvaluateMultilabelOptions = None>(
    labels: ByLabel<Labels>,
    scores: ByLabel<Numbers>,
    options?: Only<Given, EvaluateMultilabelOptions>,
  ): ReportFor<MultilabelEvaluation, Given>
  /**
   * The report of a file, for row objects, an object of columns or an Arrow table.
   * @example
   * const rows = [{ label: 0, score: 0.1 }, { label: 1, score: 0.8 }]
   * evaluateTable(rows, { gate: 'rocAuc>=0.9' }).passed // true
   */
  evaluateTable<Given extends EvaluateTableOptions = None>(
    data: TableData,
    options?: Only<Given, EvaluateTableOptions>,
  ): TableReportFor<Given>
  /**
   * Takes batches as they are produced, and gives the same results as one call.
   * @example
   * const bytes = createAccumulator().add([0, 0], [0.1, 0.4]).toBytes()
   * createAccumulator({ from: bytes }).add([1, 1], [0.35, 0.8]).rocAuc() // 0.75
   */
  createAccumulator(options?: AccumulatorOptions): Accumulator
  /**
   * Copies and sorts the rows once, so that each threshold then takes a binary search.
   * @example
   * const sorted = sweep([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
   * sorted.at(0.35).recall // 1
   * sorted.rocAuc() // 0.75
   */
  sweep(labels: Labels, scores: Numbers, options?: RowOptions): SortedScores
}
