import * as flechette from '@uwdata/flechette'
import * as arrow from 'apache-arrow'
import { describe, expect, test } from 'vitest'
import { floatsOf } from '../../src/input/arrays.js'
import { valuesOf } from '../../src/input/vectors.js'
import { backends, errorOf } from '../support/backends.js'

const labels = [0, 1, 0, 0, 1, 1, 0, 1, 0, 1, 1]
const scores = [0.125, 0.5, 0.5, -2, 0.75, 0.25, 0.375, 3, 0, 0.625, -0.5]
const amounts = [1, 2, 3, 1, 5, 2, 7, 1, 1, 4, 2]
const groups = ['a', 'é', null, 'a', 'a', 'é', 'é', null, 'a', 'a', 'é']
const words = labels.map((label) => (label ? 'yes' : 'no'))
const dictionaryOf = (type: arrow.DataType) => new arrow.Dictionary(type, new arrow.Int16())

/** Two chunks, of which the first starts in the middle of a byte of its bitmaps. */
function vectorOf(values: unknown[], type: arrow.DataType): arrow.Vector {
  const padded = [null, values[1], null, ...values.slice(0, 7), null]
  const first = arrow.vectorFromArray(padded, type).slice(3, 10)
  return first.concat(arrow.vectorFromArray(values.slice(7), type))
}

function decimalsOf(digits: (bigint | null)[], scale: number, bitWidth = 128): arrow.Vector {
  const wordsOf = (whole: bigint) =>
    Uint32Array.from({ length: bitWidth / 32 }, (_, word) =>
      Number(BigInt.asUintN(32, whole >> BigInt(32 * word))),
    )
  const values = digits.map((whole) => (whole === null ? null : wordsOf(whole)))
  return vectorOf(values, new arrow.Decimal(scale, 38, bitWidth))
}

function inFlechette(vector: arrow.Vector, options = {}) {
  const bytes = arrow.tableToIPC(new arrow.Table({ vector }))
  return flechette.tableFromIPC(bytes, options).getChild('vector')
}

const withNull = <Value>(values: Value[], at: number) =>
  values.map((value, index) => (index === at ? null : value))

describe.each([
  ['apache-arrow', (vector: arrow.Vector) => vector],
  ['flechette', (vector: arrow.Vector) => inFlechette(vector, { useDecimalInt: true })],
])('the values of %s', (_, from) => {
  test.each([
    ['float64', new arrow.Float64(), scores],
    ['float32', new arrow.Float32(), scores],
    ['float16', new arrow.Float16(), [...scores, 65504, -Infinity, NaN]],
    ['int8', new arrow.Int8(), amounts.map((amount) => -amount)],
    ['uint64', new arrow.Uint64(), amounts.map((amount) => 2n ** 63n + BigInt(amount))],
    ['boolean', new arrow.Bool(), labels.map(Boolean)],
    ['text', new arrow.Utf8(), words],
    ['large text', new arrow.LargeUtf8(), words],
  ])('%s, with and without nulls', (_, type, values: unknown[]) => {
    for (const each of [values, withNull(values, 5), withNull(values, 9)])
      expect(Array.from(valuesOf(from(vectorOf(each, type))))).toEqual(each)
  })

  test('a dictionary', () => {
    const vector = arrow.vectorFromArray(['x', ...groups], dictionaryOf(new arrow.Utf8()))
    expect(valuesOf(from(vector.slice(1, 6).concat(vector.slice(6))))).toEqual(groups)
  })

  test.each([32, 64, 128, 256])('decimals of %d bits are scaled', (bitWidth) => {
    const digits = [1n, -1n, 0n, 35n, null, -123456789n, 100n, 7n, 57n]
    expect(valuesOf(from(decimalsOf(digits, 2, bitWidth)))).toEqual([
      0.01,
      -0.01,
      0,
      0.35,
      null,
      -1234567.89,
      1,
      0.07,
      0.57,
    ])
  })
})

test('long decimals are rounded once, and long whole ones not at all', () => {
  const digits = [10n ** 37n, -(3n * 10n ** 36n), 2n ** 64n + 1n, 0n, 0n, 0n, 0n, 5n]
  const first = (scale: number) => Array.from(valuesOf(decimalsOf(digits, scale))).slice(0, 3)
  expect(first(37)).toEqual([1, -0.3, Number('18446744073709551617e-37')])
  expect(first(0)).toEqual(digits.slice(0, 3))
  expect(valuesOf(decimalsOf(digits, -2))[7]).toBe(500)
})

