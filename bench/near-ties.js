// A forest's share of votes, with a little noise added to break its ties.
import { drawWeights, shapes } from './shapes.js'

const votesWithNoise = (trees, width) => (rows) => {
  const { labels, scores } = shapes.standard(rows)
  // The weights are uniform between 0 and 2.
  const noise = drawWeights(rows)
  for (let row = 0; row < rows; row++) {
    scores[row] = Math.round(trees * scores[row]) / trees + (width * noise[row]) / 2
  }
  return { labels, scores }
}

/** As `shapes`, which is left alone because the cached data is named after its source. */
export const nearTies = {
  'near-ties: 100 votes, plus noise below 1e-6': votesWithNoise(100, 1e-6),
  'near-ties: 100 votes, plus noise below 1e-9': votesWithNoise(100, 1e-9),
  'near-ties: 700 votes, plus noise below 1e-12': votesWithNoise(700, 1e-12),
}
