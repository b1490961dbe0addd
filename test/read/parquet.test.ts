import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { describe, expect, test } from 'vitest'
import { evaluateFile } from '../../src/node.js'
import { openTable } from '../../src/read/open.js'
import { contextOf, fileOf, numbersOf, read, textsOf } from '../support/binary.js'

const pathOf = (name: string) => fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url))
const sourceOf = (name: string) =>
  fileOf(new Uint8Array(readFileSync(pathOf(`parquet/${name}.parquet`))))

async function valuesOf(
  file: string,
  name: string,
  as: typeof textsOf | typeof numbersOf,
  element?: number,
) {
  const table = await openTable(sourceOf(file), contextOf())
  const column = { index: [...table.columns, ...(table.fields ?? [])].indexOf(name), element }
  const values = []
  for await (const piece of table.pieces([column])) values.push(...as(await piece.load(), column))
  return values
}

describe('keys', () => {
  const moments = ['2024-02-29', '1969-12-31T08:30:00.25', null]
  const times = ['00:00:00', '08:30:00.25', null]
  const uuid = '00000000-0000-0000-0000-0000000000'

  test.each(['ms', 'us', 'ns'])('a timestamp in %s is spelt as its INT96 is', async (unit) => {
    expect(await valuesOf('keys', unit, textsOf)).toEqual(moments)
    expect(await valuesOf('int96', unit, textsOf)).toEqual(moments)
  })

  test.each([
    ['time32', times],
    ['time64', times],
    ['uuid', [`${uuid}ff`, `${uuid}fe`, null]],
    ['fixed', ['\\xff00', 'ok', null]],
    ['binary', ['\\xff', '\\x5c786666', 'é\ufffd']],
  ])('%s is spelt out', async (name, texts) => {
    expect(await valuesOf('keys', name, textsOf)).toEqual(texts)
  })

  test('binary values that differ by a byte order mark stay apart', async () => {
    expect(new Set(await valuesOf('keys', 'marked', textsOf)).size).toBe(3)
  })

  test('a timestamp in a list is spelt out', async () => {
    expect(await valuesOf('keys', 'stamps', textsOf, 0)).toEqual(moments)
  })

  test('as a number, a timestamp is its stored integer', async () => {
    expect(await valuesOf('keys', 'ms', numbersOf)).toEqual([1709164800000, -55799750, null])
  })

  test.each([
    ['binary-id.parquet', 1000],
    ['uuid-id.parquet', 250],
  ])('%s has %i ids', async (file, distinct) => {
    const report = await evaluateFile(pathOf(`faults/${file}`), { id: 'id' })
    expect(report).toMatchObject({ ids: { distinct } })
  })

  test.each([
    ['pandas-month.parquet', 'month', 2, '2024-01-01'],
    ['spark-month', 'month', 2, '2024-01-01'],
    ['mixed-units', 'day', 1, '2024-01-01'],
    ['fastparquet-200-categories.parquet', 'country', 200, 'c199'],
  ])('%s by %s has %i groups', async (file, by, count, group) => {
    const { groups } = await evaluateFile(pathOf(`faults/${file}`), { by })
    expect(groups).toHaveLength(count)
    expect(groups).toContainEqual(expect.objectContaining({ group }))
  })
})

test('dictionary indices may have 32 bits', async () => {
  expect(await valuesOf('wide-indices', 'text', textsOf)).toEqual(['u32999', 'u0', null, 'u7'])
})

describe('structs', () => {
  test('their fields are listed, and those of maps and lists are not', async () => {
    const { fields } = await openTable(sourceOf('structs'), contextOf())
    expect(fields).toEqual(['a.score', 'a.inner', 'a.inner.name', 'a.inner.is', 'a.inner.list'])
  })

  test('a field is missing wherever a struct around it is', async () => {
    const gaps = [null, null, null]
    expect(await valuesOf('structs', 'a.score', numbersOf)).toEqual([0.5, null, 0.25, null])
    expect(await valuesOf('structs', 'a.inner.name', textsOf)).toEqual(['x', ...gaps])
    expect(await valuesOf('structs', 'a.inner.is', textsOf)).toEqual(['true', ...gaps])
    expect(await valuesOf('structs', 'a.inner.list', numbersOf, 1)).toEqual([2, ...gaps])
  })

  test('columns that cannot be read do harm only when chosen', async () => {
    expect(await valuesOf('structs', 'last', numbersOf)).toEqual([1, 2, 3, 4])
    for (const name of ['map', 'records', 'matrix', 'a.inner'])
      await expect(valuesOf('structs', name, numbersOf)).rejects.toThrow(`"${name}": this type`)
  })
})

test('many columns are read where a page of each would not fit', async () => {
  const names = [...Array.from({ length: 10 }, (_, index) => `s${index}`), 'gaps', 'text', 'list']
  const whole = await read(sourceOf('long-pages'), names)
  const parts = await read(sourceOf('long-pages'), names, 500_000)
  expect([whole.batches, whole.columns.s9.at(-1)]).toEqual([1, 2999 / 4 + 9])
  expect(parts.batches).toBeGreaterThan(1)
  expect(parts.columns).toEqual(whole.columns)
})
