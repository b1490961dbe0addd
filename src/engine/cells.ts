// Deals a sorted range out to cells, such as groups, so that one sort gives the sweep of each.

import type { Backend, Field, Tally } from '../backend/backend.js'
import type { Floats, Points } from '../backend/points.js'
import type { CellBlocks, StudyKernels } from '../backend/study-kernels.js'
import { lostInSum } from '../backend/sum.js'
import { reusable } from './rows.js'
import { freshZeros } from './scratch.js'
import type { Slice } from './slices.js'

/** Each cell's totals. Entry 2c is for the negatives of cell c, and 2c + 1 for its positives. */
export interface CellTallies {
  rows: Float64Array
  /** These have two numbers an entry: a sum, and what rounding has taken from it. */
  weights?: Float64Array
  costs?: Float64Array
}

const AMOUNTS = ['weights', 'costs'] as const

export function emptyCellTallies(
  cells: number,
  fields: readonly Field[],
  zeros = freshZeros,
): CellTallies {
  const [weights, costs] = AMOUNTS.map((field) =>
    fields.includes(field) ? zeros(4 * cells) : undefined,
  )
  return { rows: zeros(2 * cells), weights, costs }
}

export function asOneCell(tally: Tally): CellTallies {
  const { negatives, positives, fp, tp, fpCost, tpCost } = tally
  return {
    rows: Float64Array.of(negatives, positives),
    weights: Float64Array.of(fp.value, fp.error, tp.value, tp.error),
    costs: Float64Array.of(fpCost.value, fpCost.error, tpCost.value, tpCost.error),
  }
}

export const amountAt = (sums: Float64Array, entry: number) => sums[2 * entry] + sums[2 * entry + 1]

export function addAmount(sums: Float64Array, entry: number, term: number): void {
  sums[2 * entry + 1] += lostInSum(sums[2 * entry], term)
  sums[2 * entry] += term
}

export function addCellTallies(into: CellTallies, terms: CellTallies): CellTallies {
  const { rows } = into
  for (let entry = 0; entry < rows.length; entry++) rows[entry] += terms.rows[entry]
  for (const field of AMOUNTS) {
    const [sums, own] = [into[field], terms[field]]
    for (let at = 0; sums && own && at < own.length; at++) addAmount(sums, at >> 1, own[at])
  }
  return into
}

function countSide(cells: Floats, side: number, into: Float64Array): void {
  for (let row = 0; row < cells.length; row++) into[2 * (cells[row] | 0) + side]++
}

function sumCells({ classes }: Slice, cells: Floats, values: Floats, into: Float64Array): void {
  for (let row = 0; row < cells.length; row++)
    addAmount(into, 2 * (cells[row] | 0) + classes[row], values[row])
}

/** Adds each cell's row counts to `into`, laid out as `CellTallies.rows`. Negatives come first. */
export function countCells(
  { study }: Backend,
  cells: Floats,
  negatives: number,
  into: Float64Array,
): Float64Array {
  if (study) study.tallyCells(cells, negatives, into)
  else {
    countSide(cells.subarray(0, negatives), 0, into)
    countSide(cells.subarray(negatives), 1, into)
  }
  return into
}

/** `cells` has the cell of each row. */
export function tallyCells(backend: Backend, slice: Slice, cells: Floats, into: CellTallies): void {
  countCells(backend, cells, slice.negatives, into.rows)
  for (const field of AMOUNTS) {
    const [values, sums] = [slice[field], into[field]]
    if (values && sums) sumCells(slice, cells, values, sums)
  }
}

export const asOnlyCell = (points: Points): CellBlocks => ({
  points,
  firsts: Int32Array.of(0),
  lasts: Int32Array.of(points.size),
})

/** Finds where each cell's points start: one for the totals above, then room for one a row. */
function placeCells(cells: Floats, firsts: Int32Array): void {
  firsts.fill(1)
  for (let row = 0; row < cells.length; row++) firsts[cells[row] | 0]++
  for (let cell = 0, place = 0; cell < firsts.length; cell++) {
    const room = firsts[cell]
    firsts[cell] = place
    place += room
  }
}

function countPoints(
  { keys, negatives }: Slice,
  cells: Floats,
  order: Uint32Array,
  { points: { thresholds, tp, fp }, lasts }: CellBlocks,
  pointOfRank: Int32Array,
): void {
  for (let rank = 0; rank < cells.length; rank++) {
    const row = order[rank]
    const cell = cells[row] | 0
    const before = lasts[cell]
    const point = before + +(thresholds[before] !== keys[row])
    const isPositive = +(row >= negatives)
    thresholds[point] = keys[row]
    tp[point] = tp[before] + isPositive
    fp[point] = fp[before] + 1 - isPositive
    lasts[cell] = point
    pointOfRank[rank] = point
  }
}

function sumPoints(
  { classes }: Slice,
  cells: Floats,
  order: Uint32Array,
  values: Floats,
  pointOfRank: Int32Array,
  sums: Float64Array,
  { tp, fp }: Pick<Points, 'tp' | 'fp'>,
): void {
  for (let rank = 0; rank < cells.length; rank++) {
    const row = order[rank]
    const entry = 2 * (cells[row] | 0)
    addAmount(sums, entry + classes[row], values[row])
    fp[pointOfRank[rank]] = amountAt(sums, entry)
    tp[pointOfRank[rank]] = amountAt(sums, entry + 1)
  }
}

