// Samples are drawn from a binormal model whose true figures are known, and the share of 95%
// intervals that hold the truth is counted. Other tests show that both backends give the same ones.

import { expect, test } from 'vitest'
import { evaluateModels, type Study } from '../../src/index.js'
import { upperTail } from '../../src/metrics/normal.js'
import { seededRandom } from '../support/shapes.js'

const ROWS = 480
const PREVALENCE = 1 / 3
/** How far each model's positives lie above its negatives, in standard deviations. */
const SHIFTS = [1, 0.7]
const THRESHOLD = 0.4

const [aucOfFirst, aucOfSecond] = SHIFTS.map((shift) => 1 - upperTail(shift / Math.SQRT2))
const recall = 1 - upperTail(SHIFTS[0] - THRESHOLD)
const fpr = upperTail(THRESHOLD)

function trueAveragePrecision(prevalence: number): number {
  const above = (z: number) => (z < 0 ? 1 - upperTail(z) : upperTail(z))
  let area = 0
  for (let score = -6, step = 0.01; score < 7; score += step) {
    const tp = prevalence * above(score - SHIFTS[0])
    const gain = above(score - SHIFTS[0] - step / 2) - above(score - SHIFTS[0] + step / 2)
    area += (gain * tp) / (tp + (1 - prevalence) * above(score))
  }
  return area
}

const atThreshold = (study: Study) => study.models[0].operatingPoint?.intervals
const INTERVALS = {
  rocAuc: (study: Study) => study.models[0].rocAucInterval,
  difference: (study: Study) => study.comparisons?.[0].interval,
  averagePrecision: (study: Study) => study.models[0].averagePrecisionInterval,
  recall: (study: Study) => atThreshold(study)?.recall,
  precision: (study: Study) => atThreshold(study)?.precision,
  f1: (study: Study) => atThreshold(study)?.f1,
  cost: (study: Study) => atThreshold(study)?.cost,
}

type Figure = keyof typeof INTERVALS

function truthsOf({ rows = ROWS, prevalence = PREVALENCE }: Design): Record<Figure, number> {
  const [tp, fp, fn] = [prevalence * recall, (1 - prevalence) * fpr, prevalence * (1 - recall)]
  return {
    rocAuc: aucOfFirst,
    difference: aucOfFirst - aucOfSecond,
    averagePrecision: trueAveragePrecision(prevalence),
    recall,
    precision: tp / (tp + fp),
    f1: (2 * tp) / (2 * tp + fp + fn),
    cost: rows * (3 * fn + fp),
  }
}

type Options = NonNullable<Parameters<typeof evaluateModels>[2]>

interface Design {
  rows?: number
  prevalence?: number
  /** Rows of a cluster share their class and most of their noise. */
  clusterSize?: number
  /** As the stratified bootstrap assumes. */
  fixedClasses?: boolean
}

function drawRows(random: () => number, design: Design) {
  const { rows = ROWS, prevalence = PREVALENCE, clusterSize = 1, fixedClasses } = design
  const normal = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random())
  const labels = new Uint8Array(rows)
  const [a, b] = [new Float64Array(rows), new Float64Array(rows)]
  for (let start = 0; start < rows; start += clusterSize) {
    const label = +((fixedClasses ? start / rows : random()) < prevalence)
    const shared = 0.8 * normal()
    for (let row = start; row < start + clusterSize; row++) {
      labels[row] = label
      a[row] = label * SHIFTS[0] + shared + 0.6 * normal()
      b[row] = label * SHIFTS[1] + shared + 0.6 * normal()
    }
  }
  return { labels, a, b }
}

function coverageOf(options: Options, design: Design, figures: Figure[], trials = 600) {
  const random = seededRandom(1)
  const truths = truthsOf(design)
  const hits = figures.map(() => 0)
  for (let trial = 0; trial < trials; trial++) {
    const { labels, a, b } = drawRows(random, design)
    const models = figures.includes('difference') ? { a, b } : { a }
    const study = evaluateModels(labels, models, {
      ...(options.ci === 'bootstrap' && { seed: trial, replicates: 200 }),
      ...options,
      threshold: THRESHOLD,
      costFp: 1,
      costFn: 3,
    })
    for (const [index, name] of figures.entries()) {
      const { lower = NaN, upper = NaN } = INTERVALS[name](study) ?? {}
      hits[index] += +(lower <= truths[name] && truths[name] <= upper)
    }
  }
  return hits.map((count) => count / trials)
}

const ALL = Object.keys(INTERVALS) as Figure[]
const cluster = Array.from({ length: ROWS }, (_, row) => Math.floor(row / 3))
const weights = Array.from({ length: ROWS }, (_, row) => 0.5 + (row % 2))

test("DeLong's and Wilson's intervals cover about what they claim", () => {
  const figures: Figure[] = ['rocAuc', 'difference', 'recall', 'precision']
  // A share of 600 trials has a standard error of 0.009.
  for (const [index, share] of coverageOf({ ci: 'delong' }, {}, figures).entries()) {
    expect(share, figures[index]).toBeGreaterThan(0.915)
    expect(share, figures[index]).toBeLessThan(0.98)
  }
})

test.each<[string, Options, Design]>([
  ['plain', {}, {}],
  ['stratified', { stratified: true }, { fixedClasses: true }],
  ['with weights and clusters', { weights, cluster }, { clusterSize: 3 }],
])("the bootstrap's intervals cover about what they claim: %s", (_, options, design) => {
  // A share of 300 trials has a standard error of 0.013.
  for (const [index, share] of coverageOf(
    { ci: 'bootstrap', ...options },
    design,
    ALL,
    300,
  ).entries()) {
    expect(share, ALL[index]).toBeGreaterThan(0.9)
    expect(share, ALL[index]).toBeLessThan(0.985)
  }
})

test('with rare positives, the bootstrap covers at least 92 in 100', () => {
  const figures: Figure[] = ['precision', 'f1', 'averagePrecision']
  const design = { rows: 2000, prevalence: 0.04 }
  for (const [index, share] of coverageOf(
    { ci: 'bootstrap', replicates: 300 },
    design,
    figures,
  ).entries()) {
    expect(share, figures[index]).toBeGreaterThanOrEqual(0.92)
    expect(share, figures[index]).toBeLessThan(0.98)
  }
})

test('stratifying classes of random size covers the ranking, but not precision', () => {
  const [rocAuc, precision] = coverageOf(
    { ci: 'bootstrap', stratified: true },
    {},
    ['rocAuc', 'precision'],
    300,
  )
  expect(rocAuc).toBeGreaterThan(0.9)
  expect(precision).toBeLessThan(0.9)
})

test('intervals that ignore clusters cover too little', () => {
  expect(coverageOf({ ci: 'delong' }, { clusterSize: 3 }, ['rocAuc'])[0]).toBeLessThan(0.88)
})
