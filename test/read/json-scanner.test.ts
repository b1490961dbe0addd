// The WebAssembly scanner's reading of JSON Lines against the parser's, which the JS backend uses.

import fc from 'fast-check'
import { expect, test } from 'vitest'
import { loadJsonLines } from '../../src/read/json/lines.js'
import { scannedBatch } from '../../src/read/json/scanned.js'
import { type Batch, type ColumnRef, RowFault } from '../../src/read/table.js'
import { bytesOf, scanners } from '../support/tables.js'

const seed = Number(process.env.FUZZ_SEED ?? 1)
const numRuns = Number(process.env.FUZZ_ROUNDS ?? 200)

const LONG_KEY = 'a key of more than sixteen bytes'
const PATHS = [['y'], ['p'], ['a', 'p'], ['a', 'b', 'y'], ['é'], [LONG_KEY], ['']]
const NUMBERS = `0 1 -0 1.0 7 -12 0.25 1e5 1E-7 2.5e+3 1e999 5e-324 null NaN Infinity -Infinity
  9007199254740991 9007199254740993 18014398509481985 0.1234567890123456789012345678901234567`
const OTHERS = String.raw`true false "" "0" "0.5" "0,5" "5%" "NA" "é" "\u00e9" "\"\\\/\b\f\n\r\t"
  "more-than-sixteen-bytes:{[," [] {} [0.5] [1,null,"a"] [[1],{"y":2}] {"type":1,"values":[3,4]}`
const TELLING = [...bytesOf('{}[]",:\\ \t\r\n019-+.eEunapy/\0\x1f\x7f'), 0xc3, 0xe9]

const oneOf = (words: string) => fc.constantFrom(...words.split(/\s+/))
const number = fc.oneof(oneOf(NUMBERS), fc.double().map(String), fc.nat().map(String))
const kinds = [oneOf('0 1'), oneOf('true false'), number, fc.oneof(number, oneOf(OTHERS))]

/** Objects with the same keys in the same order, as the lines of a file mostly have. */
function objectsLike(pick: fc.GeneratorValue, space: string, depth = 0): fc.Arbitrary<string> {
  const keys = pick(fc.shuffledSubarray, ['y', 'p', 'a', 'b', 'é', 'yy', '', LONG_KEY])
  const members = keys.map((key) => {
    const value = kinds[pick(fc.nat, kinds.length - 1)]
    const isParent = depth < 2 && (key === 'a' || key === 'b')
    const inner = isParent ? fc.oneof(objectsLike(pick, space, depth + 1), value) : value
    return inner.map((text) => `"${key}":${space}${text}`)
  })
  return fc.tuple(...members).map((texts) => `{${texts.join(`,${space}`)}}`)
}

const files = fc.gen().map((pick) => {
  const space = pick(fc.constantFrom, '', ' ', ' \t')
  const ending = pick(fc.constantFrom, '\n', '\r\n', ' \n')
  const usual = objectsLike(pick, space)
  const line = fc.oneof(usual, usual, usual, objectsLike(pick, space))
  const lines = pick(() => fc.array(line, { minLength: 1, maxLength: 6 }))
  const paths = pick(fc.shuffledSubarray, PATHS, { minLength: 1 })
  const fields = paths.map((path, index) => ({ index: 2 + index, path }))
  return { text: bytesOf(lines.join(ending) + ending), fields }
})

function attempt(read: () => unknown): unknown {
  try {
    return read()
  } catch (error) {
    if (!(error instanceof RowFault)) throw error
    return `${error.row}: ${error.message}`
  }
}

function columnOf(batch: Batch, column: ColumnRef) {
  return {
    numbers: attempt(() => {
      const numbers = [...batch.numbers(column)]
      expect(batch.isComplete?.(column) && numbers.includes(NaN)).toBeFalsy()
      return numbers
    }),
    texts: attempt(() => {
      const { codes, values, ...rest } = batch.texts(column)
      return { ...rest, texts: Array.from(codes, (code) => values[code]) }
    }),
    whole: batch.wholeNumbers?.(column)?.slice(),
  }
}

function expectSame(text: Uint8Array, fields: { index: number; path: string[] }[]): void {
  const notations = [{}, {}, { point: ',' }]
  const [scanned, parsed] = [scanners.wasm, scanners.js].map((scanner) => {
    const batch = loadJsonLines({ format: 'json-lines', text, fields, notations }, scanner())
    const { rows, span, fault } = batch
    const columns = fields.flatMap(({ index }) => [{ index }, { index, element: 0 }])
    return {
      span,
      fault: fault && [fault.message, batch.offsetOf(fault.row)],
      offsets: Array.from({ length: rows }, (_, row) => batch.offsetOf(row)),
      columns: columns.map((column) => columnOf(batch, column)),
    }
  })
  expect(scanned).toEqual(parsed)
}

test('valid lines are scanned, and give what the parser gives', () => {
  const property = fc.property(files, ({ text, fields }) => {
    expect(scannedBatch(text, fields, [], scanners.wasm())).toBeDefined()
    expectSame(text, fields)
  })
  fc.assert(property, { seed, numRuns: numRuns / 2, endOnFailure: true })
})

test('damaged lines give the same values or the same fault', () => {
  const bytes = fc.array(fc.constantFrom(...TELLING), { maxLength: 2 })
  const edit = fc.tuple(fc.noBias(fc.nat()), fc.nat(1), bytes)
  const property = fc.property(files, edit, ({ text, fields }, [place, removed, added]) => {
    const damaged = [...text.subarray(0, -1)]
    damaged.splice(place % text.length, removed, ...added)
    expectSame(Uint8Array.of(...damaged, 0x0a), fields)
  })
  fc.assert(property, { seed, numRuns, endOnFailure: true })
})

test.each([
  '{"y":1,"y":2}',
  '{"a":{"p":1},"a":{}}',
  '{"\\u0079":3}',
  '{"y":"1.0"}',
  '{"y":-12345678901234567891}',
  '{"y":01}',
  '{"y":1.}',
  '{"y":-NaN}',
  '{"y":1,}',
  '{"y":[1,]}',
  '{"y":[1}}',
  '{"y":"\\x"}',
  '{"y":"\\u12g4"}',
  '{"y":1}{"y":1}',
  '{"y":1}\r{"y":0}',
  '[1]',
  '',
  `{"y":${'['.repeat(64)}${']'.repeat(64)}}`,
])('the line %j, after a usual one', (line) => {
  const fields = PATHS.map((path, index) => ({ index, path }))
  expectSame(bytesOf(`{"y":0}\n${line}\n`), fields)
})

test('a record and its own field can both be read', () => {
  const fields = [['a'], ['a', 'p']].map((path, index) => ({ index, path }))
  expectSame(bytesOf('{"a":1}\n{"a":{"p":2}}\n'), fields)
})

test('more values than the scanner has room for are left to the parser', () => {
  const fields = PATHS.map((path, index) => ({ index, path }))
  expect(scannedBatch(bytesOf('{}\n'.repeat(300_000)), fields, [], scanners.wasm())).toBeUndefined()
})
