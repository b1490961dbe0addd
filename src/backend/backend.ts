// The kernels that exist twice, in WebAssembly and in JavaScript. Each works on at most MAX_ROWS
// rows, in scratch memory: a result is a view that the next call may overwrite.

import type { Floats, Points } from './points.js'
import type { Resampler } from './resampler.js'
import type { StudyKernels } from './study-kernels.js'

export type BackendName = 'wasm' | 'js'

export const MAX_ROWS = 1 << 18
export const MAX_CUTS = 2047

/** The columns that the kernels read. */
export const FIELDS = ['keys', 'weights', 'costs'] as const
export type Field = (typeof FIELDS)[number]

export interface Columns {
  /** 1 for a positive row, 0 for a negative one. */
  classes: Uint8Array
  /** What rows are partitioned and sorted by. Usually that is the score. */
  keys: Floats
  weights?: Floats
  /** What the row costs when it is classed wrongly, times its weight. */
  costs?: Floats
}

/** A compensated sum: the running total, and its rounding error. */
export interface Sum {
  value: number
  error: number
}

/** What some rows add up to. Without weights, `fp` and `tp` count rows. */
export interface Tally {
  negatives: number
  positives: number
  fp: Sum
  tp: Sum
  fpCost: Sum
  tpCost: Sum
}

/** The rows now in a backend's columns: first the negatives, then the positives. */
export interface Loaded {
  negatives: number
  positives: number
  fields: readonly Field[]
  /** Whether the keys are in `narrowKeys` instead. */
  isNarrow?: boolean
}

export interface Backend {
  readonly name: BackendName
  readonly columns: Readonly<Record<Field, Float64Array>>
  /** Where float32 keys can stay at four bytes. Without it, they are widened. */
  readonly narrowKeys?: Float32Array
  /**
   * Copies rows into `columns`, grouped by slot, and returns where each slot starts and the last
   * one ends. A row's slot is 2 × (cuts at or below its key) + class; `cuts` ascend and are
   * distinct. Returns undefined if a key is NaN. `isNarrow` sends float32 keys to `narrowKeys`.
   */
  partition(rows: Columns, cuts: Float64Array, isNarrow?: boolean): Uint32Array | undefined
  /** Groups one more column of the rows just partitioned, as the others were. */
  place(values: Floats): Float64Array
  /** Adds rows `start` to `end` of a column to `sum`. */
  addUp(sum: Sum, field: Field, start: number, end: number): void
  /** The first `rows` keys of `columns`, in descending order. */
  sort(rows: number): Float64Array
  /** For each place in the last sort or sweep, the row that it came from. */
  readonly order: Uint32Array
  sweep(loaded: Loaded, above: Tally): Points
  /**
   * Keeps the last sweep's points where the curve turns, apart from its last point. Moves them to
   * the front, and returns their number.
   */
  keepTurns(size: number): number
  /** Twice the pairs that a positive wins, plus those tied. Undefined if a sweep is quicker. */
  countPairs(loaded: Loaded): number | undefined
  /** The same by weight. A backend without this kernel sweeps instead. */
  weighPairs?(loaded: Loaded): number | undefined
  /**
   * The sum of the precisions at unweighted positives. `through` counts these rows and those above.
   */
  sumPrecisions?(loaded: Loaded, through: Tally): number | undefined
  readonly study?: StudyKernels
  /** Starts a bootstrap kernel of its own. A backend without one gets the JavaScript kernel. */
  createResampler?(): Resampler
  /** A second backend of this kind, for work that must not disturb this one's results. */
  spare(): Backend
}
