import { describe, expect, test } from 'vitest'
import type { EvaluateOptions } from '../../src/index.js'
import { backends } from '../support/backends.js'
import { makeSample, type ShapeName } from '../support/shapes.js'
import { type CostedSample, expectFigures, outcomeOf, roughAmounts } from '../support/study.js'

type Outcome = ReturnType<typeof outcomeOf>

const recall = ({ tp, fn }: Outcome) => tp / (tp + fn)
const precision = ({ tp, fp }: Outcome) => tp / (tp + fp)
const fpr = ({ fp, tn }: Outcome) => fp / (fp + tn)
const alerts = ({ tp, fp }: Outcome) => tp + fp
const fBeta =
  (beta: number) =>
  ({ tp, fp, fn }: Outcome) =>
    tp / (tp + (beta ** 2 * fn + fp) / (1 + beta ** 2))
const mcc = ({ tp, fp, tn, fn }: Outcome) =>
  (tp * tn - fp * fn) / Math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) || 0

type Rule = [EvaluateOptions, merit: (at: Outcome) => number, allows?: (at: Outcome) => boolean]

const RULES: Rule[] = [
  [{ best: 'f1' }, fBeta(1)],
  [{ best: 'f2' }, fBeta(2)],
  [{ best: 'f0.5' }, fBeta(0.5)],
  [{ best: 'f3.5' }, fBeta(3.5)],
  [{ best: 'youden' }, (at) => recall(at) - fpr(at)],
  [{ best: 'mcc' }, mcc],
  [{ best: 'cost' }, (at) => -at.cost],
  [{ atPrecision: 0.75 }, recall, (at) => !(precision(at) < 0.75)],
  [{ atPrecision: 1 }, recall, (at) => at.fp === 0],
  [{ atFpr: 0.2 }, recall, (at) => fpr(at) <= 0.2],
  [{ atFpr: 0 }, recall, (at) => at.fp === 0],
  [{ atFpr: 1 }, recall],
  [{ atRecall: 0.8 }, precision, (at) => recall(at) >= 0.8],
  [{ atRecall: 1 }, precision, (at) => at.fn === 0],
  [{ best: 'specificity', atRecall: 0.5 }, (at) => -at.fp, (at) => recall(at) >= 0.5],
  [{ top: 10 }, alerts, (at) => alerts(at) <= 10],
  [{ topShare: 0.3 }, alerts, (at) => alerts(at) / (alerts(at) + at.tn + at.fn) <= 0.3],
  [{ topShare: 1 }, alerts],
  [{ best: 'recall', top: 20 }, recall, (at) => alerts(at) <= 20],
  [{ best: 'cost', top: 15 }, (at) => -at.cost, (at) => alerts(at) <= 15],
  [
    { best: 'f1', atRecall: 0.6, atFpr: 0.3 },
    fBeta(1),
    (at) => recall(at) >= 0.6 && fpr(at) <= 0.3,
  ],
]

/** Flagging nothing, then every score from the highest down. */
function candidatesOf(sample: CostedSample) {
  const scores = Array.from(sample.scores).filter((_, row) => sample.weights?.[row] !== 0)
  return [NaN, ...[...new Set(scores)].sort((a, b) => (a > b ? -1 : 1))].map((threshold) => ({
    threshold,
    ...outcomeOf(sample, (row) => sample.scores[row] >= threshold),
  }))
}

const SHAPES: ShapeName[] = [
  'standard',
  'reversed',
  'all equal',
  '100 distinct values',
  'separated classes',
  'infinities',
  'signed zeros',
  'heavy ties among distinct values',
]

