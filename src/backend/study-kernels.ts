// The kernels that only a study needs. Each has a JavaScript twin beside its caller, for backends
// that lack them. A result is a view that the next call may overwrite.

import type { Floats, OddsScale, PointKernels, Points } from './points.js'

/** A column as it is held in memory: in the fewest bytes that change none of its values. */
export type HeldColumn = Floats | Uint32Array | Uint16Array

/** Each cell's block of points, in shared arrays. Cell c has those in (firsts[c], lasts[c]]. */
export interface CellBlocks {
  points: Points
  firsts: Int32Array
  lasts: Int32Array
}

/** The log odds are `offset + slope * x`. */
export interface FitLine {
  offset: number
  slope: number
}

/** Weighted sums: the log loss, the residual times 1 and x, and the variance times 1, x and x². */
export type FitSums = [loss: number, r: number, rx: number, v: number, vx: number, vxx: number]

/** This many rows' standings fit the first-level cache. */
export const STANDING_ROWS = 1024

/** For up to STANDING_ROWS rows, how each row's true class compares with the others. */
export interface Standings {
  /** The row's true class, its score, and how many classes are ahead of it. */
  label: Float64Array
  own: Float64Array
  ahead: Float64Array
  /** The likeliest class, which is the first of any that tie, and its score. */
  likeliest: Float64Array
  highest: Float64Array
  /** The sum of the scores, or NaN if one is negative. */
  mass: Float64Array
  /** The squared errors, summed over the classes. */
  squares: Float64Array
  /** Takes in the scores of the class with this index. */
  add(scores: Floats, index: number): void
}

/** Each row's bin, and how far apart two bins lie in a table. */
export interface Binned {
  bins: Uint8Array
  stride: number
}

export interface StudyKernels extends PointKernels {
  /** Narrows a column that the backend has just partitioned or placed, as `HeldColumn` says. */
  narrow(column: Float64Array): HeldColumn
  /**
   * Numbers the distinct keys in the backend's columns: for each row its number, and for each
   * number its first row.
   */
  numberKeys(rows: number): { members: Int32Array; firsts: Int32Array }
  /** Adds to each cell's count of negatives, and of positives. */
  tallyCells(cells: Floats, negatives: number, into: Float64Array): void
  /**
   * Splits the last sort's unweighted rows by cell. `above` has each cell's two counts, and gains
   * these rows.
   */
  deal(cells: Floats, negatives: number, above: Float64Array): CellBlocks
  /** The placements of the rows of the last sweep, and of those last dealt. */
  placeRows(negatives: number, rows: number): Float64Array
  placeInCells(negatives: number, rows: number): Float64Array
  /**
   * Unpacks placements into `table`, with a column for each model. The keys in the backend's
   * columns must be the rows' numbers, from `first` on.
   */
  spreadPlacements(
    values: Floats,
    negatives: number,
    models: number,
    first: number,
  ): { table: Float64Array; classes: Int32Array }
  /** Each score's logit minus `centre`, or NaN if its probability is 0 or 1. */
  logitsOf(scores: Floats, scale: OddsScale, centre: number): Float64Array
  /** A Newton step's sums for rows of one class. `xs` must be the last result of `logitsOf`. */
  sumFit(
    xs: Float64Array,
    weights: Floats | undefined,
    rows: [start: number, end: number],
    label: number,
    line: FitLine,
  ): FitSums
  /** For each of `count` codes, the sum of its rows' values. */
  sumByCode(codes: Floats, values: Float64Array, count: number): Float64Array
  /** Writes `bins[n]` for each value that has reached n of the ascending `bounds`. */
  binValues(values: Floats, bounds: Float64Array, bins: Uint8Array, into: Uint8Array): void
  /**
   * Adds each row's weight, or 1, at the index from its bins and slot. The table may take 12 MB.
   */
  addToTable(
    table: Float64Array,
    first: Binned,
    second: Binned,
    slots: Uint8Array,
    weights?: Floats,
  ): void
  standings: Standings
}
