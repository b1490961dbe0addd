import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { openTable } from '../../src/read/open.js'
import { contextOf, pipeOf } from '../support/tables.js'

async function read(text: string, name: string, element?: number) {
  const score = element === undefined ? name : `${name}[${element}]`
  const table = await openTable(pipeOf(text), contextOf({ score }))
  const column = { index: [...table.columns, ...(table.fields ?? [])].indexOf(name), element }
  expect(column.index).toBeGreaterThanOrEqual(0)
  const numbers: number[] = []
  for await (const { load } of table.pieces([column]))
    for (const number of (await load()).numbers(column)) numbers.push(number)
  return { ...table, numbers }
}

const lines = (records: unknown[]) => records.map((record) => JSON.stringify(record)).join('\n')
const fault = (name: string) =>
  readFileSync(new URL(`../fixtures/faults/${name}`, import.meta.url), 'utf8')

describe.each([
  ['JSON Lines', lines],
  ['a list of records', (records: unknown[]) => JSON.stringify(records, null, 1)],
  ['wrapped records', (records: unknown[]) => JSON.stringify({ predictions: records })],
])('%s', (_, write) => {
  test('lists fields after the columns', async () => {
    const records = [
      { y: 0, a: { b: { c: 1 }, p: [5, 6] } },
      { y: 1, a: { b: { c: 2 } } },
    ]
    expect(await read(write(records), 'a.b.c')).toMatchObject({
      columns: ['y', 'a'],
      fields: ['a.b', 'a.b.c', 'a.p'],
      omitsNulls: true,
      numbers: [1, 2],
    })
    expect((await read(write(records), 'a.p', 1)).numbers).toEqual([6, NaN])
  })

  test('an absent or null parent is a missing value', async () => {
    const records = [{ y: 0 }, { a: null }, { a: {} }, { a: { constructor: 3 } }]
    expect((await read(write(records), 'a.constructor')).numbers).toEqual([NaN, NaN, NaN, 3])
  })

  test('a whole name wins', async () => {
    const records = [
      { a: { b: 1 }, 'a.b': 2 },
      { a: { b: 3 }, 'a.b': 4 },
    ]
    expect(await read(write(records), 'a.b')).toMatchObject({ fields: [], numbers: [2, 4] })
  })

  test.each([
    ['out.score', { out: { score: 0.5 } }],
    ['score', { score: 0.5 }],
  ])('%s may show late, after look-alikes', async (name, last) => {
    const records = [...Array(20_000).fill({ in: { score: 'out' } }), last]
    expect((await read(write(records), name)).numbers.slice(19_999)).toEqual([NaN, 0.5])
  })

  test('one record is enough', async () => {
    expect((await read(write([{ a: { y: 1 }, b: { p: 0.5 } }]), 'b.p')).numbers).toEqual([0.5])
  })

  test('a vector of one element needs no index', async () => {
    expect((await read(write([{ p: [0.1] }, { p: [0.2] }]), 'p')).numbers).toEqual([0.1, 0.2])
  })
})

test.each([
  { label: [0, 1], a: [{ b: 1 }, { b: 2 }] },
  { label: { 0: 0, 1: 1 }, a: { 0: { b: 1 }, 1: { b: 2 } } },
  {
    columns: ['label', 'a'],
    data: [
      [0, { b: 1 }],
      [1, { b: 2 }],
    ],
  },
])('fields in %j', async (document) => {
  expect(await read(JSON.stringify(document), 'a.b')).toMatchObject({
    omitsNulls: false,
    numbers: [1, 2],
  })
})

test('fields beside NaN and long ids', async () => {
  const text = '{"id":9007199254740993,"a":{"b":{"c":1}}}\n{"a":{"b":{"c":2,"d":NaN}}}\n'
  expect((await read(text, 'a.b.c')).numbers).toEqual([1, 2])
})

test("SageMaker's and Vertex AI's predictions", async () => {
  const { numbers } = await read(fault('nested-score.jsonl'), 'SageMakerOutput.score')
  expect(numbers.slice(0, 2)).toEqual([0.1405, 0.3195])
  expect((await read(fault('nested.jsonl'), 'prediction.scores', 1)).numbers).toEqual(numbers)
})
