// The points of a sweep, and the kernels that read them in place.

export type Floats = Float64Array | Float32Array

/**
 * A block of the sweep: distinct scores, descending, with each class's total at or above them.
 * The points are 1 to `size`. Index 0 has the totals above the block, and no threshold.
 */
export interface Points {
  size: number
  thresholds: Float64Array
  tp: Float64Array
  fp: Float64Array
  costs?: { tp: Float64Array; fp: Float64Array }
  /** Set if the points are in a kernel's memory. Otherwise the JavaScript kernel is used. */
  sumAreas?: SumAreas
  /** Set likewise, if the backend has a study's kernels. */
  study?: PointKernels
}

/** Sums the points in (first, last], given both classes' totals. Each call reuses the result. */
export type SumAreas = (
  points: Points,
  first: number,
  last: number,
  positive: number,
  negative: number,
) => Areas

/** Sums over some points, in units of weight. */
export interface Areas {
  /** Twice the area between the ROC curve and its height at the start of the block. */
  doubleRoc: number
  /** Under the precision-recall curve, by steps and by trapezoids. */
  steps: number
  trapezoids: number
  /** The largest |tp × negative - fp × positive|. */
  widestGap: number
}

export interface OddsScale {
  logits?: boolean
  /**
   * What the odds are multiplied by, where the model was trained on resampled rows. NaN if unknown.
   */
  oddsFactor?: number
}

/** The kernels over points that only a study has. */
export interface PointKernels {
  /**
   * For the negatives and then the positives: the sum of their placements' distances from an
   * origin, and the sum of the squares.
   */
  sumPlacements(
    points: Points,
    first: number,
    last: number,
    negativeOrigin: number,
    positiveOrigin: number,
  ): Float64Array
  /** The log loss, the squared errors, the expected positives and the certain mistakes. */
  sumLosses(points: Points, first: number, last: number, scale: OddsScale): Float64Array
}
