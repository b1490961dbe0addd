// Means, variances and Pearson's correlations of many columns, each pair over the rows that have both.
// Blocks of rows are joined by the update of Chan, Golub and LeVeque (1979).

import { nextNaN } from '../engine/rows.js'

/** Six numbers for each pair of columns, a column and itself included. Plain data. */
export type Moments = Float64Array

const [ROWS, MEAN_X, MEAN_Y, SQUARES_X, SQUARES_Y, PRODUCTS] = [0, 1, 2, 3, 4, 5]
const WIDTH = 6
/** Every column's block stays in the cache, and plain sums over it stay accurate. */
const BLOCK_ROWS = 2048

/** `x` must not be above `y`. */
const placeOf = (x: number, y: number) => WIDTH * ((y * (y + 1)) / 2 + x)

export const emptyMoments = (columns: number): Moments => new Float64Array(placeOf(0, columns))

function joinPair(total: Moments, at: number, part: Moments, from: number): void {
  const added = part[from + ROWS]
  if (added === 0) return
  const before = total[at + ROWS]
  const share = added / (before + added)
  const stepX = part[from + MEAN_X] - total[at + MEAN_X]
  const stepY = part[from + MEAN_Y] - total[at + MEAN_Y]
  total[at + ROWS] += added
  total[at + MEAN_X] += stepX * share
  total[at + MEAN_Y] += stepY * share
  total[at + SQUARES_X] += part[from + SQUARES_X] + before * share * stepX * stepX
  total[at + SQUARES_Y] += part[from + SQUARES_Y] + before * share * stepY * stepY
  total[at + PRODUCTS] += part[from + PRODUCTS] + before * share * stepX * stepY
}

export function joinMoments(total: Moments, part: Moments): Moments {
  for (let at = 0; at < total.length; at += WIDTH) joinPair(total, at, part, at)
  return total
}

/** Sums are taken about the first row that has both, so a large offset costs no digits. */
function pairMoments(xs: Float64Array, ys: Float64Array, into: Moments): Moments {
  let row = 0
  while (row < xs.length && Number.isNaN(xs[row] - ys[row])) row++
  const firstX = xs[row]
  const firstY = ys[row]
  let rows = 0
  let sumX = 0
  let sumY = 0
  let squaresX = 0
  let squaresY = 0
  let products = 0
  for (; row < xs.length; row++) {
    const x = xs[row] - firstX
    const y = ys[row] - firstY
    const product = x * y
    if (Number.isNaN(product)) continue
    rows++
    sumX += x
    sumY += y
    squaresX += x * x
    squaresY += y * y
    products += product
  }
  into[ROWS] = rows
  into[MEAN_X] = firstX + sumX / rows
  into[MEAN_Y] = firstY + sumY / rows
  into[SQUARES_X] = squaresX - (sumX * sumX) / rows
  into[SQUARES_Y] = squaresY - (sumY * sumY) / rows
  into[PRODUCTS] = products - (sumX * sumY) / rows
  return into
}

function productsAbout(xs: Float64Array, meanX: number, ys: Float64Array, meanY: number): number {
  // Two sums, so that neither waits for the other's last addition.
  let even = 0
  let odd = 0
  let row = 0
  for (; row + 1 < xs.length; row += 2) {
    even += (xs[row] - meanX) * (ys[row] - meanY)
    odd += (xs[row + 1] - meanX) * (ys[row + 1] - meanY)
  }
  return even + odd + (row < xs.length ? (xs[row] - meanX) * (ys[row] - meanY) : 0)
}

interface Block {
  column: number
  values: Float64Array
  /** The column's moments with itself, if no row lacks a value. */
  whole?: Moments
}

/** Where no row is missing, only the products are new. */
function blockMoments(x: Block, y: Block, into: Moments): Moments {
  if (!x.whole || !y.whole) return pairMoments(x.values, y.values, into)
  into.set(x.whole)
  into[MEAN_Y] = y.whole[MEAN_Y]
  into[SQUARES_Y] = y.whole[SQUARES_Y]
  if (x !== y) into[PRODUCTS] = productsAbout(x.values, into[MEAN_X], y.values, into[MEAN_Y])
  return into
}

/** NaN is a missing value. A column without any number may be undefined. */
export function addMoments(total: Moments, columns: (Float64Array | undefined)[]): void {
  const pair = emptyMoments(1)
  const rows = columns.find(Boolean)?.length ?? 0
  for (let start = 0; start < rows; start += BLOCK_ROWS) {
    const blocks: Block[] = []
    for (const [column, all] of columns.entries()) {
      if (!all) continue
      const values = all.subarray(start, start + BLOCK_ROWS)
      const isWhole = nextNaN(values) === values.length
      const whole = isWhole ? pairMoments(values, values, emptyMoments(1)) : undefined
      const y = { column, values, whole }
      blocks.push(y)
      for (const x of blocks)
        joinPair(total, placeOf(x.column, column), blockMoments(x, y, pair), 0)
    }
  }
}

export function meanAndDeviation(moments: Moments, column: number) {
  const own = moments.subarray(placeOf(column, column))
  return { mean: own[MEAN_X], standardDeviation: Math.sqrt(own[SQUARES_X] / (own[ROWS] - 1)) }
}

/** `x` must be below `y`. The correlation is NaN where either is constant over the rows that have both. */
export function correlationOf(moments: Moments, x: number, y: number): { r: number; rows: number } {
  const at = placeOf(x, y)
  const scale = Math.sqrt(moments[at + SQUARES_X]) * Math.sqrt(moments[at + SQUARES_Y])
  const r = scale > 0 && scale < Infinity ? moments[at + PRODUCTS] / scale : NaN
  return { r: Math.max(-1, Math.min(1, r)), rows: moments[at + ROWS] }
}
