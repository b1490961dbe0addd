import { readdirSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { columnarBatch, Indexed, MISSING, type Values } from '../../src/read/columnar.js'
import { openTable } from '../../src/read/open.js'
import type { Batch, ColumnRef } from '../../src/read/table.js'
import { contextOf, pipeOf } from '../support/tables.js'

function textsOf(batch: Batch, column: ColumnRef): (string | null)[] {
  try {
    const { codes, values } = batch.texts(column)
    return Array.from({ length: batch.rows }, (_, row) => values[codes[row]])
  } catch {
    return ['a fault']
  }
}

const isPlain = (text: string | null) =>
  text === null || (Number.isSafeInteger(Number(text)) && String(Number(text)) === text)

function expectAgreement(batch: Batch, column: ColumnRef) {
  const numbers = batch.wholeNumbers?.(column)
  const texts = textsOf(batch, column)
  const expected = texts.every(isPlain) ? texts.map((text) => Number(text ?? NaN)) : undefined
  // A few entries are quicker to spell, so a reader may then decline.
  const mayDecline = batch.rows >= 16 * new Set(texts.filter((text) => text !== null)).size
  if (numbers || !mayDecline) expect(numbers && [...numbers]).toEqual(expected)
  return texts
}

const LIMITS = [2n ** 53n - 1n, 2n ** 53n, 2n ** 53n + 1n].flatMap((size) => [size, -size])
const FIELDS = [
  ...'0|17|-4|007|+7|-0|-|7.0|1e2|true|NA||""|"12"|" 12"| 5|5 |\t5|1 2|[3]|[03]|"0"'.split('|'),
  ...LIMITS.map(String),
  '9'.repeat(400),
]

test.each(['wasm', 'js'] as const)('delimited text on %s', async (backend) => {
  for (const field of FIELDS) {
    for (const end of ['\n', '\r\n', '\r']) {
      const text = ['a,b,c', `${field},1,${field}`, '-31,2,', ''].join(end)
      const context = contextOf({ backend, delimiter: ',', header: true })
      const columns = [{ index: 0 }, { index: 2 }, { index: 2, element: 0 }]
      for await (const { load } of (await openTable(pipeOf(text), context)).pieces(columns)) {
        const batch = await load()
        for (const column of columns) expectAgreement(batch, column)
      }
    }
  }
})

test('decoded columns, plain and with a dictionary', () => {
  const floats = fc.array(fc.constantFrom(0, -0, 1, -4, 0.5, -0.5, NaN, -Infinity, 2 ** 53, 1e10))
  const wide = fc.array(fc.constantFrom(0n, 1n, -1n, 2n ** 32n, ...LIMITS))
  const columns = fc.oneof(
    ...[Float64Array, Float32Array, Int32Array, Uint8Array].map((Type) =>
      floats.map((values): ArrayLike<unknown> => new Type(values)),
    ),
    wide.map((values) => new BigInt64Array(values)),
    wide.map((values) => new BigUint64Array(values)),
    fc.array(fc.constantFrom<unknown>(null, 7, 7n, true, [3], [3, 4], {}, ...FIELDS), {
      maxLength: 2,
    }),
  )
  const check = (values: Values, rows: number) => {
    const batch = columnarBatch(rows, () => values)
    for (const element of [undefined, 0]) expectAgreement(batch, { index: 0, element })
  }
  fc.assert(
    fc.property(columns, fc.array(fc.nat(), { maxLength: 3 }), (entries, picks) => {
      check(entries, entries.length)
      const codes = Int32Array.from(picks, (pick) => MISSING + (pick % (entries.length + 1)))
      check(new Indexed(codes, entries), codes.length)
    }),
    { numRuns: 2000 },
  )
})

test.each(['parquet', 'arrows'])('every column of the %s fixtures, times too', async (format) => {
  const root = fileURLToPath(new URL('../fixtures/', import.meta.url))
  const paths = readdirSync(root, { recursive: true }) as string[]
  let times = 0
  for (const path of paths.filter((each) => each.endsWith(`.${format}`))) {
    const open = async () => openTable(pipeOf(readFileSync(root + path)), contextOf({}))
    const table = await open().catch(() => undefined)
    for (const index of table?.columns.slice(0, 40).keys() ?? []) {
      const pieces = (await open()).pieces([{ index }])[Symbol.asyncIterator]()
      const batch = await pieces
        .next()
        .then(({ value }) => value?.load())
        .catch(() => undefined)
      if (batch) times += +/\d\d:\d\d/.test(expectAgreement(batch, { index })[0] ?? '')
    }
  }
  expect(times).toBeGreaterThan(0)
})
