// What groups get from their rows without a sweep: the count of those without labels, and drift.
//
// With a join, a row without a label is stored with weight 0, so that no sweep sees it. A last rider
// holds its own weight, or LABELLED for any other row.

import type { Floats } from '../backend/backend.js'
import type { Groups } from '../engine/groups.js'
import type { Rows } from '../engine/rows.js'
import { PAUSE, type Work } from '../engine/work.js'
import { binOf, psiOf, type ReferenceBins } from '../metrics/psi.js'
import { type GroupPlan, modelColumns, PSI, ROWS, UNLABELLED } from './group-table.js'

export const LABELLED = -1

/** `members` is undefined for the rows of one group. */
function countUnlabelled(marks: Floats, members: Int32Array | undefined, into: Float64Array): void {
  for (let row = 0; row < marks.length; row++)
    if (marks[row] !== LABELLED) into[members ? members[row] : 0]++
}

/** For each group: the weight in each bin, and then how many rows have any weight. */
const widthOf = (bins: ReferenceBins) => bins.weights.length + 1

function addToBins(
  { weights }: Rows,
  scores: Floats,
  marks: Floats | undefined,
  members: Int32Array | undefined,
  bins: ReferenceBins,
  into: Float64Array,
): void {
  const width = widthOf(bins)
  for (let row = 0; row < scores.length; row++) {
    const weight = marks && marks[row] !== LABELLED ? marks[row] : weights ? weights[row] : 1
    if (weight === 0) continue
    const first = members ? width * members[row] : 0
    into[first + binOf(bins, scores[row])] += weight
    into[first + width - 1]++
  }
}

function writePsi(bins: ReferenceBins, binned: Float64Array, into: Float64Array): void {
  const width = widthOf(bins)
  const weights = bins.weights.slice()
  for (let group = 0; group < into.length; group++) {
    for (let bin = 0; bin < weights.length; bin++) weights[bin] = binned[width * group + bin]
    into[group] = psiOf(bins, weights, binned[width * group + width - 1])
  }
}

/** Fills `ROWS`, `UNLABELLED` and each model's `PSI`. */
export function* writeRowFigures(
  groups: Groups,
  table: Float64Array[],
  { isJoined, models }: GroupPlan,
): Work {
  const unlabelled = table[UNLABELLED].fill(0)
  const members = groups.count > 1 ? groups.members : undefined
  const drifts = models.flatMap(({ bins }, model) =>
    bins ? { model, bins, binned: new Float64Array(groups.count * widthOf(bins)) } : [],
  )
  for (const rows of isJoined || drifts.length > 0 ? groups.slices() : []) {
    const { riders = [] } = rows
    const marks = isJoined ? riders[models.length] : undefined
    if (marks) countUnlabelled(marks, members, unlabelled)
    for (const { model, bins, binned } of drifts)
      addToBins(rows, riders[model], marks, members, bins, binned)
    yield PAUSE
  }
  for (const { model, bins, binned } of drifts)
    writePsi(bins, binned, modelColumns(table, model)[PSI])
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
