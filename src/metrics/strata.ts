// Cuts a model's scores into strata, each so narrow that its rows carry about the same risk.

import { nextAbove } from '../engine/cuts.js'
import { type Fold, lastPointWhere, type Totals } from './fold.js'

/**
 * Each class is cut into this many equal parts, so that a rare one is cut as finely as the other.
 */
const PARTS = 24
const EVEN = Array.from({ length: PARTS - 1 }, (_, part) => (part + 1) / PARTS)
/**
 * Risk changes fastest among the highest positives and the lowest negatives, so those get finer
 * parts.
 */
const TAIL = [1 / 4 / PARTS, 1 / 2 / PARTS]
const SHARES = { tp: [...TAIL, ...EVEN], fp: [...EVEN, ...TAIL.map((share) => 1 - share)] }

/**
 * Some rows' weights by stratum: negatives and positives for each, from the lowest up. Then come
 * each class's sum of squared weights (0 without weights), and a slot for rows with no label.
 */
export type Profile = Float64Array

/** Plain data, so that it can be sent to other threads. */
export interface Strata {
  /**
   * Ascending. Each is the lowest score of a stratum, and the first stratum lies below them all.
   */
  cuts: number[]
  /** The strata that hold a single score. */
  ties: number[]
  /** The profile of all the rows, with the sums of squares left at 0. */
  whole: Profile
}

export const widthOfProfile = ({ cuts }: Pick<Strata, 'cuts'>) => 2 * (cuts.length + 1) + 3
export const strataIn = ({ length }: Profile) => (length - 3) / 2

/** A cut, with each class's weight at or above its score. */
interface Cut {
  score: number
  tp: number
  fp: number
  isTie?: boolean
}

export function strataFold({ positive, negative }: Totals): Fold<Strata, Cut[]> {
  const totals = { tp: positive, fp: negative }
  return {
    of(points) {
      const { thresholds, tp, fp, size } = points
      const crossed = (['tp', 'fp'] as const).flatMap((side) =>
        SHARES[side]
          .map((share) => share * totals[side])
          .filter((weight) => points[side][0] < weight && weight <= points[side][size])
          .map((weight) => lastPointWhere(points, (point) => points[side][point] < weight) + 1),
      )
      return [...new Set(crossed)].flatMap((point): Cut[] => {
        const own = { score: thresholds[point], tp: tp[point], fp: fp[point] }
        const above = { score: nextAbove(own.score), tp: tp[point - 1], fp: fp[point - 1] }
        const isTie = own.tp + own.fp - above.tp - above.fp > (positive + negative) / PARTS / 2
        return isTie ? [{ ...own, isTie }, above] : [own]
      })
    },
    join: (upper, lower) => upper.concat(lower),
    finish(found) {
      const kept: Cut[] = [{ score: -Infinity, ...totals }]
      const weightOf = ({ tp, fp }: Cut) => tp + fp
      for (const cut of found.filter(weightOf).sort((left, right) => left.score - right.score)) {
        const last = kept[kept.length - 1]
        if (weightOf(cut) < weightOf(last)) kept.push(cut)
        else last.isTie ||= cut.isTie
      }
      const weights = kept.flatMap(({ tp, fp }, at) => [
        fp - (kept[at + 1]?.fp ?? 0),
        tp - (kept[at + 1]?.tp ?? 0),
      ])
      return {
        cuts: kept.slice(1).map(({ score }) => score),
        ties: [...kept.keys()].filter((at) => kept[at].isTie),
        whole: Float64Array.from([...weights, 0, 0, 0]),
      }
    },
  }
}

/** The weight of one class. */
export function classTotal(profile: Profile, side: number): number {
  let total = 0
  for (let at = side; at < profile.length - 3; at += 2) total += profile[at]
  return total
}

export const profileTotal = (profile: Profile) => classTotal(profile, 0) + classTotal(profile, 1)

/** `whole` minus `part`, kept from going below 0 by rounding. */
export function withoutProfile(
  whole: Profile,
  part: Profile,
  into: Profile = whole.slice(),
): Profile {
  for (let at = 0; at < into.length; at++) into[at] = Math.max(0, whole[at] - part[at])
  return into
}
