// Searches one problem's counts for weak spots. The strongest is set aside and the rest are judged
// again, since one fault shows in every candidate that overlaps it.

import type { Steps } from '../../engine/work.js'
import {
  type Profile,
  profileTotal,
  type Strata,
  widthOfProfile,
  withoutProfile,
} from '../../metrics/strata.js'
import type { Evidence, Units } from '../../metrics/weakness.js'
import type { Axis, Choice } from './axes.js'
import { marking } from './axes.js'
import { Judge } from './judge.js'
import type { Region } from './passes.js'

const MAX_SPOTS = 5
/** Discounts a pair's strength, so that one condition wins unless a second adds much to it. */
const PAIR_DISCOUNT = 0.8
/** More than MAX_SPOTS, since a round may only repeat an earlier spot, which is not reported. */
const MAX_ROUNDS = 8
/** The most numbers that the tables of pairs may hold: all pairs of twelve columns of numbers. */
const MAX_PAIR_VALUES = 2_100_000

/** The largest share of the rows that a spot of one level may hold. */
const MOST_IN_LEVEL = 3 / 4

type Pair = [number, number]

export interface Search {
  axes: Axis[]
  strata: Strata
  units: Units
  designEffect: number
  /** How many problems share the false alarm rate. */
  problems: number
  /** Gives a table for each axis, and then for each pair. See CountingPlan. */
  count(pairs: Pair[], regions?: Region[]): Steps<Float64Array[]>
  pause(): Steps
}

export interface Spot {
  where: string[]
  region: Region
  evidence: Evidence
  severity: number
  /** The spot does not stand if its own rows have a larger design effect than this. */
  tolerance: number
}

interface Candidate {
  strength: number
  /** The index of its grid. */
  place: number
  choices: [Choice, Choice]
  inside: Profile
}

/** An axis with one bin, so that a single condition can be handled as a pair. */
const ANYWHERE = { bins: 1, choices: [{ start: 0, end: 1, where: [], isForPairs: true }] }

const forPairs = ({ choices }: Axis) => choices.filter(({ isForPairs }) => isForPairs)

/** One table of profiles, and the candidates in it. */
class Grid {
  private readonly rows: number
  private readonly columns: number
  readonly choices: [Choice[], Choice[]]

  constructor(
    readonly axes: Axis[],
    private readonly width: number,
  ) {
    const [first, second] = axes
    this.rows = first.bins
    this.columns = (second ?? ANYWHERE).bins
    this.choices = second ? [forPairs(first), forPairs(second)] : [first.choices, ANYWHERE.choices]
  }

  /** Returns a function that writes a candidate's profile, from a summed-area table. */
  profilesIn(table: Float64Array): (first: Choice, second: Choice, into: Profile) => Profile {
    const { rows, columns, width } = this
    const line = (columns + 1) * width
    const sums = new Float64Array((rows + 1) * line)
    for (let row = 0; row < rows; row++)
      for (let at = 0, to = (row + 1) * line + width; at < columns * width; at++, to++)
        sums[to] =
          table[row * columns * width + at] +
          sums[to - width] +
          sums[to - line] -
          sums[to - line - width]
    return (first, second, into) => {
      const [top, bottom, left, right] = [
        first.start * line,
        first.end * line,
        second.start * width,
        second.end * width,
      ]
      for (let at = 0; at < width; at++) {
        const outer = sums[bottom + right + at]
        const sum =
          outer - sums[bottom + left + at] - sums[top + right + at] + sums[top + left + at]
        // Weights leave rounding errors where there are no rows.
        into[at] = sum > 1e-12 * outer ? sum : 0
      }
      return into
    }
  }
}

/** Calls `look` for each candidate that has some of the rows, but not too many. */
function eachCandidate(
  grid: Grid,
  table: Float64Array,
  rest: Profile,
  look: (inside: Profile, others: Profile, first: Choice, second: Choice) => void,
): void {
  const [profileOf, inside, others] = [grid.profilesIn(table), rest.slice(), rest.slice()]
  // A range that is too wide can be found as a narrower one. A level cannot, so it may be larger.
  const isOfLevels = grid.axes.length === 1 && !grid.axes[0].isOrdered
  const most = profileTotal(rest) * (isOfLevels ? MOST_IN_LEVEL : 1 / 2)
  for (const first of grid.choices[0]) {
    for (const second of grid.choices[1]) {
      const weight = profileTotal(profileOf(first, second, inside))
      if (weight > 0 && weight <= most)
        look(inside, withoutProfile(rest, inside, others), first, second)
    }
  }
}

