import type { Fold } from './fold.js'

export interface ScoreSpread {
  lowest: number
  highest: number
  distinct: number
}

export const spreadFold: Fold<ScoreSpread, ScoreSpread> = {
  of: ({ size, thresholds }) => ({
    lowest: thresholds[size],
    highest: thresholds[1],
    distinct: size,
  }),
  join: (upper, lower) => ({
    lowest: lower.lowest,
    highest: upper.highest,
    distinct: upper.distinct + lower.distinct,
  }),
  finish: (spread) => spread,
}

export function areProbabilities({ lowest, highest }: ScoreSpread): boolean {
  return lowest >= 0 && highest <= 1
}
