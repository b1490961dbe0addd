// The sums of some statistics, in each cell of a division.

import { amountAt, type CellBlocks, type CellTallies } from '../engine/cells.js'
import type { Totals } from '../metrics/fold.js'
import type { ModelPlan } from '../metrics/model.js'
import { scaledPoints } from '../metrics/prior.js'
import { addPoints, joinState, Sums, widthOfState } from '../metrics/statistic.js'
import type { CellRows, RowStatistic } from './row-statistics.js'

/** What each cell's rows add up to, for one problem. */
export interface CellTotals extends CellTallies {
  /** Of the weights, laid out as `rows`. */
  squares?: Float64Array
}

/** Reads one cell's totals after another into the same two objects. */
export class TotalsReader {
  readonly sampled: Totals
  /** With the negatives reweighted as the whole table's are. */
  readonly reweighted: Totals

  constructor(
    private readonly tallies: CellTotals,
    { sampled, totals }: Pick<ModelPlan, 'sampled' | 'totals'>,
  ) {
    this.sampled = { ...sampled, positiveSize: NaN, negativeSize: NaN }
    this.reweighted = totals.negativeScale === 1 ? this.sampled : { ...this.sampled, ...totals }
  }

  read(cell: number): this {
    const { sampled, reweighted } = this
    const { rows, weights, costs, squares } = this.tallies
    const [negatives, positives] = [2 * cell, 2 * cell + 1]
    sampled.negativeRows = rows[negatives]
    sampled.positiveRows = rows[positives]
    sampled.negative = weights ? amountAt(weights, negatives) : rows[negatives]
    sampled.positive = weights ? amountAt(weights, positives) : rows[positives]
    sampled.positiveCost = costs ? amountAt(costs, positives) : 0
    // Kish's effective sizes.
    sampled.negativeSize = squares
      ? sampled.negative ** 2 / squares[negatives] || 0
      : rows[negatives]
    sampled.positiveSize = squares
      ? sampled.positive ** 2 / squares[positives] || 0
      : rows[positives]
    if (reweighted === sampled) return this
    const { negativeScale } = reweighted
    Object.assign(reweighted, sampled, {
      negative: sampled.negative * negativeScale,
      negativeScale,
      weighted: true,
    })
    return this
  }

  for({ isSampled }: RowStatistic): Totals {
    return isSampled ? this.sampled : this.reweighted
  }
}

export class CellState {
  readonly state: Float64Array
  private readonly sums: Sums
  /** Where each statistic starts in a cell's state, and then how wide that is. */
  private readonly starts = [0]
  private readonly width: number

  /** Without a `state`, it starts empty. */
  constructor(
    private readonly statistics: readonly RowStatistic[],
    private readonly cells: number,
    state?: Float64Array,
  ) {
    for (const [at, each] of statistics.entries())
      this.starts.push(this.starts[at] + widthOfState(each))
    this.width = this.starts[statistics.length]
    this.state = state ?? new Float64Array(cells * this.width)
    this.sums = new Sums(this.state)
  }

  sumsOf(cell: number, statistic: number): Sums {
    this.sums.at = cell * this.width + this.starts[statistic]
    return this.sums
  }

  addBlocks({ points, firsts, lasts }: CellBlocks, totals: TotalsReader): void {
    const { statistics } = this
    const { negativeScale } = totals.reweighted
    const scaled = negativeScale === 1 ? points : scaledPoints(points, negativeScale)
    for (let cell = 0; cell < this.cells; cell++) {
      if (firsts[cell] === lasts[cell]) continue
      totals.read(cell)
      for (let at = 0; at < statistics.length; at++) {
        const statistic = statistics[at]
        const own = statistic.isSampled ? points : scaled
        addPoints(
          statistic,
          own,
          firsts[cell],
          lasts[cell],
          totals.for(statistic),
          this.sumsOf(cell, at),
        )
      }
    }
  }

  addRows(rows: Omit<CellRows, 'sumsOf'>): void {
    for (const [at, { addRows }] of this.statistics.entries())
      addRows?.({ ...rows, sumsOf: (cell) => this.sumsOf(cell, at) })
  }

  /** Adds the state of lower scores. */
  join(state: Float64Array): void {
    const lower = new Sums(state)
    for (let cell = 0; cell < this.cells; cell++) {
      for (const [at, statistic] of this.statistics.entries()) {
        const upper = this.sumsOf(cell, at)
        lower.at = upper.at
        joinState(statistic, upper, lower)
      }
    }
  }

  /** A column for each figure of each statistic, in their order. */
  finish(totalsOf: (cell: number) => Pick<TotalsReader, 'for'>): Float64Array[] {
    const figures = this.statistics.flatMap((statistic, at) =>
      Object.values(statistic.figures).map((finish) => ({ statistic, at, finish })),
    )
    const all = new Float64Array(figures.length * this.cells)
    for (let cell = 0; cell < this.cells; cell++) {
      const totals = totalsOf(cell)
      for (let figure = 0; figure < figures.length; figure++) {
        const { statistic, at, finish } = figures[figure]
        all[figure * this.cells + cell] = finish(this.sumsOf(cell, at), totals.for(statistic))
      }
    }
    return figures.map((_, figure) => all.subarray(figure * this.cells, (figure + 1) * this.cells))
  }
}

export const figureNamesOf = (statistics: readonly RowStatistic[]) =>
  statistics.flatMap(({ figures }) => Object.keys(figures))

/** The states of a job's spans as one. It takes over the first. */
export function joinedState(
  statistics: readonly RowStatistic[],
  cells: number,
  [first, ...others]: Float64Array[],
): CellState {
  const joined = new CellState(statistics, cells, first)
  for (const state of others) joined.join(state)
  return joined
}
