// Whether the scores can be read as probabilities.

import type { Points } from '../backend/points.js'
import { type Fold, inSmallBlocks, lastPointWhere, mapped, type Totals } from './fold.js'
import { type Interval, wilsonInterval } from './interval.js'
import type { CalibrationSums } from './losses.js'
import { type ScoreScale, toProbability } from './probability.js'
import { ROUNDING } from './rounding.js'

export interface CalibrationPlan extends ScoreScale {
  bins: number
  binning: 'quantile' | 'uniform'
  /** The level of each bin's interval. There are no intervals without it, or with weights. */
  level?: number
}

export interface ReliabilityBin {
  /** The lowest and highest probability in the bin. */
  lower: number
  upper: number
  weight: number
  meanProbability: number
  observedRate: number
  /** The interval of the observed rate, for error bars. */
  interval?: Interval
}

export const DEFAULT_BINS = { bins: 10, binning: 'quantile' } as const

export interface Reliability {
  /** The expected calibration error: the mean gap between the two rates, by weight. */
  ece: number
  /** From the lowest probabilities up. Empty bins are left out. */
  reliability: ReliabilityBin[]
}

export interface Calibration extends CalibrationSums, Reliability {
  /**
   * The slope of a logistic fit of the label on the logit. Below 1, probabilities are too extreme.
   */
  slope: number
  /** That fit's intercept, with the slope held at 1. Below 0, the probabilities are too high. */
  intercept: number
  /**
   * The weight of the rows whose probability is 0 or 1, which the slope and intercept leave out.
   */
  certainRows: number
}

interface BinSums {
  bin: number
  lower: number
  upper: number
  weight: number
  positive: number
  expected: number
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

export function reliabilityFold(plan: CalibrationPlan, totals: Totals): Fold<Reliability> {
  const total = totals.positive + totals.negative
  const level = totals.weighted ? undefined : plan.level
  return mapped(binsFold(plan, total), (bins) => ({
    ece:
      bins.reduce((sum, { positive, expected }) => sum + Math.abs(positive - expected), 0) / total,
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
