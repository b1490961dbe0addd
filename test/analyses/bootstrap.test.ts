import { describe, expect, test } from 'vitest'
import { backends } from '../support/backends.js'
import { pairwiseAuc, pointsBySorting, rankingFigures } from '../support/oracle.js'
import { makeSample } from '../support/shapes.js'
import { expectFigures, outcomeOf, roughAmounts, sum } from '../support/study.js'

const ROWS = 120
const REPLICATES = 11
const SEED = 2 ** 33 + 5

/** The sfc32 generator of one of the four lanes, as a draw from `size` units. */
function drawerOf(lane: number): (size: number) => number {
  let [a, b, c, counter] = [lane, SEED % 2 ** 32, Math.floor(SEED / 2 ** 32), 1]
  function draw(size: number): number {
    const random = (a + b + counter++) >>> 0
    a = b ^ (b >>> 9)
    b = (c * 9) >>> 0
    c = (((c << 21) | (c >>> 11)) + random) >>> 0
    return Math.floor((random / 2 ** 32) * size)
  }
  for (let discarded = 0; discarded < 16; discarded++) draw(1)
  return draw
}

/** Each replicate's row numbers. A stratum is a list of units, and a unit a list of rows. */
function resamplesOf(strata: number[][][]): number[][] {
  const drawers = [0, 1, 2, 3].map(drawerOf)
  return Array.from({ length: REPLICATES }, (_, replicate) =>
    strata.flatMap((units) => units.flatMap(() => units[drawers[replicate % 4](units.length)])),
  )
}

/** At level 0.7, the ends lie half-way between the second and third of 11 from each side. */
function intervalOf(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b)
  const mean = sum(values) / REPLICATES
  return {
    lower: (sorted[1] + sorted[2]) / 2,
    upper: (sorted[8] + sorted[9]) / 2,
    standardError: Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / (REPLICATES - 1)),
  }
}

const { labels, scores: a } = makeSample({ shape: '100 distinct values', rows: ROWS })
const b = a.map((score, row) => Math.round(5 * score + (row % 3)) / 7)
const costFn = roughAmounts(ROWS, 3, 50)

describe.each(backends)('$name', ({ api }) => {
  test.each([
    { weighted: false, clustered: false },
    { weighted: true, clustered: false },
    { weighted: false, clustered: true },
    { weighted: true, clustered: true },
  ])('equals drawing the rows and evaluating them afresh: %o', ({ weighted, clustered }) => {
    const weights = weighted ? roughAmounts(ROWS, 9) : undefined
    const ids = Array.from(labels, (_, row) => `id${(row * row) % 67}`)
    const rows = [...labels.keys()].filter((row) => weights?.[row] !== 0)
    const clusters = [...new Set(rows.map((row) => ids[row]))]
    const resamples = resamplesOf(
      clustered
        ? [clusters.map((id) => rows.filter((row) => ids[row] === id))]
        : [0, 1].map((side) => rows.filter((row) => labels[row] === side).map((row) => [row])),
    )
    const [first, second] = [a, b].map((scores) =>
      resamples.map((drawn) => {
        const pick = (values: ArrayLike<number>) => drawn.map((row) => values[row])
        const sample = {
          labels: pick(labels),
          scores: pick(scores),
          weights: weights && pick(weights),
          costFp: 4,
          costFn: pick(costFn),
        }
        const { tp, fp, fn, cost } = outcomeOf(sample, (row) => sample.scores[row] >= 0.5)
        const { averagePrecision } = rankingFigures(pointsBySorting(sample))
        const [precision, recall] = [tp / (tp + fp), tp / (tp + fn)]
        return { rocAuc: pairwiseAuc(sample), averagePrecision, precision, recall, cost }
      }),
    )
    type Name = keyof (typeof first)[0]
    const own = (all: typeof first, name: Name) => intervalOf(all.map((each) => each[name]))
    const gap = (name: Name) => ({
      interval: intervalOf(first.map((each, index) => each[name] - second[index][name])),
    })

    const resampling = { ci: 'bootstrap', replicates: REPLICATES, seed: SEED, level: 0.7 } as const
    const columns = { weights, costFp: 4, costFn, cluster: clustered ? ids : undefined }
    expectFigures(api.evaluateModels(labels, { a, b }, { ...resampling, ...columns }), {
      models: [first, second].map((all) => ({
        rocAucInterval: own(all, 'rocAuc'),
        averagePrecisionInterval: own(all, 'averagePrecision'),
        operatingPoint: {
          intervals: {
            precision: own(all, 'precision'),
            recall: own(all, 'recall'),
            cost: own(all, 'cost'),
          },
        },
      })),
      comparisons: [
        {
          ...gap('rocAuc'),
          others: { averagePrecision: gap('averagePrecision'), cost: gap('cost') },
        },
      ],
    })
  })

  test('a seed repeats its result, and another seed does not', () => {
    const [first, again, other] = [1, 1, 2].map(
      (seed) => api.evaluate(labels, a, { ci: 'bootstrap', seed }).rocAucInterval,
    )
    expect(again).toEqual(first)
    expect(other).not.toEqual(first)
  })

  test('one class gives undefined ranking intervals, but one for recall', () => {
    const result = api.evaluate([1, 1, 1, 1], [0.1, 0.2, 0.8, 0.9], { ci: 'bootstrap' })
    expect(result).toMatchObject({
      rocAucInterval: { lower: NaN, upper: NaN },
      averagePrecisionInterval: { lower: NaN, upper: NaN },
      operatingPoint: { intervals: { recall: { lower: 0, upper: 1 } } },
    })
  })

  test('a model without a threshold is compared on ranking alone', () => {
    const models = { a, logits: b.map((score) => score - 3) }
    const { comparisons } = api.evaluateModels(labels, models, { ci: 'bootstrap' })
    expect(Object.keys(comparisons?.[0].others ?? {})).toEqual(['averagePrecision'])
  })
})

test.each([200, 70_000, 270_000])('both backends draw the same replicates of %d rows', (rows) => {
  const { labels, scores } = makeSample({ shape: 'heavy ties among distinct values', rows })
  const [wasm, js] = backends.map(({ api }) =>
    api.evaluate(labels, scores, { ci: 'bootstrap', replicates: 6, threshold: 0.25 }),
  )
  expect(wasm.rocAucInterval).toEqual(js.rocAucInterval)
  expect(Math.abs(Number(wasm.rocAucInterval?.lower) - wasm.rocAuc)).toBeLessThan(2 / rows ** 0.5)
  expectFigures(wasm, js)
})
