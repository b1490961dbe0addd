// The bootstrap's kernel. It takes a list of rows, and for each adds its value times its count in
// each replicate to one of eight totals. Totals 0 and 1 are the negatives and the positives that
// the areas are made from.

export const MAX_RESAMPLED_ROWS = 4096
export const MAX_REPLICATES = 1024

/** A row's code is the index of its total, plus any of these flags. */
export const OPENS_TIE = 8
/** ENDS_STEP marks a positive whose score is unique, and ENDS_TIE the last row of a tie. */
export const ENDS_STEP = 16
export const ENDS_TIE = 32

/** The indices in `sums`, after the eight totals, of each class's total above the current score. */
export const FP_BEFORE = 8
export const TP_BEFORE = 9
/** For ROC AUC: the sum of each gain in positives, times the negatives above plus at or above. */
export const LOST = 10
/** For average precision: the sum of each gain in positives, times the precision. */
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
