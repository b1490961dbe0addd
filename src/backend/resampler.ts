// The bootstrap's kernel. It takes a list of rows, and for each adds its value times its count in
// each replicate to one of eight totals. Totals 0 and 1 are the negatives and the positives that the
// areas are made from.

export const MAX_RESAMPLED_ROWS = 4096
export const MAX_REPLICATES = 1024

/** A row's code is the number of its total, plus any of these. */
export const OPENS_TIE = 8
/** The last row of a score that only positives have, and of one that both classes have. */
export const ENDS_STEP = 16
export const ENDS_TIE = 32

/** Where `sums` has, after the eight totals, both classes' totals before the current score. */
export const FP_BEFORE = 8
export const TP_BEFORE = 9
/** Over the scores: the gain in positives, times the negatives above plus those at or above. */
export const LOST = 10
/** The gain in positives, times the precision. */
export const PRECISE = 11
export const SUM_COUNT = 12

export interface Resampler {
  /** For each row: a hash of it or of its cluster, its weight or cost, and its code. */
  units: Int32Array
  values: Float64Array
  codes: Uint8Array
  /** One random number for each pair of replicates. */
  salts: Int32Array
  /** For each replicate, what the negatives are multiplied by in its precision. */
  scales: Float64Array
  /** Each holds a number for each replicate, which `resample` adds to. */
  sums: Float64Array[]
  resample(rows: number, replicates: number): void
}
