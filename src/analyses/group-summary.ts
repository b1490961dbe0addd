// What is kept of a slicing however many groups it has: counts, sums, and a few groups' lines.

import type { Sum } from '../backend/backend.js'
import { addAll, joinSums, sumOf, totalOf } from '../backend/sum.js'
import { type Keys, nameAt } from '../engine/keys.js'
import { compareNames } from '../engine/name-order.js'
import { plainName } from '../input/dictionary.js'
import type { ReferenceBins } from '../metrics/psi.js'
import { FEW_TO_JUDGE } from './group-standing.js'
import {
  AVERAGE_PRECISION,
  type GroupPlan,
  KS,
  modelColumns,
  NEGATIVE,
  POSITIVE,
  POSITIVES,
  ROC_AUC,
  ROWS,
} from './group-table.js'
import {
  type AcrossGroups,
  MAX_GROUPS_SHOWN,
  MAX_ORDERED_SHOWN,
  type MainFigures,
} from './report.js'
import { isOrdered, namesOf, type Slicing } from './slicing.js'
import { FEW_FOR_INTERVAL } from './warnings.js'

export interface SlicingPlan extends GroupPlan {
  slicing: Slicing
  referenceGroup?: string
  /** Where drift is measured from each segment's own rows in the reference. */
  segmentBins?: Map<string | null, ReferenceBins[]>
}

/** A group by its coded name. A shortlist holds those with the highest `merit`. */
export interface Kept {
  name: string | null
  merit: number
  line: readonly number[]
}

export interface Summary {
  groups: number
  /** Those with a labelled row, with both classes, and with both but too few for an interval. */
  labelled: number
  ranked: number

  small: number
  /** The ranked groups' weight, and then SUMS_PER_FIGURE for each of each model's FIGURES. */
  sums: Sum[]
  /** The largest groups, or the last of an ordered slicing. */
  shown: Kept[]
  largestRanked: Kept[]
  /** Those that are large enough to judge. */
  judged: Omit<Kept, 'merit'>[]
  /** Those that `referenceGroup` may mean. */
  references: Kept[]
}

const FIGURES = [
  ['rocAuc', ROC_AUC],
  ['averagePrecision', AVERAGE_PRECISION],
  ['ks', KS],
] as const
/** The weighted figure, its distance from the whole's, and that distance squared. */
const SUMS_PER_FIGURE = 3
const firstSum = (model: number, figure: number) =>
  1 + SUMS_PER_FIGURE * (FIGURES.length * model + figure)

type Ranked = Pick<Kept, 'name' | 'merit'>
type Order = (left: Ranked, right: Ranked) => number

export const byMerit: Order = (left, right) =>
  left.merit === right.merit ? compareNames(left.name, right.name) : right.merit - left.merit

/** The missing group is the last. */
export const lastFirst: Order = (left, right) =>
  +(right.name === null) - +(left.name === null) || compareNames(right.name, left.name)

export const mostShown = (slicing: Slicing) =>
  isOrdered(slicing) ? MAX_ORDERED_SHOWN : MAX_GROUPS_SHOWN

export function emptySummary({ models }: GroupPlan): Summary {
  const sums = Array.from({ length: firstSum(models.length, 0) }, () => sumOf(0))

  return {
    groups: 0,
    labelled: 0,
    ranked: 0,

    small: 0,
    sums,
    shown: [],
    largestRanked: [],
    judged: [],
    references: [],
  }
}

export function joinSummaries(left: Summary, right: Summary, slicing: Slicing): Summary {
  const best = (first: Kept[], second: Kept[], order = byMerit) =>
    [...first, ...second].sort(order).slice(0, mostShown(slicing))
  return {
    groups: left.groups + right.groups,
    labelled: left.labelled + right.labelled,
    ranked: left.ranked + right.ranked,
    judged: left.judged.concat(right.judged),
    small: left.small + right.small,
    sums: left.sums.map((sum, index) => joinSums(sum, right.sums[index])),
    shown: best(left.shown, right.shown, isOrdered(slicing) ? lastFirst : byMerit),
    largestRanked: best(left.largestRanked, right.largestRanked),

    references: best(left.references, right.references),
  }
}

/** Some whole groups and their figures. */
interface Batch {
  table: Float64Array[]
  names: Keys
  /** How long a shortlist may be. */
  most: number
}

/** Adds to `list` the groups that belong in it. A merit of NaN rules a group out. */
function shortlist(
  list: Kept[],
  { table, names, most }: Batch,
  merits: Float64Array,
  order = byMerit,
): void {
  let least = list[most - 1]?.merit ?? -Infinity
  for (let group = 0; group < merits.length; group++) {
    const merit = merits[group]
    if (!(merit >= least)) continue
    const name = nameAt(names, group)
    if (list.length === most && order({ name, merit }, list[most - 1]) > 0) continue
    list.push({ name, merit, line: table.map((column) => column[group]) })
    list.sort(order).splice(most)
    least = list[most - 1]?.merit ?? -Infinity
  }
}

