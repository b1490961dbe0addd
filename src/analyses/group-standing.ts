// Whether a group's ROC AUC is clearly below that of the whole table.

import { hanleyMcNeilVariance } from '../metrics/delong.js'
import { criticalValue } from '../metrics/normal.js'

/** A group with fewer rows of a class than this is not judged. */
export const FEW_TO_JUDGE = 10
const FALSE_MARK_RATE = 0.05

/**
 * How many standard errors the group lies below the whole. DeLong's variance collapses where a small
 * group's AUC is near 0 or 1, so Hanley and McNeil's at the whole's AUC is its floor.
 */
export function shortfallOf(
  rocAuc: number,
  variance: number,
  whole: number,
  positives: number,
  negatives: number,
): number {
  return (
    (whole - rocAuc) /
    Math.sqrt(Math.max(variance, hanleyMcNeilVariance(whole, positives, negatives)))
  )
}

/** The shortfall beyond which a group is marked, by Bonferroni. Two-sided, since AUC is skewed downwards. */
export function markingShortfall(judged: number): number {
  return criticalValue(1 - FALSE_MARK_RATE / Math.max(1, judged))
}
