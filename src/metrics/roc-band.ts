// The ROC curve's height at fixed false positive rates, and the band that replicates of it give.

import type { Points } from '../backend/points.js'
import { lastPointWhere } from './fold.js'
import { percentileInterval, wilsonIntervals } from './interval.js'

export type RocBand = Record<'fpr' | 'lower' | 'upper', number[]>

/** With fewer negatives than this above a rate, replicates say little about the height there. */
const FEW_NEGATIVES = 3
/** With fewer positives than this on one side of a height, the replicates vary too little. */
const FEW_POSITIVES = 5
const RATES = [
  ...[0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.04],
  ...Array.from({ length: 38 }, (_, step) => (step + 2) / 40),
]

export function bandRatesFor(negativeRows: number): number[] {
  return RATES.filter((rate) => rate * negativeRows >= FEW_NEGATIVES)
}

/** The curve's `tp` where `fp` is `at`, short of the block's end. On a vertical step, its top. */
export function heightAt(points: Points, at: number): number {
  const { tp, fp } = points
  const point = lastPointWhere(points, (index) => fp[index] <= at)
  return tp[point] + ((tp[point + 1] - tp[point]) * (at - fp[point])) / (fp[point + 1] - fp[point])
}

/** `heights` has, for each rate, the true positive rate in every replicate. */
export function rocBandOf(
  fpr: number[],
  heights: Float64Array[],
  level: number,
  positiveRows: number,
): RocBand {
  const intervals = heights.map((values) => {
    const { lower, upper } = percentileInterval(values, level)
    // At a level of 0, both ends are the median.
    const tp = Math.min(1, percentileInterval(values, 0).lower) * positiveRows
    const fn = positiveRows - tp
    if (!(Math.min(tp, fn) < FEW_POSITIVES)) return { lower, upper }
    const { recall } = wilsonIntervals({ tp, fn, fp: 0, tn: 0 }, level, 1)
    return { lower: Math.min(lower, recall.lower), upper: Math.max(upper, recall.upper) }
  })
  return {
    fpr,
    lower: intervals.map(({ lower }) => Math.min(1, lower)),
    upper: intervals.map(({ upper }) => Math.min(1, upper)),
  }
}
