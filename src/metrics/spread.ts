import type { Points } from '../backend/points.js'
import type { Fold, Totals } from './fold.js'
import { isAbove, isBelow } from './rounding.js'

/** A score is heavily tied when this share of the weight has it. */
const HEAVY_SHARE = 0.1

export interface ScoreSpread {
  lowest: number
  highest: number
  distinct: number
  /** The commonest score, if it is heavily tied. */
  heavyTie: { score: number; share: number } | null
}

function heaviestTie({ size, thresholds, tp, fp }: Points, total: number): ScoreSpread['heavyTie'] {
  let heaviest: ScoreSpread['heavyTie'] = null
  const shareOf = (first: number, last: number) =>
    (tp[last] + fp[last] - (tp[first - 1] + fp[first - 1])) / total
  // In a large file nearly every block is too light to hold one.
  if (isBelow(shareOf(1, size), HEAVY_SHARE)) return null
  for (let point = 1; point <= size; point++) {
    const share = shareOf(point, point)
    if (heaviest ? isAbove(share, heaviest.share) : !isBelow(share, HEAVY_SHARE))
      heaviest = { score: thresholds[point], share }
  }
  return heaviest
}

export function spreadFold({ positive, negative }: Totals): Fold<ScoreSpread, ScoreSpread> {
  return {
    of: (points) => ({
      lowest: points.thresholds[points.size],
      highest: points.thresholds[1],
      distinct: points.size,
      heavyTie: heaviestTie(points, positive + negative),
    }),
    join: (upper, lower) => ({
      lowest: lower.lowest,
      highest: upper.highest,
      distinct: upper.distinct + lower.distinct,
      heavyTie:
        (lower.heavyTie?.share ?? 0) > (upper.heavyTie?.share ?? 0)
          ? lower.heavyTie
          : upper.heavyTie,
    }),
    finish: (spread) => spread,
  }
}

export function areProbabilities({
  lowest,
  highest,
}: Pick<ScoreSpread, 'lowest' | 'highest'>): boolean {
  return lowest >= 0 && highest <= 1
}
