// Which groups rank clearly worse than the others. The whole table is no yardstick: its ROC AUC also
// counts pairs from different groups, so every group can lie below it.

import { hanleyMcNeilVariance } from '../../metrics/delong.js'
import { criticalValue } from '../../metrics/normal.js'

/** A group with fewer rows of a class than this is not judged. */
export const FEW_TO_JUDGE = 10
/** Nor is one with less than this share of the rows, which bounds how many are held. */
export const LEAST_SHARE_JUDGED = 1e-5
const FALSE_MARK_RATE = 0.05
/** A narrower gap in ROC AUC is not worth acting on, however sure it is. */
const MATERIAL_GAP = 0.05

export interface Judged {
  name: string | null
  rocAuc: number
  /** DeLong's. */
  variance: number
  positives: number
  negatives: number
}

export interface Shortfall {
  /** The mean ROC AUC inside the other groups. */
  others: number
  /** How many standard errors the group lies below that. */
  z: number
}

/** About 1 over the variance of a ROC AUC, but for a constant. */
const sizeOf = ({ positives, negatives }: Judged) =>
  (positives * negatives) / (positives + negatives)

/** Those of one slicing's groups that are worse. `looks` counts the groups of all slicings. */
export function worseGroups(
  groups: readonly Judged[],
  looks: number,
): Map<string | null, Shortfall> {
  // By Bonferroni, and two-sided, since AUC is skewed downwards.
  const least = criticalValue(1 - FALSE_MARK_RATE / Math.max(1, looks))
  const sumOver = (term: (group: Judged) => number) =>
    groups.reduce((sum, group) => sum + term(group), 0)
  const size = sumOver(sizeOf)
  const area = sumOver((group) => sizeOf(group) * group.rocAuc)
  // DeLong's variance collapses near 0 and 1, so Hanley and McNeil's at the mean is its floor.
  const varianceOf = ({ variance, positives, negatives }: Judged) =>
    Math.max(variance, hanleyMcNeilVariance(area / size, positives, negatives))
  const spread = sumOver((group) => sizeOf(group) ** 2 * varianceOf(group))
  const worse = new Map<string | null, Shortfall>()
  for (const group of groups.length > 1 ? groups : []) {
    const [own, variance] = [sizeOf(group), varianceOf(group)]
    const others = (area - own * group.rocAuc) / (size - own)
    const gap = others - group.rocAuc
    const z =
      gap / Math.sqrt(variance + Math.max(0, spread - own ** 2 * variance) / (size - own) ** 2)
    if (gap >= MATERIAL_GAP && z > least) worse.set(group.name, { others, z })
  }
  return worse
}
