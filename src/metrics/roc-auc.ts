// ROC AUC on its own, and the figures that are made from it.

import type { Points } from '../backend/backend.js'
import { pointsOf, type Sweep } from '../engine/sweep.js'
import { type Fold, foldSweep, hasBothClasses, summing, type Totals } from './fold.js'
import { addPairs, pairsWith, rankingFold, shareOfPairs } from './ranking.js'

/** Unweighted rows are not sorted where the backend can count their pairs without. */
export function wholeRocAuc(sweep: Sweep, totals: Totals): number {
  const fold = rankingFold(totals)
  if (totals.weighted) return foldSweep(sweep, fold).rocAuc
  const { backend } = sweep
  let pairs: number | bigint = 0
  for (const range of sweep.ranges()) {
    const isMixed = range.negatives > 0 && range.positives > 0
    const within = isMixed ? (range.tie === undefined ? backend.countPairs(range) : undefined) : 0
    const own =
      within === undefined
        ? fold.of(pointsOf(backend, range)).pairs
        : pairsWith(within, range.negatives, range.above.positives)
    pairs = addPairs(pairs, own)
  }
  return shareOfPairs(pairs, totals)
}

export function giniOf(rocAuc: number): number {
  return 2 * rocAuc - 1
}

export interface PartialAuc {
  maxFpr: number
  /** The area under the ROC curve up to `maxFpr`. */
  raw: number
  /** McClish's scale, on which chance is 0.5 and perfection 1. */
  standardized: number
}

export function partialAucFold(totals: Totals, maxFpr: number): Fold<PartialAuc> {
  const limit = maxFpr * totals.negative
  const areaWithin = ({ size, tp, fp }: Points): number => {
    let area = 0
    for (let point = 1; point <= size && fp[point - 1] < limit; point++) {
      const step = fp[point] - fp[point - 1]
      if (step === 0) continue
      const width = Math.min(step, limit - fp[point - 1])
      area += width * (tp[point - 1] + ((tp[point] - tp[point - 1]) * width) / (2 * step))
    }
    return area
  }
  return summing(areaWithin, (area) => {
    const raw = hasBothClasses(totals) ? area / (totals.positive * totals.negative) : NaN
    const chance = (maxFpr * maxFpr) / 2
    return { maxFpr, raw, standardized: (1 + (raw - chance) / (maxFpr - chance)) / 2 }
  })
}
