import { describe, expect, it } from 'vitest'
import { backends, errorOf } from '../support/backends.js'
import { makeSample } from '../support/shapes.js'

const labels = [0, 0, 1, 1]
const scores = [1, 4, 3, 8]
const AUC = 0.75

const numberArrays = [
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
]

/** Passes a value that the types forbid, as a JavaScript caller can. */
const untyped = (value: unknown) => value as never

describe.each(backends)('$name', ({ api }) => {
  function expectError(call: () => unknown, code: string, ...mentions: (string | RegExp)[]): void {
    const error = errorOf(call)
    expect(error).toBeInstanceOf(api.RocsweepError)
    expect(error).toMatchObject({ code })
    for (const mention of mentions) expect((error as Error).message).toMatch(mention)
  }

  describe('labels', () => {
    it.each([
      [0, 1],
      [-1, 1],
      [-0, 1],
      [false, true],
      [0n, 1n],
      [-1n, 1n],
      ['0', '1'],
      ['-1', '+1'],
      ['0.0', '1.0'],
      ['false', 'true'],
      ['FALSE', 'TRUE'],
      ['no', 'yes'],
      ['No', 'YES'],
    ])('%o and %o have a known positive class', (negative, positive) => {
      expect(api.rocAuc([negative, negative, positive, positive], scores)).toBe(AUC)
      expect(api.rocAuc([positive, positive, negative, negative], scores)).toBe(1 - AUC)
    })

    it('may spell one class in several ways', () => {
      expect(api.rocAuc(['0', '0.0', '1', '1.0'], scores)).toBe(AUC)
      expect(api.rocAuc(['false', 'False', 'TRUE', 'true'], scores)).toBe(AUC)
    })

    it.each([
      [1, 2],
      [0, 2],
      [-1, 0],
      [0.25, 0.75],
      [256, 257],
      ['ham', 'spam'],
      [2n ** 53n, 2n ** 53n + 1n],
    ])('%o and %o need `positive`', (first, second) => {
      const pair = [first, first, second, second]
      expectError(() => api.rocAuc(pair, scores), 'POSITIVE_REQUIRED', `${first}`, `${second}`)
      expect(api.rocAuc(pair, scores, { positive: second })).toBe(AUC)
      expect(api.rocAuc(pair, scores, { positive: first })).toBe(1 - AUC)
    })

    it('in bytes follow the same rules', () => {
      const oneAndTwo = Uint8Array.of(1, 1, 2, 2)
      expectError(() => api.rocAuc(oneAndTwo, scores), 'POSITIVE_REQUIRED')
      expect(api.rocAuc(oneAndTwo, scores, { positive: 2 })).toBe(AUC)
      expect(api.rocAuc(Uint8Array.from(labels), scores, { positive: 0 })).toBe(1 - AUC)
      expect(api.rocAuc(Int8Array.of(-1, -1, 1, 1), scores)).toBe(AUC)
      expectError(() => api.rocAuc(Uint8Array.of(255, 255, 1, 1), scores), 'POSITIVE_REQUIRED')
    })

    it('must hold the class named as positive', () => {
      const call = () => api.rocAuc(['ham', 'spam'], [1, 2], { positive: 'eggs' })
      expectError(call, 'POSITIVE_NOT_FOUND', 'eggs', 'ham', 'spam')
    })

    it('may not hold a third value', () => {
      expectError(() => api.rocAuc([0, 1, 1, 7], scores), 'TOO_MANY_CLASSES', '7')
      expectError(() => api.rocAuc([0, 1, -1, 1], scores), 'TOO_MANY_CLASSES', '-1')
      const call = () => api.rocAuc(['ham', 'spam', 'eggs', 'ham'], scores, { positive: 'ham' })
      expectError(call, 'TOO_MANY_CLASSES', 'eggs')
    })

    it.each([null, undefined, NaN])('may not be %o', (missing) => {
      const call = () => api.rocAuc(untyped([0, 1, missing, 1]), scores)
      expectError(call, 'MISSING_VALUE', /index 2\b/)
    })

    it('and hard predictions share one positive class', () => {
      const truth = ['ham', 'ham', 'spam', 'spam']
      const predictions = ['ham', 'spam', 'spam', 'spam']
      const figures = api.confusion(truth, predictions, { positive: 'spam' })
      expect(figures).toMatchObject({ tp: 2, fp: 1, tn: 1, fn: 0 })
      expect(figures).not.toHaveProperty('fBeta')
      expectError(() => api.confusion(labels, [0, 1, 0.7, 1]), 'TOO_MANY_CLASSES', '0.7')
    })
  })

  describe('typed arrays', () => {
    it.each(numberArrays.map((type) => ({ name: type.name, type })))(
      '$name serves as labels, scores and weights',
      ({ type }) => {
        const weights = new type([1, 3, 1, 1])
        expect(api.rocAuc(new type(labels), new type(scores))).toBe(AUC)
        expect(api.rocAuc(new type(labels), new type(scores), { weights })).toBe(5 / 8)
      },
    )

    it('of bigints serve as labels', () => {
      expect(api.rocAuc(BigInt64Array.of(-1n, -1n, 1n, 1n), scores)).toBe(AUC)
      expect(api.rocAuc(BigUint64Array.of(0n, 0n, 1n, 1n), scores)).toBe(AUC)
    })

    it('of 32-bit integers keep every digit', () => {
      expect(api.rocAuc([0, 1], Uint32Array.of(2 ** 32 - 2, 2 ** 32 - 1))).toBe(1)
    })

    it('may be views into larger buffers', () => {
      const labelView = Uint8Array.of(9, ...labels, 9).subarray(1, 5)
      const scoreView = Float32Array.of(NaN, ...scores, NaN).subarray(1, 5)
      const weights = Float64Array.of(-1, 1, 3, 1, 1, -1).subarray(1, 5)
      expect(api.rocAuc(labelView, scoreView, { weights })).toBe(5 / 8)
    })
  })

  describe('errors', () => {
    it('refuse empty input', () => {
      expectError(() => api.rocAuc([], []), 'EMPTY_INPUT')
    })

    it('refuse what is not an array', () => {
      expectError(() => api.rocAuc(untyped(undefined), scores), 'INVALID_INPUT', /labels/i)
      expectError(() => api.rocAuc(labels, untyped(0.5)), 'INVALID_INPUT', /scores/i)
    })

    it('give both lengths when they differ', () => {
      expectError(() => api.rocAuc(labels, [1, 2, 3]), 'LENGTH_MISMATCH', '4', '3')
      expectError(() => api.rocAuc(labels, scores, { weights: [1] }), 'LENGTH_MISMATCH', '4', '1')
      expectError(() => api.confusion(labels, [0, 1]), 'LENGTH_MISMATCH', '4', '2')
    })

    it.each([NaN, null, undefined])('place a score of %o', (missing) => {
      const bad = untyped([1, missing, 3, 8])
      expectError(() => api.rocAuc(labels, bad), 'MISSING_VALUE', /index 1\b/)
      expectError(() => api.confusionAt(labels, bad, 2), 'MISSING_VALUE', /index 1\b/)
    })

    it('place a score that is not a number', () => {
      const call = () => api.rocAuc(labels, untyped([1, 4, 'high', 8]))
      expectError(call, 'INVALID_NUMBER', /index 2\b/)
    })

    it.each([-1, Infinity])('place a weight of %d', (weight) => {
      const call = () => api.rocAuc(labels, scores, { weights: [1, 1, 1, weight] })
      expectError(call, 'INVALID_WEIGHT', /index 3\b/)
    })

    it.each([0, 15, 16, 32_768, 70_000])('place a bad value at index %d of many', (index) => {
      const place = new RegExp(`index ${index}\\b`)
      for (const float32 of [false, true]) {
        const sample = makeSample({ shape: 'standard', rows: 70_001, float32 })
        const before = api.rocAuc(sample.labels, sample.scores)
        const badScores = sample.scores.slice().fill(NaN, index, index + 1)
        const weights = new Float64Array(70_001).fill(1).fill(NaN, index, index + 1)
        const badLabels = sample.labels.slice().fill(7, index, index + 1)
        expectError(() => api.rocAuc(sample.labels, badScores), 'MISSING_VALUE', place)
        expect(() => api.rocAuc(sample.labels, sample.scores, { weights })).toThrow(place)
        expectError(() => api.rocAuc(badLabels, sample.scores), 'TOO_MANY_CLASSES', '7')
        // A failed call leaves nothing behind for the next one.
        expect(api.rocAuc(sample.labels, sample.scores)).toBe(before)
      }
    })

    it.each([0, -0.1, 1.5, NaN])('refuse maxFpr %d', (maxFpr) => {
      expectError(() => api.rocAuc(labels, scores, { maxFpr }), 'INVALID_OPTION', 'maxFpr')
      expectError(() => api.partialAuc(labels, scores, { maxFpr }), 'INVALID_OPTION', 'maxFpr')
    })

    it.each([3, 4.5, NaN])('refuse maxPoints %d', (maxPoints) => {
      expectError(() => api.rocCurve(labels, scores, { maxPoints }), 'INVALID_OPTION', 'maxPoints')
    })

    it.each([-1, NaN])('refuse beta %d', (beta) => {
      expectError(() => api.confusion(labels, labels, { beta }), 'INVALID_OPTION', 'beta')
    })

    it('refuse a misspelt option, and list the real ones', () => {
      const call = () => api.rocAuc(labels, scores, untyped({ weight: [1, 1, 1, 1] }))
      expectError(call, 'INVALID_OPTION', '"weight"', '"weights"')
    })

    it('refuse a threshold of NaN', () => {
      const threshold = NaN
      expectError(() => api.confusionAt(labels, scores, threshold), 'INVALID_OPTION', 'threshold')
      expectError(() => api.evaluate(labels, scores, { threshold }), 'INVALID_OPTION', 'threshold')
    })
  })
})
