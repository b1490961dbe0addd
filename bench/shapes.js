// Seeded data. The standard shape is label ~ Bernoulli(0.5) and
// score = sigmoid(normal + 1.2 × label - 0.6); each other shape changes one thing about it.

/** Uniform numbers strictly between 0 and 1, from Marsaglia's xorshift128. */
function seededRandom(seed) {
  const state = Int32Array.of(seed, 362436069, 521288629, 88675123)
  function next() {
    const mixed = state[0] ^ (state[0] << 11)
    state[0] = state[1]
    state[1] = state[2]
    state[2] = state[3]
    state[3] ^= (state[3] >>> 19) ^ mixed ^ (mixed >>> 8)
    return state[3] >>> 6
  }
  // Two draws a number, so that 100 million scores are still distinct.
  return () => (next() * 2 ** 26 + next() + 0.5) / 2 ** 52
}

const sigmoid = (logit) => 1 / (1 + Math.exp(-logit))

function draw(rows, scoreOfLogit, prevalence = 0.5) {
  const random = seededRandom(123456789)
  const labels = new Uint8Array(rows)
  const scores = new Float64Array(rows)
  for (let row = 0; row < rows; row++) {
    const normal = Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random())
    labels[row] = random() < prevalence ? 1 : 0
    scores[row] = scoreOfLogit(normal + 1.2 * labels[row] - 0.6)
  }
  return { labels, scores }
}

function sorted(rows) {
  const random = seededRandom(1)
  const { labels, scores } = draw(rows, sigmoid)
  scores.sort()
  // Labels are redrawn from their chance given the score, which saves sorting them alongside.
  for (let row = 0; row < rows; row++) {
    const logit = Math.log(scores[row] / (1 - scores[row]))
    labels[row] = random() < sigmoid(1.2 * logit) ? 1 : 0
  }
  return { labels, scores }
}

function reversed(rows) {
  const { labels, scores } = sorted(rows)
  return { labels: labels.reverse(), scores: scores.reverse() }
}

function withOutlier(rows) {
  const columns = draw(rows, sigmoid)
  columns.scores[rows >> 1] = 1e300
  return columns
}

/** Each takes a row count and gives `{ labels, scores }`. */
export const shapes = {
  standard: (rows) => draw(rows, sigmoid),
  sorted,
  reversed,
  'all equal': (rows) => draw(rows, () => 0.5),
  '100 distinct values': (rows) => draw(rows, (logit) => Math.floor(100 * sigmoid(logit)) / 100),
  '0.5% positives': (rows) => draw(rows, sigmoid, 0.005),
  'saturated near 0 and 1': (rows) => draw(rows, (logit) => sigmoid(30 * logit)),
  'all within a few ulps': (rows) => draw(rows, (logit) => 1 + 8 * Number.EPSILON * sigmoid(logit)),
  'one far outlier': withOutlier,
  'logits of both signs': (rows) => draw(rows, (logit) => logit),
}

export function drawWeights(rows) {
  const random = seededRandom(2)
  return new Float64Array(rows).map(() => 2 * random())
}
