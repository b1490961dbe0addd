// What a study refuses, and what it warns of.

import { describe, expect, test } from 'vitest'
import type { EvaluateOptions } from '../../src/index.js'
import { backends, errorOf } from '../support/backends.js'
import { exampleRows } from '../support/study.js'

const labels = [0, 0, 1, 1]
const scores = [0.1, 0.4, 0.35, 0.8]
const other = { labels, scores }
const example = exampleRows()

describe.each(backends)('$name', ({ api }) => {
  test.each<[object, string]>([
    [{ threshold: 0.5, best: 'f1' }, 'both set the threshold'],
    [{ threshold: 0, top: 3 }, 'both set the threshold'],
    [{ chooseOn: other }, 'needs a rule'],
    [{ costFp: 0 }, 'Give both'],
    [{ best: 'cost' }, 'needs `costFp`'],
    [{ expectedLoss: true }, 'needs `costFp`'],
    [{ best: 'recall' }, 'needs a limit'],
    [{ best: 'precision', atFpr: 0.1 }, 'needs `atRecall`'],
    [{ best: 'f0' }, 'best'],
    [{ best: ['f1'] }, 'best'],
    [{ ci: 'delong', weights: scores }, 'cannot take weights'],
    [{ ci: 'wilson', weights: scores }, 'cannot take weights'],
    [{ level: 0.9 }, 'needs `ci`'],
    [{ ci: 'delong', level: 95 }, 'between 0 and 1'],
    [{ seed: 0 }, 'needs `ci: "bootstrap"`'],
    [{ ci: 'delong', cluster: labels }, 'needs `ci: "bootstrap"`'],
    [{ bins: 5 }, 'needs `calibration`'],
    [{ trainPrevalence: 0.5 }, 'changes no ranking'],
    [{ trainPrevalence: 0.5, trainNegativeRate: 0.1, calibration: true }, 'not both'],
    [{ costFp: 1, costFn: scores, best: 'cost', chooseOn: other }, 'costFn of their own'],
    [{ best: 'f1', chooseOn: { ...other, costFp: 1 } }, 'main rows have no costs'],
  ])('refuses %j', (options, message) => {
    expect(errorOf(() => api.evaluate(labels, scores, options))).toMatchObject({
      code: 'INVALID_OPTION',
      message: expect.stringContaining(message),
    })
  })

  test.each<[EvaluateOptions, RegExp]>([
    [{ costFp: 1, costFn: [1, -1, 1, 1] }, /costFn.*index 1/],
    [{ by: ['a'] }, /by/],
    [{ id: ['a', null, 'b', 'c'] }, /id.*index 1/],
    [{ train: { labels, scores: [1, 2, NaN, 3] } }, /In train.*index 2/],
  ])('names the place of a bad value in %j', (options, message) => {
    expect(() => api.evaluate(labels, scores, options)).toThrow(message)
  })

  test('sound rows get no warning, and no section that was not asked for', () => {
    const result = api.evaluate(example.labels, example.logistic)
    expect(result.warnings).toEqual([])
    expect(Object.keys(result).join(' ')).toBe(
      'rows positives negatives positiveLabel prevalence majorityAccuracy rocAuc gini averagePrecision prAuc ks equalErrorRate operatingPoint warnings',
    )
  })

  test.each<[string, number[], number[], EvaluateOptions]>([
    ['no negative rows', [1, 1], [0.2, 0.7], {}],
    ['may be inverted', [1, 0], [0.1, 0.9], {}],
    ['constant score', labels, [3, 3, 3, 3], {}],
    ['Heavy ties', example.labels, example.forest.map(Math.round), {}],
    ['optimistic', labels, scores, { best: 'f1' }],
    ['Flagging nothing is best', [1, 0], [0.1, 0.9], { atFpr: 0 }],
    ['No row is flagged', labels, scores, { threshold: 1 }],
    ['Every row is flagged', labels, scores, { threshold: 0 }],
    ['too small for its intervals', labels, scores, { ci: 'delong' }],
    ['only 2 clusters', labels, scores, { ci: 'bootstrap', cluster: [1, 2, 1, 2] }],
    ['Very few positives', labels, scores, { ci: 'bootstrap' }],
    ['has no width', labels, labels, { ci: 'delong' }],
    ['no chance of their true class', [0, 1], [1, 1], { calibration: true }],
    ['another prevalence', labels, scores, { train: { labels: [0, 0, 0, 1], scores } }],
  ])('warns: %s', (warning, truths, values, options) => {
    expect(api.evaluate(truths, values, options).warnings.join()).toContain(warning)
  })

  test('warnings of small samples count rows, whatever the scale of the weights', () => {
    const warningsAt = (weightOf: (row: number) => number) =>
      api.evaluate(example.labels, example.logistic, {
        ci: 'bootstrap',
        replicates: 20,
        weights: example.labels.map((_, row) => weightOf(row)),
      }).warnings
    expect(warningsAt(() => 1e-3)).toEqual([])
    expect(warningsAt((row) => (row < 40 ? 1e3 : 0)).join()).toMatch(/too small.*Very few/)
  })
})
