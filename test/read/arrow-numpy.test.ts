import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { openTable } from '../../src/read/open.js'
import { contextOf, fileOf, numbersOf, textsOf } from '../support/binary.js'

const bytesOf = (name: string) =>
  new Uint8Array(readFileSync(new URL(`../fixtures/${name}`, import.meta.url)))

const open = (file: string | Uint8Array) =>
  openTable(fileOf(typeof file === 'string' ? bytesOf(`types/${file}`) : file), contextOf())

/** The first batch of a column or field. */
async function column(file: string | Uint8Array, name: string, element?: number) {
  const table = await open(file)
  const ref = { index: [...table.columns, ...(table.fields ?? [])].indexOf(name), element }
  for await (const piece of table.pieces([ref])) {
    const batch = await piece.load()
    return {
      texts: () => textsOf(batch, ref),
      numbers: () => numbersOf(batch, ref),
      floats: () => batch.numbers(ref),
    }
  }
  throw new Error('no rows')
}

const texts = async (...args: Parameters<typeof column>) => (await column(...args)).texts()
const numbers = async (...args: Parameters<typeof column>) => (await column(...args)).numbers()
const floats = async (...args: Parameters<typeof column>) => (await column(...args)).floats()

const DAYS = ['2024-02-29', null, '1969-12-31']
const FLOATS = Float32Array.of(0.7, NaN, 0.5)

describe.each(['', ' coded'])('Arrow keys%s', (coded) => {
  test.each(['date32', 'date64', 's', 'ms', 'us', 'ns', 'zoned'])('%s is a date', async (name) => {
    expect(await texts('keys.arrows', name + coded)).toEqual(DAYS)
  })

  test.each(['time32', 'time64'])('%s is a time of day', async (name) => {
    expect(await texts('keys.arrows', name + coded)).toEqual(['08:30:00', null, '00:00:00'])
  })

  test('as numbers, times are their stored integers', async () => {
    expect(await numbers('keys.arrows', `s${coded}`)).toEqual([1709164800, null, -86400])
    expect(await numbers('keys.arrows', `time32${coded}`)).toEqual([30600, null, 0])
  })

  test('fixed-size binary is text or hexadecimal', async () => {
    expect(await texts('keys.arrows', `fixed${coded}`)).toEqual(['\\xff00', null, 'ab'])
  })

  test('float32 with nulls stays float32', async () => {
    expect(await floats('keys.arrows', `f32${coded}`)).toStrictEqual(FLOATS)
  })
})

describe('Arrow', () => {
  test('elements of lists and float16 keep their types', async () => {
    expect(await texts('keys.arrows', 'ms list', 0)).toEqual(DAYS)
    expect(await floats('keys.arrows', 'f32 list', 0)).toStrictEqual(FLOATS)
    expect(await floats('keys.arrows', 'f16')).toStrictEqual(Float32Array.of(0.25, NaN, 0.5))
  })

  test('UUIDs have their usual spelling', async () => {
    expect(await texts('keys.arrows', 'uuid')).toEqual([
      '00000000-0000-0000-0000-0000000000ff',
      null,
      '30313233-3435-3637-3839-616263646566',
    ])
  })

  test.each(['plain', 'large', 'view', 'coded'])('%s binary values never merge', async (name) => {
    const spelt = [
      '\\xff',
      '\\xfe',
      '\\x5c786666',
      'é',
      '\\xefbbbfc3a9',
      '\ufffd',
      `\\x${'ff'.repeat(13)}`,
    ]
    expect(await texts('binary.arrows', name)).toEqual(spelt)
  })

  test("Polars' 128-bit integers stop a run only if chosen", async () => {
    const file = bytesOf('faults/polars-int128.arrow')
    const scores = await numbers(file, 'score')
    expect(scores).toHaveLength(1000)
    expect(scores[0]).toBeCloseTo(0.872039, 6)
    await expect(column(file, 'other')).rejects.toThrow(/column "other": this type of column/)
  })

  test.each(['odd.arrows', 'odd-v4.arrows'])('so do the other types in %s', async (file) => {
    expect(await numbers(file, 'score')).toEqual([1, 2, 3])
    for (const name of (await open(file)).columns.slice(0, -1))
      await expect(column(file, name)).rejects.toThrow(`column "${name}": this type of column`)
  })

  test('so does a type from a later version of the format', async () => {
    const file = bytesOf('types/unknown.arrows')
    // A field's table has its nullable flag, then the id of its type, which is 20 for large text.
    file[Buffer.from(file).indexOf(Uint8Array.of(1, 20)) + 1] = 99
    expect(await numbers(file, 'before')).toEqual([1, 2, 3])
    expect(await numbers(file, 'after')).toEqual([1, 2, 3])
    await expect(column(file, 'new')).rejects.toThrow(/column "new": this type of column/)
  })

  test('fields of structs are listed, and are missing where a parent is null', async () => {
    const file = 'structs.arrows'
    const fields = ['a.map', 'a.b', 'a.b.c', 'a.b.d', 'a.list', 'a.u', 'a.v', 'a.null']
    expect(await open(file)).toMatchObject({ columns: ['a', 'score'], fields })
    expect(await numbers(file, 'a.b.c')).toEqual([null, null, 3])
    expect(await texts(file, 'a.b.d')).toEqual([null, null, 'z'])
    expect(await numbers(file, 'a.list', 1)).toEqual([2, null, 6])
    expect(await texts(file, 'a.v')).toEqual(['v'.repeat(13), null, 'v'.repeat(13)])
    expect(await texts(file, 'a.null')).toEqual([null, null, null])
    await expect(column(file, 'a')).rejects.toThrow(/Choose a field of it, such as "a.b.c"/)
  })
})

describe('NumPy', () => {
  const units = ['Y', 'M', 'W', 'D', 'h', 'm', 's', 'ms', 'us', 'ns', '3h', 'swapped']
  test.each(units)('datetime64 in %s is a date, and NaT is missing', async (unit) => {
    expect(await texts('keys.npz', unit)).toEqual(['1976-01-01', null, '1970-01-01'])
  })

  test('bytes never merge', async () => {
    expect(await texts('keys.npz', 'bytes')).toEqual(['\\xff', '\\xfe', 'é'])
  })

  describe.each([
    ['records.npy', ''],
    ['keys.npz', 'r.'],
  ])('records in %s', (file, prefix) => {
    test('have fields at any depth', async () => {
      expect(await numbers(file, `${prefix}score`)).toEqual([1, 2, 3])
      expect(await numbers(file, `${prefix}a.b.c`)).toEqual([1, 2, 3])
      expect(await floats(file, `${prefix}a.list`, 1)).toStrictEqual(FLOATS)
    })

    test.each(['complex', 'long', 'span', 'grid', 'a', 'a.void'])('refuse %s', async (name) => {
      await expect(column(file, prefix + name)).rejects.toThrow(`${name}": this type of column`)
    })
  })
})
