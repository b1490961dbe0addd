// Seeded samples whose scores are spread in the ways that strain a radix sort.

type Random = () => number

interface Shape {
  score: (label: number, random: Random, index: number, rows: number) => number
  prevalence?: number
}

/** Marsaglia's xorshift32, as uniform numbers strictly between 0 and 1. */
export function seededRandom(seed: number): Random {
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1
  return () => {
    state ^= state << 13
    state ^= state >>> 17
    state ^= state << 5
    return (state >>> 0) / 2 ** 32
  }
}

const sigmoid = (value: number) => 1 / (1 + Math.exp(-value))
const below = (limit: number, random: Random) => Math.floor(random() * limit)
const pick = (values: number[], random: Random) => values[below(values.length, random)] as number

function logit(label: number, random: Random): number {
  const normal = Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random())
  return normal + 1.2 * label - 0.6
}

const probability = (label: number, random: Random) => sigmoid(logit(label, random))

/** Makes the given share of scores one of `values`, and leaves the rest distinct. */
function mixedWith(values: number[], share: number): Shape['score'] {
  return (label, random) => (random() < share ? pick(values, random) : logit(label, random))
}

const shapes = {
  standard: { score: probability },
  sorted: { score: (_label, _random, index, rows) => index / rows },
  reversed: { score: (_label, _random, index, rows) => 1 - index / rows },
  'all equal': { score: () => 0.5 },
  '100 distinct values': {
    score: (label, random) => Math.floor(100 * probability(label, random)) / 100,
  },
  'rare positives': { score: probability, prevalence: 0.005 },
  'rare negatives': { score: probability, prevalence: 0.995 },
  'separated classes': { score: (label, random) => label + random() },
  saturated: { score: (label, random) => sigmoid(30 * logit(label, random)) },
  'a few ulps apart': { score: (label, random) => 1 + (below(6, random) + label) * Number.EPSILON },
  'one far outlier': {
    score: (label, random, index) => (index === 1 ? 1e300 : probability(label, random)),
  },
  'a tight cluster and one outlier': {
    score: (_label, random, index) => (index === 1 ? -1e300 : 1 + random() * 1e-9),
  },
  'clusters within clusters': {
    score: (_label, random) => 1 + random() * 2 ** -below(52, random),
  },
  logits: { score: logit },
  'every exponent': {
    score: (_label, random) => (random() - 0.5) * 2 ** (below(2098, random) - 1074),
  },
  infinities: { score: mixedWith([Infinity, -Infinity, Number.MAX_VALUE, -Number.MAX_VALUE], 0.3) },
  'signed zeros': { score: mixedWith([0, -0], 0.5) },
  denormals: {
    // The smallest float64 and the smallest float32.
    score: (_label, random) => (below(200, random) - 100) * pick([2 ** -1074, 2 ** -149], random),
  },
  'heavy ties among distinct values': { score: mixedWith([0.25, 0.25, 0.25, -1], 0.8) },
} satisfies Record<string, Shape>

export const shuffled = <Item>(items: Item[], random: Random) =>
  items
    .map((item) => ({ item, key: random() }))
    .sort((left, right) => left.key - right.key)
    .map(({ item }) => item)

export type ShapeName = keyof typeof shapes
export const shapeNames = Object.keys(shapes) as ShapeName[]

export interface Recipe {
  shape: ShapeName
  rows: number
  seed?: number
  float32?: boolean
  weighted?: boolean
}

export function makeSample({ shape, rows, seed = rows, float32, weighted }: Recipe) {
  const { score, prevalence = 0.5 }: Shape = shapes[shape]
  const random = seededRandom(seed)
  const labels = new Uint8Array(rows).map(() => (random() < prevalence ? 1 : 0))
  const scores = float32 ? new Float32Array(rows) : new Float64Array(rows)
  labels.forEach((label, index) => {
    scores[index] = score(label, random, index, rows)
  })
  // Quarters add up without rounding, so the oracle's plain sums are exact at any size.
  const quarter = (index: number) => (index === 0 ? 1 : below(9, random) / 4)
  const weights = weighted ? new Float64Array(rows).map((_, index) => quarter(index)) : undefined
  return { labels, scores, weights }
}
