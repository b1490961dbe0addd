// Inputs that metric libraries are known to get wrong, with values that can be checked on paper.
import { describe, expect, it } from 'vitest'
import { backends, errorOf } from '../support/backends.js'
import { expectClose } from '../support/close.js'

const repeat = (value: number, times: number) => new Array<number>(times).fill(value)

describe.each(backends)('$name', ({ name, api }) => {
  it('is the backend in use', () => {
    expect(api.backend()).toBe(name)
  })

  describe('ties', () => {
    it.each(['012', '021', '102', '120', '201', '210'])('give one AUC in row order %s', (order) => {
      const reorder = (values: number[]) => [...order].map((row) => values[Number(row)] as number)
      expect(api.rocAuc(reorder([0, 1, 1]), reorder([0.5, 0.9, 0.5]))).toBe(0.75)
    })

    it('give one average precision in either row order', () => {
      expect(api.averagePrecision([1, 0], [0.5, 0.5])).toBe(0.5)
      expect(api.averagePrecision([0, 1], [0.5, 0.5])).toBe(0.5)
    })

    it('join -0 and 0', () => {
      expect(api.rocAuc([0, 1], [-0, 0])).toBe(0.5)
      expect(api.rocAuc([0, 1], Float32Array.of(-0, 0))).toBe(0.5)
      expect(api.confusionAt([0, 1], [-0, 0], 0)).toMatchObject({ tp: 1, fp: 1 })
    })

    it.each([Infinity, -Infinity])('join scores of %d', (score) => {
      expect(api.rocAuc([0, 0, 1, 1], repeat(score, 4))).toBe(0.5)
    })

    it('are not made by narrowing scores to float32', () => {
      expect(api.rocAuc([0, 1], [1, 1 + Number.EPSILON])).toBe(1)
    })

    it('are not made by narrowing the threshold to float32', () => {
      const justAbove = 0.5 + Number.EPSILON
      expect(api.confusionAt([0, 1], Float32Array.of(0.25, 0.5), justAbove).tp).toBe(0)
    })
  })

  it('starts the ROC curve by flagging nothing, even where a score is Infinity', () => {
    expectClose(api.rocCurve([1, 0], [Infinity, 0]), {
      fpr: [0, 0, 1],
      tpr: [0, 1, 1],
      thresholds: [Infinity, Infinity, 0],
    })
  })

  it('refuses a NaN score, naming its index', () => {
    expect(() => api.rocAuc([1, 0, 1], [NaN, 0.5, 0.1])).toThrow(/index 0\b/)
  })

  it.each([0, 1])('gives NaN and the reason when every label is %d', (label) => {
    const labels = [label, label]
    const scores = [0.2, 0.7]
    for (const metric of [api.rocAuc, api.gini, api.averagePrecision, api.prAuc, api.ks]) {
      expect(metric(labels, scores)).toBeNaN()
    }
    const report = api.evaluate(labels, scores)
    expectClose(report, { rocAuc: NaN, gini: NaN, averagePrecision: NaN, prAuc: NaN, ks: NaN })
    expect(report.warnings.join('\n')).toMatch(/class|no (positive|negative)/i)
  })

  it('shows up a model that flags nothing', () => {
    const labels = [...repeat(0, 995), ...repeat(1, 5)]
    const scores = repeat(0.1, 1000)
    const report = api.evaluate(labels, scores)
    expectClose(report, { prevalence: 0.005, majorityAccuracy: 0.995 })
    expectClose(report.operatingPoint, { accuracy: 0.995, recall: 0, f1: 0, precision: NaN })
    expect(api.confusionAt(labels, scores, 0.5, { zeroDivision: 0 }).precision).toBe(0)
  })

  it('counts pairs beyond 32 bits', () => {
    for (const perClass of [50_000, 70_000]) {
      const labels = [...repeat(0, perClass), ...repeat(1, perClass)]
      const distinctScores = labels.map((_, index) => index)
      expect(api.rocAuc(labels, distinctScores)).toBe(1)
      expect(api.rocAuc(labels, labels)).toBe(1)
    }
  })

  describe('weights', () => {
    it('of zero remove a row from the thresholds, but not from the row counts', () => {
      const labels = [0, 0, 0, 1, 1, 1]
      const scores = [0.1, 0.4, 0.85, 0.35, 0.8, 0.9]
      const options = { weights: [1, 1, 0, 1, 1, 0] }
      expect(api.averagePrecision(labels, scores, options)).toBeCloseTo(5 / 6, 14)
      expectClose(api.prCurve(labels, scores, options), { thresholds: [0.1, 0.35, 0.4, 0.8] })
      expectClose(api.evaluate(labels, scores, options), { rows: 6, positives: 3, negatives: 3 })
    })

    it('below zero are refused, naming the index', () => {
      const weights = [1, 1, -1, 2]
      expect(() => api.rocAuc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], { weights })).toThrow(
        /index 2\b/,
      )
    })

    it('too small to change a plain running sum still add up', () => {
      const tiny = 2 ** -54
      const count = 2 ** 17
      const labels = [0, ...repeat(1, 1 + count)]
      const weights = [1, 1, ...repeat(tiny, count)]
      const distinct = labels.map((_, index) => -index)
      for (const scores of [distinct, repeat(0, labels.length)]) {
        const curve = api.confusionCurve(labels, scores, { weights })
        expectClose({ tp: curve.tp.at(-1) }, { tp: 1 + count * tiny })
        expectClose(api.confusionAt(labels, scores, -1e9, { weights }), { tp: 1 + count * tiny })
      }
    })
  })

  it('keeps average precision apart from the trapezoid, which rewards constant scores', () => {
    expect(api.averagePrecision([1, 0, 0, 0], repeat(0.3, 4))).toBe(0.25)
    expect(api.prAuc([1, 0, 0, 0], repeat(0.3, 4))).toBe(0.625)
  })

  it('does not guess the positive class', () => {
    const labels = ['cancer', 'healthy']
    expect(errorOf(() => api.rocAuc(labels, [0.9, 0.1]))).toMatchObject({
      code: 'POSITIVE_REQUIRED',
      message: expect.stringContaining('positive'),
    })
    expect(api.rocAuc(labels, [0.9, 0.1], { positive: 'cancer' })).toBe(1)
  })

  it('does not guess the direction, but hints at it', () => {
    expect(api.rocAuc([1, 0], [0.1, 0.9])).toBe(0)
    expect(api.evaluate([1, 0], [0.1, 0.9]).warnings.join('\n')).toMatch(/below 0\.5/)
  })

  it('keeps raw and standardised partial AUC apart', () => {
    const labels = [0, 0, 1, 1]
    const scores = [0.1, 0.4, 0.35, 0.8]
    expect(api.partialAuc(labels, scores, { maxFpr: 0.5 })).toBe(0.25)
    expect(api.rocAuc(labels, scores, { maxFpr: 0.5 })).toBeCloseTo(2 / 3, 14)
  })

  it('has a default threshold for probabilities only', () => {
    expect(api.evaluate([0, 1], [0, 1]).operatingPoint?.threshold).toBe(0.5)
    expect(api.evaluate([0, 1], [-0.1, 0.9]).operatingPoint).toBeNull()
    expect(api.evaluate([0, 1], [0.1, 1.1]).operatingPoint).toBeNull()
    expect(api.evaluate([0, 1], [-2, 3], { threshold: 0 }).operatingPoint?.accuracy).toBe(1)
  })

  describe('published values', () => {
    it('match Hanley and McNeil (1982)', () => {
      const ratings = (counts: number[]) => counts.flatMap((count, at) => repeat(at + 1, count))
      const normal = ratings([33, 6, 6, 11, 2])
      const abnormal = ratings([3, 2, 2, 11, 33])
      const labels = [...repeat(0, normal.length), ...repeat(1, abnormal.length)]
      expect(api.rocAuc(labels, [...normal, ...abnormal])).toBeCloseTo(0.8931710615, 10)
    })

    it('match Fawcett (2006)', () => {
      const labels = [...'ppnpppnnpnpnpnnnpnpn']
      const scores = labels.map((_, rank) => -rank)
      expect(api.rocAuc(labels, scores, { positive: 'p' })).toBe(0.68)
    })
  })
})
