// What an analysis is. It declares what it needs from the two passes that every study makes, the
// scan of the table and the sweep of each score, and then adds its part to the report.

import type { Floats } from '../backend/backend.js'
import type { Holding, Job, Outcome, Pass, Stage } from '../engine/pass.js'
import type { Engine } from '../engine/ranges.js'
import type { Slice } from '../engine/slices.js'
import type { Stored } from '../engine/store.js'
import type { Steps } from '../engine/work.js'
import type { Shapes, Stores, Workspace } from '../engine/workspace.js'
import type { PlottedDistribution } from '../metrics/distribution.js'
import type { ClassSizes } from '../metrics/fit.js'
import type { FloatWidth } from '../metrics/float-width.js'
import type { Model, ModelPlan } from '../metrics/model.js'
import type { RocBand } from '../metrics/roc-band.js'
import type { Settings } from '../options/settings.js'
import type { Frame } from './frame.js'
import type { GroupReport, Multiclass, Multilabel, NetBenefit, StudyReport } from './report.js'
import type { Slicing } from './slicing.js'

/** All that is known before a table is scanned, as plain data. */
export interface Setup {
  settings: Settings
  /** How many columns of scores there are, and about how many rows. */
  scores: number
  rows: number
  /** One for each column of a frame's `by`. */
  slicings?: Slicing[]
  /** Of a reference: for each of the main table's slicings, its place among these, or why it has none. */
  segmentPlaces?: (number | 'periods' | { lacks: string })[]
  /** For each column of scores, whether a lower one means positive. */
  reversed?: boolean[]
  /** The covariates' names, and those of columns that were passed over for holding lists. */
  features?: string[]
  compoundFeatures?: string[]
  /** Set where only ids are scanned, for a join: how many ranges both tables are cut into. */
  joinRanges?: number
}

/** What the scan of a table has found. */
export interface Scanned extends Holding {
  setup: Setup
  /** For each analysis that is wanted, what each thread collected. */
  collected: unknown[][]
  rows: number
  /** The number of each frame's first row. */
  firstRows: Float64Array
  scores: { name: string; floatWidth: FloatWidth }[]
  /** With two classes, the positive one and how many of its rows weigh nothing. With more, all of them, or the labels' names. */
  positiveLabel: string
  weightlessPositives: number
  /** With clusters: how many times as much each class's figures may vary as if its rows were independent. */
  designEffects?: ClassSizes
  classNames: string[]
}

export interface NamedModel extends Model {
  score: string
  /** Its thresholds are then those of its negated scores. */
  isReversed?: boolean
  /** In findings: its scores' width, and whether the options hold a threshold for it. */
  floatWidth?: FloatWidth
  isThresholdGiven?: boolean
  distribution?: PlottedDistribution
  /** With `netBenefit` and plots: enough points to draw the decision curve. */
  decisionCurve?: NetBenefit[]
  /** From the bootstrap, with plots. */
  rocBand?: RocBand
  /** The rule that its threshold was chosen by, where that is not the plan's. */
  choice?: ModelPlan['choice']
}

/** A table that has been scanned and swept. */
export interface Study<Table extends Scanned = Scanned> {
  table: Table
  /** Those of the scan and of the sweep, by name. */
  stores: Stores
  /** For each column of scores: its rows, what was computed from them, and how. */
  stored: Stored[]
  models: NamedModel[]
  plans: ModelPlan[]
  /** For each analysis that is wanted, what it folded from each column of scores. */
  folded: unknown[][]
  /** Other rows that the same models have scored. */
  chosenOn?: Study<Table>
  training?: Study<Table>
  /** The earlier rows that drift is measured from. They are scanned, but not swept as models. */
  reference?: Table
  /** What was found before the table was scanned. */
  warnings?: string[]
}

/** A fold over the frames that one thread is given. */
export interface Collector<Collected> {
  add(frame: Frame): void
  /** Scored rows that a join found no label for. Their classes are all 0, and no other figure counts them. */
  addUnlabelled?(frame: Frame): void
  finish?(): Collected
}

/** A fold over the rows of a sweep, in no particular order. */
export interface RowFold<Summary> {
  /** `placements` are as in src/engine/placements.ts. */
  of(rows: Slice, rider: Floats, placements: () => Float64Array): Summary
  join(left: Summary, right: Summary): Summary
}

export interface Sweeping {
  setup: Setup
  /** Which column of scores is being swept. */
  score: number
  plan: ModelPlan
  firstRows: Float64Array
  workspace: Workspace
}

/** What an analysis concludes from, and writes to. */
export interface Conclusion<Collected = unknown, Folded = unknown> {
  study: Study
  settings: Settings
  collected: Collected[]
  folded: Folded[]
  /** The place of this analysis's rider among those of each score. */
  rider: number
  engine: Engine
  /** The most bytes that a result may take, beside the stores. */
  resultBytes: number
  report: StudyReport & { multiclass?: Multiclass; multilabel?: Multilabel }
  /** Adds a warning, about one model if `model` is given. A false condition in its place adds nothing. */
  warn(warning: string | false | null | undefined, model?: number): void
  /** Runs a pass on all threads. What it stores lasts as long as the report. */
  run<Plan, Summary, Given>(
    pass: Pass<Plan, Summary, Given>,
    job: Job<Plan, Given>,
  ): Steps<Outcome<Summary>>
  /** Lets signals in during long work on this thread. */
  pause(stage: Stage, fraction: number): Steps
  /** Offers every group, for a caller that writes them out as they come. */
  listGroups(groups: () => Iterable<GroupReport>): void
}

export interface Analysis<Collected = unknown, Folded = unknown> {
  isWanted(setup: Setup): boolean
  /** The stores that its collector fills during the scan. */
  scanStores?(setup: Setup): Shapes
  collect?(setup: Setup, workspace: Workspace): Collector<Collected>
  /** Gives a column that rides along with every score. */
  rider?(setup: Setup): (frame: Frame) => Floats
  /** The stores that its fold fills during the sweep. */
  sweepStores?(setup: Setup, rows: number): Shapes
  foldRows?(sweeping: Sweeping): RowFold<Folded>
  /** Those that it runs itself, so that other threads can find them by name. */
  passes?: Pass<never, unknown, never>[]
  // biome-ignore lint/suspicious/noConfusingVoidType: only one that runs passes has steps
  conclude(conclusion: Conclusion<Collected, Folded>): Steps | void
}
