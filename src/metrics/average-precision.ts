// Average precision on its own, which needs the ranks of the positives only.

import { addTo, sumOf } from '../backend/sum.js'
import type { Sweep } from '../engine/sweep.js'
import { foldSweep, hasBothClasses, type Totals } from './fold.js'
import { isWorthFiling, rankingFold, shareOf } from './ranking.js'
import { sweptAreas } from './roc-auc.js'

/** Skips the sort for unweighted rows, where the backend can rank the positives without one. */
export function wholeAveragePrecision(sweep: Sweep, totals: Totals): number {
  const { backend } = sweep
  if (totals.weighted || !backend.sumPrecisions || !isWorthFiling(sweep) || !hasBothClasses(totals))
    return foldSweep(sweep, rankingFold(totals)).averagePrecision
  const steps = sumOf(0)
  for (const range of sweep.ranges()) {
    if (range.positives === 0) continue
    const own = range.tie === undefined ? backend.sumPrecisions(range, range.through) : undefined
    addTo(steps, own ?? sweptAreas(backend, range).steps)
  }
  return shareOf(steps, totals.positive)
}
