// The population stability index: how far scores have moved between the bins of a reference.

/** Plain data, so that other threads can bin by it. */
export interface ReferenceBins {
  /** The reference's distinct deciles, ascending. Each bin holds its upper edge, and one more lies above them all. */
  edges: number[]
  /** The reference's weight in each bin, and how many rows it has in all. */
  weights: number[]
  rows: number
}

export function binOf({ edges }: ReferenceBins, score: number): number {
  let bin = 0
  while (bin < edges.length && score > edges[bin]) bin++
  return bin
}

/** An empty bin counts as half a row. */
function sharesOf(weights: readonly number[], rows: number): number[] {
  const total = weights.reduce((sum, weight) => sum + weight, 0)
  return weights.map((weight) => (weight > 0 ? weight / total : 0.5 / rows))
}

/** `weights` are those of `rows` later rows in each bin. */
export function psiOf(reference: ReferenceBins, weights: readonly number[], rows: number): number {
  if (rows === 0) return NaN
  const before = sharesOf(reference.weights, reference.rows)
  return sharesOf(weights, rows).reduce(
    (sum, share, bin) => sum + (share - before[bin]) * Math.log(share / before[bin]),
    0,
  )
}
