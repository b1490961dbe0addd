import type { Fold, Totals } from './fold.js'

/** A figure that every model gets: one number, from one fold over its sweep. */
export interface Scalar {
  /** Its line in the ranking table. */
  title: string
  isLowerBetter?: boolean
  fold(totals: Totals): Fold<number>
}
