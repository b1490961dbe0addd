// What groups get from their rows without a sweep: the count of those without labels, and drift.
//
// With a join, a row without a label is stored with weight 0, so that no sweep sees it. A last rider
// holds its own weight, or LABELLED for any other row.

import type { Floats } from '../backend/backend.js'
import type { Groups } from '../engine/groups.js'
import { nameAt } from '../engine/keys.js'
import { PAUSE, type Work } from '../engine/work.js'
import { type ReferenceBins, stabilityOf } from '../metrics/psi.js'
import type { SlicingPlan } from './group-summary.js'
import { modelColumns, PSI, PSI_BY_CHANCE, ROWS, UNLABELLED } from './group-table.js'
import { addToBins, binnedFrom, emptyBins } from './segment-bins.js'
import { segmentOf } from './slicing.js'

export const LABELLED = -1

/** `members` is undefined for the rows of one group. */
function countUnlabelled(marks: Floats, members: Int32Array | undefined, into: Float64Array): void {
  for (let row = 0; row < marks.length; row++)
    if (marks[row] !== LABELLED) into[members ? members[row] : 0]++
}

const NO_BINS: ReferenceBins = { edges: [], weights: [NaN], rows: 0, effectiveRows: 0 }

/** Fills `ROWS`, `UNLABELLED` and each model's drift. */
export function* writeRowFigures(
  groups: Groups,
  table: Float64Array[],
  { isJoined, models, slicing, segmentBins }: SlicingPlan,
): Work {
  const unlabelled = table[UNLABELLED].fill(0)
  const members = groups.count > 1 ? groups.members : undefined
  const drifts = models.flatMap(({ bins, isReversed }, model) => {
    if (!bins) return []
    const earlier = Array.from({ length: groups.count }, (_, group) =>
      segmentBins
        ? (segmentBins.get(segmentOf(slicing, nameAt(groups.names, group)))?.[model] ?? NO_BINS)
        : bins,
    )
    return {
      model,
      sign: isReversed ? -1 : 1,
      earlier,
      now: earlier.map(({ edges }) => emptyBins(edges)),
    }
  })
  for (const { riders = [], weights } of isJoined || drifts.length > 0 ? groups.slices() : []) {
    const marks = isJoined ? riders[models.length] : undefined
    if (marks) countUnlabelled(marks, members, unlabelled)
    const weightOf = (row: number) =>
      marks && marks[row] !== LABELLED ? marks[row] : weights ? weights[row] : 1
    for (const { model, sign, now } of drifts)
      addToBins(riders[model], sign, weightOf, members, now)
    yield PAUSE
  }
  for (const { model, earlier, now } of drifts) {
    const own = modelColumns(table, model)
    for (const [group, bins] of earlier.entries()) {
      const found =
        bins.rows > 0 && now[group].rows > 0 ? stabilityOf(bins, binnedFrom(now[group])) : undefined
      own[PSI][group] = found?.psi ?? NaN
      own[PSI_BY_CHANCE][group] = found?.psiByChance ?? NaN
    }
  }
  writeRows(groups, unlabelled, table[ROWS])
}

function writeRows(
  { negatives, positives }: Groups,
  unlabelled: Float64Array,
  into: Float64Array,
): void {
  for (let group = 0; group < into.length; group++)
    into[group] = negatives[group] + positives[group] - unlabelled[group]
}
