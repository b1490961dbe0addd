// Drift bins for each group, cut from its own rows in the reference, since a group's scores are
// seldom spread like the whole table's.

import type { Floats } from '../../backend/points.js'
import type { CellBlocks } from '../../backend/study-kernels.js'
import { GroupSweeper } from '../../engine/group-sweep.js'
import { walkGroups } from '../../engine/groups.js'
import { nameAt } from '../../engine/keys.js'
import type { Pass } from '../../engine/pass.js'
import type { Engine } from '../../engine/ranges.js'
import { PAUSE } from '../../engine/work.js'
import { type Binned, Binning, binOf, type ReferenceBins, SHARES_ABOVE } from '../../metrics/psi.js'
import { isAbove } from '../../metrics/rounding.js'

/** The bins of this many groups are held in memory, and sent to every thread. */
export const MAX_REFERENCE_GROUPS = 10_000

export const countingGroups: Pass<undefined, number> = {
  name: 'count of groups',
  stage: 'grouping',
  *run({ stored, span, workspace }) {
    let count = 0
    for (const groups of walkGroups(workspace, stored, span)) {
      count += groups?.count ?? 0
      yield PAUSE
    }
    return count
  },
}

/** Adds each group's rows to its bins. `sign` is -1 for scores that are stored negated. */
export function addToBins(
  scores: Floats,
  sign: number,
  weights: Floats | undefined,
  members: ArrayLike<number> | undefined,
  groups: { edges: readonly number[]; weights: number[]; rows: number; squares: number }[],
): void {
  for (let row = 0; row < scores.length; row++) {
    const weight = weights ? weights[row] : 1
    if (weight === 0) continue
    const group = groups[members ? members[row] : 0]
    group.weights[binOf(group.edges, sign * scores[row])] += weight
    group.rows++
    group.squares += weight * weight
  }
}

export function emptyBins(edges: readonly number[]) {
  return { edges, weights: Array.from({ length: edges.length + 1 }, () => 0), rows: 0, squares: 0 }
}

export function binnedFrom({ weights, rows, squares }: ReturnType<typeof emptyBins>): Binned {
  return {
    weights,
    rows,
    effectiveRows: weights.reduce((sum, each) => sum + each, 0) ** 2 / squares,
  }
}

function addDeciles(
  { points, firsts, lasts }: CellBlocks,
  totals: Float64Array,
  deciles: number[][],
): void {
  for (const [group, found] of deciles.entries()) {
    for (let point = firsts[group] + 1; point <= lasts[group]; point++)
      while (isAbove(points.fp[point] / totals[group], SHARES_ABOVE[found.length]))
        found.push(points.thresholds[point])
  }
}

const newSweeper = (engine: Engine) => new GroupSweeper(engine)

/** Gives each group's bins for each model. The plan is the number of models. */
export const binningGroups: Pass<number, [string | null, ReferenceBins[]][]> = {
  name: 'bins of groups',
  stage: 'grouping',
  *run({ stored, span, plan: models, workspace }) {
    const found: [string | null, ReferenceBins[]][] = []
    for (const groups of walkGroups(workspace, stored, span)) {
      yield PAUSE
      if (!groups) continue
      const { count: length, names, members } = groups
      const bins = Array.from({ length }, (): ReferenceBins[] => [])
      for (let model = 0; model < models; model++) {
        const [positive, negative] = [0, 1].map(() => new Float64Array(length))
        const deciles = bins.map((): number[] => [])
        yield* workspace
          .shared(newSweeper)
          .sweep(groups, model, { positive, negative }, (blocks) =>
            addDeciles(blocks, negative, deciles),
          )
        const binnings = deciles.map((each) => new Binning(each))
        const counts = binnings.map(({ trial }) => emptyBins(trial))
        for (const { riders = [], weights } of groups.slices())
          addToBins(riders[model], 1, weights, length > 1 ? members : undefined, counts)
        for (const [group, own] of counts.entries()) {
          const { edges, merged } = binnings[group].merge(own.weights)
          bins[group].push({ ...binnedFrom(own), edges, weights: merged(own.weights) })
        }
      }
      for (const [group, own] of bins.entries()) found.push([nameAt(names, group), own])
    }
    return found
  },
}
