import { describe, expect, test } from 'vitest'
import { criticalValue, upperTail } from '../../src/metrics/normal.js'
import { backends } from '../support/backends.js'
import { makeSample } from '../support/shapes.js'
import { exampleRows, expectFigures, referenceOf } from '../support/study.js'

const reference = referenceOf('proc')
const { labels, logistic, forest } = exampleRows()

test('the normal distribution is R’s, far into the tail', () => {
  for (const [z, tail] of reference.upperTail) expect(upperTail(-z) / tail).toBeCloseTo(1, 12)
  for (const [level, z] of reference.criticalValue) expect(criticalValue(level)).toBeCloseTo(z, 12)
})

describe.each(backends)('$name', ({ api }) => {
  test('intervals and paired tests are pROC’s, with and without heavy ties', () => {
    for (const { steps, level, intervals, paired } of reference.delong) {
      const [a, b] = [logistic, forest].map((scores) =>
        steps ? scores.map((score) => Math.floor(score * steps)) : scores,
      )
      const [z, p, lower, upper] = paired
      expectFigures(api.evaluateModels(labels, { a, b }, { ci: 'delong', level }), {
        models: intervals.map(([lower, upper, standardError]: number[]) => ({
          rocAucInterval: { method: 'delong', level, lower, upper, standardError },
        })),
        comparisons: [{ a: 'a', b: 'b', z, p, interval: { lower, upper } }],
      })
    }
  })

  test('Hanley and McNeil’s ratings', () => {
    const [normal, abnormal] = [
      [33, 6, 6, 11, 2],
      [3, 2, 2, 11, 33],
    ].map((counts) => counts.flatMap((count, rating) => Array(count).fill(rating + 1)))
    const truths = [...normal.map(() => 0), ...abnormal.map(() => 1)]
    const result = api.evaluate(truths, [...normal, ...abnormal], { ci: 'delong' })
    expect(result.rocAuc).toBeCloseTo(0.8931710615, 10)
    expect(result.rocAucInterval?.standardError).toBeCloseTo(0.0307244084, 10)
  })

  test('every pair of models is compared, in words too', () => {
    const models = { worse: logistic.map((score) => -score), logistic, same: logistic }
    expect(api.evaluateModels(labels, models, { ci: 'delong' }).comparisons).toMatchObject([
      { a: 'worse', b: 'logistic', conclusion: 'logistic ranks better than worse' },
      { a: 'worse', b: 'same', conclusion: 'same ranks better than worse' },
      { a: 'logistic', b: 'same', difference: 0, z: 0, p: 1, conclusion: 'no clear difference' },
    ])
  })

  test('one row of a class gives no interval, and no verdict', () => {
    const study = api.evaluateModels([1, 0, 0], { a: [3, 2, 1], b: [1, 2, 3] }, { ci: 'delong' })
    expect(study.models[0].rocAucInterval).toMatchObject({ lower: NaN, upper: NaN })
    expect(study.comparisons).toMatchObject([{ p: NaN, conclusion: 'no clear difference' }])
  })

  test.each([50_001, 70_003, 300_007])('%d separated rows have no variance at all', (rows) => {
    const { labels, scores } = makeSample({ shape: 'separated classes', rows })
    expect(api.evaluate(labels, scores, { ci: 'delong' }).rocAucInterval?.standardError).toBe(0)
  })

  test('Wilson intervals are those of R’s prop.test', () => {
    for (const [hits, trials, level, lower, upper] of reference.wilson) {
      const first = Array.from({ length: trials }, (_, row) => +(row < hits))
      const all = (value: number) => first.map(() => value)
      const rest = first.map((value) => 1 - value)
      const cases = {
        recall: [all(1), first],
        fnr: [all(1), rest],
        fpr: [all(0), first],
        specificity: [all(0), rest],
        precision: [first, all(1)],
        npv: [rest, all(0)],
        accuracy: [first, all(1)],
      }
      for (const [name, [truths, scores]] of Object.entries(cases)) {
        const { operatingPoint } = api.evaluate(truths, scores, { ci: 'wilson', level })
        expectFigures(operatingPoint?.intervals, { [name]: { method: 'wilson', lower, upper } })
      }
    }
  })

  test('a proportion of no rows has no Wilson interval', () => {
    const { operatingPoint } = api.evaluate([0, 1], [0.1, 0.2], { ci: 'wilson' })
    expect(operatingPoint?.intervals?.precision).toMatchObject({ lower: NaN, upper: NaN })
  })
})
