// A scanned table, as the estimator sees it.

import type { Reading } from '../estimate/cell.js'
import { pairsOf } from '../estimate/comparison.js'
import type { Design } from '../estimate/design.js'
import type { RowSums, Sample } from '../estimate/sample.js'
import { givesProbabilities } from '../metrics/probability.js'
import type { Units } from '../metrics/weakness.js'
import type { Scanned, Setup, Study } from './analysis.js'

/**
 * The first division is the whole. Each of the others has a last cell for the groups that are not
 * listed.
 */
export function designOf({ settings, scores, rows, hasPredictions, listed = [] }: Setup): Design {
  const divisions = [1, ...listed.flatMap((names) => (names ? names.length + 1 : []))]
  return { settings, scores, rows, hasPredictions, divisions }
}

export function sampleOf({ setup, stores, collected, firstRows, classNames }: Scanned): Sample {
  // The first analysis is the one that stores the scores.
  return { design: designOf(setup), stores, sums: collected[0] as RowSums[], firstRows, classNames }
}

export function readingOf({ table, models, plans }: Study): Reading {
  const { settings } = table.setup
  const problems = models.map(({ score, flagged, isReversed, spread, choice }, at) => ({
    score,
    plan: { ...plans[at], choice: choice ?? plans[at].choice },
    threshold: flagged?.threshold,
    isReversed,
    hasProbabilities: givesProbabilities(spread, plans[at]) && (plans[at].oddsFactor ?? 1) > 0,
  }))
  return { settings, problems, pairs: pairsOf(models, settings), classNames: table.classNames }
}

/** The most by which clusters may multiply a variance. */
export const designEffectOf = ({ setup, designEffects }: Scanned) =>
  setup.settings.cluster ? Math.max(1, ...Object.values(designEffects ?? {})) : 1

export function unitsOfWhole({ whole, plans }: Study, problem: number): Units {
  const [{ negativeSize, positiveSize }, { sampled }] = [whole.figures[problem], plans[problem]]
  return [sampled.negative / negativeSize || 0, sampled.positive / positiveSize || 0]
}
