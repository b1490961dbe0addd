// DeLong's variance, from its definition.

import { pointsBySorting } from './oracle.js'
import { sum } from './study.js'

/** For each class, each row's share of pairs won, a tie counting half. */
export function placementsOf(labels: Uint8Array, scores: ArrayLike<number>): number[][] {
  const points = pointsBySorting({ labels, scores })
  const { tp: positive, fp: negative } = points[points.length - 1]
  const shares = new Map(
    points.map(({ threshold, tp, fp }, index) => {
      const above = points[index - 1] ?? { tp: 0, fp: 0 }
      return [threshold, [(tp + above.tp) / 2 / positive, 1 - (fp + above.fp) / 2 / negative]]
    }),
  )
  const sides: number[][] = [[], []]
  for (const [row, side] of labels.entries())
    sides[side].push(Number(shares.get(scores[row])?.[side]))
  return sides
}

export function standardErrorOf(sides: number[][]): number {
  const variances = sides.map((values) => {
    const mean = sum(values) / values.length
    return sum(values.map((value) => (value - mean) ** 2)) / (values.length - 1) / values.length
  })
  return Math.sqrt(sum(variances))
}
