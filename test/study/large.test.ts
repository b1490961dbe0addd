// Studies of more rows than one range holds, where ties and best points meet the seams.

import { beforeAll, describe, expect, test } from 'vitest'
import { backends } from '../support/backends.js'
import { workspace } from '../support/cli.js'
import { placementsOf, standardErrorOf } from '../support/delong.js'
import { pointsBySorting } from '../support/oracle.js'
import { makeSample, type ShapeName } from '../support/shapes.js'
import { csvOf, expectFigures, outcomeOf, roughAmounts } from '../support/study.js'

describe.each<[ShapeName, number]>([
  ['100 distinct values', 70_000],
  ['separated classes', 140_000],
  ['heavy ties among distinct values', 270_000],
])('%s, %d rows', (shape, rows) => {
  const { labels, scores } = makeSample({ shape, rows })

  test('DeLong’s standard errors follow from the placements', () => {
    const rival = scores.map((score, row) => Math.floor(2 * score + (row % 3)))
    const [first, second] = [scores, rival].map((each) => placementsOf(labels, each))
    const gaps = first.map((values, side) => values.map((value, at) => value - second[side][at]))
    for (const { api } of backends) {
      expectFigures(api.evaluateModels(labels, { scores, rival }, { ci: 'delong' }), {
        models: [first, second].map((sides) => ({
          rocAucInterval: { standardError: standardErrorOf(sides) },
        })),
        comparisons: [{ interval: { standardError: standardErrorOf(gaps) } }],
      })
    }
  })

  test('choices under weights and costs whose sums are rounded', () => {
    const weights = roughAmounts(rows, 1)
    const costs = { costFp: roughAmounts(rows, 2), costFn: roughAmounts(rows, 3) }
    const losses = weights.map(
      (weight, row) => weight * costs[labels[row] ? 'costFn' : 'costFp'][row],
    )
    const points = pointsBySorting({ labels, scores, weights })
    const { tp: positive, fp: negative } = points[points.length - 1]
    const highestBest = (all: typeof points, merit: (tp: number, fp: number) => number) =>
      all.reduce((a, b) => (merit(b.tp, b.fp) > merit(a.tp, a.fp) ? b : a)).threshold
    const lowestPositive = highestBest(points, (tp) => tp)
    const choices = [
      [
        { best: 'cost' },
        highestBest(pointsBySorting({ labels, scores, weights: losses }), (tp, fp) => tp - fp),
      ],
      [{ best: 'youden' }, highestBest(points, (tp, fp) => tp / positive - fp / negative)],
      [{ best: 'f1' }, highestBest(points, (tp, fp) => tp / (tp + fp + positive))],
      [{ atFpr: 1 }, lowestPositive],
      [{ atRecall: 1 }, lowestPositive],
      [{ topShare: 1 }, points[points.length - 1].threshold],
    ] as const
    for (const [rule, threshold] of choices) {
      const outcome = outcomeOf(
        { labels, scores, weights, ...costs },
        (row) => scores[row] >= threshold,
      )
      for (const { name, api } of backends) {
        const { operatingPoint } = api.evaluate(labels, scores, { weights, ...costs, ...rule })
        expectFigures(operatingPoint, { threshold, ...outcome }, name + JSON.stringify(rule), 1e-9)
      }
    }
  })
})

describe('a file gives what arrays give', () => {
  const { write, report } = workspace()
  const rows = 280_000
  const sample = makeSample({ shape: 'standard', rows, weighted: true })
  const { labels, weights } = sample
  const score = sample.scores.map((value, row) => (row % 3 ? Math.round(value * 4) / 4 : value))
  const amount = roughAmounts(rows, 8, 90).map(Math.round)
  const sections = { calibration: true, deciles: true, checks: true, maxFpr: 0.1 }
  const sectionFlags = '--calibration --deciles --checks --max-fpr 0.1'
  const SPILLING = '--threads 2 --memory 1M'
  beforeAll(() => {
    const text = csvOf({ label: labels, score, weight: weights ?? [], amount })
    for (const name of ['rows.csv', 'copy.csv']) write(name, text)
  })

  test.each([
    [
      `${SPILLING} --backend js ${sectionFlags} --ci delong --best mcc --true-prevalence 0.1 --train-prevalence 0.5`,
      { ...sections, ci: 'delong', best: 'mcc', truePrevalence: 0.1, trainPrevalence: 0.5 },
    ],
    [
      `${SPILLING} ${sectionFlags} --weight weight --best cost --cost-fp 30 --cost-fn amount`,
      { ...sections, weights, best: 'cost', costFp: 30, costFn: amount },
    ],
    [
      `${SPILLING} --at-precision 0.8 --choose-on copy.csv --train rows.csv`,
      {
        atPrecision: 0.8,
        chooseOn: { labels, scores: { score } },
        train: { labels, scores: { score } },
      },
    ],
    [
      `${SPILLING} --backend js --ci bootstrap --replicates 8 --cluster amount --expected-loss --cost-fp amount --cost-fn 40`,
      {
        ci: 'bootstrap',
        replicates: 8,
        cluster: amount,
        expectedLoss: true,
        costFp: amount,
        costFn: 40,
      },
    ],
  ] as const)('%s', (flags, options) => {
    // The arrays take the other backend.
    const { api } = backends[flags.includes('--backend js') ? 0 : 1]
    const { warnings, ...expected } = api.evaluateModels(labels, { score }, options)
    const actual = report(['rows.csv', ...flags.split(' ')])
    expect(actual.warnings).toEqual(warnings)
    expectFigures(actual, JSON.parse(JSON.stringify(expected)))
  })
})
