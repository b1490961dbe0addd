// The sums of some statistics, in each cell of a division.

import type { CellBlocks } from '../backend/study-kernels.js'
import { amountAt, type CellTallies } from '../engine/cells.js'
import { freshZeros } from '../engine/scratch.js'
import type { Totals } from '../metrics/fold.js'
import type { ModelPlan } from '../metrics/model.js'
import { scaledPoints } from '../metrics/prior.js'
import type { Finish } from '../metrics/statistic.js'
import { addPoints, joinState, Sums, widthOfState } from '../metrics/statistic.js'
import type { CellRows, RowStatistic } from './row-statistics.js'

/** What each cell's rows add up to, for one problem. */
export interface CellTotals extends CellTallies {
  /** The sums of squared weights, laid out as `rows`. */
  squares?: Float64Array
}

/** A view of one cell's totals that can move to another, so a million cells need one object. */
class CellCursor implements Totals {
  private cell = 0
  private readonly rows: Float64Array
  private readonly weights?: Float64Array
  private readonly costs?: Float64Array
  private readonly squares?: Float64Array

  constructor(
    tallies: CellTotals,
    readonly weighted: boolean,
    readonly negativeScale: number,
  ) {
    this.rows = tallies.rows
    this.weights = tallies.weights
    this.costs = tallies.costs
    this.squares = tallies.squares
  }

  moveTo(cell: number): this {
    this.cell = cell
    return this
  }

  get negativeRows(): number {
    return this.rows[2 * this.cell]
  }

  get positiveRows(): number {
    return this.rows[2 * this.cell + 1]
  }

  get negative(): number {
    return this.weightOf(2 * this.cell) * this.negativeScale
  }

  get positive(): number {
    return this.weightOf(2 * this.cell + 1)
  }

  get positiveCost(): number {
    const { costs } = this
    return costs ? amountAt(costs, 2 * this.cell + 1) : 0
  }

  get negativeSize(): number {
    return this.sizeOf(2 * this.cell)
  }

  get positiveSize(): number {
    return this.sizeOf(2 * this.cell + 1)
  }

  /** The current cell's totals as plain data. */
  copy(): Totals {
    const {
      positive,
      negative,
      weighted,
      positiveRows,
      negativeRows,
      positiveCost,
      negativeScale,
      positiveSize,
      negativeSize,
    } = this
    return {
      positive,
      negative,
      weighted,
      positiveRows,
      negativeRows,
      positiveCost,
      negativeScale,
      positiveSize,
      negativeSize,
    }
  }

  private weightOf(entry: number): number {
    const { weights, rows } = this
    return weights ? amountAt(weights, entry) : rows[entry]
  }

  /** Kish's effective size. */
  private sizeOf(entry: number): number {
    const { squares, rows } = this
    return squares ? this.weightOf(entry) ** 2 / squares[entry] || 0 : rows[entry]
  }
}

/**
 * Returns a function that gives a statistic the cells' totals: as sampled, or with the negatives
 * reweighted as the whole table's are.
 */
export function cellTotalsFor(tallies: CellTotals, plan: Pick<ModelPlan, 'sampled' | 'totals'>) {
  const [sampled, reweighted] = [plan.sampled, plan.totals].map(
    ({ weighted, negativeScale }) => new CellCursor(tallies, weighted, negativeScale),
  )
  return ({ isSampled }: Pick<RowStatistic, 'isSampled'>) => (isSampled ? sampled : reweighted)
}

/** The totals that reports need, as figures. */
export const TOTAL_NAMES = ['positive', 'negative', 'positiveSize', 'negativeSize', 'positiveCost']

export function totalColumns(
  totals: CellCursor,
  cells: number,
  zeros = freshZeros,
): Float64Array[] {
  const columns = TOTAL_NAMES.map(() => zeros(cells))
  const [positive, negative, positiveSize, negativeSize, positiveCost] = columns
  for (let cell = 0; cell < cells; cell++) {
    totals.moveTo(cell)
    positive[cell] = totals.positive
    negative[cell] = totals.negative
    positiveSize[cell] = totals.positiveSize
    negativeSize[cell] = totals.negativeSize
    positiveCost[cell] = totals.positiveCost
  }
  return columns
}

