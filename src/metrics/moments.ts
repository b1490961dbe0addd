// Means, variances and Pearson's correlations of many columns, each pair over the rows that have
// both. Blocks of rows are joined by the update of Chan, Golub and LeVeque (1979).

/** Six numbers for each pair of columns, a column and itself included. Plain data. */
export type Moments = Float64Array

const [ROWS, MEAN_X, MEAN_Y, SQUARES_X, SQUARES_Y, PRODUCTS] = [0, 1, 2, 3, 4, 5]
const WIDTH = 6
/** Every column's block stays in the cache, and plain sums over it stay accurate. */
const BLOCK_ROWS = 2048
/** A subtraction that leaves this share of its first term keeps about 13 digits. */
const LEAST_LEFT = 1e-3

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

/** Some rows of one column. */
interface Block {
  column: number
  values: Float64Array
  mean: number
  /** Each value minus the mean, and 0 where it is missing. The sums below are of these. */
  centred: Float64Array
  sum: number
  squares: number
  /** The rows that lack a value. */
  gaps: Int32Array
}

/** Adds up the distances from one of the values, so that the mean of a constant is exact. */
function meanOf(values: Float64Array): number {
  const first = values.find((value) => !Number.isNaN(value)) ?? NaN
  let rows = 0
  let sum = 0
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue
    rows++
    sum += values[row] - first
  }
  return first + sum / rows
}

function blockOf(
  column: number,
  values: Float64Array,
  centred: Float64Array,
  gaps: Int32Array,
): Block {
  const mean = meanOf(values)
  let missing = 0
  let sum = 0
  let squares = 0
  for (let row = 0; row < values.length; row++) {
    let value = values[row] - mean
    if (Number.isNaN(value)) {
      gaps[missing++] = row
      value = 0
    }
    centred[row] = value
    sum += value
    squares += value * value
  }
  return { column, values, centred, mean, sum, squares, gaps: gaps.subarray(0, missing) }
}

/** Unrolled into four sums, which nearly halves the time. */
function dot(xs: Float64Array, ys: Float64Array): number {
  const fours = xs.length & ~3
  let first = 0
  let second = 0
  let third = 0
  let fourth = 0
  for (let row = 0; row < fours; row += 4) {
    first += xs[row] * ys[row]
    second += xs[row | 1] * ys[row | 1]
    third += xs[row | 2] * ys[row | 2]
    fourth += xs[row | 3] * ys[row | 3]
  }
  for (let row = fours; row < xs.length; row++) first += xs[row] * ys[row]
  return first + second + third + fourth
}

/** Writes a block's count, mean and squares without the rows in `gaps`. Returns the sum left. */
function without(block: Block, gaps: Int32Array, into: Moments, side: number): number {
  const { values, centred } = block
  let rows = values.length - block.gaps.length
  let left = block.sum
  let { squares } = block
  for (let gap = 0; gap < gaps.length; gap++) {
    const value = centred[gaps[gap]]
    rows -= +!Number.isNaN(values[gaps[gap]])
    left -= value
    squares -= value * value
  }
  into[ROWS] = rows
  into[MEAN_X + side] = block.mean + left / rows
  into[SQUARES_X + side] = squares - (left * left) / rows
  return left
}

/**
 * One pair's moments. Only the products need a pass over the rows, unless subtracting the gaps
 * would cancel too many digits.
 */
function blockMoments(x: Block, y: Block, into: Moments): Moments {
  const sums = without(x, y.gaps, into, 0) * without(y, x.gaps, into, 1)
  const isAccurate =
    into[SQUARES_X] >= LEAST_LEFT * x.squares && into[SQUARES_Y] >= LEAST_LEFT * y.squares
  if (!isAccurate) return pairMoments(x.values, y.values, into)
  into[PRODUCTS] = (x === y ? x.squares : dot(x.centred, y.centred)) - sums / into[ROWS]
  return into
}

/**
 * Returns a function that adds rows to `total`. NaN is a missing value, and a column with no
 * numbers may be undefined.
 */
export function momentsAdder(total: Moments): (columns: (Float64Array | undefined)[]) => void {
  const pair = emptyMoments(1)
  const scratch: [Float64Array, Int32Array][] = []
  return (columns) => {
    const rows = columns.find(Boolean)?.length ?? 0
    for (let start = 0; start < rows; start += BLOCK_ROWS) {
      const blocks: Block[] = []
      for (const [column, all] of columns.entries()) {
        if (!all) continue
        const values = all.subarray(start, start + BLOCK_ROWS)
        scratch[column] ??= [new Float64Array(BLOCK_ROWS), new Int32Array(BLOCK_ROWS)]
        const [centred, gaps] = scratch[column]
        const y = blockOf(column, values, centred.subarray(0, values.length), gaps)
        blocks.push(y)
        for (const x of blocks)
          joinPair(total, placeOf(x.column, column), blockMoments(x, y, pair), 0)
      }
    }
  }
}

export function meanAndDeviation(moments: Moments, column: number) {
  const own = moments.subarray(placeOf(column, column))
  return { mean: own[MEAN_X], standardDeviation: Math.sqrt(own[SQUARES_X] / (own[ROWS] - 1)) }
}

/**
 * `x` must be below `y`. The correlation is NaN where either is constant over the rows that have
 * both.
 */
export function correlationOf(moments: Moments, x: number, y: number): { r: number; rows: number } {
  const at = placeOf(x, y)
  const scale = Math.sqrt(moments[at + SQUARES_X]) * Math.sqrt(moments[at + SQUARES_Y])
  const r = scale > 0 && scale < Infinity ? moments[at + PRODUCTS] / scale : NaN
  return { r: Math.max(-1, Math.min(1, r)), rows: moments[at + ROWS] }
}