describe.each(backends)('$name', ({ api }) => {
  test.each(SHAPES)('every rule picks what trying each threshold picks: %s', (shape) => {
    for (let seed = 0; seed < 18; seed++) {
      const rows = 40 + 5 * seed
      const { labels, scores, weights } = makeSample({ shape, rows, seed, weighted: seed % 3 > 0 })
      const columns = {
        weights: seed % 3 === 2 ? roughAmounts(rows, seed + 50) : weights,
        costFp: seed % 4 < 2 ? 2 : roughAmounts(rows, seed + 100),
        costFn: seed % 2 ? 3 : roughAmounts(rows, seed + 200, 5),
      }
      const candidates = candidatesOf({ labels, scores, ...columns })
      for (const [options, merit, allows = () => true] of RULES) {
        const allowed = candidates.filter(allows)
        const most = Math.max(...allowed.map(merit))
        const best = allowed.find((at) => merit(at) >= most - 1e-12) ?? candidates[0]
        const flagsNothing = Number.isNaN(best.threshold)
        expectFigures(
          api.evaluate(labels, scores, { ...columns, ...options }),
          {
            operatingPoint: { ...best, threshold: flagsNothing ? Infinity : best.threshold },
            choice: { ...options, flagsNothing, chosenOn: null },
          },
          `seed ${seed}, ${JSON.stringify(options)}`,
        )
      }
    }
  })

  test('of thresholds that tie, the highest is chosen', () => {
    const [labels, scores] = [
      [1, 0, 1, 0],
      [4, 3, 2, 1],
    ]
    for (const options of [{ best: 'youden' }, { best: 'cost', costFp: 0.1, costFn: 0.1 }] as const)
      expect(api.evaluate(labels, scores, options).operatingPoint?.threshold).toBe(4)
  })

  test('flagging nothing differs from a threshold of Infinity', () => {
    const options = { best: 'cost', costFp: 10, costFn: 1 } as const
    expect(api.evaluate([0, 1], [Infinity, 1], options)).toMatchObject({
      choice: { flagsNothing: true },
      operatingPoint: { threshold: Infinity, tp: 0, fp: 0, cost: 1 },
    })
    expect(api.evaluate([1, 0], [Infinity, 1], options)).toMatchObject({
      choice: { flagsNothing: false },
      operatingPoint: { threshold: Infinity, tp: 1, fp: 0, cost: 0 },
    })
  })

  test('chooseOn picks on the other rows, and reports on these', () => {
    const [here, other] = [1, 2].map((seed) => ({
      ...makeSample({ shape: 'logits', rows: 100 * seed, weighted: true }),
      costFn: roughAmounts(100 * seed, seed + 7),
    }))
    const rule = { best: 'cost', costFp: 1 } as const
    const { labels, scores, ...columns } = here
    const result = api.evaluate(labels, scores, { ...rule, ...columns, chooseOn: other })
    const chosen = candidatesOf({ ...other, costFp: 1 }).reduce((a, b) => (b.cost < a.cost ? b : a))
    expectFigures(result, {
      choice: { chosenOn: chosen },
      operatingPoint: outcomeOf({ ...here, costFp: 1 }, (row) => scores[row] >= chosen.threshold),
      warnings: [],
    })
  })

  test('a choice to flag nothing carries over, even to a score of Infinity', () => {
    const chooseOn = { labels: [0, 1], scores: [2, 1] }
    const result = api.evaluate([1, 0], [Infinity, 0], { atFpr: 0, chooseOn, ci: 'bootstrap' })
    expect(result.choice?.flagsNothing).toBe(true)
    expect(result.operatingPoint).toMatchObject({ tp: 0, intervals: { tp: { upper: 0 } } })
  })

  test.each([1, 0.2])('the expected-loss rule, with odds shifted by %d', (rate) => {
    const sample = {
      ...makeSample({ shape: '100 distinct values', rows: 300, weighted: true }),
      costFp: 2,
      costFn: roughAmounts(300, 5, 20),
    }
    const { labels, scores, ...columns } = sample
    const options = { ...columns, expectedLoss: true, trainNegativeRate: rate }
    expectFigures(
      api.evaluate(labels, scores, options).expectedLoss,
      outcomeOf(sample, (row) => rate * scores[row] * sample.costFn[row] >= (1 - scores[row]) * 2),
    )
  })

  test('the expected-loss rule flags a row whose two losses are equal', () => {
    const options = { costFp: 1, costFn: 3, expectedLoss: true }
    expect(api.evaluate([1, 0], [0.25, 0.24], options).expectedLoss).toMatchObject({ tp: 1, fp: 0 })
  })
})
