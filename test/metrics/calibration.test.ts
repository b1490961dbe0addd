import { describe, expect, test } from 'vitest'
import { backends } from '../support/backends.js'
import { makeSample } from '../support/shapes.js'
import { exampleRows, expectFigures, referenceOf, roughAmounts, sum } from '../support/study.js'

const reference = referenceOf('studies').calibration
const { labels, logistic, forest } = exampleRows()

describe.each(backends)('$name', ({ api }) => {
  test('losses and reliability tables are scikit-learn’s', () => {
    const calibrationOf = (options: object, rows = labels.length) =>
      api.evaluate(labels.slice(0, rows), logistic.slice(0, rows), {
        calibration: true,
        ...options,
      }).calibration
    expectFigures(calibrationOf({}), reference.plain)
    const weights = labels.map((_, row) => (row % 7) / 3)
    expectFigures(calibrationOf({ weights }), reference.weighted)
    expectFigures(calibrationOf({ binning: 'uniform' })?.reliability, reference.uniform)
    expectFigures(calibrationOf({}, 560)?.reliability, reference.quantileOfFirst560)
  })

  test.each([500, 70_000])('bins hold each of %d tied rows once, and give the ECE', (rows) => {
    const { labels, scores } = makeSample({ shape: '100 distinct values', rows })
    const weights = roughAmounts(rows, 1)
    for (const binning of ['quantile', 'uniform'] as const) {
      const options = { weights, calibration: true, bins: 7, binning }
      const { calibration } = api.evaluate(labels, scores, options)
      const bins = (calibration?.reliability ?? []).map(({ lower, upper }) => {
        const own = weights.map(
          (weight, row) => weight * +(lower <= scores[row] && scores[row] <= upper),
        )
        const mean = (values: ArrayLike<number>) =>
          sum(own.map((weight, row) => weight * values[row])) / sum(own)
        return { weight: sum(own), meanProbability: mean(scores), observedRate: mean(labels) }
      })
      const gaps = bins.map((bin) => bin.weight * Math.abs(bin.meanProbability - bin.observedRate))
      expect(bins).toHaveLength(7)
      expectFigures(sum(bins.map(({ weight }) => weight)), sum(weights))
      expectFigures(calibration, { reliability: bins, ece: sum(gaps) / sum(weights) })
    }
  })

  test.each([1, 0.05, 0.3, 1e-9, 7])('certain mistakes stay certain at odds × %d', (rate) => {
    const options = { calibration: true, trainNegativeRate: rate }
    expectFigures(api.evaluate([0, 1, 1, 0], [1, 0, 1, 0], options).calibration, {
      certainMistakes: 2,
      brier: 0.5,
      logLoss: -Math.log(Number.EPSILON) / 2,
    })
  })

  test('scores that are not probabilities get neither calibration nor expected loss', () => {
    const options = { calibration: true, expectedLoss: true, costFp: 1, costFn: 1 }
    expect(api.evaluate([0, 1], [-2, Infinity], options)).toMatchObject({
      calibration: null,
      expectedLoss: null,
      warnings: [expect.stringContaining('not probabilities')],
    })
  })

  test('the prior shift equals shifting each probability first', () => {
    const factor = 212 / 357 / (0.8 / 0.2)
    const shifted = logistic.map((p) => 1 / (1 + (1 - p) / p / factor))
    const { calibration } = api.evaluate(labels, shifted, { calibration: true })
    for (const shift of [{ trainPrevalence: 0.8 }, { trainNegativeRate: factor }]) {
      const result = api.evaluate(labels, logistic, { calibration: true, ...shift })
      expectFigures(result, { calibration, oddsFactor: factor }, '', 1e-9)
      expect(result.warnings).toContainEqual(expect.stringContaining('approximate for synthetic'))
    }
  })

  test('one class gives no prevalence to shift to', () => {
    const options = { calibration: true, expectedLoss: true, costFp: 1, costFn: 1 }
    for (const label of [0, 1]) {
      const result = api.evaluate([label, label], [0.2, 1], { ...options, trainPrevalence: 0.5 })
      expect(result).toMatchObject({ oddsFactor: NaN, calibration: null, expectedLoss: null })
      expect(result.warnings.join()).not.toMatch(/not probabilities|were shifted/)
    }
  })

  test('truePrevalence equals weights on the negatives', () => {
    const negativeScale = (212 / 357) * 99
    const options = {
      best: 'cost',
      costFp: roughAmounts(569, 1),
      costFn: roughAmounts(569, 2, 500),
      expectedLoss: true,
      calibration: true,
      deciles: true,
      checks: true,
      maxFpr: 0.1,
      by: labels.map((_, row) => row % 3),
      ci: 'bootstrap',
      replicates: 20,
      // Otherwise the prevalence varies between replicates under weights, but not where it is given.
      stratified: true,
    } as const
    const weights = labels.map((label) => (label ? 1 : negativeScale))
    const { warnings: _, ...weighted } = api.evaluate(labels, forest, { ...options, weights })
    const result = api.evaluate(labels, forest, { ...options, truePrevalence: 0.01 })
    expectFigures(result, { ...weighted, negativeScale, prevalence: 0.01 })
  })

  test('truePrevalence leaves only the Wilson intervals within a class', () => {
    const [plain, reweighted] = [undefined, 0.01].map(
      (truePrevalence) =>
        api.evaluate(labels, forest, { ci: 'wilson', truePrevalence }).operatingPoint?.intervals,
    )
    const { accuracy, precision, npv, flagRate, ...withinClass } = plain ?? {}
    expect(reweighted).toEqual(withinClass)
  })
})
