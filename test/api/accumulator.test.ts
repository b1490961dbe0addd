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

  test('groups and thresholds are those of one call, across a merge', () => {
    const by = labels.map((_, row) => [row % 5, 'north', null, ''][row % 4])
    const [first, second] = [api, otherApi].map((each, half) => {
      const part = (values) => values.slice(half * 45_001, (half + 1) * 45_001)
      const batch = { weights: part(weights).map((weight) => weight + 1), by: part(by) }
      return each.createAccumulator({ positive: 'ill' }).add(part(labels), part(scores), batch)
    })
    const options = { positive: 'ill', weights: weights.map((weight) => weight + 1) }
    expect(first.merge(second).evaluate()).toEqual(api.evaluate(labels, scores, { ...options, by }))
    expect(first.confusionAt(0.7, { beta: 2 })).toEqual(
      api.confusionAt(labels, scores, 0.7, { ...options, beta: 2 }),
    )
  })

  test('every batch has groups or none does, and a refusal leaves no trace', () => {
    const grouped = api.createAccumulator().add([0, 1], [1, 2], { by: ['a', 'a'] })
    const plain = api.createAccumulator().add([0, 1], [1, 2])
    const before = [grouped.toBytes(), plain.toBytes()]
    expect(() => grouped.add([1], [1])).toThrow('Some batches have groups')
    expect(() => plain.add([1], [1], { by: ['a'] })).toThrow('Some batches have groups')
    expect(() => grouped.merge(plain)).toThrow('Some batches have groups')
    expect(() => grouped.add([1, 1], [1, 2], { by: ['longer', {}] })).toThrow('by at index 1')
    expect(() => grouped.add([1], [1], { by: ['longer'], weights: [1] })).toThrow('weights')
    expect(() => grouped.add([1], [1], { by: [] })).toThrow('Each row needs one')
    expect([grouped.toBytes(), plain.toBytes()]).toEqual(before)
  })

  test('refuses to be empty, or to merge another positive class', () => {
    expect(() => api.createAccumulator().rocAuc()).toThrow('no rows')
    const flipped = api.createAccumulator({ positive: 0 }).add([0, 1], [1, 2])
    expect(() => api.createAccumulator().merge(flipped)).toThrow('same positive class')
  })
})
