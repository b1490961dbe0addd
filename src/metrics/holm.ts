// Holm's (1979) step-down adjustment of p-values, as R's p.adjust gives it.

/** A NaN stays NaN, and does not count as a test. */
export function holm(values: readonly number[]): number[] {
  const ascending = [...values.keys()]
    .filter((index) => !Number.isNaN(values[index]))
    .sort((left, right) => values[left] - values[right])
  const adjusted = values.map(() => NaN)
  let highest = 0
  for (const [rank, index] of ascending.entries()) {
    highest = Math.max(highest, (ascending.length - rank) * values[index])
    adjusted[index] = Math.min(1, highest)
  }
  return adjusted
}
