// The rows that a logistic fit can use: those whose probability is neither 0 nor 1.

import { type Fold, lastPointWhere, type Totals } from './fold.js'
import { certainScores, type ScoreScale } from './probability.js'
import type { ScoreSpread } from './spread.js'

/** The weight and the range of one class's scores. */
interface Extent {
  weight: number
  highest: number
  lowest: number
}

export interface FittedRows
  extends Pick<Totals, 'positive' | 'negative'>,
    Pick<ScoreSpread, 'lowest' | 'highest'> {
  /** Whether a threshold separates the classes, apart from ties on it. No fit then exists. */
  isSeparated: boolean
}

const NO_ROWS: Extent = { weight: 0, highest: -Infinity, lowest: Infinity }

export function fittedRowsFold(scale: ScoreScale): Fold<FittedRows, Extent[]> {
  const [low, high] = certainScores(scale)
  return {
    of(points) {
      const { thresholds } = points
      const start = lastPointWhere(points, (point) => thresholds[point] >= high)
      const end = lastPointWhere(points, (point) => thresholds[point] > low)
      return [points.fp, points.tp].map((running) => {
        if (running[end] === running[start]) return NO_ROWS
        const first = lastPointWhere(points, (point) => running[point] <= running[start]) + 1
        const last = lastPointWhere(points, (point) => running[point] < running[end]) + 1
        return {
          weight: running[end] - running[start],
          highest: thresholds[first],
          lowest: thresholds[last],
        }
      })
    },
    join: (upper, lower) =>
      upper.map(({ weight, highest, lowest }, side) => ({
        weight: weight + lower[side].weight,
        highest: Math.max(highest, lower[side].highest),
        lowest: Math.min(lowest, lower[side].lowest),
      })),
    finish: ([negatives, positives]) => ({
      positive: positives.weight,
      negative: negatives.weight,
      highest: Math.max(negatives.highest, positives.highest),
      lowest: Math.min(negatives.lowest, positives.lowest),
      isSeparated: negatives.highest <= positives.lowest || positives.highest <= negatives.lowest,
    }),
  }
}
