// A slicing's summary, of bounded size: counts, sums, and the figures of a few groups.

import type { Sum } from '../../backend/backend.js'
import { addAll, addTo, joinSums, sumOf, totalOf } from '../../backend/sum.js'
import { type Keys, nameAt } from '../../engine/keys.js'
import { compareNames } from '../../engine/name-order.js'
import { reusable } from '../../engine/rows.js'
import type { CellObjects } from '../../estimate/cell.js'
import type { MainFigures } from '../../estimate/report.js'
import { plainName } from '../../input/dictionary.js'
import type { Profile } from '../../metrics/strata.js'
import type { AcrossGroups } from '../report.js'
import { MAX_GROUPS_SHOWN, MAX_ORDERED_SHOWN } from '../report.js'
import { FEW_FOR_INTERVAL } from '../warnings.js'
import type { Slicing } from './slicing.js'
import { isOrdered, namesOf } from './slicing.js'
import type { GroupTable, Line, Places, SlicingPlan } from './table.js'
import { isJudged, placesOf, ROWS } from './table.js'

/** A group by its coded name. A shortlist holds those with the highest `merit`. */
export interface Kept {
  name: string | null
  merit: number
  line: Line
}

/** One problem's sums for the means over groups. */
interface Means {
  /** How many groups have both classes, and how many of those are too small for an interval. */
  ranked: number
  small: number
  /** The ranked groups' weight, and then SUMS_PER_FIGURE for each of FIGURES. */
  sums: Sum[]
}

export interface Summary {
  groups: number
  /** How many groups have a labelled row. */
  labelled: number
  means: Means[]
  /** Under each group's coded name. */
  objects: [string | null, CellObjects][]
  /** The largest groups, or the last of an ordered slicing. */
  shown: Kept[]
  largestRanked: Kept[]
  /** The groups that are large enough to judge. */
  judged: (Omit<Kept, 'merit'> & { profiles?: Profile[] })[]
  /** The groups that match `referenceGroup`. */
  references: Kept[]
}

const FIGURES = ['rocAuc', 'averagePrecision', 'ks'] as const
/** The weighted figure, its distance from the whole's, and that distance squared. */
const SUMS_PER_FIGURE = 3
const firstSum = (figure: number) => 1 + SUMS_PER_FIGURE * figure

type Ranked = Pick<Kept, 'name' | 'merit'>
type Order = (left: Ranked, right: Ranked) => number

export const byMerit: Order = (left, right) =>
  left.merit === right.merit ? compareNames(left.name, right.name) : right.merit - left.merit

/** Descending by name, with the missing group counted as the last, so it comes first. */
export const lastFirst: Order = (left, right) =>
  +(right.name === null) - +(left.name === null) || compareNames(right.name, left.name)

export const mostShown = (slicing: Slicing) =>
  isOrdered(slicing) ? MAX_ORDERED_SHOWN : MAX_GROUPS_SHOWN

export function emptySummary({ whole }: SlicingPlan): Summary {
  const sums = () => Array.from({ length: firstSum(FIGURES.length) }, () => sumOf(0))
  return {
    groups: 0,
    labelled: 0,
    means: whole.map(() => ({ ranked: 0, small: 0, sums: sums() })),
    objects: [],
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
    means: left.means.map(({ ranked, small, sums }, problem) => {
      const other = right.means[problem]
      const joined = sums.map((sum, index) => joinSums(sum, other.sums[index]))
      return { ranked: ranked + other.ranked, small: small + other.small, sums: joined }
    }),
    objects: left.objects.concat(right.objects),
    judged: left.judged.concat(right.judged),
    shown: best(left.shown, right.shown, isOrdered(slicing) ? lastFirst : byMerit),
    largestRanked: best(left.largestRanked, right.largestRanked),
    references: best(left.references, right.references),
  }
}

const lineOf = ({ columns }: GroupTable, group: number) => columns.map((column) => column[group])

/** Adds to `list` the groups that belong in it. A merit of NaN rules a group out. */
function shortlist(
  list: Kept[],
  table: GroupTable,
  most: number,
  merits: Float64Array,
  order = byMerit,
): void {
  let least = list[most - 1]?.merit ?? -Infinity
  for (let group = 0; group < merits.length; group++) {
    const merit = merits[group]
    if (!(merit >= least)) continue
    const name = nameAt(table.names, group)
    if (list.length === most && order({ name, merit }, list[most - 1]) > 0) continue
    list.push({ name, merit, line: lineOf(table, group) })
    list.sort(order).splice(most)
    least = list[most - 1]?.merit ?? -Infinity
  }
}

/**
 * Writes each group's weight in the means, which is 0 without both classes, and counts the groups.
 */
function writeWeights(
  columns: Float64Array[],
  places: Places,
  into: Float64Array,
  means: Means,
): void {
  const [positive, negative, positives, negatives] = [
    'positive',
    'negative',
    'positiveSize',
    'negativeSize',
  ].map((name) => columns[places[name]])
  let [ranked, small] = [0, 0]
  for (let group = 0; group < into.length; group++) {
    const isRanked = +(positive[group] > 0) & +(negative[group] > 0)
    into[group] = isRanked * (positive[group] + negative[group])
    ranked += isRanked
    small +=
      isRanked & (+(positives[group] < FEW_FOR_INTERVAL) | +(negatives[group] < FEW_FOR_INTERVAL))
  }
  means.ranked += ranked
  means.small += small
}

