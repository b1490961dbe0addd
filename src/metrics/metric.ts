import type { Finish, Summing } from './statistic.js'

/** One number that reports give. */
export interface Metric {
  title: string
  isLowerBetter?: boolean
  /** Whether it is in the units of costs, and not a rate. */
  isAmount?: boolean
  /** Whether it is a maximum over all thresholds, which is biased upwards. */
  isPeak?: boolean
  /** Whether tables show it only where `metrics` asks for it. */
  isOnRequest?: boolean
}

/** A metric that every model gets, with the sums that it is made from. */
export interface Scalar extends Metric, Summing {
  finish: Finish
}
