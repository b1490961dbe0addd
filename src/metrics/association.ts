// Whether groups of rows differ in their share of positives by more than chance.

import { upperTail } from './normal.js'

type Counts = Record<'positive' | 'negative', number>

const totalOf = (groups: readonly Counts[], side: keyof Counts) =>
  groups.reduce((sum, group) => sum + group[side], 0)

/** The p-value of the G test, which is more accurate than Pearson's with rare positives. */
export function independenceP(all: readonly Counts[]): number {
  const groups = all.filter(({ positive, negative }) => positive + negative > 0)
  const [positives, negatives] = [totalOf(groups, 'positive'), totalOf(groups, 'negative')]
  const term = (seen: number, expected: number) => (seen > 0 ? seen * Math.log(seen / expected) : 0)
  let g = 0
  for (const { positive, negative } of groups) {
    const share = (positive + negative) / (positives + negatives)
    g += 2 * (term(positive, share * positives) + term(negative, share * negatives))
  }
  return chiSquaredP(g, groups.length - 1)
}

/** Exact for one degree of freedom, and otherwise close. */
export function chiSquaredP(statistic: number, freedom: number): number {
  if (freedom < 1 || !(statistic > 0)) return 1
  if (freedom === 1) return 2 * upperTail(Math.sqrt(statistic))
  // Wilson and Hilferty: the cube root of chi-squared is close to normal.
  const variance = 2 / (9 * freedom)
  const z = (Math.cbrt(statistic / freedom) - 1 + variance) / Math.sqrt(variance)
  return z > 0 ? upperTail(z) : 1 - upperTail(z)
}

/** The ROC AUC of scoring each row by its group's share of positives. */
export function rocAucOfGroups(groups: readonly Counts[]): number {
  const rate = ({ positive, negative }: Counts) => positive / (positive + negative) || 0
  let [pairs, negativesBelow] = [0, 0]
  for (const { positive, negative } of groups.toSorted((low, high) => rate(low) - rate(high))) {
    pairs += positive * (negativesBelow + negative / 2)
    negativesBelow += negative
  }
  return pairs / (totalOf(groups, 'positive') * negativesBelow)
}
