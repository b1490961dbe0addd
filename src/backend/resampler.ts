// The bootstrap's kernels. assembly/resample/index.ts describes their arrays.

/** The replicates that are run at once. */
export const LANES = 4

/** Every array that a kernel is given must have come from the same resampler. */
export interface Resampler {
  /** Both start as zeros. */
  integers(length: number): Int32Array
  floats(length: number): Float64Array
  draw(state: Int32Array, counts: Int32Array, start: number, size: number): void
  accumulate(units: Int32Array, values: Float64Array, counts: Int32Array, sums: Float64Array): void
  /** `scale` multiplies the negatives' weight in the precision. */
  sumAreas(
    steps: Int32Array,
    negatives: Float64Array,
    positives: Float64Array,
    scale: number,
    areas: Float64Array,
  ): void
}
