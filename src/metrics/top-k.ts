// What the first k rows of a ranking hold. Tied rows share their mean gain, which is the expected
// value over all their orders (McSherry and Najork, 2008), as in scikit-learn's ndcg_score.

import type { CellBlocks } from '../backend/study-kernels.js'

const TABLED_RANKS = 4096

/** Ranks count from 0. */
const discountAt = (rank: number) => 1 / Math.log2(rank + 2)

export class Discounts {
  private readonly totals = new Float64Array(TABLED_RANKS + 1)
  /** A long ranking comes in many blocks, and each asks for the same total. */
  private readonly longTotals = new Map<number, number>()

  constructor() {
    for (let rank = 0; rank < TABLED_RANKS; rank++)
      this.totals[rank + 1] = this.totals[rank] + discountAt(rank)
  }

  /** The sum of the discounts of the ranks from `start`, and before `end`. */
  between(start: number, end: number): number {
    if (end <= TABLED_RANKS) return this.totals[end] - this.totals[start]
    let sum = 0
    for (let rank = start; rank < end; rank++) sum += discountAt(rank)
    return sum
  }

  /** The discounted gain of a ranking that starts with this many positives. */
  ideal(positives: number): number {
    if (positives <= TABLED_RANKS) return this.totals[positives]
    const total = this.longTotals.get(positives) ?? this.between(0, positives)
    this.longTotals.set(positives, total)
    return total
  }
}

/**
 * Writes what each ranking's block of points adds to its hits, recall and NDCG at depth `k`.
 * The points count rows.
 */
export function writeTopK(
  { points: { tp, fp }, firsts, lasts }: CellBlocks,
  positives: Float64Array,
  k: number,
  discounts: Discounts,
  [hits, recalls, ndcgs]: Float64Array[],
): void {
  for (let ranking = 0; ranking < positives.length; ranking++) {
    const last = positives[ranking] > 0 ? lasts[ranking] : 0
    let found = 0
    let gain = 0
    for (let point = firsts[ranking]; point < last; point++) {
      const start = tp[point] + fp[point]
      if (start >= k) break
      const tiedPositives = tp[point + 1] - tp[point]
      if (tiedPositives === 0) continue
      const tied = tp[point + 1] + fp[point + 1] - start
      const taken = Math.min(tied, k - start)
      found += (tiedPositives * taken) / tied
      gain += (tiedPositives * discounts.between(start, start + taken)) / tied
    }
    hits[ranking] = found
    recalls[ranking] = found && found / positives[ranking]
    ndcgs[ranking] = found && gain / discounts.ideal(Math.min(k, positives[ranking]))
  }
}
