import { describe, expect, test } from 'vitest'
import { keysOfNames } from '../../src/engine/keys.js'
import { evaluateModels } from '../../src/index.js'
import { backends } from '../support/backends.js'
import { countOf, unitOfCluster, unitOfRow } from '../support/draws.js'
import { pairwiseAuc, pointsBySorting, rankingFigures } from '../support/oracle.js'
import { makeSample, seededRandom } from '../support/shapes.js'
import { expectFigures, outcomeOf, roughAmounts, sum } from '../support/study.js'

const ROWS = 120
const SEED = 2 ** 33 + 5

/** At level 0.7, the ends of 11, 21, 31... values lie on one, or half-way between two. */
function intervalOf(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b)
  const last = values.length - 1
  const at = (place: number) => (sorted[Math.floor(place)] + sorted[Math.ceil(place)]) / 2
  const mean = sum(values) / values.length
  return {
    lower: at((3 * last) / 20),
    upper: at((17 * last) / 20),
    standardError: Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / last),
  }
}

const { labels, scores: a } = makeSample({ shape: '100 distinct values', rows: ROWS })
const b = a.map((score, row) => Math.round(5 * score + (row % 3)) / 7)
const costFn = roughAmounts(ROWS, 3, 50)
/** Numbers, short names and long ones. */
const ids = Array.from(labels, (_, row) => {
  const id = (row * row) % 67
  return ['', 'id', 'customer '][id % 3] + id
})

interface Design {
  weighted?: boolean
  clustered?: boolean
  stratified?: boolean
  truePrevalence?: number
  replicates?: number
}

const classTotals = (weights: ArrayLike<number>) =>
  [0, 1].map((side) => sum(Array.from(weights).filter((_, row) => labels[row] === side)))

/** Each row's weight in one replicate. */
function reweighted(weights: ArrayLike<number>, design: Design, replicate: number): number[] {
  const { clustered, stratified, truePrevalence } = design
  const { keys } = keysOfNames([...ids.keys()], ids, new Float64Array(ROWS))
  const drawn = Array.from(weights, (weight, row) => {
    const unit = clustered ? unitOfCluster(SEED, keys[row]) : unitOfRow(SEED, row)
    return weight * countOf(SEED, unit, replicate)
  })
  const totals = classTotals(drawn)
  const wanted =
    stratified || truePrevalence
      ? classTotals(weights)
      : totals.map((total) => (total * sum(weights)) / sum(totals))
  if (truePrevalence) wanted[0] = (wanted[1] * (1 - truePrevalence)) / truePrevalence
  return drawn.map((weight, row) => (weight * wanted[labels[row]]) / totals[labels[row]])
}

