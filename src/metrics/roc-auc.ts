// ROC AUC on its own, and the figures that are made from it.

import type { Backend, Points } from '../backend/backend.js'
import { sumAreas } from '../backend/js/areas.js'
import { addTo, sumOf, totalOf } from '../backend/sum.js'
import type { Range } from '../engine/ranges.js'
import { pointsOf, type Sweep } from '../engine/sweep.js'
import { type Fold, hasBothClasses, summing, type Totals } from './fold.js'
import { addPairs, isWorthFiling, pairsWith, product, shareOf, shareOfPairs } from './ranking.js'

/** Twice the pairs within a range that a positive wins, plus those tied, by a sort. */
function sweptPairs(backend: Backend, range: Range): number {
  const points = pointsOf(backend, range)
  return (points.sumAreas ?? sumAreas)(points, 0, 0).doubleRoc
}

/** Whether a range has both classes, and is not one large tie. */
function needsRanking({ negatives, positives, tie }: Range): boolean {
  return negatives > 0 && positives > 0 && tie === undefined
}

function weightedRocAuc(sweep: Sweep, totals: Totals): number {
  const { backend } = sweep
  const pairs = sumOf(0)
  for (const range of sweep.ranges()) {
    const { above, through } = range
    const filed =
      needsRanking(range) && isWorthFiling(sweep) ? backend.weighPairs?.(range) : undefined
    const negative = through.fp.value - above.fp.value + (through.fp.error - above.fp.error)
    addTo(pairs, (filed ?? sweptPairs(backend, range)) + 2 * negative * totalOf(above.tp))
  }
  return shareOf(pairs, 2 * totals.positive * totals.negative)
}

/** Rows are not sorted where the backend can count their pairs without. */
export function wholeRocAuc(sweep: Sweep, totals: Totals): number {
  if (totals.weighted) return weightedRocAuc(sweep, totals)
  const { backend } = sweep
  let pairs: number | bigint = 0
  for (const range of sweep.ranges()) {
    const within = needsRanking(range)
      ? (backend.countPairs(range) ?? sweptPairs(backend, range))
      : product(range.negatives, range.positives)
    pairs = addPairs(pairs, pairsWith(within, range.negatives, range.above.positives))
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
