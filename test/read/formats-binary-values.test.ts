import { describe, expect, test } from 'vitest'
import { decimalAt } from '../../src/read/binary/elements.js'
import { assembled, Lists } from '../../src/read/binary/lists.js'
import { columnarBatch } from '../../src/read/columnar.js'

import { numbersOf, seeded, textsOf } from '../support/binary.js'

test('a decimal equals the number that its text spells', () => {
  const random = seeded(5)
  for (let run = 0; run < 3000; run++) {
    const digits = Array.from({ length: 1 + random(38) }, () => random(10)).join('')
    const [units, scale] = [BigInt(digits) * (run % 2 ? -1n : 1n), random(40) - 2]
    const bytes = new Uint8Array(16).map((_, index) => Number((units >> BigInt(8 * index)) & 255n))
    expect(Number(decimalAt(bytes, 0, { kind: 'decimal', width: 16, scale }))).toBe(
      Number(`${units}e${-scale}`),
    )
  }
})

describe('a batch of decoded values', () => {
  const batchOf = (values: ArrayLike<unknown>) => columnarBatch(values.length, () => values)

  test('refuses only the integers that a float cannot hold, and keeps them as text', () => {
    expect(numbersOf(batchOf(BigInt64Array.of(-5n, 2n ** 60n)), { index: 0 })).toEqual([
      -5,
      2 ** 60,
    ])
    const batch = batchOf(BigInt64Array.of(1n, 2n ** 53n + 1n))
    expect(() => batch.numbers({ index: 0 })).toThrow(/cannot hold 9007199254740993 exactly/)
    expect(textsOf(batch, { index: 0 })).toEqual(['1', '9007199254740993'])
  })

  test.each([[[1, 0]], [Float32Array.of(1, 0)], [BigInt64Array.of(1n, 0n)], [[true, false]]])(
    'gives the flags %o as bytes',
    (values) => {
      expect(batchOf(values).texts({ index: 0 }).codes).toEqual(Uint8Array.of(1, 0))
    },
  )

  test('takes elements from arrays, Spark structs and text', () => {
    const sparse = { type: 0, size: 2, indices: [0], values: [9] }
    const batch = batchOf([[1, 2], { type: 1, values: [3, 4] }, sparse, '[5,6]', null])
    expect(numbersOf(batch, { index: 0, element: 1 })).toEqual([2, 4, 0, 6, null])
    expect(() => batch.numbers({ index: 0, element: 2 })).toThrow(/no element 2/)
    expect(() => batch.numbers({ index: 0 })).toThrow(/this is a vector/)
  })
})

test('lists need no index only if each has one element or is missing', () => {
  function read(...lengths: number[]) {
    const items = Float64Array.of(0.25, 0.5, 0.75, 1)
    const lists = new Lists(Int32Array.of(0, 1, 2), Int32Array.from(lengths), items)
    const batch = columnarBatch(3, () => assembled([lists]))
    return numbersOf(batch, { index: 0 })
  }
  expect(read(1, -1, 1)).toEqual([0.25, null, 0.75])
  expect(() => read(1, 1, 2)).toThrow(/vector/)
  expect(() => read(1, 0, 1)).toThrow(/vector/)
})