/** Adds to the SUMS_PER_FIGURE sums of one figure. `origin` is its value for the whole table. */
function addFigures(
  figures: Float64Array,
  weights: Float64Array,
  origin: number,
  into: Sum[],
): void {
  const [weighted, distances, squares] = into
  for (let group = 0; group < figures.length; group++) {
    if (weights[group] === 0) continue
    const distance = figures[group] - origin
    addTo(weighted, weights[group] * figures[group])
    addTo(distances, distance)
    addTo(squares, distance * distance)
  }
}

function countAbove0(values: Float64Array): number {
  let count = 0
  for (let at = 0; at < values.length; at++) count += +(values[at] > 0)
  return count
}

/** A group with fewer rows than this can be neither shown nor judged. */
export function leastShown(
  { shown, largestRanked }: Summary,
  { slicing, setup, leastJudged }: SlicingPlan,
): number {
  if (isOrdered(slicing) || setup.settings.referenceGroup !== undefined) return 0
  return Math.min(
    leastJudged,
    ...[shown, largestRanked].map((list) => list[mostShown(slicing) - 1]?.merit ?? 0),
  )
}

function writeRankedRows(rows: Float64Array, weights: Float64Array, into: Float64Array): void {
  for (let group = 0; group < into.length; group++)
    into[group] = weights[group] > 0 ? rows[group] : NaN
}

function keepJudged(
  table: GroupTable,
  places: Places[],
  plan: SlicingPlan,
  into: Summary['judged'],
): void {
  const { columns, names } = table
  const judged = new Set(table.profiles?.keys())
  for (const { positiveSize, negativeSize } of places) {
    const [rows, positives, negatives] = [ROWS, positiveSize, negativeSize].map((at) => columns[at])
    for (let group = 0; group < rows.length; group++)
      if (isJudged(rows[group], positives[group], negatives[group], plan)) judged.add(group)
  }
  for (const group of judged)
    into.push({
      name: nameAt(names, group),
      line: lineOf(table, group),
      profiles: table.profiles?.get(group),
    })
}

/** Scores each group against `referenceGroup`: 1 for its name, 0 for its joined keys, else NaN. */
function writeMatches(
  names: Keys,
  slicing: Slicing,
  referenceGroup: string,
  into: Float64Array,
): void {
  const plain = referenceGroup.replace(/[^,+]+/g, plainName)
  for (let index = 0; index < into.length; index++) {
    const { group, keys } = namesOf(slicing, nameAt(names, index))
    const spelt = keys.map((key) => key ?? '(missing)')
    const isJoined = spelt.join(',') === plain || spelt.join('+') === plain
    into[index] = group === referenceGroup ? 1 : isJoined ? 0 : NaN
  }
}

const [takeWeights, takeTerms] = /* @__PURE__ */ [reusable(Float64Array), reusable(Float64Array)]

export function summarise(table: GroupTable, plan: SlicingPlan, into: Summary): void {
  const { names, columns, objects = [] } = table
  const { slicing, whole } = plan
  const { referenceGroup } = plan.setup.settings
  const count = names.keys.length
  const [weights, terms] = [takeWeights(count), takeTerms(count).fill(0)]
  const most = mostShown(slicing)
  into.groups += count
  into.labelled += countAbove0(columns[ROWS])
  for (const [group, own] of objects.entries()) into.objects.push([nameAt(names, group), own])
  if (isOrdered(slicing)) shortlist(into.shown, table, most, terms, lastFirst)
  else shortlist(into.shown, table, most, columns[ROWS])
  if (referenceGroup !== undefined) {
    writeMatches(names, slicing, referenceGroup, terms)
    shortlist(into.references, table, most, terms)
  }

  const places = placesOf(plan).slice(0, whole.length)
  for (const [problem, means] of into.means.entries()) {
    writeWeights(columns, places[problem], weights, means)
    addAll(means.sums[0], weights, 0, count)
    for (const [figure, name] of FIGURES.entries())
      addFigures(
        columns[places[problem][name]],
        weights,
        whole[problem][name],
        means.sums.slice(firstSum(figure)),
      )
    if (problem > 0 || isOrdered(slicing)) continue
    writeRankedRows(columns[ROWS], weights, terms)
    shortlist(into.largestRanked, table, most, terms)
  }
  keepJudged(table, places, plan, into.judged)
}

export function acrossGroupsOf({ labelled, means: all }: Summary, problem: number): AcrossGroups {
  const { ranked, sums } = all[problem]
  const [means, standardDeviation] = [{}, {}] as MainFigures[]
  for (const [figure, name] of FIGURES.entries()) {
    const [weighted, distances, squares] = sums.slice(firstSum(figure)).map(totalOf)
    means[name] = weighted / totalOf(sums[0])
    standardDeviation[name] =
      ranked > 1 ? Math.sqrt(Math.max(0, squares - distances ** 2 / ranked) / (ranked - 1)) : NaN
  }
  return { groups: ranked, skipped: labelled - ranked, ...means, standardDeviation }
}
