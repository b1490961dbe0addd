import { isDeepStrictEqual } from 'node:util'
import { describe, expect, test } from 'vitest'
import { backends, errorOf } from '../support/backends.js'
import { noise } from '../support/noise.js'

const CURVES = ['rocCurve', 'prCurve', 'detCurve', 'confusionCurve', 'gainCurve'] as const
const FIGURES = ['rocAuc', 'gini', 'averagePrecision', 'prAuc', 'ks'] as const

/** A third of the rows share a score, which then has a range to itself. */
function rowsOf(length: number, isWeighted: boolean) {
  const labels = Uint8Array.from({ length }, (_, row) => +(noise(row + 0.5) < 0.3))
  const scores = Float64Array.from(labels, (label, row) =>
    row % 3 === 0 ? 0.5 : Math.round(2e4 * (noise(row) + label / 4)) / 2e4,
  )
  scores.set([Infinity, -Infinity, 0, -0], 1)
  const weights = scores.map((_, row) => (row % 11 === 0 ? 0 : 10 ** (8 * noise(row + 0.25) - 4)))
  return { labels, scores, options: { weights: isWeighted ? weights : undefined } }
}

describe.each(backends)('on $name', ({ api }) => {
  describe.each([
    [300, false],
    [300, true],
    [90_000, false],
    [90_000, true],
  ])('%d rows, weighted: %s', (length, isWeighted) => {
    const { labels, scores, options } = rowsOf(length, isWeighted)

    test('at gives exactly what confusionAt gives', () => {
      const sorted = api.sweep(labels, scores, options)
      for (const threshold of [...scores.subarray(0, 60), -1, 1e-5, 0.50001, 0.49999, 9]) {
        expect(sorted.at(threshold, { beta: 3, zeroDivision: 1 })).toEqual(
          api.confusionAt(labels, scores, threshold, { ...options, beta: 3, zeroDivision: 1 }),
        )
      }
    })

    test('every reading function agrees with a single call, however often it is used', () => {
      const sorted = api.sweep(labels, scores, options)
      for (const name of [...CURVES, ...CURVES]) {
        for (const maxPoints of [undefined, 20]) {
          const expected = api[name](labels, scores, { ...options, maxPoints })
          expect(isDeepStrictEqual(sorted[name]({ maxPoints }), expected), name).toBe(true)
        }
      }
      for (const name of FIGURES)
        expect(sorted[name]()).toBeCloseTo(api[name](labels, scores, options), 13)
      expect(sorted.partialAuc({ maxFpr: 0.2 })).toBe(
        api.partialAuc(labels, scores, { ...options, maxFpr: 0.2 }),
      )
      expect(sorted.evaluate({ best: 'f2' })).toEqual(
        api.evaluate(labels, scores, { ...options, best: 'f2' }),
      )
      expect(sorted.rows).toBe(length)
    })
  })

  test('a float32 score meets the threshold that it is written as', () => {
    const sorted = api.sweep([0, 1], Float32Array.of(0.1, 0.7))
    expect([sorted.at(0.7).tp, sorted.confusionAt(0.69999999).tp]).toEqual([1, 0])
  })

  test('a small weight below the threshold survives a large one above it', () => {
    expect(api.sweep([1, 1, 0], [2, 1, 0], { weights: [1e20, 1, 1] }).at(2).fn).toBe(1)
  })

  test("neither the caller's changes nor other calls reach it", () => {
    const labels = Buffer.from([0, 0, 1, 1])
    const scores = Float64Array.of(0.1, 0.4, 0.35, 0.8)
    const weights = Float64Array.of(1, 1, 1, 1)
    const sorted = api.sweep(labels, scores, { weights })
    for (const column of [labels, scores, weights]) column.fill(0)
    sorted.rocCurve().tpr.fill(9)
    api.rocCurve([1, 0, 1], [5, 6, 7])
    expect([sorted.at(0.4).fp, sorted.rocAuc(), sorted.evaluate().rocAuc]).toEqual([1, 0.75, 0.75])
  })

  test('bad rows are refused at once, and bad options when they are given', () => {
    const sorted = api.sweep(['a', 'b'], [1, 2], { positive: 'a' })
    const calls = {
      EMPTY_INPUT: () => api.sweep([], []),
      MISSING_VALUE: () => api.sweep([0, 1], [1, NaN]),
      INVALID_WEIGHT: () => api.sweep([0, 1], [1, 2], { weights: [0, 0] }),
      POSITIVE_REQUIRED: () => api.sweep(['a', 'b'], [1, 2]),
      INVALID_OPTION: () => sorted.at(NaN),
    }
    for (const [code, call] of Object.entries(calls)) expect(errorOf(call)).toMatchObject({ code })
    expect(() => sorted.at(1, { positive: 'b' })).toThrow('no option')
  })
})