/** Writes each cell's totals at its place among the points. */
function writeTotals(
  { rows, weights, costs }: CellTallies,
  places: Int32Array,
  points: Points,
): void {
  for (let cell = 0; cell < places.length; cell++) {
    const point = places[cell]
    points.fp[point] = weights ? amountAt(weights, 2 * cell) : rows[2 * cell]
    points.tp[point] = weights ? amountAt(weights, 2 * cell + 1) : rows[2 * cell + 1]
    if (!costs || !points.costs) continue
    points.costs.fp[point] = amountAt(costs, 2 * cell)
    points.costs.tp[point] = amountAt(costs, 2 * cell + 1)
  }
}

/**
 * Splits a range's sweep by cell. `above` has each cell's totals above the range, and gains the
 * range's rows. Each call overwrites the last result.
 */
export class Dealer {
  private readonly floats = Array.from({ length: 5 }, () => reusable(Float64Array))
  private readonly takeFirsts = reusable(Int32Array)
  private readonly takeLasts = reusable(Int32Array)
  private readonly takePoints = reusable(Int32Array)
  /** How the last rows were dealt. */
  private dealt: 'by kernel' | 'as a tie' | { pointOfRank: Int32Array } = 'as a tie'

  constructor(private readonly backend: Backend) {}

  /** `slice` must be the rows that the backend sorted last. */
  deal(slice: Slice, cells: Floats, above: CellTallies): CellBlocks {
    const { study, order } = this.backend
    if (study && !above.weights && !above.costs) {
      this.dealt = 'by kernel'
      return study.deal(cells, slice.negatives, above.rows)
    }
    const firsts = this.takeFirsts(above.rows.length / 2)
    placeCells(cells, firsts)
    const blocks = this.begin(firsts, cells.length + firsts.length, above)
    const { points, lasts } = blocks
    const pointOfRank = this.takePoints(cells.length)
    countPoints(slice, cells, order, blocks, pointOfRank)
    if (slice.weights && above.weights)
      sumPoints(slice, cells, order, slice.weights, pointOfRank, above.weights, points)
    if (slice.costs && above.costs && points.costs)
      sumPoints(slice, cells, order, slice.costs, pointOfRank, above.costs, points.costs)
    for (let cell = 0; !above.weights && cell < lasts.length; cell++) {
      above.rows[2 * cell] = points.fp[lasts[cell]]
      above.rows[2 * cell + 1] = points.tp[lasts[cell]]
    }
    this.dealt = { pointOfRank }
    return blocks
  }

  /** Deals a range whose rows all have this score. It needs no sort, so it may be of any size. */
  dealTie(score: number, slices: Iterable<Slice>, rider: number, above: CellTallies): CellBlocks {
    const firsts = this.takeFirsts(above.rows.length / 2)
    for (const cell of firsts.keys()) firsts[cell] = 2 * cell
    const blocks = this.begin(firsts, 2 * firsts.length, above)
    const before = above.rows.slice()
    for (const slice of slices)
      tallyCells(this.backend, slice, (slice.riders as Floats[])[rider], above)
    for (const cell of firsts.keys()) {
      if ([2 * cell, 2 * cell + 1].every((entry) => above.rows[entry] === before[entry])) continue
      blocks.points.thresholds[++blocks.lasts[cell]] = score
    }
    writeTotals(above, blocks.lasts, blocks.points)
    this.dealt = 'as a tie'
    return blocks
  }

  /** As in placements.ts, within each row's own cell. */
  placementsOf(
    { classes, negatives }: Slice,
    cells: Floats,
    { tp, fp }: Points,
    into: Float64Array,
  ) {
    const { dealt, backend } = this
    if (dealt === 'by kernel')
      return (backend.study as StudyKernels).placeInCells(negatives, into.length)
    const pointOfRank = dealt === 'as a tie' ? undefined : dealt.pointOfRank
    for (let rank = 0; rank < into.length; rank++) {
      const row = pointOfRank ? backend.order[rank] : rank
      const point = pointOfRank ? pointOfRank[rank] : 2 * cells[row] + 1
      const isPositive = classes[row]
      into[row] =
        isPositive * (fp[point - 1] + fp[point]) + (1 - isPositive) * (tp[point - 1] + tp[point])
    }
    return into
  }

  private begin(firsts: Int32Array, size: number, above: CellTallies): CellBlocks {
    const [thresholds, tp, fp, tpCost, fpCost] = this.floats.map((take, at) =>
      take(at < 3 || above.costs ? size : 0),
    )
    const costs = above.costs && { tp: tpCost, fp: fpCost }
    const points = { size: size - 1, thresholds, tp, fp, costs }
    writeTotals(above, firsts, points)
    // No score equals NaN, so a cell's first row makes a new point.
    for (let cell = 0; cell < firsts.length; cell++) thresholds[firsts[cell]] = NaN
    const lasts = this.takeLasts(firsts.length)
    lasts.set(firsts)
    return { points, firsts, lasts }
  }
}
