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
import { type Interval, wilsonInterval } from './interval.js'
import { logitLoss, type ScoreScale, toLogit, toProbability } from './probability.js'
import { ROUNDING } from './rounding.js'

/** As in scikit-learn, no probability counts as nearer than this to 0 or 1 in the log loss. */
const LEAST_PROBABILITY = Number.EPSILON

export interface CalibrationPlan extends ScoreScale {
  bins: number
  binning: 'quantile' | 'uniform'
  /** Of each bin's interval. Without it, or with weights, they have none. */
  level?: number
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
  /** Of a logistic fit of the label on the logit. Below 1, the probabilities are too extreme. */
  slope: number
  /** Of that fit with the slope held at 1. Below 0, the probabilities are too high. */
  intercept: number
  /** The positives, over the sum of the probabilities. */
  observedOverExpected: number
  /** The log loss, over that of giving every row the prevalence. */
  normalizedEntropy: number
  /** With `ci`, unless rows are weighted or clustered. */
  intervals?: Record<'slope' | 'intercept' | 'observedOverExpected', Interval>
  /** The weight of the rows that were given no chance of their true class. */
  certainMistakes: number
  /** The weight of the rows whose probability is 0 or 1, which the slope and intercept leave out. */
  certainRows: number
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

/** The log loss of giving every row the prevalence. NaN with one class. */
export function entropyOf({ positive, negative }: Pick<Totals, 'positive' | 'negative'>): number {
  const total = positive + negative
  return -(positive * Math.log(positive / total) + negative * Math.log(negative / total)) / total
}

type Loss = (score: number, isPositive: boolean) => number

function lossesOf(scale: ScoreScale): Record<'logLoss' | 'brier' | 'certainMistakes', Loss> {
  const [probabilityOf, logitAt] = [toProbability(scale), toLogit(scale)]
  const chance: Loss = (score, isPositive) =>
    isPositive ? probabilityOf(score) : 1 - probabilityOf(score)
  const brier: Loss = (score, isPositive) => (1 - chance(score, isPositive)) ** 2
  // The sigmoid of a large logit rounds to 1, so these losses come from the logit itself.
  if (scale.logits) {
    return {
      logLoss: (score, isPositive) => logitLoss(isPositive ? logitAt(score) : -logitAt(score)),
      brier,
      certainMistakes: (score, isPositive) => +(score === (isPositive ? -Infinity : Infinity)),
    }
  }
  return {
    logLoss: (score, isPositive) => surprise(chance(score, isPositive)),
    brier,
    certainMistakes: (score, isPositive) => +(chance(score, isPositive) === 0),
  }
}

function lossFold(loss: Loss, divisor: number): Fold<number> {
  function lossIn({ size, thresholds, tp, fp }: Points): number {
    let sum = 0
    for (let point = 1; point <= size; point++) {
      const score = thresholds[point]
      if (tp[point] > tp[point - 1]) sum += (tp[point] - tp[point - 1]) * loss(score, true)
      if (fp[point] > fp[point - 1]) sum += (fp[point] - fp[point - 1]) * loss(score, false)
    }
    return sum
  }
  return summing(lossIn, (sum) => sum / divisor)
}

function expectedPositives(
  { thresholds, tp, fp }: Points,
  first: number,
  last: number,
  probabilityOf: (score: number) => number,
): number {
  let sum = 0
  for (let point = first, before = tp[first - 1] + fp[first - 1]; point <= last; point++) {
    const flagged = tp[point] + fp[point]
    sum += (flagged - before) * probabilityOf(thresholds[point])
    before = flagged
  }
  return sum
}

function binsFold(plan: CalibrationPlan, total: number): Fold<BinSums[], BinSums[]> {
  const { bins, binning } = plan
  const probabilityOf = toProbability(plan)
  function binsIn(points: Points): BinSums[] {
    const { size, thresholds, tp, fp } = points
    const probabilityAt = (point: number) => probabilityOf(thresholds[point])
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
        expected: expectedPositives(points, first, last, probabilityOf),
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
  const losses = lossesOf(plan)
  const level = totals.weighted ? undefined : plan.level
  const meanLoss = (loss: Loss, divisor = total) =>
    plan.binsOnly ? undefined : lossFold(loss, divisor)
  const folds = together({
    logLoss: meanLoss(losses.logLoss),
    brier: meanLoss(losses.brier),
    certainMistakes: meanLoss(losses.certainMistakes, 1),
    bins: binsFold(plan, total),
  })
  return mapped(folds, ({ bins, logLoss = NaN, brier = NaN, certainMistakes = NaN }) => ({
    logLoss,
    brier,
    ece:
      bins.reduce((sum, { positive, expected }) => sum + Math.abs(positive - expected), 0) / total,
    // These two take further passes, in src/analyses/calibration-fit.ts.
    slope: NaN,
    intercept: NaN,
    observedOverExpected: totals.positive / bins.reduce((sum, { expected }) => sum + expected, 0),
    normalizedEntropy: logLoss / entropyOf(totals),
    certainMistakes,
    certainRows: NaN,
    reliability: bins.map(({ lower, upper, weight, positive, expected }) => ({
      lower,
      upper,
      weight,
      meanProbability: expected / weight,
      observedRate: positive / weight,
      ...(level !== undefined && { interval: wilsonInterval(positive, weight - positive, level) }),
    })),
  }))
}