type Cursor = { moveTo(cell: number): Totals }

/**
 * `sums` must point at the first cell's state. If `picked` is given, only those cells are added.
 */
function addCells(
  statistic: RowStatistic,
  { points, firsts, lasts }: CellBlocks,
  totals: Cursor,
  sums: Sums,
  width: number,
  picked?: Uint32Array,
): void {
  for (let at = 0, start = sums.at; at < (picked ?? firsts).length; at++) {
    const cell = picked ? picked[at] : at
    sums.at = start + cell * width
    addPoints(statistic, points, firsts[cell], lasts[cell], totals.moveTo(cell), sums)
  }
}

function finishCells(
  finish: Finish,
  totals: Cursor,
  sums: Sums,
  width: number,
  into: Float64Array,
  picked?: Uint32Array,
): Float64Array {
  for (let at = 0, start = sums.at; at < (picked ?? into).length; at++) {
    const cell = picked ? picked[at] : at
    sums.at = start + cell * width
    into[cell] = finish(sums, totals.moveTo(cell))
  }
  return into
}

export class CellState {
  readonly state: Float64Array
  private readonly sums: Sums
  /** Each statistic's offset in a cell's state, followed by the state's width. */
  private readonly starts = [0]
  private readonly width: number

  /** `stateOf` supplies the initial state. */
  constructor(
    private readonly statistics: readonly RowStatistic[],
    private readonly cells: number,
    stateOf: (length: number) => Float64Array = freshZeros,
  ) {
    for (const [at, each] of statistics.entries())
      this.starts.push(this.starts[at] + widthOfState(each))
    this.width = this.starts[statistics.length]
    this.state = stateOf(cells * this.width)
    this.sums = new Sums(this.state)
  }

  sumsOf(cell: number, statistic: number): Sums {
    this.sums.at = cell * this.width + this.starts[statistic]
    return this.sums
  }

  addBlocks(
    blocks: CellBlocks,
    totalsFor: ReturnType<typeof cellTotalsFor>,
    detailed?: Uint32Array,
  ): void {
    const { negativeScale } = totalsFor({})
    const scaled =
      negativeScale === 1
        ? blocks
        : { ...blocks, points: scaledPoints(blocks.points, negativeScale) }
    for (const [at, statistic] of this.statistics.entries())
      if (statistic.add)
        addCells(
          statistic,
          statistic.isSampled ? blocks : scaled,
          totalsFor(statistic),
          this.sumsOf(0, at),
          this.width,
          statistic.isBasic ? undefined : detailed,
        )
  }

  addRows(rows: Omit<CellRows, 'sumsOf'>): void {
    for (const [at, { addRows }] of this.statistics.entries())
      addRows?.({ ...rows, sumsOf: (cell) => this.sumsOf(cell, at) })
  }

  /** Adds the state of a span with lower scores. */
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
  finish(
    totalsFor: (statistic: RowStatistic) => Cursor,
    zeros = freshZeros,
    detailed?: Uint32Array,
  ): Float64Array[] {
    return this.statistics.flatMap((statistic, at) =>
      Object.values(statistic.figures).map((finish) =>
        finishCells(
          finish,
          totalsFor(statistic),
          this.sumsOf(0, at),
          this.width,
          zeros(this.cells),
          statistic.isBasic ? undefined : detailed,
        ),
      ),
    )
  }
}

export const figureNamesOf = (statistics: readonly RowStatistic[]) =>
  statistics.flatMap(({ figures }) => Object.keys(figures))

/** Joins the states of a job's spans, overwriting the first. */
export function joinedState(
  statistics: readonly RowStatistic[],
  cells: number,
  [first, ...others]: Float64Array[],
): CellState {
  const joined = new CellState(statistics, cells, first && (() => first))
  for (const state of others) joined.join(state)
  return joined
}