/** Writes each group's weight in the means, which is 0 without both classes, and counts the groups. */
function writeWeights(table: Float64Array[], into: Float64Array, summary: Summary): void {
  const [rows, positives, positive, negative] = [ROWS, POSITIVES, POSITIVE, NEGATIVE].map(
    (column) => table[column],
  )
  for (let group = 0; group < into.length; group++) {
    const isRanked = +(positive[group] > 0) & +(negative[group] > 0)
    const fewer = Math.min(positives[group], rows[group] - positives[group])
    into[group] = isRanked * (positive[group] + negative[group])
    summary.labelled += +(rows[group] > 0)
    summary.ranked += isRanked

    summary.small += isRanked & +(fewer < FEW_FOR_INTERVAL)
  }
}

function writeProducts(left: Float64Array, right: Float64Array, into: Float64Array): void {
  for (let group = 0; group < into.length; group++) into[group] = left[group] * right[group] || 0
}

function writeDistances(figures: Float64Array, origin: number, into: Float64Array): void {
  for (let group = 0; group < into.length; group++) into[group] = figures[group] - origin || 0
}

function writeRankedRows(rows: Float64Array, weights: Float64Array, into: Float64Array): void {
  for (let group = 0; group < into.length; group++)
    into[group] = weights[group] > 0 ? rows[group] : NaN
}

export const isJudged = (rows: number, positives: number, { leastJudged }: GroupPlan) =>
  rows >= leastJudged && Math.min(positives, rows - positives) >= FEW_TO_JUDGE

function keepJudged({ table, names }: Batch, plan: GroupPlan, into: Summary['judged']): void {
  for (let group = 0; group < table[ROWS].length; group++)
    if (isJudged(table[ROWS][group], table[POSITIVES][group], plan))
      into.push({ name: nameAt(names, group), line: table.map((column) => column[group]) })
}

/** A group's own name is a better match than its keys joined. */
function writeMatches(
  names: Keys,
  { slicing, referenceGroup }: SlicingPlan,
  into: Float64Array,
): void {
  const plain = referenceGroup?.replace(/[^,+]+/g, plainName)
  for (let index = 0; index < into.length; index++) {
    const { group, keys } = namesOf(slicing, nameAt(names, index))
    const spelt = keys.map((key) => key ?? '(missing)')
    const isJoined = spelt.join(',') === plain || spelt.join('+') === plain
    into[index] = group === referenceGroup ? 1 : isJoined ? 0 : NaN
  }
}

/** `weights` and `terms` are scratch, with a place for each group. */
export function summarise(
  table: Float64Array[],
  names: Keys,
  plan: SlicingPlan,
  into: Summary,
  [weights, terms]: Float64Array[],
): void {
  const count = weights.length
  const batch = { table, names, most: mostShown(plan.slicing) }
  into.groups += count
  if (isOrdered(plan.slicing)) shortlist(into.shown, batch, terms.fill(0), lastFirst)
  else shortlist(into.shown, batch, table[ROWS])
  if (plan.referenceGroup !== undefined) {
    writeMatches(names, plan, terms)
    shortlist(into.references, batch, terms)
  }
  if (!plan.hasLabels) return

  writeWeights(table, weights, into)
  addAll(into.sums[0], weights, 0, count)
  for (const [model, { whole }] of plan.models.entries()) {
    for (const [figure, [name, column]] of FIGURES.entries()) {
      const figures = modelColumns(table, model)[column]
      const [weighted, distances, squares] = into.sums.slice(firstSum(model, figure))
      writeProducts(weights, figures, terms)
      addAll(weighted, terms, 0, count)
      writeDistances(figures, whole[name], terms)
      addAll(distances, terms, 0, count)
      writeProducts(terms, terms, terms)
      addAll(squares, terms, 0, count)
    }
  }
  keepJudged(batch, plan, into.judged)
  if (isOrdered(plan.slicing)) return
  writeRankedRows(table[ROWS], weights, terms)
  shortlist(into.largestRanked, batch, terms)
}

export function acrossGroupsOf({ labelled, ranked, sums }: Summary, model: number): AcrossGroups {
  const [means, standardDeviation] = [{}, {}] as MainFigures[]
  for (const [figure, [name]] of FIGURES.entries()) {
    const [weighted, distances, squares] = sums.slice(firstSum(model, figure)).map(totalOf)
    means[name] = weighted / totalOf(sums[0])
    standardDeviation[name] =
      ranked > 1 ? Math.sqrt(Math.max(0, squares - distances ** 2 / ranked) / (ranked - 1)) : NaN
  }
  return { groups: ranked, skipped: labelled - ranked, ...means, standardDeviation }
}
