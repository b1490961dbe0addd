// Each replicate is written out as weighted rows, and evaluated without the bootstrap.

import { expect, test } from 'vitest'
import * as wasm from '../../src/index.js'
import * as js from '../../src/js.js'
import { percentileInterval, percentileP } from '../../src/metrics/interval.js'
import { upperTail } from '../../src/metrics/normal.js'
import { workspace } from '../support/cli.js'
import { countOf, unitOfRow } from '../support/draws.js'
import { seededRandom } from '../support/shapes.js'
import { csvOf, expectFigures } from '../support/study.js'

const { write, report } = workspace()
const random = seededRandom(5)
const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())

function sampleOf(rows: number, prevalence: number) {
  const labels = Array.from({ length: rows }, () => +(random() < prevalence))
  return { labels, scores: labels.map((label) => label + normal()) }
}

const { labels, scores: smooth } = sampleOf(1500, 0.3)
const scores = smooth.map((score, row) => (row % 3 ? score : Math.round(score)))
const amounts = labels.map(() => 0.1 + random())
const REPLICATES = 12

test.each<wasm.EvaluateOptions>([
  { best: 'f1' },
  { best: 'mcc', weights: amounts },
  { best: 'youden', stratified: true },
  { best: 'cost', costFp: 0.3, costFn: amounts },
  { best: 'f2', truePrevalence: 0.05 },
  { atFpr: 0.1, weights: amounts },
  { atRecall: 1, weights: amounts },
  { atRecall: 0.8, best: 'specificity' },
  { atPrecision: 0.6 },
  { top: 400 },
  { topShare: 0.2 },
])('intervals are those of replicates evaluated one by one: %#', ({ stratified, ...options }) => {
  const own = (row: number) => (options.weights ? amounts[row] : 1)
  const sumOf = (weight: (row: number) => number, side: number) =>
    labels.reduce((sum, label, row) => sum + (stratified && label !== side ? 0 : weight(row)), 0)
  const replicates = Array.from({ length: REPLICATES }, (_, replicate) => {
    const drawn = (row: number) => own(row) * countOf(3, unitOfRow(3, row), replicate)
    const scales = [0, 1].map((side) => sumOf(own, side) / sumOf(drawn, side))
    const weights = labels.map((label, row) => drawn(row) * scales[label])
    const { fpr, tpr } = js.rocCurve(labels, scores, { weights })
    const at = fpr.findLastIndex((rate) => rate <= 0.3 + 1e-12)
    const height = tpr[at] + ((tpr[at + 1] - tpr[at]) * (0.3 - fpr[at])) / (fpr[at + 1] - fpr[at])
    return { ...js.evaluate(labels, scores, { ...options, weights, maxFpr: 0.2 }), height }
  })
  const expected = (figure: (replicate: (typeof replicates)[0]) => number | undefined) => {
    const { lower, upper } = percentileInterval(
      Float64Array.from(replicates, (each) => figure(each) ?? NaN),
      0.95,
    )
    return { lower: expect.closeTo(lower, 8), upper: expect.closeTo(upper, 8) }
  }
  for (const { evaluate } of [wasm, js]) {
    const { choice, operatingPoint, partialAuc, rocBand } = evaluate(labels, scores, {
      ...options,
      stratified,
      ci: 'bootstrap',
      replicates: REPLICATES,
      seed: 3,
      maxFpr: 0.2,
      plotPoints: true,
    })
    expect(Object.keys(choice?.intervals ?? {})).toEqual(
      Object.keys(operatingPoint?.intervals ?? {}),
    )
    for (const name of ['recall', 'fpr', 'precision'] as const)
      expect(choice?.intervals?.[name]).toMatchObject(
        expected((each) => each.operatingPoint?.[name]),
      )
    expect(partialAuc?.interval).toMatchObject(expected((each) => each.partialAuc?.raw))
    const at = rocBand?.fpr.indexOf(0.3) ?? -1
    expect({ lower: rocBand?.lower[at], upper: rocBand?.upper[at] }).toEqual(
      expected((each) => each.height),
    )
  }
})

