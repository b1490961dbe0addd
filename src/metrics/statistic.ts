// A statistic is a few sums over the points of a sweep. It makes no object, so it serves a million
// groups as well as one table, and its sums can be joined, so blocks may come from any thread.

import type { Points } from '../backend/points.js'
import { lostInSum } from '../backend/sum.js'
import type { Fold, Totals } from './fold.js'

/** Plain sums run over at most this many points, so that their rounding errors stay small. */
const STRETCH_POINTS = 4096

/** One cell's slots in an array of many cells. A slot is a sum and its rounding error. */
export class Sums {
  /** The index in `state` of the cell's first slot. */
  at = 0

  constructor(readonly state: Float64Array) {}

  get(slot: number): number {
    const value = this.state[this.at + 2 * slot]
    return Number.isFinite(value) ? value + this.state[this.at + 2 * slot + 1] : value
  }

  /** Reads a sum of whole numbers exactly, as a bigint if need be. */
  getExactly(slot: number): number | bigint {
    if (this.get(slot) <= Number.MAX_SAFE_INTEGER) return this.get(slot)
    return BigInt(this.state[this.at + 2 * slot]) + BigInt(this.state[this.at + 2 * slot + 1])
  }

  set(slot: number, value: number): void {
    this.state[this.at + 2 * slot] = value
  }

  add(slot: number, term: number): void {
    const at = this.at + 2 * slot
    this.state[at + 1] += lostInSum(this.state[at], term)
    this.state[at] += term
  }

  /** Keeps the maximum in a slot, which starts at 0. */
  raise(slot: number, value: number): void {
    if (value > this.state[this.at + 2 * slot]) this.set(slot, value)
  }
}

export interface Summing {
  /** How many slots are sums, and how many maxima follow them. */
  sums?: number
  maxima?: number
  /** Set if reweighting a class would not change it, so that it can use the exact counts. */
  isSampled?: boolean
  /** Adds the points after `first`, as far as `last`. Point `first` has the totals above them. */
  add?(points: Points, first: number, last: number, totals: Totals, sums: Sums): void
  /** The false positives beyond which no point matters, so that the bootstrap can skip the rest. */
  lastFp?(totals: Totals): number
  /** Replaces the default join, which adds sums and keeps maxima. `lower` has the lower scores. */
  join?(upper: Sums, lower: Sums): void
}

export type Finish = (sums: Sums, totals: Totals) => number

export interface Statistic<Name extends string = string> extends Summing {
  figures: Record<Name, Finish>
  /** Set where even a group that is not shown needs it, for the means over groups. */
  isBasic?: boolean
}

/** How many numbers one cell's state takes. */
export const widthOfState = ({ sums = 0, maxima = 0 }: Summing) => 2 * (sums + maxima)

export function addPoints(
  statistic: Summing,
  points: Points,
  first: number,
  last: number,
  totals: Totals,
  sums: Sums,
): void {
  for (let start = first; start < last; start += STRETCH_POINTS)
    statistic.add?.(points, start, Math.min(last, start + STRETCH_POINTS), totals, sums)
}

export function joinState({ sums = 0, maxima = 0, join }: Summing, upper: Sums, lower: Sums): void {
  if (join) {
    join(upper, lower)
    return
  }
  for (let at = 0; at < 2 * sums; at += 2) {
    upper.add(at / 2, lower.state[lower.at + at])
    upper.state[upper.at + at + 1] += lower.state[lower.at + at + 1]
  }
  for (let slot = sums; slot < sums + maxima; slot++) upper.raise(slot, lower.get(slot))
}

/** Wraps a statistic as a fold, for a single cell. */
export function foldOf<Name extends string>(
  statistic: Statistic<Name>,
  totals: Totals,
): Fold<Record<Name, number>, Float64Array> {
  return {
    of(points) {
      const state = new Float64Array(widthOfState(statistic))
      addPoints(statistic, points, 0, points.size, totals, new Sums(state))
      return state
    },
    join(upper, lower) {
      const state = upper.slice()
      joinState(statistic, new Sums(state), new Sums(lower))
      return state
    },
    finish(state) {
      const figures = {} as Record<Name, number>
      for (const name in statistic.figures)
        figures[name] = statistic.figures[name](new Sums(state), totals)
      return figures
    },
  }
}
