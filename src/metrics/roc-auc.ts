// ROC AUC on its own, and the figures that are made from it.

import type { Backend } from '../backend/backend.js'
import { sumAreas } from '../backend/js/areas.js'
import type { Areas } from '../backend/points.js'
import { addTo, sumOf, totalOf } from '../backend/sum.js'
import type { Range } from '../engine/ranges.js'
import { pointsOf, type Sweep } from '../engine/sweep.js'
import type { Fold, Totals } from './fold.js'
import { mapped } from './fold.js'
import { addPairs, isWorthFiling, pairsWith, product, shareOf, shareOfPairs } from './ranking.js'
import type { Statistic } from './statistic.js'
import { foldOf } from './statistic.js'

/** The areas within a range, by a sort. */
export function sweptAreas(backend: Backend, range: Range): Areas {
  const points = pointsOf(backend, range)
  return (points.sumAreas ?? sumAreas)(points, 0, points.size, 0, 0)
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
    addTo(pairs, (filed ?? sweptAreas(backend, range).doubleRoc) + 2 * negative * totalOf(above.tp))
  }
  return shareOf(pairs, 2 * totals.positive * totals.negative)
}

/** Skips the sort where the backend can count the pairs without one. */
export function wholeRocAuc(sweep: Sweep, totals: Totals): number {
  if (totals.weighted) return weightedRocAuc(sweep, totals)
  const { backend } = sweep
  let pairs: number | bigint = 0
  for (const range of sweep.ranges()) {
    const within = needsRanking(range)
      ? (backend.countPairs(range) ?? sweptAreas(backend, range).doubleRoc)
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

export function partialAucOf(raw: number, maxFpr: number): PartialAuc {
  const chance = (maxFpr * maxFpr) / 2
  return { maxFpr, raw, standardized: (1 + (raw - chance) / (maxFpr - chance)) / 2 }
}

/** The statistic of the raw area up to `maxFpr`. */
export function partialArea(maxFpr: number): Statistic<'partialAuc'> {
  return {
    sums: 1,
    isSampled: true,
    lastFp: ({ negative }) => maxFpr * negative,

    add({ tp, fp }, first, last, { negative }, sums) {
      const limit = maxFpr * negative
      let area = 0
      for (let point = first + 1; point <= last && fp[point - 1] < limit; point++) {
        const step = fp[point] - fp[point - 1]
        if (step === 0) continue
        const width = Math.min(step, limit - fp[point - 1])
        area += width * (tp[point - 1] + ((tp[point] - tp[point - 1]) * width) / (2 * step))
      }
      sums.add(0, area)
    },

    figures: { partialAuc: (sums, { positive, negative }) => sums.get(0) / (positive * negative) },
  }
}

export function partialAucFold(totals: Totals, maxFpr: number): Fold<PartialAuc> {
  return mapped(foldOf(partialArea(maxFpr), totals), ({ partialAuc }) =>
    partialAucOf(partialAuc, maxFpr),
  )
}