describe.each(backends)('$name', ({ api }) => {
  test.each<Design>([
    {},
    { weighted: true },
    { clustered: true },
    { weighted: true, clustered: true },
    { stratified: true },
    { stratified: true, weighted: true, clustered: true },
    { truePrevalence: 0.1 },
    { truePrevalence: 0.1, weighted: true, clustered: true },
    { truePrevalence: 0.1, weighted: true, stratified: true },
    { replicates: 1031 },
  ])('equals reweighting the rows by their draws and evaluating them afresh: %o', (design) => {
    const { weighted, clustered, replicates = 11, ...rest } = design
    const weights = weighted ? roughAmounts(ROWS, 9) : undefined
    const resamples = Array.from({ length: replicates }, (_, replicate) =>
      reweighted(weights ?? Array(ROWS).fill(1), design, replicate),
    )
    const [first, second] = [a, b].map((scores) =>
      resamples.map((drawn) => {
        const sample = { labels, scores, weights: drawn, costFp: 4, costFn }
        const { tp, fp, fn, cost, valueCaught } = outcomeOf(sample, (row) => scores[row] >= 0.5)
        return {
          rocAuc: pairwiseAuc(sample),
          averagePrecision: rankingFigures(pointsBySorting(sample)).averagePrecision,
          precision: tp / (tp + fp),
          recall: tp / (tp + fn),
          f1: (2 * tp) / (2 * tp + fp + fn),
          cost,
          valueCaught,
        }
      }),
    )
    type Name = keyof (typeof first)[0]
    const own = (all: typeof first, name: Name) => intervalOf(all.map((each) => each[name]))
    const gap = (name: Name) => ({
      interval: intervalOf(first.map((each, index) => each[name] - second[index][name])),
    })
    const decided: Name[] = ['precision', 'recall', 'f1', 'cost', 'valueCaught']

    const resampling = { ...rest, ci: 'bootstrap', replicates, seed: SEED, level: 0.7 } as const
    const columns = { weights, costFp: 4, costFn, cluster: clustered ? ids : undefined }
    expectFigures(api.evaluateModels(labels, { a, b }, { ...resampling, ...columns }), {
      models: [first, second].map((all) => ({
        rocAucInterval: own(all, 'rocAuc'),
        averagePrecisionInterval: own(all, 'averagePrecision'),
        operatingPoint: {
          intervals: Object.fromEntries(decided.map((name) => [name, own(all, name)])),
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

  test('no count’s interval reaches past the number of rows', () => {
    const rare = Array.from({ length: 2000 }, (_, row) => +(row % 100 === 0))
    const { operatingPoint } = api.evaluate(rare, rare, { ci: 'bootstrap' })
    expect(operatingPoint?.intervals?.tn?.upper).toBeLessThanOrEqual(2000)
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

test.each<[string, (row: number, score: number) => number]>([
  ['many ranges', (row, score) => (row % 2 ? score : Math.round(20 * score) / 20)],
  ['a tie too large to load', (row, score) => (row % 50 ? 0.5 : score)],
])('replicates of %s equal the reweighted rows', (_, scoreOf) => {
  const sample = makeSample({ shape: 'standard', rows: 270_000 })
  const scores = sample.scores.map((score, row) => scoreOf(row, score))
  const figures = [0, 1].map((replicate) => {
    const weights = scores.map((_, row) => countOf(SEED, unitOfRow(SEED, row), replicate))
    return rankingFigures(pointsBySorting({ labels: sample.labels, scores, weights }))
  })
  function between(name: 'rocAuc' | 'averagePrecision') {
    const [low, high] = figures.map((each) => each[name]).sort((a, b) => a - b)
    return { lower: low + (high - low) / 4, upper: high - (high - low) / 4 }
  }
  for (const { name, api } of backends) {
    expectFigures(
      api.evaluate(sample.labels, scores, {
        ci: 'bootstrap',
        replicates: 2,
        seed: SEED,
        level: 0.5,
      }),
      { rocAucInterval: between('rocAuc'), averagePrecisionInterval: between('averagePrecision') },
      name,
    )
  }
})

test.each([
  [2, 0.95],
  [5, 0.5],
  [11, 0.8],
  [21, 0.9],
  [41, 0.95],
  [201, 0.99],
  [200, 0.95],
])(
  'of %d replicates, p is below 1 - %d exactly when the interval leaves out 0',
  (replicates, level) => {
    // As a reader takes it: 1 - 0.95 is a little above 0.05 in floating point.
    const alpha = Number((1 - level).toFixed(2))
    const random = seededRandom(replicates)
    const contradictions: string[] = []
    const verdicts = { clear: 0, unclear: 0 }
    for (let seed = 0; seed < 150; seed++) {
      // Few rows and coarse scores make many differences exactly 0.
      const rows = 8 + (seed % 60)
      const { labels, scores } = makeSample({ shape: '100 distinct values', rows, seed })
      const rival = scores.map((score) => (random() < (seed % 5) / 5 ? random() : score))
      const options = { ci: 'bootstrap', replicates, level, seed, costFp: 1, costFn: 3 } as const
      const [{ others, ...rocAuc }] =
        evaluateModels(labels, { scores, rival }, options).comparisons ?? []
      for (const [name, { p, interval }] of Object.entries({ rocAuc, ...others })) {
        const isClear = interval.lower > 0 || interval.upper < 0
        verdicts[isClear ? 'clear' : 'unclear']++
        if (p < alpha !== isClear)
          contradictions.push(
            `seed ${seed}, ${name}: p ${p}, ${interval.lower} to ${interval.upper}`,
          )
      }
    }
    expect(contradictions.slice(0, 5)).toEqual([])
    expect(Math.min(verdicts.clear, verdicts.unclear)).toBeGreaterThan(100)
  },
)
