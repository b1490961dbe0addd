// ROC AUC is the chance that a positive outscores a negative, with a tie counting half.

import type { Points } from '../backend/backend.js'
import { pointsOf, type Sweep } from '../engine/sweep.js'
import { type Fold, foldSweep, hasBothClasses, summing, type Totals } from './fold.js'

/** Twice the area between a block's stretch of the curve and the height `base`. */
function doubleArea({ size, tp, fp }: Points, base: number): number {
  let area = 0
  for (let point = 1, fpBefore = fp[0], heightBefore = tp[0] - base; point <= size; point++) {
    const alarms = fp[point]
    const height = tp[point] - base
    area += (alarms - fpBefore) * (height + heightBefore)
    fpBefore = alarms
    heightBefore = height
  }
  return area
}

/** Twice the pairs that a block's negatives lose, plus those tied. Totals outgrow a float64. */
function doublePairs(points: Points): bigint {
  const { size, tp, fp } = points
  const negatives = BigInt(fp[size] - fp[0])
  // A single tie may be any size; other blocks are small enough to count in floats.
  const within = size === 1 ? negatives * BigInt(tp[1] - tp[0]) : BigInt(doubleArea(points, tp[0]))
  return within + 2n * negatives * BigInt(tp[0])
}

function shareOfPairs(pairs: bigint, { positive, negative }: Totals): number {
  const all = 2 * positive * negative
  if (all <= Number.MAX_SAFE_INTEGER) return Number(pairs) / all
  // 192 bits of quotient leave the rounding to the conversion alone.
  return Number((pairs << 192n) / (2n * BigInt(positive) * BigInt(negative))) / 2 ** 192
}

export function rocAucFold(totals: Totals): Fold<number> {
  if (totals.weighted) {
    return summing(
      (points) => doubleArea(points, 0),
      (area) => Math.min(1, area / (2 * totals.positive * totals.negative)),
    )
  }
  const fold: Fold<number, bigint> = {
    of: doublePairs,
    join: (upper, lower) => upper + lower,
    finish: (pairs) => shareOfPairs(pairs, totals),
  }
  return fold
}

/** The same figure for unweighted rows, without sorting where the backend need not. */
function countedRocAuc({ backend, ranges }: Sweep, totals: Totals): number {
  let pairs = 0n
  for (const range of ranges()) {
    const isMixed = range.negatives > 0 && range.positives > 0
    const within = isMixed ? (range.tie ? undefined : backend.countPairs(range)) : 0
    pairs +=
      within === undefined
        ? doublePairs(pointsOf(backend, range))
        : BigInt(within) + 2n * BigInt(range.negatives) * BigInt(range.above.positives)
  }
  return shareOfPairs(pairs, totals)
}

/** ROC AUC alone, by the quickest way. */
export function wholeRocAuc(sweep: Sweep, totals: Totals): number {
  return totals.weighted ? foldSweep(sweep, rocAucFold(totals)) : countedRocAuc(sweep, totals)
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
