// Counts the levels of every feature, and the patterns of missing values, in one store of names. A
// name starts with its feature's tag. Each frame stores a name once, with its counts.

import type { Groups } from '../../engine/groups.js'
import { walkGroups } from '../../engine/groups.js'
import { keysOfNames, nameAt } from '../../engine/keys.js'
import type { Pass } from '../../engine/pass.js'
import { walkRanges } from '../../engine/ranges.js'
import type { StoreShape } from '../../engine/store.js'
import { pointsOf } from '../../engine/sweep.js'
import { PAUSE } from '../../engine/work.js'
import type { Workspace } from '../../engine/workspace.js'

/** A level is rare below this share of the rows. */
export const RARE_SHARE = 0.01
export const MAX_RARE_LISTED = 1000
/** Enough for the rare levels that are listed, and the others, of which there are at most 100. */
const MAX_KEPT = 1 / RARE_SHARE + MAX_RARE_LISTED
const MAX_DRIFT_BINS = 100

export const levelsShape = (cuts: Float64Array): StoreShape => ({
  fields: ['keys'],
  riders: 3,
  cuts,
})

export interface Counted {
  level: string
  positive: number
  negative: number
  /** How many of the reference's rows have this level. */
  earlier: number
}

export interface LevelSummary {
  levels: number
  /** The sum of each level's squared row count. */
  squares: number
  rare: { levels: number; rows: number }
  /** The commonest in these rows, and in both tables together. */
  commonest: Counted[]
  commonestInBoth: Counted[]
}

interface Tagged {
  tag: number
  isReference?: boolean
}

export const rowsOf = ({ positive, negative }: Omit<Counted, 'level' | 'earlier'>) =>
  positive + negative
const rowsInBoth = (counted: Counted) => rowsOf(counted) + counted.earlier

/** Stores the counts of some distinct names. */
export function storeCounts(
  workspace: Workspace,
  { tag, isReference }: Tagged,
  names: readonly string[],
  negatives: Float64Array,
  positives: Float64Array,
): void {
  const { length } = names
  const tagged = names.map((name) => String.fromCharCode(tag) + name)
  const none = new Float64Array(length)
  workspace.add('levels', {
    ...keysOfNames([...names.keys()], tagged, new Float64Array(length)),
    classes: new Uint8Array(length),
    riders: isReference ? [none, none, negatives] : [negatives, positives, none],
  })
}

/** How many rows of each class have each code. A negative code counts for none. */
export function countCodes(codes: Int32Array, classes: Uint8Array, size: number): Float64Array[] {
  const counts = new Float64Array(2 * size)
  for (let row = 0; row < classes.length; row++)
    if (codes[row] >= 0) counts[classes[row] * size + codes[row]]++
  return [counts.subarray(0, size), counts.subarray(size)]
}

/** Turns the numbers of a column that has proved to be categorical into levels. */
export const spellingPass: Pass<Tagged, void> = {
  name: 'spelling',
  stage: 'grouping',
  *run({ stored, span, plan, workspace }) {
    for (const range of walkRanges(workspace.engine, stored, span)) {
      yield PAUSE
      if (!range) continue
      const { size, thresholds, tp, fp } = pointsOf(workspace.engine.backend, range)
      const steps = (totals: Float64Array) =>
        totals.subarray(1, size + 1).map((total, point) => total - totals[point])
      const names = Array.from(thresholds.subarray(1, size + 1), String)
      storeCounts(workspace, plan, names, steps(fp), steps(tp))
    }
  },
}

/** Ties go by name, so that the order does not depend on the threads. */
function commonestOf(list: Counted[], sizeOf: (each: Counted) => number, most: number): Counted[] {
  return list
    .sort((left, right) => sizeOf(right) - sizeOf(left) || (left.level < right.level ? -1 : 1))
    .slice(0, most)
}

function pruned(summary: LevelSummary): LevelSummary {
  summary.commonest = commonestOf(summary.commonest, rowsOf, MAX_KEPT)
  summary.commonestInBoth = commonestOf(summary.commonestInBoth, rowsInBoth, MAX_DRIFT_BINS)
  return summary
}

export function joinLevels(summaries: readonly LevelSummary[]): LevelSummary {
  const sum = (term: (summary: LevelSummary) => number) =>
    summaries.reduce((total, summary) => total + term(summary), 0)
  return pruned({
    levels: sum(({ levels }) => levels),
    squares: sum(({ squares }) => squares),
    rare: { levels: sum(({ rare }) => rare.levels), rows: sum(({ rare }) => rare.rows) },
    commonest: summaries.flatMap(({ commonest }) => commonest),
    commonestInBoth: summaries.flatMap(({ commonestInBoth }) => commonestInBoth),
  })
}

function sumsOfRiders({ count, members, slices }: Groups): Float64Array[] {
  const sums = [0, 1, 2].map(() => new Float64Array(count))
  for (const { riders = [] } of slices()) {
    for (const [rider, values] of riders.entries())
      for (let row = 0; row < values.length; row++)
        sums[rider][count > 1 && members ? members[row] : 0] += values[row]
  }
  return sums
}

function enter(
  summary: LevelSummary,
  counted: Counted,
  { rows: all, hasReference }: Counting,
): void {
  const rows = rowsOf(counted)
  if (hasReference) summary.commonestInBoth.push(counted)
  if (rows > 0) {
    summary.levels++
    summary.squares += rows * rows
    summary.commonest.push(counted)
    if (rows / all < RARE_SHARE) {
      summary.rare.levels++
      summary.rare.rows += rows
    }
  }
  if (summary.commonest.length + summary.commonestInBoth.length > 8 * MAX_KEPT) pruned(summary)
}

interface Counting {
  rows: number
  hasReference: boolean
}

/** Summarises the levels under each tag. */
export const levelsPass: Pass<Counting, Map<number, LevelSummary>> = {
  name: 'levels',
  stage: 'grouping',
  *run({ stored, span, plan, workspace }) {
    const summaries = new Map<number, LevelSummary>()
    for (const groups of walkGroups(workspace, stored, span)) {
      yield PAUSE
      if (!groups) continue
      const [negatives, positives, earlier] = sumsOfRiders(groups)
      for (let group = 0; group < groups.count; group++) {
        const name = nameAt(groups.names, group) as string
        const summary = summaries.get(name.charCodeAt(0)) ?? joinLevels([])
        summaries.set(name.charCodeAt(0), summary)
        const counted = {
          level: name.slice(1),
          negative: negatives[group],
          positive: positives[group],
          earlier: earlier[group],
        }
        enter(summary, counted, plan)
      }
    }
    for (const summary of summaries.values()) pruned(summary)
    return summaries
  },
}
