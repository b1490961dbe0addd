// One cell's figures, and the context needed to turn them into a report.

import type { Interval } from '../metrics/interval.js'
import type { ModelPlan } from '../metrics/model.js'
import type { Settings } from '../options/settings.js'
import type { ClassCounts } from './class-counts.js'
import type { Pair } from './comparison.js'

/** Keyed by the names that the statistics give them. */
export type Figures = Record<string, number>

/** A problem, with what the whole table's sweep has fixed for all its cells. */
export interface Problem {
  score: string
  plan: ModelPlan
  /** On the scale that the scores are stored in. NaN flags nothing. */
  threshold?: number
  isReversed?: boolean
  /** Whether the scores can be read as probabilities. */
  hasProbabilities: boolean
}

/** The context for reporting a cell. It is plain data, and the same for every cell of a study. */
export interface Reading {
  settings: Settings
  problems: Problem[]
  /** The models that are compared. */
  pairs: Pair[]
  classNames: readonly string[]
}

export type Intervals = Record<string, Interval>

/** What the bootstrap gives. */
export interface Resampled {
  problems: Intervals[]
  /** For each pair of models. */
  differences: Record<string, { interval: Interval; p: number }>[]
  /** The intervals of figures over all classes or labels, such as macro averages. */
  task: Intervals
  /** Each problem's ROC AUC in every replicate, where groups are to be compared. */
  rocAucs?: Float64Array[]
}

/** The clusters that a group's replicates were drawn from. */
export interface Clustering {
  /** Exact only where they are few. */
  count: number
  designEffect: number
}

/** A cell's results that do not fit in columns of numbers. */
export interface CellObjects {
  classes?: ClassCounts[]
  resampled?: Resampled
  clustering?: Clustering
}

export interface Cell extends CellObjects {
  /** For each problem. */
  figures: Figures[]
  /** For each pair, DeLong's variance of the difference. */
  variances: number[]
}

/** Reads a cell from `line`, which has its value in each column of a division from `start` on. */
export function cellOf(
  layout: string[][],
  line: readonly number[],
  start: number,
  objects?: CellObjects,
): Cell {
  let at = start
  const figures = layout.map((names) => {
    const own: Figures = {}
    for (const name of names) own[name] = line[at++]
    return own
  })
  return { figures, variances: line.slice(at), ...objects }
}
