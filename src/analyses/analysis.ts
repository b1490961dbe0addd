// What an analysis is. It declares what it needs from the scan of the table, and once every score
// has been swept it adds its part to the report.

import type { Holding, Pass, Runner, Stage } from '../engine/pass.js'
import type { Engine } from '../engine/ranges.js'
import type { Stored } from '../engine/store.js'
import type { Steps } from '../engine/work.js'
import type { Shapes, Workspace } from '../engine/workspace.js'
import type { Cell } from '../estimate/cell.js'
import type { Design } from '../estimate/design.js'
import type { Estimates } from '../estimate/estimate.js'
import type { Frame } from '../estimate/frame.js'
import type { MainFigures, TaskReport } from '../estimate/report.js'
import type { SearchedColumn } from '../input/searched.js'
import type { PlottedDistribution } from '../metrics/distribution.js'
import type { ClassSizes } from '../metrics/fit.js'
import type { FloatWidth } from '../metrics/float-width.js'
import type { Folded, ModelPlan } from '../metrics/model.js'
import type { NetBenefit } from '../metrics/net-benefit.js'
import type { Recalibration } from '../metrics/probability.js'
import type { RocBand } from '../metrics/roc-band.js'
import type { Vertex } from '../metrics/vertex.js'
import type { Settings } from '../options/settings.js'
import type { Listed } from './groups/listed.js'
import type { Slicing } from './groups/slicing.js'
import type { GroupReport, ModelReport, StudyReport } from './report.js'

/** All that is known before a table is scanned, as plain data. */
export interface Setup extends Omit<Design, 'divisions'> {
  /** One for each column of a frame's `by`. */
  slicings?: Slicing[]
  /** For each slicing, the groups that are swept with the whole table, if any are. */
  listed?: (Listed | undefined)[]
  /** For a reference table: where each main slicing is in `slicings`, or why it is absent. */
  slicingPlaces?: (number | 'periods' | { lacks: string })[]
  /** For each column of scores, whether a lower one means positive. */
  reversed?: boolean[]
  /** The features' names, and those of columns that were passed over for holding lists. */
  features?: string[]
  compoundFeatures?: string[]
  /** The columns that `find` searches. `shown` is for `mistakes`, and `filters` for `where`. */
  searched?: SearchedColumn[]
  shown?: string[]
  filters?: string[]
  /** Set where only ids are scanned, for a join: how many ranges both tables are cut into. */
  joinRanges?: number
  /** How many further columns the join brings over from the table of labels. */
  carried?: number
}

/** What the scan of a table has found. */
export interface Scanned extends Holding {
  setup: Setup
  /** For each analysis that is wanted, what each thread collected. */
  collected: unknown[][]
  rows: number
  /** The number of each frame's first row. */
  firstRows: Float64Array
  /** Like `firstRows` and `rows`, but these also count the rows that were left out. */
  firstRowsRead?: Float64Array
  rowsRead?: number
  scores: { name: string; floatWidth: FloatWidth }[]
  /** With two classes: the positive one's name, and how many of its rows have zero weight. */
  positiveLabel: string
  weightlessPositives: number
  /** With clusters: each class's variance, as a multiple of that for independent rows. */
  designEffects?: ClassSizes
  classNames: string[]
}

/** What plots and prose need of a problem, beyond its report. */
export interface NamedModel extends Omit<Folded, 'chosen'>, MainFigures {
  score: string
  /** Undefined where the scores are not probabilities, and no threshold was given or chosen. */
  flagged?: Vertex
  variance?: number
  /** Set if lower scores mean positive. Its thresholds are then on the negated scores. */
  isReversed?: boolean
  /** These two are set only in findings. */
  floatWidth?: FloatWidth
  isThresholdGiven?: boolean
  distribution?: PlottedDistribution
  /** With `netBenefit` and plots: enough points to draw the decision curve. */
  decisionCurve?: NetBenefit[]
  /** On the rows of `chooseOn`: the map that was fitted there. */
  recalibration?: Recalibration | null
  /** From the bootstrap, with plots. */
  rocBand?: RocBand
  /** The rule that its threshold was chosen by, where that is not the plan's. */
  choice?: ModelPlan['choice']
}

/** A table that has been scanned and swept. */
export interface Study<Table extends Scanned = Scanned> {
  table: Table
  /** One of each for every column of scores: its stored rows, its figures and its plan. */
  stored: Stored[]
  models: NamedModel[]
  plans: ModelPlan[]
  whole: Cell
  /** Each slicing's listed groups, if the thresholds were known before the main sweep. */
  listed?: Estimates[]
  /** The tables of `chooseOn` and `train`, which the same models have scored. */
  chosenOn?: Study<Table>
  training?: Study<Table>
  /** The earlier rows that drift is measured from. They are scanned, but not swept as models. */
  reference?: Table
  /** Warnings that arose before the table was scanned. */
  warnings?: string[]
}

/** A fold over the frames that one thread is given. */
export interface Collector<Collected> {
  add(frame: Frame): void
  /** Takes scored rows that a join found no label for. Their classes are all 0. */
  addUnlabelled?(frame: Frame): void
  finish?(): Collected
}

/** What an analysis concludes from, and writes to. */
export interface Conclusion<Collected = unknown> {
  study: Study
  settings: Settings
  collected: Collected[]
  engine: Engine
  /** The most bytes that a result may take, beside the stores. */
  resultBytes: number
  /** Until the last analysis, `models` also holds the classes or labels. */
  report: StudyReport & TaskReport<ModelReport>
  /** The whole table's figures, to which the bootstrap adds its intervals. */
  whole: Cell
  /** Adds a warning, about one model if `model` is given. A falsy `warning` is ignored. */
  warn(warning: string | false | null | undefined, model?: number): void
  /** Runs a pass on all threads. What it stores lasts as long as the report. */
  run: Runner
  /** Keeps what this thread has stored for as long as the report. */
  hold<Held extends Pick<Holding, 'release'>>(held: Held): Held
  /** Lets signals in during long work on this thread. */
  pause(stage: Stage, fraction: number): Steps
  /** Offers every group, for a caller that writes them out as they come. */
  listGroups(groups: () => Iterable<GroupReport>): void
}

export interface Analysis<Collected = unknown> {
  isWanted(setup: Setup): boolean
  /** The stores that its collector fills during the scan. */
  scanStores?(setup: Setup): Shapes
  collect?(setup: Setup, workspace: Workspace): Collector<Collected>
  /** Refuses work that is out of bounds, before any analysis has concluded. */
  check?(conclusion: Conclusion<Collected>): Steps
  /** The passes that it runs, listed so that other threads can find them by name. */
  passes?: Pass<never, unknown, never>[]
  // biome-ignore lint/suspicious/noConfusingVoidType: only one that runs passes has steps
  conclude(conclusion: Conclusion<Collected>): Steps | void
}