test('a threshold chosen on other rows is not chosen anew', () => {
  const { choice } = wasm.evaluate(labels, scores, {
    best: 'f1',
    chooseOn: sampleOf(100, 0.3),
    ci: 'bootstrap',
    replicates: 4,
  })
  expect(choice).not.toHaveProperty('intervals')
})

test('threads, memory and backend change nothing', () => {
  const { labels, scores } = sampleOf(90_000, 0.2)
  const score = scores.map((value, row) => (row % 2 ? value : Math.round(value)))
  write('rows.csv', csvOf({ label: labels, score, weight: labels.map(() => 0.1) }))
  const flags =
    'rows.csv --score score --weight weight --ci bootstrap --replicates 50 --at-recall 1 --max-fpr 0.3 --plot-points'
  const [first, second] = ['--threads 2', '--threads 1 --memory 64K --backend js'].map((more) => {
    const [{ choice, partialAuc, rocBand }] = report(`${flags} ${more}`.split(' ')).models
    return { choice, partialAuc, rocBand }
  })
  expect(first.choice?.intervals?.recall?.lower).toBeCloseTo(1, 10)
  expectFigures(second, first, flags)
})

test.each([
  [300, 1 / 3],
  [1500, 0.02],
])(
  'intervals cover the truth with %i rows at a prevalence of %f',
  (rows, prevalence) => {
    const TRIALS = 200
    const above = (z: number) => (z < 0 ? 1 - upperTail(z) : upperTail(z))
    const CUT = 1.2815516
    const recall = above(CUT - 1)
    let area = 0
    for (let z = CUT; z < 8; z += 0.001)
      area += (above(z) - above(z + 0.001)) * above(z + 0.0005 - 1)
    const covered = [0, 0, 0]
    for (let seed = 0; seed < TRIALS; seed++) {
      const { labels, scores } = sampleOf(rows, prevalence)
      const { choice, partialAuc, rocBand } = wasm.evaluate(labels, scores, {
        atFpr: 0.1,
        maxFpr: 0.1,
        plotPoints: true,
        ci: 'bootstrap',
        replicates: 100,
        seed,
      })
      const at = rocBand?.fpr.indexOf(0.1) ?? -1
      const intervals = [
        choice?.intervals?.recall,
        partialAuc?.interval,
        { lower: rocBand?.lower[at], upper: rocBand?.upper[at] },
      ]
      for (const [index, truth] of [recall, area, recall].entries())
        covered[index] += +(
          Number(intervals[index]?.lower) <= truth && truth <= Number(intervals[index]?.upper)
        )
    }
    // A share of 200 trials has a standard error of 0.016.
    for (const count of covered) expect(count / TRIALS).toBeGreaterThanOrEqual(0.89)
  },
  60_000,
)

test('infinite replicates give infinite ends, and a p that agrees', () => {
  const values = Float64Array.of(1, 2, 3, Infinity, Infinity)
  expect(percentileInterval(values, 0.9)).toMatchObject({
    lower: 1.2,
    upper: Infinity,
    standardError: NaN,
  })
  expect(
    percentileInterval(
      values.map((value) => -value),
      0.9,
    ).lower,
  ).toBe(-Infinity)
  const unbounded = Float64Array.of(-Infinity, 1, 2, 3, Infinity)
  expect(percentileP(unbounded, percentileInterval(unbounded, 0.95))).toBe(0.5)
})

test('the band keeps a width where every positive is caught', () => {
  const classes = Array.from({ length: 100 }, (_, row) => +(row < 40))
  const { rocBand } = wasm.evaluate(classes, classes, {
    ci: 'bootstrap',
    replicates: 20,
    plotPoints: true,
  })
  // Wilson's lower end for 40 of 40.
  expect(rocBand?.lower.at(-1)).toBeCloseTo(40 / (40 + 1.959964 ** 2), 6)
})
