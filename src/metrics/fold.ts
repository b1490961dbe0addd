// A fold reads a figure off the sweep. It summarises any block on its own, and joins the summaries
// of neighbouring blocks, so blocks may come from different threads or machines.

import type { Sum, Tally } from '../backend/backend.js'
import type { Points } from '../backend/points.js'
import { joinSums, sumOf, totalOf } from '../backend/sum.js'
import { blocksOf, type Sweep, smallBlocksOf } from '../engine/sweep.js'
import { RocsweepError } from '../errors.js'

/** A summary is plain data, so that it can be sent. */
export interface Fold<Result, Summary = unknown> {
  of(points: Points): Summary
  join(upper: Summary, lower: Summary): Summary
  finish(summary: Summary): Result
}

/** Figures that need the totals at or above each of some ascending, distinct scores. */
export interface Counting<Result> {
  scores: Float64Array
  finish(tallies: Tally[]): Result
}

/** Each class's whole weight, which is its number of rows unless `weighted`. */
export interface Totals {
  positive: number
  negative: number
  weighted: boolean
  /** How many rows have a weight above 0. */
  positiveRows: number
  negativeRows: number
  /** With weights, where it is known: each class's effective number of rows (Kish). */
  positiveSize?: number
  negativeSize?: number
  /** The sum of the positives' own costs. */
  positiveCost: number
  /** What the negatives' weights have been multiplied by. */
  negativeScale: number
}

/** Within these bounds, a product of two totals neither overflows nor underflows. */
const MIN_TOTAL = 1e-140
const MAX_TOTAL = 1e140

function totalsIn({ tp, fp, tpCost, positives, negatives }: Tally, weighted: boolean): Totals {
  return {
    positive: totalOf(tp),
    negative: totalOf(fp),
    weighted,
    positiveRows: positives,
    negativeRows: negatives,
    positiveCost: totalOf(tpCost),
    negativeScale: 1,
  }
}

/** The totals of all the rows. Throws if they are all 0, or could overflow or underflow. */
export function totalsOf(tally: Tally, weighted: boolean): Totals {
  const totals = totalsIn(tally, weighted)
  if (!Number.isFinite(totals.positiveCost + totalOf(tally.fpCost))) {
    throw new RocsweepError(
      'INVALID_WEIGHT',
      'The costs add up to more than a float64 holds. Scale them down.',
    )
  }
  for (const total of [totals.positive, totals.negative]) {
    if (total === 0 || (total >= MIN_TOTAL && total <= MAX_TOTAL)) continue
    const message = `A class's weights add up to ${total}. Scale them to total between ${MIN_TOTAL} and ${MAX_TOTAL}.`
    throw new RocsweepError('INVALID_WEIGHT', message)
  }
  if (totals.positive + totals.negative === 0) {
    throw new RocsweepError(
      'INVALID_WEIGHT',
      'Every weight is zero, which leaves no rows to evaluate.',
    )
  }
  return totals
}

export function hasBothClasses(totals: Pick<Totals, 'positive' | 'negative'>): boolean {
  return totals.positive > 0 && totals.negative > 0
}

/** Joins the summaries of consecutive blocks. Undefined if there is no block. */
export function foldBlocks<Summary>(
  fold: Fold<unknown, Summary>,
  blocks: Iterable<Points>,
): Summary | undefined {
  let joined: Summary | undefined
  for (const points of blocks) {
    const summary = fold.of(points)
    joined = joined === undefined ? summary : fold.join(joined, summary)
  }
  return joined
}

export function foldSweep<Result>(sweep: Sweep, fold: Fold<Result>): Result {
  return fold.finish(foldBlocks(fold, blocksOf(sweep)))
}

export function mapped<Before, After, Summary>(
  fold: Fold<Before, Summary>,
  map: (result: Before) => After,
): Fold<After, Summary> {
  return { of: fold.of, join: fold.join, finish: (summary) => map(fold.finish(summary)) }
}

/** For a fold that takes plain sums, whose rounding errors would grow with the block. */
export function inSmallBlocks<Result, Summary>(fold: Fold<Result, Summary>): Fold<Result, Summary> {
  return { ...fold, of: (points) => foldBlocks(fold, smallBlocksOf([points])) as Summary }
}

/** A fold that adds up one number a block. */
export function summing<Result>(
  term: (points: Points) => number,
  finish: (total: number) => Result,
): Fold<Result, Sum> {
  return inSmallBlocks({
    of: (points) => sumOf(term(points)),
    join: joinSums,
    finish: (sum) => finish(totalOf(sum)),
  })
}

type ResultOf<Each> = Each extends Fold<infer Result> ? Result : undefined

/** Feeds several folds from one pass. An undefined fold gives no result. */
export function together<Folds extends Record<string, Fold<unknown> | undefined>>(
  folds: Folds,
): Fold<{ [Name in keyof Folds]: ResultOf<Folds[Name]> }, unknown[]> {
  const names = Object.keys(folds).filter((name) => folds[name])
  const each = names.map((name) => folds[name] as Fold<unknown>)
  return {
    of: (points) => each.map((fold) => fold.of(points)),
    join: (upper, lower) => each.map((fold, index) => fold.join(upper[index], lower[index])),
    finish(summaries) {
      const results: Record<string, unknown> = {}
      for (const [index, name] of names.entries())
        results[name] = each[index].finish(summaries[index])
      return results as { [Name in keyof Folds]: ResultOf<Folds[Name]> }
    },
  }
}

/**
 * The last point in (first, last] that passes `test`, or else `first`. All points that pass must
 * come before all that fail.
 */
export function lastBetween(first: number, last: number, test: (point: number) => boolean): number {
  // Most blocks lie wholly on one side.
  if (test(last)) return last
  if (!test(first + 1)) return first
  let low = first + 1
  let high = last - 1
  while (low < high) {
    const middle = (low + high + 1) >> 1
    if (test(middle)) low = middle
    else high = middle - 1
  }
  return low
}

/** `lastBetween` over a whole block, so 0 if no point passes. */
export function lastPointWhere(points: Points, test: (point: number) => boolean): number {
  return lastBetween(0, points.size, test)
}
