// The figures of groups that need no sweep: sizes, flag rates and drift. Scored rows that a join
// found no label for count in these figures only.

import type { Floats } from '../../backend/points.js'
import { countOnes, reusable } from '../../engine/rows.js'
import { freshZeros } from '../../engine/scratch.js'
import type { Frame } from '../../estimate/frame.js'
import { type ReferenceBins, stabilityOf } from '../../metrics/psi.js'
import { countsAlerts } from '../alerts.js'
import type { Setup } from '../analysis.js'
import { addToBins, binnedFrom, emptyBins } from './reference-bins.js'
import { slicingsOf, withoutPeriods } from './slicing.js'

/** Plain data, with an entry for each group. */
export interface GroupCounts {
  rows: Float64Array
  positives: Float64Array
  unlabelled: Float64Array
  /** Where alerts are counted: the weight of all scored rows, then the weight each model flags. */
  alerts: Float64Array[]
  /** With a reference, for each model. */
  drifts: { earlier: ReferenceBins[]; now: ReturnType<typeof emptyBins>[] }[]
}

const NO_BINS: ReferenceBins = { edges: [], weights: [NaN], rows: 0, effectiveRows: 0 }

/** `nameOf` gives undefined for a cell that is no group. */
export function emptyCounts(
  setup: Setup,
  slicing: number,
  length: number,
  nameOf: (group: number) => string | null | undefined,
  zeros = freshZeros,
): GroupCounts {
  const { referenceBins = [], groupBins } = setup.settings
  const ofGroups = groupBins?.[slicing]
  const drifts = referenceBins.map((whole, model) => {
    const earlier = Array.from({ length }, (_, group) => {
      const name = nameOf(group)
      if (!ofGroups || name === undefined) return whole
      return ofGroups.get(withoutPeriods(slicingsOf(setup)[slicing], name))?.[model] ?? NO_BINS
    })
    return { earlier, now: earlier.map(({ edges }) => emptyBins(edges)) }
  })
  const [rows, positives, unlabelled] = [0, 1, 2].map(() => zeros(length))
  const alerts = Array.from({ length: countsAlerts(setup) ? 1 + setup.scores : 0 }, () =>
    zeros(length),
  )
  return { rows, positives, unlabelled, alerts, drifts }
}

/** Four rows' loads go ahead of their stores, which would otherwise wait for each other. */
function countClasses(classes: Uint8Array, cells: Floats, into: Int32Array): void {
  let row = 0
  for (; row + 4 <= classes.length; row += 4) {
    const first = 2 * (cells[row] | 0) + classes[row]
    const second = 2 * (cells[row + 1] | 0) + classes[row + 1]
    const third = 2 * (cells[row + 2] | 0) + classes[row + 2]
    const fourth = 2 * (cells[row + 3] | 0) + classes[row + 3]
    into[first]++
    into[second]++
    into[third]++
    into[fourth]++
  }
  for (; row < classes.length; row++) into[2 * (cells[row] | 0) + classes[row]]++
}

const takeCounts = /* @__PURE__ */ reusable(Int32Array)

function addSizes(
  classes: Uint8Array,
  cells: Floats | undefined,
  rows: Float64Array,
  positives: Float64Array,
): void {
  const counts = takeCounts(2 * rows.length).fill(0)
  if (cells) countClasses(classes, cells, counts)
  else counts.set([classes.length - countOnes(classes), countOnes(classes)])
  for (let group = 0; group < rows.length; group++) {
    rows[group] += counts[2 * group] + counts[2 * group + 1]
    positives[group] += counts[2 * group + 1]
  }
}

export function countRows(
  { reversed = [] }: Setup,
  { classes, scores, weights }: Frame,
  cells: Floats | undefined,
  areLabelled: boolean,
  into: GroupCounts,
): void {
  addSizes(classes, cells, areLabelled ? into.rows : into.unlabelled, into.positives)
  for (const [model, { now }] of into.drifts.entries())
    addToBins(scores[model], reversed[model] ? -1 : 1, weights, cells, now)
}

function addFlagged(
  scores: Floats,
  cutoff: number,
  { weights, cells: [cells] = [] }: Frame,
  into: Float64Array,
): void {
  for (let row = 0; row < scores.length; row++)
    if (scores[row] >= cutoff) into[cells ? cells[row] | 0 : 0] += weights ? weights[row] : 1
}

export function countAlerts(
  frame: Frame,
  cutoffs: (number | undefined)[],
  { alerts }: GroupCounts,
): void {
  for (const [at, sums] of alerts.entries())
    addFlagged(
      frame.scores[Math.max(0, at - 1)],
      at === 0 ? -Infinity : (cutoffs[at - 1] ?? NaN),
      frame,
      sums,
    )
}

const added = (left: Float64Array, right: Float64Array) => left.map((each, at) => each + right[at])

export function joinCounts(left: GroupCounts, right: GroupCounts): GroupCounts {
  const drifts = left.drifts.map(({ earlier, now }, model) => ({
    earlier,
    now: now.map(({ edges, weights, rows, squares }, group) => {
      const other = right.drifts[model].now[group]
      const sums = weights.map((weight, bin) => weight + other.weights[bin])
      return { edges, weights: sums, rows: rows + other.rows, squares: squares + other.squares }
    }),
  }))
  return {
    rows: added(left.rows, right.rows),
    positives: added(left.positives, right.positives),
    unlabelled: added(left.unlabelled, right.unlabelled),
    alerts: left.alerts.map((own, at) => added(own, right.alerts[at])),
    drifts,
  }
}

/** The columns of counts, in the order that table.ts lays out. */
export function countColumns({
  rows,
  positives,
  unlabelled,
  alerts,
  drifts,
}: GroupCounts): Float64Array[] {
  const stabilities = drifts.flatMap(({ earlier, now }) => {
    const found = earlier.map((bins, group) =>
      bins.rows > 0 && now[group].rows > 0 ? stabilityOf(bins, binnedFrom(now[group])) : undefined,
    )
    return (['psi', 'psiByChance'] as const).map((name) =>
      Float64Array.from(found, (each) => each?.[name] ?? NaN),
    )
  })
  const flagRates = alerts
    .slice(1)
    .map((flagged) => flagged.map((weight, group) => weight / alerts[0][group]))
  return [rows, positives, unlabelled, ...stabilities, ...flagRates]
}
