import { describe, expect, test } from 'vitest'
import { backends, errorOf } from '../support/backends.js'

const classes = ['cat', 'dog', 'fox']
const labels = ['cat', 'dog', 'fox', 'dog']
const rows = [
  [7, 2, 1],
  [2, 6, 2],
  [1, 5, 4],
  [5, 3, 2],
]

describe.each(backends)('$name', ({ api }) => {
  test.each([Float32Array, Float64Array, Uint8Array])('a flat %o is read row by row', (Kind) => {
    expect(api.evaluateMulticlass(labels, new Kind(rows.flat()), { classes })).toEqual(
      api.evaluateMulticlass(labels, rows, { classes }),
    )
  })

  test('a typed array of one value a row holds predicted classes', () => {
    const predicted = Float32Array.of(0, 1, 1, 0)
    expect(api.evaluateMulticlass([0, 1, 2, 1], predicted, { classes: [0, 1, 2] }).accuracy).toBe(
      0.5,
    )
  })

  test.each([
    [8, classes, '4 labels but 8 outputs (4 × 2). Give 4 × 3 = 12 scores'],
    [13, classes, '4 labels but 13 outputs. Give 4 × 3 = 12 scores'],
    [12, undefined, '(4 × 3). Give 4 × classes scores, row by row, with the `classes` option'],
  ])('%d values for the classes %j are refused with the shapes', (length, classes, words) => {
    expect(
      errorOf(() => api.evaluateMulticlass(labels, new Float32Array(length), { classes })),
    ).toMatchObject({ code: 'LENGTH_MISMATCH', message: expect.stringContaining(words) })
  })

  test('a NaN is placed by its class and row', () => {
    const flat = Float32Array.from(rows.flat()).fill(NaN, 7, 8)
    expect(() => api.evaluateMulticlass(labels, flat, { classes })).toThrow(
      'scores of "dog" at index 2 is missing',
    )
  })
})
