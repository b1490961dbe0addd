import { describe, expect, test } from 'vitest'
import { columnarBatch, Indexed, type Values, Vectors } from '../../src/read/columnar.js'
import { loadTextJob } from '../../src/read/jobs.js'
import { openTable } from '../../src/read/open.js'
import type { ColumnRef, FormatOptions } from '../../src/read/table.js'
import { contextOf, pipeOf, scanners } from '../support/tables.js'

type Asked = Pick<ColumnRef, 'missing' | 'element'> & Pick<FormatOptions, 'decimal'>

/** The second column. Jobs are loaded from a copy, as on another thread. */
async function numbersIn(
  text: string,
  { decimal, ...ref }: Asked,
  backend: 'wasm' | 'js' = 'wasm',
) {
  const table = await openTable(pipeOf(text), contextOf({ decimal, backend }))
  const column = { index: 1, ...ref }
  const numbers: number[] = []
  for await (const { job, load } of table.pieces([column])) {
    const batch = job ? loadTextJob(structuredClone(job), scanners[backend]) : await load()
    for (const number of batch.numbers(column)) numbers.push(number)
  }
  return numbers
}

const csv = (cells: string[]) => `label;x\n${cells.map((cell) => `1;${cell}\n`).join('')}`
const records = (cells: string[]) => cells.map((x) => JSON.stringify({ label: 1, x }))
const batchOf = (values: Values, rows = 2) => columnarBatch(rows, () => values)

type Read = (cells: string[], asked?: Asked) => Promise<number[]>
const SAMPLED: [string, Read][] = [
  ['delimited text on wasm', (cells, asked = {}) => numbersIn(csv(cells), asked)],
  ['delimited text on js', (cells, asked = {}) => numbersIn(csv(cells), asked, 'js')],
  ['JSON Lines', (cells, asked = {}) => numbersIn(records(cells).join('\n'), asked)],
  ['a JSON document', (cells, asked = {}) => numbersIn(`[${records(cells)}]`, asked)],
]
const fromColumn: Read = async (cells, asked) => [
  ...batchOf(cells, cells.length).numbers({ index: 0, ...asked }),
]

describe.each([...SAMPLED, ['a decoded column', fromColumn]])('%s', (_, read) => {
  test('? and . are missing', async () => {
    expect(await read(['?', '0.5', '.', 'NA', '.5'])).toEqual([NaN, 0.5, NaN, NaN, 0.5])
  })

  test('given words replace the usual ones', async () => {
    const missing = [' Unknown', '-']
    expect(await read(['0.5', 'UNKNOWN ', '', '-', '1'], { missing })).toEqual([
      0.5,
      NaN,
      NaN,
      NaN,
      1,
    ])
    for (const word of ['NA', 'nan', '?', '.'])
      await expect(read(['0.5', word], { missing })).rejects.toThrow('--missing')
  })

  test('a given word stands for a whole vector, or for an element', async () => {
    const asked = { missing: ['gone'], element: 1 }
    expect(await read(['[1,2]', '[1,3]', 'gone', '[1,gone]'], asked)).toEqual([2, 3, NaN, NaN])
    await expect(read(['[1,2]', 'NA'], asked)).rejects.toThrow('--missing')
  })

  test.each([
    ['1,234.56', 1234.56],
    ['-1,234,567', -1234567],
    ['1 234.5', 1234.5],
    ['1\u00a0234', 1234],
    ['\u22121\u202f234\u202f567', -1234567],
    ["1'234.50", 1234.5],
    ['1\u2019234', 1234],
    ['12,34,567.89', 1234567.89],
    ['[0.25]', 0.25],
    ['(1,[0],[0.25])', 0.25],
    ['(1,[],[])', 0],
  ])('%s is %d', async (cell, number) => {
    expect(await read(['0.5', cell])).toEqual([0.5, number])
  })

  test.each([
    '1,23.4',
    '1234,567.8',
    '0,123.4',
    '1,234 567',
    '1.234.5',
    '(5)',
    '[1,234]',
    '[1 234]',
    '[]',
  ])('%s is refused', (cell) =>
    expect(read(['0.5', cell])).rejects.toThrow(/not a number|a vector/),
  )

  test.each([[['1,234', '2,345']], [['950', '1,234']], [['0.5', '1,234']], [['0.5', '1.234,5']]])(
    '%j needs --decimal',
    (cells) => expect(read(cells)).rejects.toThrow('--decimal ","'),
  )

  test('--decimal settles it', async () => {
    expect(await read(['1,234', '2.345'], { decimal: '.' })).toEqual([1234, 2.345])
    expect(await read(['1,234', '2.345'], { decimal: ',' })).toEqual([1.234, 2345])
  })

  test('a late decimal comma never changes what earlier rows meant', async () => {
    await expect(read([...Array(70_000).fill('1.234'), '1.234,56'])).rejects.toThrow('--decimal')
  })
})

describe.each(SAMPLED)('the first rows of %s', (_, read) => {
  test.each([
    [
      ['1.234', '1.234,56', '7,5'],
      [1234, 1234.56, 7.5],
    ],
    [
      ['1,234', '1,234,567'],
      [1234, 1234567],
    ],
    [
      ['1.234', '1.234.567'],
      [1234, 1234567],
    ],
    [
      ['1 234,567', '2,345'],
      [1234.567, 2.345],
    ],
  ])('settle %j', async (cells, numbers) => {
    expect(await read(cells)).toEqual(numbers)
  })
})

describe('a decoded column', () => {
  test('keeps float32 through a dictionary', () => {
    const column = new Indexed(Int8Array.of(0, -1), Float32Array.of(0.7))
    expect(batchOf(column).numbers({ index: 0 })).toEqual(Float32Array.of(0.7, NaN))
  })

  test('has nulls of its own, and keeps ? as a label', () => {
    expect(batchOf(['None', '?']).texts({ index: 0 })).toMatchObject({
      values: ['None', '?'],
      hasNulls: true,
    })
  })

  test('needs no index for vectors of one element', () => {
    const batch = batchOf(
      [[1], { type: 1, values: [2] }, { type: 0, size: 1, values: [] }, null],
      4,
    )
    expect([...batch.numbers({ index: 0 })]).toEqual([1, 2, 0, NaN])
    expect(batch.texts({ index: 0 }).values).toEqual(['1', '2', '0', null])
    expect([
      ...batchOf(
        new Vectors(
          () => [3, 4],
          () => true,
        ),
      ).numbers({ index: 0 }),
    ]).toEqual([3, 4])
    expect(() => batchOf([[1], [1, 2]]).numbers({ index: 0 })).toThrow('this is a vector')
  })
})
