// The metrics as their definitions state them. Nothing here shares code or tricks with src/.

export interface Sample {
  labels: ArrayLike<number>
  scores: ArrayLike<number>
  weights?: ArrayLike<number> | undefined
}

interface Row {
  positive: boolean
  score: number
  weight: number
}

/** The weight of each class that scores at least `threshold`. */
export interface Point {
  threshold: number
  tp: number
  fp: number
}

const FLAG_NOTHING: Point = { threshold: Infinity, tp: 0, fp: 0 }

function rowsOf({ labels, scores, weights }: Sample): Row[] {
  return Array.from(scores, (score, index) => ({
    positive: labels[index] === 1,
    score,
    weight: weights?.[index] ?? 1,
  })).filter((row) => row.weight > 0)
}

// Subtracting would give NaN for two infinities.
const descending = (a: number, b: number) => (a > b ? -1 : a < b ? 1 : 0)

const totalWeight = (rows: Row[]) => rows.reduce((sum, row) => sum + row.weight, 0)

/** The chance that a positive outscores a negative, ties counting half. O(n²). */
export function pairwiseAuc(sample: Sample): number {
  const rows = rowsOf(sample)
  const positives = rows.filter((row) => row.positive)
  const negatives = rows.filter((row) => !row.positive)
  let wins = 0
  for (const positive of positives) {
    for (const negative of negatives) {
      const credit = positive.score > negative.score ? 1 : positive.score < negative.score ? 0 : 0.5
      wins += credit * positive.weight * negative.weight
    }
  }
  return wins / (totalWeight(positives) * totalWeight(negatives))
}

/** One point for each distinct score, descending, each counted afresh from all rows. O(n²). */
export function pointsByDefinition(sample: Sample): Point[] {
  const rows = rowsOf(sample)
  const thresholds = [...new Set(rows.map((row) => row.score))].sort(descending)
  return thresholds.map((threshold) => {
    const flagged = rows.filter((row) => row.score >= threshold)
    return {
      threshold,
      tp: totalWeight(flagged.filter((row) => row.positive)),
      fp: totalWeight(flagged.filter((row) => !row.positive)),
    }
  })
}

/** Where `score` first comes among ascending scores. */
function placeOf(score: number, ascending: Float64Array): number {
  let low = 0
  let high = ascending.length
  while (low < high) {
    const middle = (low + high) >> 1
    if (ascending[middle] < score) low = middle + 1
    else high = middle
  }
  return low
}

/** The same points from the built-in sort, for samples too large for the definition. */
export function pointsBySorting({ labels, scores, weights }: Sample): Point[] {
  const ascending = new Float64Array(scores).sort()
  const positives = new Float64Array(scores.length)
  const negatives = new Float64Array(scores.length)
  for (let row = 0; row < scores.length; row++) {
    const side = labels[row] === 1 ? positives : negatives
    side[placeOf(scores[row], ascending)] += weights?.[row] ?? 1
  }
  const points: Point[] = []
  let tp = 0
  let fp = 0
  for (let at = ascending.length - 1; at >= 0; at--) {
    tp += positives[at]
    fp += negatives[at]
    if (positives[at] + negatives[at] > 0) points.push({ threshold: ascending[at], tp, fp })
  }
  return points
}

export function confusionColumns(points: Point[]) {
  const totals = points.at(-1) ?? FLAG_NOTHING
  return {
    thresholds: points.map((point) => point.threshold),
    tp: points.map((point) => point.tp),
    fp: points.map((point) => point.fp),
    tn: points.map((point) => totals.fp - point.fp),
    fn: points.map((point) => totals.tp - point.tp),
  }
}

export function rankingFigures(points: Point[]) {
  const { tp: positives, fp: negatives } = points.at(-1) ?? FLAG_NOTHING
  const precision = ({ tp, fp }: Point) => (tp + fp === 0 ? 1 : tp / (tp + fp))
  let wins = 0
  let steps = 0
  let trapezoids = 0
  let ks = 0
  let previous = FLAG_NOTHING
  for (const point of points) {
    wins += ((point.fp - previous.fp) * (point.tp + previous.tp)) / 2
    steps += (point.tp - previous.tp) * precision(point)
    trapezoids += ((point.tp - previous.tp) * (precision(point) + precision(previous))) / 2
    ks = Math.max(ks, Math.abs(point.tp / positives - point.fp / negatives))
    previous = point
  }
  const rocAuc = wins / (positives * negatives)
  if (Number.isNaN(rocAuc)) return { rocAuc, gini: NaN, averagePrecision: NaN, prAuc: NaN, ks: NaN }
  return {
    rocAuc,
    gini: 2 * rocAuc - 1,
    averagePrecision: steps / positives,
    prAuc: trapezoids / positives,
    ks,
  }
}

/** The raw area under the ROC curve left of `maxFpr`. */
export function partialArea(points: Point[], maxFpr: number): number {
  const { tp: positives, fp: negatives } = points.at(-1) ?? FLAG_NOTHING
  let area = 0
  let previous = FLAG_NOTHING
  for (const point of points) {
    const width = Math.min(point.fp, maxFpr * negatives) - previous.fp
    if (width > 0) {
      const slope = (point.tp - previous.tp) / (point.fp - previous.fp)
      area += width * (previous.tp + (slope * width) / 2)
    }
    previous = point
  }
  return area / (positives * negatives)
}
