import { describe, expect, test } from 'vitest'
import * as wasm from '../../src/index.js'
import * as js from '../../src/js.js'

const labels = Array.from({ length: 90_000 }, (_, row) =>
  Math.sin(row * 7) > 0.5 ? 'ill' : 'well',
)
const scores = Float32Array.from(labels, (label, row) => Math.sin(row) + +(label === 'ill'))
const weights = Array.from(labels, (_, row) => row % 4)

describe.each([
  ['wasm', wasm, js],
  ['js', js, wasm],
])('on %s', (_, api, otherApi) => {
  test.each([undefined, weights])(
    'batches and a merge give the result of one call',
    (rowWeights) => {
      const [first, second] = [api, otherApi].map((each) =>
        each.createAccumulator({ positive: 'ill' }),
      )
      for (let start = 0; start < labels.length; start += 7000) {
        const part = (values) => values?.slice(start, start + 7000)
        const target = start < 40_000 ? first : second
        target.add(part(labels), part(scores), { weights: part(rowWeights) })
      }
      const options = { positive: 'ill', weights: rowWeights }
      expect(first.merge(second).rows).toBe(labels.length)
      expect(first.evaluate({ threshold: 1 })).toEqual(
        api.evaluate(labels, scores, { ...options, threshold: 1 }),
      )
      expect(first.rocCurve({ maxPoints: 50 })).toEqual(
        api.rocCurve(labels, scores, { ...options, maxPoints: 50 }),
      )
      expect(second.rows).toBe(48_000)
    },
  )

  test('a batch is copied, and one that is refused changes nothing', () => {
    const buffer = Float64Array.of(0.1, 0.4)
    const accumulator = api.createAccumulator().add([0, 0], buffer)
    expect(() => accumulator.add([2, 1], buffer)).toThrow('third label')
    expect(() => accumulator.add([1, 1], [0.5, NaN])).toThrow('index 1')
    expect(() => accumulator.add([1, 1], buffer, { weights: [1, 1] })).toThrow(
      'Some batches have weights',
    )
    buffer.set([0.35, 0.8])
    expect(accumulator.add([1, 1], buffer).rocAuc()).toBe(0.75)
  })

  test('refuses to be empty, or to merge another positive class', () => {
    expect(() => api.createAccumulator().rocAuc()).toThrow('no rows')
    const flipped = api.createAccumulator({ positive: 0 }).add([0, 1], [1, 2])
    expect(() => api.createAccumulator().merge(flipped)).toThrow('same positive class')
  })
})
