// A pass reads a store a span of ranges at a time. Each span is a task, which any thread may run.

import type { Span } from './ranges.js'
import type { Stored } from './store.js'
import type { Steps, Work } from './work.js'
import type { Shapes, Stores, Workspace } from './workspace.js'

/** The stages that progress is reported for, in the order in which a study runs them. */
export type Stage =
  | 'reading'
  | 'sweeping'
  | 'pairing'
  | 'resampling'
  | 'fitting'
  | 'grouping'
  | 'searching'
  | 'matching'
  | 'listing'

export interface Task<Plan, Given> {
  stored: Stored
  span: Span
  plan: Plan
  /** This span's entry in the job's `given`. */
  given: Given
  workspace: Workspace
}

/** Plans and summaries are plain data, so that they can pass between threads. */
export interface Pass<Plan = never, Summary = unknown, Given = undefined> {
  name: string
  stage: Stage
  run(task: Task<Plan, Given>): Work<Summary>
}

export interface Job<Plan, Given = undefined> {
  /**
   * `spans` picks some ranges, where not all are needed. `given` has a value for each span, in
   * their order or that of an earlier job's summaries.
   */
  inputs: { stored: Stored; plan: Plan; spans?: Span[]; given?: Given[] }[]
  /** The stores that the pass fills. Their cuts must be given. */
  shapes?: Shapes
  /** About how long it takes, as a multiple of a sweep's time. */
  effort?: number
  /** The part of its stage's progress that it covers, if the stage has several jobs. */
  share?: [from: number, to: number]
}

/** What several threads have stored. It lasts until `release`. */
export interface Holding {
  stores: Stores
  release(): void
}

export interface Outcome<Summary> extends Holding {
  /** For each input, the summary of each span, from the highest keys down. */
  summaries: Summary[][]
}

/**
 * Runs a pass, on all threads or on this one. What it stores lasts as long as the caller's work.
 */
export type Runner = <Plan, Summary, Given>(
  pass: Pass<Plan, Summary, Given>,
  job: Job<Plan, Given>,
) => Steps<Outcome<Summary>>
