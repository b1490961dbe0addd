import type { Counts } from './confusion.js'
import { criticalValue, upperTail } from './normal.js'
import { logitOf, sigmoid } from './probability.js'

export type IntervalMethod = 'delong' | 'bootstrap' | 'wilson' | 'mover' | 'logit' | 'wald' | 'log'

export interface Interval {
  method: IntervalMethod
  level: number
  lower: number
  upper: number
  standardError?: number
}

/** The normal interval, clipped to the range from `least` to 1. */
export function delongInterval(
  estimate: number,
  variance: number,
  level: number,
  least: number,
): Interval {
  const standardError = Math.sqrt(variance)
  const reach = criticalValue(level) * standardError
  return {
    method: 'delong',
    level,
    lower: Math.max(least, estimate - reach),
    upper: Math.min(1, estimate + reach),
    standardError,
  }
}

export function waldInterval(estimate: number, standardError: number, level: number): Interval {
  const reach = criticalValue(level) * standardError
  return { method: 'wald', level, lower: estimate - reach, upper: estimate + reach, standardError }
}

/** Symmetric on the log scale, on which `logError` is the standard error. */
export function logInterval(estimate: number, logError: number, level: number): Interval {
  const { lower, upper } = waldInterval(Math.log(estimate), logError, level)
  return { method: 'log', level, lower: Math.exp(lower), upper: Math.exp(upper) }
}

/** Symmetric on the logit scale, so near 1 it reaches further down than up. NaN at 0 and 1. */
export function logitInterval(estimate: number, variance: number, level: number): Interval {
  const logitError = Math.sqrt(variance) / (estimate * (1 - estimate))
  const { lower, upper } = waldInterval(logitOf(estimate), logitError, level)
  return { method: 'logit', level, lower: sigmoid(lower), upper: sigmoid(upper) }
}

/** Wilson's score interval (1927), which holds up near 0 and 1 and for few trials. */
export function wilsonInterval(hits: number, misses: number, level: number): Interval {
  const trials = hits + misses || NaN
  const square = criticalValue(level) ** 2
  const centre = (hits + square / 2) / (trials + square)
  const reach = Math.sqrt(square * ((hits * misses) / trials + square / 4)) / (trials + square)
  return {
    method: 'wilson',
    level,
    lower: hits === 0 ? 0 * trials : centre - reach,
    upper: misses === 0 ? trials / trials : centre + reach,
  }
}

type Split = [hits: number, misses: number]

function leastRatio(top: Split, bottom: Split, level: number): number {
  const [above, below] = [top, bottom].map(([hits, misses]) => hits / (hits + misses))
  if (above === 0) return 0 * below
  const { lower } = wilsonInterval(...top, level)
  const { upper } = wilsonInterval(...bottom, level)
  const [product, reach] = [above * below, lower * (2 * above - lower)]
  return (
    reach / (product + Math.sqrt(Math.max(0, product ** 2 - reach * upper * (2 * below - upper))))
  )
}

/**
 * For a ratio of two proportions, from Wilson's interval of each: MOVER-R, after Donner and Zou.
 */
function ratioInterval(top: Split, bottom: Split, level: number): Interval {
  return {
    method: 'mover',
    level,
    lower: leastRatio(top, bottom, level),
    upper: 1 / leastRatio(bottom, top, level),
  }
}

/** If negatives were reweighted, only rates within one class are binomial and get an interval. */
export function wilsonIntervals(
  { tp, fp, tn, fn }: Counts,
  level: number,
  negativeScale: number,
): Record<string, Interval> {
  const [alarms, passes] = [fp, tn].map((weight) => Math.round(weight / negativeScale))
  return {
    ...(negativeScale === 1 && {
      accuracy: wilsonInterval(tp + tn, fp + fn, level),
      precision: wilsonInterval(tp, fp, level),
      npv: wilsonInterval(tn, fn, level),
      flagRate: wilsonInterval(tp + fp, tn + fn, level),
    }),
    recall: wilsonInterval(tp, fn, level),
    specificity: wilsonInterval(passes, alarms, level),
    fpr: wilsonInterval(alarms, passes, level),
    fnr: wilsonInterval(fn, tp, level),
    positiveLikelihoodRatio: ratioInterval([tp, fn], [alarms, passes], level),
    negativeLikelihoodRatio: ratioInterval([fn, tp], [passes, alarms], level),
  }
}

function definedIn(replicates: Float64Array): Float64Array {
  return replicates.filter((value) => !Number.isNaN(value)).sort()
}

/**
 * The middle share `level` of the replicates that are not NaN. An infinite replicate makes the
 * standard error NaN.
 */
export function percentileInterval(replicates: Float64Array, level: number): Interval {
  const values = definedIn(replicates)
  function quantile(share: number): number {
    if (values.length === 0) return NaN
    // Rounded, or a place that should be whole would take a trace of the next value.
    const place = Number((share * (values.length - 1)).toFixed(9))
    const below = values[Math.floor(place)]
    const above = values[Math.ceil(place)]
    if (below === -Infinity && above === Infinity) return place % 1 < 0.5 ? below : above
    // Any share of the way to an infinite value is infinite.
    if (!Number.isFinite(above - below)) return Number.isFinite(below) ? above : below
    return below + (place % 1) * (above - below)
  }
  const mean =
    values.reduce((sum, value) => sum + (value - values[0]), 0) / values.length + values[0]
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0)
  return {
    method: 'bootstrap',
    level,
    lower: quantile((1 - level) / 2),
    upper: quantile((1 + level) / 2),
    standardError: values.length > 1 ? Math.sqrt(squares / (values.length - 1)) : NaN,
  }
}

/** This many replicates give a standard error that is good enough for the normal tail. */
const ENOUGH_FOR_TAIL = 50

/**
 * The two-sided p of a difference, given the `percentileInterval` of its replicates: 1 minus the
 * level at which that just reaches zero. So it is below 1 - `level` exactly when the interval
 * leaves zero out.
 */
export function percentileP(
  replicates: Float64Array,
  { level, lower, upper, standardError = NaN }: Interval,
): number {
  const values = definedIn(replicates)
  if (values.length === 0) return NaN
  const tails = [values, values.map((value) => -value).reverse()].map((sorted) => {
    const last = sorted.findLastIndex((value) => value <= 0)
    if (last < 0 || last === sorted.length - 1) return last < 0 ? 0 : 1
    const [below, above] = [sorted[last], sorted[last + 1]]
    const toZero = below > -Infinity ? below / (below - above) : above < Infinity ? 1 : 0.5
    return (last + toZero) / (sorted.length - 1)
  })
  // Replicates cannot show a p of 0.
  const least = Math.min(1 / values.length, (1 - level) / 2)
  // Stopping there would let Holm's adjustment over many pairs hide any lead, however large.
  if (Math.min(...tails) === 0 && values.length >= ENOUGH_FOR_TAIL && standardError > 0)
    return Math.min(least, 2 * upperTail(values[values.length >> 1] / standardError))
  const p = Math.min(1, Math.max(least, 2 * Math.min(...tails)))
  // Where an end of the interval is zero, rounding must not take p across the line.
  return lower === 0 || upper === 0 ? Math.max(p, 1 - level, Number((1 - level).toFixed(15))) : p
}
