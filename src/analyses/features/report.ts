// The features' part of a report. These keys are public.

import type { Quantiles } from '../../metrics/distribution.js'
import type { Stability } from '../../metrics/psi.js'

export type ByClass = Record<'positive' | 'negative', number>

export interface Level {
  level: string
  rows: number
  /** With labels. */
  positiveRate?: number
}

export interface FeatureDrift extends Stability {
  /** For a numeric column. */
  ks?: number
  /** The share of the reference's rows that lack a value. */
  missingRate: number
}

interface AnyFeature {
  column: string
  /** Rows that lack a value. */
  missing: number
  /** With labels: the share of each class that lacks a value. */
  missingRate?: ByClass
  drift?: FeatureDrift
}

/** Its figures are over the rows that have a number. */
export interface NumericFeature extends AnyFeature {
  kind: 'numeric'
  distinct: number
  mean: number
  /** The sample standard deviation, which divides by n - 1. */
  standardDeviation: number
  quantiles: Quantiles
  /** The rows in each bin, which lies between two neighbouring `edges`. */
  histogram: number[]
  edges: number[]
  /** Rows more than 1.5 interquartile ranges outside the quartiles. */
  outliers: number
  /** With labels: the column's ROC AUC as a score. Below 0.5, lower values go with positives. */
  rocAuc?: number
  /** Where some rows hold no finite number, and are not missing either. */
  words?: { rows: number; commonest: Level[] }
}

export interface CategoricalFeature extends AnyFeature {
  kind: 'categorical'
  /** How many distinct levels there are. */
  levels: number
  /** The 20 commonest levels, or all if there are fewer. */
  commonest: Level[]
  /** The levels with under 1% of the rows, commonest first, up to 1,000. */
  rareLevels: string[]
  /** How many rare levels there are, and how many rows they hold. */
  rare: { levels: number; rows: number }
}

export type Feature = NumericFeature | CategoricalFeature

export interface Correlation {
  a: string
  b: string
  /** Pearson's, over the rows that have both. */
  r: number
}

export interface MissingPattern {
  /** The columns that these rows lack. Empty for the complete rows. */
  columns: string[]
  rows: number
}

/** The counts by class need labels, and those of the training rows need `train`. */
export interface Duplicates {
  /** The columns that are compared: all the features, or with `train` those that both have. */
  columns: string[]
  /** Rows that equal an earlier row. */
  repeated: number
  /** Rows that equal an earlier row of their own class. */
  repeatedByClass?: ByClass
  /** Rows that equal a training row. */
  inTraining?: number
  inTrainingByClass?: ByClass
  repeatedInTraining?: number
  repeatedInTrainingByClass?: ByClass
}

/** Something in the data that needs a look. `problem` and `remedy` also form a warning. */
export interface FeatureFinding {
  kind:
    | 'leak'
    | 'inTraining'
    | 'repeated'
    | 'notAtRandom'
    | 'drift'
    | 'words'
    | 'nearCopy'
    | 'constant'
    | 'id'
    | 'time'
    | 'rareLevels'
    | 'heavyTail'
    | 'unchecked'
  /** Whether it puts a model's figures in doubt. The others are advice. */
  serious: boolean
  columns: string[]
  problem: string
  remedy: string
}

export interface FeatureReport {
  /** The serious ones come first. */
  featureFindings: FeatureFinding[]
  features: Feature[]
  /** The strongest first, up to 10,000. A pair whose r is undefined is left out. */
  correlations: Correlation[]
  /** The commonest first, up to 100. */
  missingPatterns: MissingPattern[]
  duplicates: Duplicates
}
