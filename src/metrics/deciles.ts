// How many of the positives lie in the top tenth of the scores, the top fifth, and so on.

import { type Fold, mapped, type Totals } from './fold.js'
import { isBelow } from './rounding.js'
import { crossingsFold, FLAG_NOTHING } from './vertex.js'

export interface Decile {
  /** From 1, the highest scores. A tie is never split, so a large one may swallow a decile. */
  decile: number
  /** Its lowest score. */
  threshold: number
  weight: number
  positives: number
  /** The positives' share of this decile. */
  rate: number
  /**
   * Cumulative, from the top decile: the share of rows, the share of positives, and their ratio.
   */
  share: number
  gain: number
  lift: number
}

export function decilesFold({ positive, negative }: Totals): Fold<Decile[]> {
  const total = positive + negative
  const tests = Array.from(
    { length: 10 },
    (_, index) => (tp: number, fp: number) => !isBelow((tp + fp) / total, (index + 1) / 10),
  )
  return mapped(crossingsFold(tests), (ends) =>
    ends.flatMap((end, index) => {
      const start = ends[index - 1] ?? FLAG_NOTHING
      if (!end || end.threshold === start.threshold) return []
      const weight = end.tp + end.fp - (start.tp + start.fp)
      const positives = end.tp - start.tp
      const [share, gain] = [(end.tp + end.fp) / total, end.tp / positive]
      return {
        decile: index + 1,
        threshold: end.threshold,
        weight,
        positives,
        rate: positives / weight,
        share,
        gain,
        lift: gain / share,
      }
    }),
  )
}
