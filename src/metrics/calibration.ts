// Whether the scores can be read as probabilities.

import type { Points } from '../backend/backend.js'
import {
  type Fold,
  inSmallBlocks,
  lastPointWhere,
  mapped,
  summing,
  type Totals,
  together,
} from './fold.js'
import type { Interval } from './interval.js'
import { shifted } from './prior.js'
import { ROUNDING } from './rounding.js'

/** As in scikit-learn, no probability counts as nearer than this to 0 or 1 in the log loss. */
const LEAST_PROBABILITY = Number.EPSILON

export interface CalibrationPlan {
  bins: number
  binning: 'quantile' | 'uniform'
  oddsFactor: number
  /** A plot needs only the bins, and the losses cost far more. They are then NaN. */
  binsOnly?: boolean
}

export interface ReliabilityBin {
  /** The lowest and highest probability in the bin. */
  lower: number
  upper: number
  weight: number
  meanProbability: number
  observedRate: number
  /** Of the observed rate, for error bars. */
  interval?: Interval
}

export interface Calibration {
  logLoss: number
  brier: number
  /** The expected calibration error: the mean gap between the two rates, by weight. */
  ece: number
  /** The weight of the rows that were given no chance of their true class. */
  certainMistakes: number
  /** From the lowest probabilities up. Empty bins are left out. */
  reliability: ReliabilityBin[]
}

interface BinSums {
  bin: number
  lower: number
  upper: number
  weight: number
  positive: number
  expected: number
}

export function surprise(probability: number): number {
  return -Math.log(Math.min(1 - LEAST_PROBABILITY, Math.max(LEAST_PROBABILITY, probability)))
}

/** Adds up `loss` of the probability that each row's true class was given. */
function lossFold(
  loss: (probability: number) => number,
  oddsFactor: number,
  divisor: number,
): Fold<number> {
  function lossIn({ size, thresholds, tp, fp }: Points): number {
    let sum = 0
    for (let point = 1; point <= size; point++) {
      const probability = shifted(thresholds[point], oddsFactor)
      if (tp[point] > tp[point - 1]) sum += (tp[point] - tp[point - 1]) * loss(probability)
      if (fp[point] > fp[point - 1]) sum += (fp[point] - fp[point - 1]) * loss(1 - probability)
    }
    return sum
  }
  return summing(lossIn, (sum) => sum / divisor)
}

function expectedPositives(
  { thresholds, tp, fp }: Points,
  first: number,
  last: number,
  oddsFactor: number,
): number {
  let sum = 0
  for (let point = first, before = tp[first - 1] + fp[first - 1]; point <= last; point++) {
    const flagged = tp[point] + fp[point]
    sum += (flagged - before) * shifted(thresholds[point], oddsFactor)
    before = flagged
  }
  return sum
}

function binsFold(
  { bins, binning, oddsFactor }: CalibrationPlan,
  total: number,
): Fold<BinSums[], BinSums[]> {
  function binsIn(points: Points): BinSums[] {
    const { size, thresholds, tp, fp } = points
    const probabilityAt = (point: number) => shifted(thresholds[point], oddsFactor)
    const flaggedAt = (point: number) => tp[point] + fp[point]
    // A tie goes whole to the bin that its middle lies in. A uniform bin holds its upper edge.
    function binOf(point: number): number {
      const middle = total - flaggedAt(point - 1) - (flaggedAt(point) - flaggedAt(point - 1)) / 2
      const place =
        binning === 'uniform'
          ? probabilityAt(point) * bins * (1 - Number.EPSILON)
          : (middle / total - ROUNDING) * bins
      return Math.max(1, Math.ceil(place))
    }
    const found: BinSums[] = []
    // Scores that are not probabilities may fall in any number of bins, and are not reported.
    for (let first = 1; first <= size && found.length <= bins; ) {
      const bin = binOf(first)
      const last = Math.max(
        first,
        lastPointWhere(points, (point) => binOf(point) >= bin),
      )
      found.push({
        bin,
        lower: probabilityAt(last),
        upper: probabilityAt(first),
        weight: flaggedAt(last) - flaggedAt(first - 1),
        positive: tp[last] - tp[first - 1],
        expected: expectedPositives(points, first, last, oddsFactor),
      })
      first = last + 1
    }
    return found
  }
  function join(upper: BinSums[], lower: BinSums[]): BinSums[] {
    const [last, first] = [upper[upper.length - 1], lower[0]]
    if (last.bin !== first.bin) return [...upper, ...lower].slice(0, bins + 1)
    const weight = last.weight + first.weight
    const both = {
      ...last,
      lower: first.lower,
      weight,
      positive: last.positive + first.positive,
      expected: last.expected + first.expected,
    }
    return [...upper.slice(0, -1), both, ...lower.slice(1)]
  }
  return inSmallBlocks({ of: binsIn, join, finish: (found) => found.toReversed() })
}

export function calibrationFold(plan: CalibrationPlan, totals: Totals): Fold<Calibration> {
  const total = totals.positive + totals.negative
  const meanLoss = (loss: (probability: number) => number, divisor = total) =>
    plan.binsOnly ? undefined : lossFold(loss, plan.oddsFactor, divisor)
  const folds = together({
    logLoss: meanLoss(surprise),
    brier: meanLoss((probability) => (1 - probability) ** 2),
    certainMistakes: meanLoss((probability) => +(probability === 0), 1),
    bins: binsFold(plan, total),
  })
  return mapped(folds, ({ bins, logLoss = NaN, brier = NaN, certainMistakes = NaN }) => ({
    logLoss,
    brier,
    ece:
      bins.reduce((sum, { positive, expected }) => sum + Math.abs(positive - expected), 0) / total,
    certainMistakes,
    reliability: bins.map(({ lower, upper, weight, positive, expected }) => ({
      lower,
      upper,
      weight,
      meanProbability: expected / weight,
      observedRate: positive / weight,
    })),
  }))
}
