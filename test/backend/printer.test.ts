import { describe, expect, test } from 'vitest'
import { jsPrinter } from '../../src/backend/js/printer.js'
import type { Printer } from '../../src/backend/printer.js'
import { createWasmPrinter } from '../../src/backend/wasm/printer.js'
import { seededRandom } from '../support/shapes.js'

/** Each value, with the floats next below and above it. */
function withNeighbours(values: number[]): Float64Array {
  const floats = Float64Array.from(values.flatMap((value) => [value, value, value]))
  const bits = new BigUint64Array(floats.buffer)
  for (let index = 0; index < bits.length; index++) bits[index] += BigInt((index % 3) - 1)
  return floats
}

function hardFloats(count: number, seed: number): Record<string, Float64Array> {
  const random = seededRandom(seed)
  const below = (limit: number) => Math.floor(random() * limit)
  const drawn = (draw: (index: number) => number, length = count) =>
    Array.from({ length }, (_, index) => draw(index))
  const words = Uint32Array.from(drawn(() => below(2 ** 32), 2 * count))
  return {
    'bit patterns': new Float64Array(words.buffer),
    'widened float32': Float64Array.from(new Float32Array(words.buffer, 0, count)),
    ratios: Float64Array.from(drawn(() => below(10 ** below(10)) / (1 + below(10 ** below(10))))),
    'whole numbers': Float64Array.from(drawn(() => Math.round((random() - 0.5) * 10 ** below(24)))),
    'short decimals': withNeighbours(drawn(() => Number(`${below(1000)}e${below(60) - 30}`))),
    'few bits': withNeighbours(drawn(() => below(2 ** below(30)) * 2 ** (below(160) - 80))),
    'powers of ten': withNeighbours(drawn((index) => Number(`1e${index - 323}`), 632)),
    'powers of two': withNeighbours(drawn((index) => 2 ** (index - 1074), 2098)),
    subnormals: Float64Array.from(
      drawn((index) => Number.MIN_VALUE * (index < 1000 ? index : below(2 ** below(53)))),
    ),
    limits: withNeighbours([0, -0, Infinity, -Infinity, NaN, Number.MAX_VALUE, 2 ** 53]),
  }
}

const wasmPrinter = createWasmPrinter()

function linesOf(print: Printer, prefix: string, columns: Float64Array[]): string[] {
  const pieces = Array.from(print(prefix, columns), (bytes) => Buffer.from(bytes).toString())
  return pieces.join('').split('\n').slice(0, -1)
}

test.each(Object.entries(hardFloats(5000, 1)))(
  'the kernel spells %s as String does',
  (_, values) => {
    const lines = linesOf(wasmPrinter, 'a', [new Float64Array(values.length), values])
    expect(lines).toHaveLength(values.length)
    expect(values.filter((value, row) => lines[row] !== `a,0,${value}`)).toEqual(new Float64Array())
  },
)

describe.each([
  ['wasm', wasmPrinter],
  ['js', jsPrinter],
])('the %s printer', (_, print) => {
  test('repeats values, and leaves only a first NaN blank', () => {
    const long = -0.0000012345678901234567
    const columns = [
      Float64Array.of(1, NaN, NaN, 1, 1),
      Float64Array.of(long, long, long, NaN, NaN),
      Float64Array.of(0, -0, 7, 7, 0.5),
    ]
    expect(linesOf(print, 'é', columns)).toEqual([
      `é,1,${long},0`,
      `é,,${long},0`,
      `é,,${long},7`,
      'é,1,NaN,7',
      'é,1,NaN,0.5',
    ])
  })

  test.each([0, 128, 129])('has room for the longest rows after %i two-byte letters', (letters) => {
    const prefix = 'é'.repeat(letters)
    const values = Float64Array.from({ length: 4097 }, (_, row) => -1e-6 - (row + 1) / 7e10)
    expect(linesOf(print, prefix, Array(5).fill(values))).toEqual(
      Array.from(values, (value) => prefix + `,${value}`.repeat(5)),
    )
  })
})