test('the smallest float16 values keep their size', () => {
  const data = arrow.makeData({ type: new arrow.Float16(), data: Uint16Array.of(1, 0x83ff, 0x400) })
  expect(valuesOf(arrow.makeVector(data))).toEqual(
    Float32Array.of(2 ** -24, -1023 * 2 ** -24, 2 ** -14),
  )
})

test('one chunk of floats is read in place', () => {
  const floats = Float64Array.from(scores)
  const read = floatsOf('scores', arrow.makeVector(floats).slice(2, 5), 3)
  expect(read.buffer).toBe(floats.buffer)
  expect([...read]).toEqual(scores.slice(2, 5))
})

describe.each(backends)('$name', ({ api }) => {
  const doubles = (values: unknown[]) => vectorOf(values, new arrow.Float64())
  const texts = (values: unknown[]) => vectorOf(values, dictionaryOf(new arrow.Utf8()))
  const longs = vectorOf(amounts.map(BigInt), new arrow.Int64())

  test('every column of a study may be a vector', () => {
    const common = { ci: 'bootstrap', replicates: 50, costFp: 1 } as const
    const vectors = { weights: longs, costFn: longs, cluster: longs, id: longs, by: texts(groups) }
    const whole = amounts.map(BigInt)
    const arrays = { weights: amounts, costFn: amounts, cluster: whole, id: whole, by: groups }
    expect(api.evaluate(texts(words), doubles(scores), { ...common, ...vectors })).toEqual(
      api.evaluate(words, scores, { ...common, ...arrays }),
    )
  })

  test('so may predictions, and the batches of an accumulator', () => {
    const flags = scores.map((score) => score > 0.3)
    const options = { positive: 'yes' }
    expect(api.confusion(texts(words), vectorOf(flags, new arrow.Bool()), options)).toEqual(
      api.confusion(words, flags, options),
    )
    const added = api.createAccumulator().add(texts(words), doubles(scores), { weights: longs })
    expect(added.rocAuc()).toBe(api.rocAuc(labels, scores, { weights: amounts }))
  })

  test('so may class scores, by class or by row, and predicted classes', () => {
    const others = scores.map((score) => 1 - score)
    const expected = api.evaluateMulticlass(words, { no: others, yes: scores })
    expect(
      api.evaluateMulticlass(texts(words), { no: doubles(others), yes: doubles(scores) }),
    ).toEqual(expected)
    const rows = arrow.vectorFromArray(
      scores.map((score) => [1 - score, score]),
      new arrow.FixedSizeList(2, new arrow.Field('item', new arrow.Float64())),
    )
    expect(api.evaluateMulticlass(words, rows, { classes: ['no', 'yes'] })).toEqual(expected)
    expect(api.evaluateMulticlass(words, texts(words)).accuracy).toBe(1)
  })

  test.each([
    ['plain', new arrow.Float32()],
    ['dictionary', dictionaryOf(new arrow.Float32())],
  ])('a threshold meets %s float32 scores as a float32', (_, type) => {
    // As a float32, 0.7 is just under 0.7.
    const vector = vectorOf(Array(11).fill(0.7), type)
    expect(api.confusionAt(labels, vector, 0.7).tp).toBe(6)
  })

  test.each([
    ['labels', () => api.rocAuc(vectorOf(withNull(labels, 8), new arrow.Uint8()), scores)],
    ['scores', () => api.rocAuc(labels, doubles(withNull(scores, 8)))],
    ['weights', () => api.rocAuc(labels, scores, { weights: doubles(withNull(amounts, 8)) })],
    ['id', () => api.evaluate(labels, scores, { id: doubles(withNull(amounts, 8)) })],
    ['predictions', () => api.confusion(words, texts(withNull(words, 8)))],
  ])('a null in %s is missing', (name, call) => {
    expect(errorOf(call)).toMatchObject({
      code: 'MISSING_VALUE',
      message: expect.stringContaining(`${name} at index 8 is missing (null)`),
    })
  })

  test('vectors of other things, or of no rows, are refused', () => {
    expect(errorOf(() => api.rocAuc(labels, texts(words)))).toMatchObject({
      code: 'INVALID_NUMBER',
    })
    const none = arrow.makeVector(new Float64Array(0))
    expect(errorOf(() => api.rocAuc(none, none))).toMatchObject({ code: 'EMPTY_INPUT' })
  })
})