const wholeIn = ({ axes: [axis], strata }: Search, [table]: Float64Array[]): Profile => {
  const width = widthOfProfile(strata)
  const all = { start: 0, end: axis.bins, where: [], isForPairs: false }
  return new Grid([axis], width).profilesIn(table)(
    all,
    ANYWHERE.choices[0],
    new Float64Array(width),
  )
}

const allPairs = (axes: Axis[]) =>
  axes.flatMap((_, b) => axes.slice(0, b).map((_, a): Pair => [a, b]))

/** The pairs of axes to search. If not all fit, those whose columns look worst alone. */
function* pairsFor(search: Search): Steps<Pair[]> {
  const { axes, strata, units, designEffect } = search
  const width = widthOfProfile(strata)
  const fitting = (pairs: Pair[]) => {
    let room = MAX_PAIR_VALUES
    return pairs.filter(([a, b]) => {
      room -= axes[a].bins * axes[b].bins * width
      return room >= 0
    })
  }
  const all = allPairs(axes)
  if (fitting(all).length === all.length) return all

  const tables = yield* search.count([])
  const whole = wholeIn(search, tables)
  const judge = new Judge(strata, whole, units, designEffect, 1)
  const promises = axes.map((axis, at) => {
    let promise = 0
    eachCandidate(new Grid([axis], width), tables[at], whole, (inside, others) => {
      promise = Math.max(promise, judge.promiseOf(inside, others))
    })
    return promise
  })
  const promiseOf = ([a, b]: Pair) => promises[a] * promises[b]
  return fitting(all.sort((left, right) => promiseOf(right) - promiseOf(left)))
}

/**
 * How many single conditions there are, and how many pairs of them. Pairs that were left out count
 * too.
 */
export function candidatesIn(axes: Axis[]): [singles: number, pairs: number] {
  const sizes = axes.map((axis) => forPairs(axis).length)
  return [
    axes.reduce((sum, { choices }) => sum + choices.length, 0),
    allPairs(axes).reduce((sum, [a, b]) => sum + sizes[a] * sizes[b], 0),
  ]
}

export function* weakSpotsIn(search: Search): Steps<{ spots: Spot[]; hasAllPairs: boolean }> {
  const { axes, strata, units, designEffect, problems } = search
  const pairs = yield* pairsFor(search)
  const width = widthOfProfile(strata)
  const grids = [
    ...axes.map((axis) => [axis]),
    ...pairs.map((pair) => pair.map((at) => axes[at])),
  ].map((own) => new Grid(own, width))
  const all = yield* search.count(pairs)
  let left = all
  const spots: Spot[] = []
  const aside: Region[] = []

  while (spots.length < MAX_SPOTS && aside.length < MAX_ROUNDS) {
    const rest = wholeIn(search, left)
    // Single conditions and pairs each get half of the false alarm rate.
    const judges = candidatesIn(axes).map(
      (looks) => new Judge(strata, rest, units, designEffect, 2 * looks * problems),
    )
    let strongest: Candidate | undefined
    for (const [place, grid] of grids.entries()) {
      const [judge, discount] = grid.axes.length > 1 ? [judges[1], PAIR_DISCOUNT] : [judges[0], 1]
      eachCandidate(grid, left[place], rest, (inside, others, ...choices) => {
        const evidence = judge.evidenceOn(inside, others)
        const strength = evidence ? discount * judge.strengthOf(evidence) : 0
        if (strength > (strongest?.strength ?? 0))
          strongest = { strength, place, choices, inside: inside.slice() }
      })
      yield* search.pause()
    }
    if (!strongest) break

    const { place, choices, inside } = strongest
    const grid = grids[place]
    // A fault seldom ends at a bin's edge, so a band more is set aside on each side.
    const [region, widened] = [0, 1].map((margin) =>
      grid.axes.map((axis, at) => marking(axis, choices[at], margin)),
    )
    // The conditions also match rows that were set aside, so the evidence must hold with those.
    const own = grid.profilesIn(all[place])(...choices, inside.slice())
    const judge = judges[grid.axes.length - 1]
    const evidence = judge.evidenceOn(own, withoutProfile(rest, inside))
    if (evidence && profileTotal(inside) > profileTotal(own) / 2)
      spots.push({
        where: choices.flatMap(({ where }) => where),
        region,
        evidence,
        severity: judge.severityOf(evidence, own),
        tolerance: judge.toleranceOf(evidence),
      })
    const removed = yield* search.count(pairs, [widened, ...aside])
    left = left.map((table, at) => withoutProfile(table, removed[at], removed[at]))
    aside.push(widened)
  }
  spots.sort((first, second) => second.severity - first.severity)
  return { spots, hasAllPairs: pairs.length === allPairs(axes).length }
}
