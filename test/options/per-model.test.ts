import { describe, expect, test } from 'vitest'
import { holm } from '../../src/metrics/holm.js'
import { checkWithoutLabels } from '../../src/options/conflicts.js'
import { backends } from '../support/backends.js'
import { workspace } from '../support/cli.js'
import { csvOf, exampleRows, expectFigures } from '../support/study.js'

const { write, report, refusal, run } = workspace()
const { labels, logistic, forest } = exampleRows()
const models = {
  a: logistic,
  b: forest,
  constructor: forest.map((p, row) => (p + (row % 7) / 7) / 2),
}

describe.each(backends)('$name', ({ api }) => {
  test('a model gets what it would get alone', () => {
    const shared = { calibration: true, expectedLoss: true, costFp: 1, costFn: 3 }
    const result = api.evaluateModels(labels, models, {
      ...shared,
      threshold: { '*': 0.2, b: 0.7 },
      trainPrevalence: { a: 0.9 },
      trainNegativeRate: { b: 0.1 },
    })
    const own = [
      { threshold: 0.2, trainPrevalence: 0.9 },
      { threshold: 0.7, trainNegativeRate: 0.1 },
      { threshold: 0.2 },
    ]
    for (const [index, scores] of Object.values(models).entries()) {
      const { operatingPoint, calibration, expectedLoss, oddsFactor } = api.evaluate(
        labels,
        scores,
        { ...shared, ...own[index] },
      )
      expectFigures(result.models[index], { operatingPoint, calibration, expectedLoss, oddsFactor })
    }
    expect(result).not.toHaveProperty('oddsFactor')
    expect(
      result.warnings.filter((each) => each.includes('shifted')).map(([name]) => name),
    ).toEqual(['a', 'b'])
  })

  test("a model's own shift wins over the rest's", () => {
    const options = { calibration: true, trainPrevalence: 0.5, trainNegativeRate: { b: 0.1 } }
    const {
      models: [a, b],
      positives,
      negatives,
    } = api.evaluateModels(labels, models, options)
    expectFigures([a.oddsFactor, b.oddsFactor], [positives / negatives, 0.1])
  })

  test.each(['delong', 'bootstrap'] as const)('against one model, by %s', (ci) => {
    const options = { ci, replicates: ci === 'bootstrap' ? 50 : undefined }
    const { comparisons = [] } = api.evaluateModels(labels, models, { ...options, against: 'a' })
    expect(comparisons.map(({ a, b }) => [a, b])).toEqual([
      ['b', 'a'],
      ['constructor', 'a'],
    ])
    const [alone] =
      api.evaluateModels(labels, { b: forest, a: logistic }, options).comparisons ?? []
    expectFigures(comparisons[0], { ...alone, pAdjusted: comparisons[0].pAdjusted })
    expect(comparisons.map(({ pAdjusted }) => pAdjusted)).toEqual(
      holm(comparisons.map(({ p }) => p)),
    )
  })

  test.each([
    [{ threshold: { c: 0.1 } }, 'The models are "a", "b", "constructor"'],
    [{ against: 'c', ci: 'delong' }, '`against` names "c"'],
    [{ against: 'a', ci: 'wilson' }, 'needs `ci: "delong"` or `ci: "bootstrap"`'],
    [{ trainPrevalence: { a: 2 }, calibration: true }, 'for "a" must be between 0 and 1'],
    [{ trainPrevalence: { a: 0.5 }, trainNegativeRate: { a: 2 } }, 'for "a", not both'],
  ] as const)('refuses %j', (options, message) => {
    expect(() => api.evaluateModels(labels, models, options)).toThrow(message)
  })
})

describe('the command line', () => {
  const file = write('two.csv', csvOf({ label: labels, 'c=1': logistic, b: forest }))
  const args = (flags: string) => [file, '--score', 'c=1', '--score', 'b', ...flags.split(' ')]

  test('keeps the last value for a model, and for the rest', () => {
    const flags = args('--threshold 0.1 --threshold c=1=0.3 --threshold 0.2 --threshold c=1=0.4')
    const { stdout, stderr } = run([...flags, '--json'])
    expectFigures(
      JSON.parse(stdout).models,
      [0.4, 0.2].map((threshold) => ({ operatingPoint: { threshold } })),
    )
    expect(
      (stdout + stderr)
        .match(/--threshold \S+ is not used/g)
        ?.filter((each, at, all) => all.indexOf(each) === at),
    ).toEqual(['--threshold 0.1 is not used', '--threshold c=1=0.3 is not used'])
  })

  test('warns of a value for the rest that no model takes', () => {
    const { warnings } = report(args('--threshold 0.1 --threshold c=1=0.3 --threshold b=0.2'))
    expect(warnings.join()).toContain('--threshold for the rest is not used')
  })

  test('refuses an unknown model, and --against with one', () => {
    expect(refusal(args('--threshold c=0.3'))).toContain('The models are "c=1", "b"')
    expect(refusal([file, '--score', 'b', '--ci', 'delong', '--against', 'b'])).toContain(
      'two models',
    )
  })
})

test("Holm's adjustment is that of R's p.adjust", () => {
  expectFigures(holm([0.01, 0.04, NaN, 0.03, 0.005, 0.6, 0.7, 0.03]), [
    0.06,
    0.15,
    NaN,
    0.15,
    0.035,
    1,
    1,
    0.15,
  ])
})

test('rows without labels refuse the options that need them', () => {
  checkWithoutLabels({
    by: true,
    weight: true,
    id: true,
    reference: true,
    plots: 'all',
    deciles: false,
  })
  expect(() => checkWithoutLabels({ deciles: true, train: true })).toThrow(
    '--deciles, --train need labels',
  )
})
