// The columns that write_features.py makes, and the figures of them that a peer must match.

export const FEATURES =
  'risk bureau income amount fee balance age purchases days_idle utilisation'.split(' ')
const QUANTILES = ['min', 'p1', 'p5', 'p25', 'median', 'p75', 'p95', 'p99', 'max']

/** Each column's quantiles, mean and standard deviation, and then each pair's correlation. */
export function figuresOfFeatures({ features, correlations }) {
  const ofColumns = FEATURES.flatMap((name) => {
    const { quantiles, mean, standardDeviation } = features.find(({ column }) => column === name)
    return [...QUANTILES.map((key) => quantiles[key]), mean, standardDeviation]
  })
  const pairs = FEATURES.flatMap((first, at) => FEATURES.slice(at + 1).map((next) => [first, next]))
  const ofPairs = pairs.map(
    (pair) => correlations.find(({ a, b }) => pair.includes(a) && pair.includes(b))?.r,
  )
  return [...ofColumns, ...ofPairs]
}
