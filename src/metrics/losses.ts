// The figures of calibration that are sums over the rows.

import type { Points } from '../backend/points.js'
import type { Totals } from './fold.js'
import type { Interval } from './interval.js'
import { logitLoss, type ScoreScale, toLogit, toProbability } from './probability.js'
import type { Statistic, Sums } from './statistic.js'

/** As in scikit-learn, no probability counts as nearer than this to 0 or 1 in the log loss. */
const LEAST_PROBABILITY = Number.EPSILON

export interface Losses {
  logLoss: number
  brier: number
  /** The number of positives divided by the sum of the probabilities. */
  observedOverExpected: number
  /** The log loss divided by that of giving every row the prevalence. */
  normalizedEntropy: number
  /** The weight of the rows that were given no chance of their true class. */
  certainMistakes: number
}

export interface CalibrationSums extends Losses {
  /**
   * With `ci`: by formula unless rows are weighted or clustered, and from the bootstrap where
   * `metrics` names the figure.
   */
  intervals?: Partial<Record<keyof Losses | 'slope' | 'intercept', Interval>>
}

export function surprise(probability: number): number {
  return -Math.log(Math.min(1 - LEAST_PROBABILITY, Math.max(LEAST_PROBABILITY, probability)))
}

/** The log loss of giving every row the prevalence. NaN with one class. */
export function entropyOf({ positive, negative }: Pick<Totals, 'positive' | 'negative'>): number {
  const total = positive + negative
  return -(positive * Math.log(positive / total) + negative * Math.log(negative / total)) / total
}

const [LOG_LOSS, SQUARES, EXPECTED, CERTAIN_MISTAKES] = [0, 1, 2, 3]

const meanOf = (sums: Sums, slot: number, { positive, negative }: Totals) =>
  sums.get(slot) / (positive + negative)

export function losses(scale: ScoreScale): Statistic<keyof Losses> {
  const [probabilityOf, logitAt, { recalibration }] = [toProbability(scale), toLogit(scale), scale]
  const logits = scale.logits && !recalibration

  /** The JavaScript twin of `sumLosses` in PointKernels. */
  function sumLosses({ thresholds, tp, fp }: Points, first: number, last: number): number[] {
    let [loss, squares, expected, mistakes] = [0, 0, 0, 0]
    for (let point = first + 1; point <= last; point++) {
      const score = thresholds[point]
      const probability = probabilityOf(score)
      const hits = tp[point] - tp[point - 1]
      const alarms = fp[point] - fp[point - 1]
      expected += (hits + alarms) * probability
      squares += hits * (1 - probability) ** 2 + alarms * probability ** 2
      // The sigmoid of a large logit rounds to 1, so those losses come from the logit itself.
      if (hits > 0) {
        loss += hits * (logits ? logitLoss(logitAt(score)) : surprise(probability))
        if (logits ? score === -Infinity : probability === 0) mistakes += hits
      }
      if (alarms > 0) {
        loss += alarms * (logits ? logitLoss(-logitAt(score)) : surprise(1 - probability))
        if (logits ? score === Infinity : probability === 1) mistakes += alarms
      }
    }
    return [loss, squares, expected, mistakes]
  }

  return {
    sums: 4,

    add(points, first, last, _, sums) {
      const found =
        (recalibration ? undefined : points.study)?.sumLosses(points, first, last, scale) ??
        sumLosses(points, first, last)
      for (let slot = 0; slot < 4; slot++) sums.add(slot, found[slot])
    },

    figures: {
      logLoss: (sums, totals) => meanOf(sums, LOG_LOSS, totals),
      brier: (sums, totals) => meanOf(sums, SQUARES, totals),
      observedOverExpected: (sums, { positive }) => positive / sums.get(EXPECTED),
      normalizedEntropy: (sums, totals) => meanOf(sums, LOG_LOSS, totals) / entropyOf(totals),
      certainMistakes: (sums) => sums.get(CERTAIN_MISTAKES),
    },
  }
}
