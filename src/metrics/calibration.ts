// Whether the scores can be read as probabilities.

import type { Points } from '../backend/backend.js'
import { type Fold, mapped, summing, type Totals, together } from './fold.js'
import { shifted } from './prior.js'

/** As in scikit-learn, no probability counts as nearer than this to 0 or 1 in the log loss. */
export const LEAST_PROBABILITY = Number.EPSILON

export interface CalibrationPlan {
  bins: number
  binning: 'quantile' | 'uniform'
  oddsFactor: number
}

export interface ReliabilityBin {
  /** The lowest and highest probability in the bin. */
  lower: number
  upper: number
  weight: number
  meanProbability: number
  observedRate: number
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

function binsFold(
  { bins, binning, oddsFactor }: CalibrationPlan,
  total: number,
): Fold<BinSums[], BinSums[]> {
  function binsIn({ size, thresholds, tp, fp }: Points): BinSums[] {
    const found: BinSums[] = []
    let sums: BinSums | undefined
    for (let point = 1; point <= size; point++) {
      const probability = shifted(thresholds[point], oddsFactor)
      const above = tp[point - 1] + fp[point - 1]
      const weight = tp[point] + fp[point] - above
      // A tie goes whole to the bin that its middle lies in. A uniform bin holds its upper edge.
      const place =
        binning === 'uniform' ? probability * bins : ((total - above - weight / 2) * bins) / total
      const bin = Math.max(1, Math.ceil(place * (1 - Number.EPSILON)))
      if (sums?.bin !== bin) {
        sums = { bin, lower: probability, upper: probability, weight: 0, positive: 0, expected: 0 }
        // Scores that are not probabilities may fall in any number of bins, and are not reported.
        if (found.length <= bins) found.push(sums)
      }
      sums.lower = probability
      sums.weight += weight
      sums.positive += tp[point] - tp[point - 1]
      sums.expected += weight * probability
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
  return { of: binsIn, join, finish: (found) => found.toReversed() }
}

export function calibrationFold(plan: CalibrationPlan, totals: Totals): Fold<Calibration> {
  const total = totals.positive + totals.negative
  const folds = together({
    logLoss: lossFold(surprise, plan.oddsFactor, total),
    brier: lossFold((probability) => (1 - probability) ** 2, plan.oddsFactor, total),
    certainMistakes: lossFold((probability) => +(probability === 0), plan.oddsFactor, 1),
    bins: binsFold(plan, total),
  })
  return mapped(folds, ({ bins, logLoss, brier, certainMistakes }) => ({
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
