// Samples are drawn from a binormal model whose true figures are known, and the share of 95%
// intervals that hold the truth is counted. Other tests show that both backends give the same ones.

import { expect, test } from 'vitest'
import { evaluateModels, type Study } from '../../src/index.js'
import { upperTail } from '../../src/metrics/normal.js'
import { seededRandom } from '../support/shapes.js'

const TRIALS = 600
const ROWS = 480
const PREVALENCE = 1 / 3
/** How far each model's positives lie above its negatives, in standard deviations. */
const SHIFTS = [1, 0.7]
const THRESHOLD = 0.4

const [aucOfFirst, aucOfSecond] = SHIFTS.map((shift) => 1 - upperTail(shift / Math.SQRT2))
const recall = 1 - upperTail(SHIFTS[0] - THRESHOLD)
const fpr = upperTail(THRESHOLD)

function trueAveragePrecision(): number {
  const above = (z: number) => (z < 0 ? 1 - upperTail(z) : upperTail(z))
  let area = 0
  for (let score = -6, step = 0.01; score < 7; score += step) {
    const tp = PREVALENCE * above(score - SHIFTS[0])
    const gain = above(score - SHIFTS[0] - step / 2) - above(score - SHIFTS[0] + step / 2)
    area += (gain * tp) / (tp + (1 - PREVALENCE) * above(score))
  }
  return area
}

const atThreshold = (study: Study) => study.models[0].operatingPoint?.intervals
const FIGURES = {
  rocAuc: [aucOfFirst, (study: Study) => study.models[0].rocAucInterval],
  difference: [aucOfFirst - aucOfSecond, (study: Study) => study.comparisons?.[0].interval],
  averagePrecision: [
    trueAveragePrecision(),
    (study: Study) => study.models[0].averagePrecisionInterval,
  ],
  recall: [recall, (study: Study) => atThreshold(study)?.recall],
  precision: [
    (PREVALENCE * recall) / (PREVALENCE * recall + (1 - PREVALENCE) * fpr),
    (study: Study) => atThreshold(study)?.precision,
  ],
  cost: [
    ROWS * (3 * PREVALENCE * (1 - recall) + (1 - PREVALENCE) * fpr),
    (study: Study) => atThreshold(study)?.cost,
  ],
} as const

type Figure = keyof typeof FIGURES
type Options = NonNullable<Parameters<typeof evaluateModels>[2]>

interface Design {
  /** Rows of a cluster share their class and most of their noise. */
  clusterSize?: number
  /** As the stratified bootstrap assumes. */
  fixedClasses?: boolean
}

function drawRows(random: () => number, { clusterSize = 1, fixedClasses }: Design) {
  const normal = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random())
  const labels = new Uint8Array(ROWS)
  const [a, b] = [new Float64Array(ROWS), new Float64Array(ROWS)]
  for (let start = 0; start < ROWS; start += clusterSize) {
    const label = +((fixedClasses ? start / ROWS : random()) < PREVALENCE)
    const shared = 0.8 * normal()
    for (let row = start; row < start + clusterSize; row++) {
      labels[row] = label
      a[row] = label * SHIFTS[0] + shared + 0.6 * normal()
      b[row] = label * SHIFTS[1] + shared + 0.6 * normal()
    }
  }
  return { labels, a, b }
}

function coverageOf(options: Options, design: Design, figures: Figure[]) {
  const random = seededRandom(1)
  const hits = figures.map(() => 0)
  for (let trial = 0; trial < TRIALS; trial++) {
    const { labels, ...models } = drawRows(random, design)
    const study = evaluateModels(labels, models, {
      ...options,
      ...(options.ci === 'bootstrap' && { seed: trial, replicates: 300 }),
      threshold: THRESHOLD,
      costFp: 1,
      costFn: 3,
    })
    for (const [index, name] of figures.entries()) {
      const [truth, intervalIn] = FIGURES[name]
      const { lower = NaN, upper = NaN } = intervalIn(study) ?? {}
      hits[index] += +(lower <= truth && truth <= upper)
    }
  }
  return hits.map((count) => count / TRIALS)
}

const ALL = Object.keys(FIGURES) as Figure[]
const cluster = Array.from({ length: ROWS }, (_, row) => Math.floor(row / 3))
const weights = Array.from({ length: ROWS }, (_, row) => 0.5 + (row % 2))

test.each<[string, Options, Design, Figure[]]>([
  ['DeLong and Wilson', { ci: 'delong' }, {}, ['rocAuc', 'difference', 'recall', 'precision']],
  ['the stratified bootstrap', { ci: 'bootstrap' }, { fixedClasses: true }, ALL],
  ['the weighted bootstrap', { ci: 'bootstrap', weights }, { fixedClasses: true }, ALL],
  ['the clustered bootstrap', { ci: 'bootstrap', cluster }, { clusterSize: 3 }, ALL],
])('intervals cover about what they claim: %s', (_, options, design, figures) => {
  const shares = coverageOf(options, design, figures)
  // A share of 600 trials has a standard error of 0.009.
  for (const [index, share] of shares.entries()) {
    expect(share, figures[index]).toBeGreaterThan(0.915)
    expect(share, figures[index]).toBeLessThan(0.98)
  }
})

test('drawing within classes of random size covers the ranking, but not precision', () => {
  const [rocAuc, precision] = coverageOf({ ci: 'bootstrap' }, {}, ['rocAuc', 'precision'])
  expect(rocAuc).toBeGreaterThan(0.915)
  expect(precision).toBeLessThan(0.9)
})

test('intervals that ignore clusters cover too little', () => {
  expect(coverageOf({ ci: 'delong' }, { clusterSize: 3 }, ['rocAuc'])[0]).toBeLessThan(0.88)
})
