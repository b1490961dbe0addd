// Equal cells over a span of values. A higher value never gets a lower cell, whatever the span.

export interface Grid {
  low: number
  scale: number
  lastCell: number
}

/** A grid over the finite values among the first `count`. */
export function gridOver(values: Float64Array, count: number, lastCell: number): Grid {
  let low = Number.MAX_VALUE
  let high = -Number.MAX_VALUE
  for (let index = 0; index < count; index++) {
    const value = values[index]
    if (value < low && value > -Infinity) low = value
    if (value > high && value < Infinity) high = value
  }
  const scale = high > low ? Math.min(lastCell / (high - low), Number.MAX_VALUE) : 0
  return { low, scale, lastCell }
}

export function cellOf({ low, scale, lastCell }: Grid, value: number): number {
  const position = (value - low) * scale
  if (position >= lastCell) return lastCell
  // A scale of 0 makes every position 0 or NaN, and so puts all values in the first cell.
  return position > 0 ? position | 0 : 0
}
