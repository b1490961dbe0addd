import { describe, expect, test, vi } from 'vitest'
import { RocsweepError } from '../../src/errors.js'
import { evaluateFile } from '../../src/node.js'
import { openTable } from '../../src/read/open.js'
import { loadParquetJob, type ParquetJob } from '../../src/read/parquet/job.js'
import { unpackBits } from '../../src/read/parquet/runs.js'
import type { Source } from '../../src/read/source.js'
import { RowFault } from '../../src/read/table.js'
import { readWhole } from '../../src/read/whole.js'
import {
  contextOf,
  expected,
  fileOf,
  json,
  made,
  mutated,
  numbersOf,
  pathOf,
  pipeOf,
  read,
  refusal,
  seeded,
} from '../support/binary.js'

/** Each file, and how many of the table's columns it has. */
const TABLES = Object.entries({
  'snappy.parquet': 17,
  'zstd.parquet': 17,
  'gzip.parquet': 17,
  'brotli.parquet': 17,
  'lz4.parquet': 17,
  'checksums.parquet': 17,
  'deltas.parquet': 17,
  'polars.parquet': 16,
  'duckdb.parquet': 16,
  'lz4.arrow': 17,
  'zstd.arrows': 17,
  'plain.arrows': 17,
  'polars.arrow': 16,
  'records.npy': 8,
  'big-endian.npy': 8,
  'arrays.npz': 8,
})

describe.each(TABLES)('%s', (name, count) => {
  test.each([fileOf, pipeOf])('gives every value exactly, through %o', async (sourceOf) => {
    const { columns, rows } = await read(sourceOf(made(name)))
    expect(Object.keys(columns)).toHaveLength(count)
    expect(expected.columns).toMatchObject(columns)
    expect(rows).toBe(sourceOf === pipeOf && name.endsWith('.arrows') ? undefined : 70)
  })

  test('is refused when cut short', async () => {
    const [bytes, random] = [made(name), seeded(1)]
    for (let run = 0; run < 30; run++) {
      const length = run < 10 ? bytes.length - 1 - run : 8 + random(bytes.length - 8)
      const reading = read((run % 2 ? fileOf : pipeOf)(bytes.slice(0, length)))
      await expect(reading).rejects.toMatchObject(refusal('MALFORMED_FILE', /^input/))
    }
  })

  test('gives all its rows or a clear error when mutated', async () => {
    const [bytes, random] = [made(name), seeded(2)]
    for (let run = 0; run < Number(process.env.FUZZ_RUNS ?? 80); run++) {
      await read((run % 2 ? fileOf : pipeOf)(mutated(bytes, random))).then(
        ({ columns }) =>
          expect(Object.values(columns).filter(({ length }) => length !== 70)).toEqual([]),
        (error) =>
          expect(error instanceof RocsweepError || error instanceof RowFault, error.stack).toBe(
            true,
          ),
      )
    }
  })
})

test.each<{ files: string[]; options: object; expected: Record<string, number> }>(
  json('exports/expected.json'),
)(
  'the figures are right for $writtenBy: $files.0',
  async ({ files, options, expected: { rows, positives, rocAuc, averagePrecision } }) => {
    const report = await evaluateFile(
      files.map((file) => pathOf(`exports/${file}`)),
      options,
    )
    const model = {
      rocAuc: expect.closeTo(rocAuc, 12),
      averagePrecision: expect.closeTo(averagePrecision, 12),
    }
    expect(report).toMatchObject({ rows, positives, models: [model] })
  },
)

describe('Parquet', () => {
  test('a row group too large for the memory is read in parts', async () => {
    const names = ['flag', 'f64', 'list']
    const whole = await read(fileOf(made('long.parquet')), names)
    const parts = await read(fileOf(made('long.parquet')), names, 1 << 19)
    expect([whole.batches, whole.columns.f64.at(-1)]).toEqual([1, 299 / 8])
    expect(parts.batches).toBeGreaterThan(10)
    expect(parts.columns).toEqual(whole.columns)
  })

  test('a page too large for the memory is refused', async () => {
    await expect(read(fileOf(made('long.parquet')), ['f64'], 16_000)).rejects.toMatchObject(
      refusal('LIMIT_EXCEEDED', /row group 1, column "f64": a page needs .* Raise --memory/),
    )
  })

  test('a job is plain data, and reads only its columns', async () => {
    const file = fileOf(made('zstd.parquet'))
    const table = await openTable({ ...file, file: { path: 'here' } }, contextOf())
    const column = { index: table.columns.indexOf('f64') }
    let fetched = 0
    const slice = async (start: number, end: number) => {
      fetched += end - start
      return made('zstd.parquet').slice(start, end)
    }
    const numbers = []
    for await (const { job } of table.pieces([column]))
      numbers.push(
        ...numbersOf(
          await loadParquetJob(structuredClone(job as ParquetJob), { ...file, slice }),
          column,
        ),
      )
    expect(numbers).toEqual(expected.columns.f64)
    expect(fetched).toBeLessThan(1000)
  })

  test('a footer that claims an enormous list is refused before it is decoded', async () => {
    const [mark, footer] = [[...Buffer.from('PAR1')], [0x15, 2, 0x19, 0xfc, 255, 255, 255, 15, 0]]
    const bytes = Uint8Array.of(...mark, ...footer, footer.length, 0, 0, 0, ...mark)
    await expect(read(fileOf(bytes))).rejects.toThrow(/footer: the data ends early/)
  })

  test('the js backend starts no WebAssembly for a codec', async () => {
    const spies = [vi.spyOn(WebAssembly, 'Instance'), vi.spyOn(WebAssembly, 'instantiate')]
    const context = { ...contextOf(), options: { backend: 'js' as const } }
    for (const name of ['snappy.parquet', 'zstd.parquet', 'zstd.arrows']) {
      const table = await openTable(fileOf(made(name)), context)
      for await (const piece of table.pieces([{ index: 3 }])) await piece.load()
    }
    for (const started of spies) expect(started).not.toHaveBeenCalled()
    vi.restoreAllMocks()
  })

  test('a changed value fails the checksum of its page', async () => {
    const bytes = made('checksums.parquet')
    const value = new Uint8Array(Float64Array.of(expected.columns.f64[0] as number).buffer)
    bytes[Buffer.from(bytes).indexOf(value)] ^= 1
    await expect(read(fileOf(bytes))).rejects.toThrow(/column "f64": a page fails its checksum/)
  })

  test('bits unpack at every width', () => {
    const random = seeded(3)
    for (let width = 0; width <= 32; width++) {
      const values = Array.from({ length: 24 }, () => random(2 ** width))
      const all = values.reduceRight((bits, value) => (bits << BigInt(width)) | BigInt(value), 0n)
      const bytes = new Uint8Array(3 * width).map((_, index) =>
        Number((all >> BigInt(8 * index)) & 255n),
      )
      const unpacked = new Int32Array(values.length)
      unpackBits(bytes, width, 2 ** width, unpacked)
      expect(Array.from(unpacked, (value) => value >>> 0)).toEqual(values)
    }
  })
})

test.each(['zstd.parquet', 'lz4.arrow'])('a column of records in %s is refused', async (name) => {
  await expect(read(fileOf(made(name)), ['record'])).rejects.toThrow(/column "record": this type/)
})

describe('Arrow', () => {
  test('dictionaries may grow and be replaced', async () => {
    const { columns } = await read(pipeOf(made('changing.arrows')))
    expect(columns.text.join('')).toBe('ababczy')
  })

  test('the columns that are not chosen take no memory', async () => {
    const { columns } = await read(fileOf(made('lz4.arrow')), ['f64'], 4000)
    expect(columns.f64).toEqual(expected.columns.f64)
  })

  test('a batch too large for the memory is refused', async () => {
    await expect(read(fileOf(made('lz4.arrow')), undefined, 4000)).rejects.toMatchObject(
      refusal('LIMIT_EXCEEDED', /record batch 1, column .* smaller batches/),
    )
  })
})

describe('NumPy', () => {
  test.each([fileOf, pipeOf])(
    'a Fortran matrix is read in batches through %o',
    async (sourceOf) => {
      const { columns, batches } = await read(sourceOf(made('fortran.npy')), ['@2'], 4000)
      expect(columns['@2']).toEqual(expected.columns.pair)
      expect(batches).toBeGreaterThan(1)
    },
  )

  test('booleans and both kinds of string are text', async () => {
    const { columns } = await read(fileOf(made('words.npy')), ['yes', 'wörd', 'bytes'])
    expect(columns).toEqual({ yes: ['true', 'false'], wörd: ['é😀', 'abc'], bytes: ['ab', ''] })
  })

  test.each([
    ['pickled.npy', ['@1'], /pickled Python objects cannot be read/],
    ['arrays.npz', ['flag', 'short'], /array "short": it has 3 rows, but "flag" has 70/],
    ['arrays.npz', ['epochs'], /array "epochs", header: an array of shape \(\)/],
  ])('%s is refused for %j', async (name, columns, message) => {
    await expect(read(fileOf(made(name)), columns)).rejects.toThrow(message)
  })
})

test.each(['records.npy', 'plain.arrows'])(
  '%s written twice over is not half read',
  async (name) => {
    const twice = new Uint8Array([...made(name), ...made(name)])
    for (const sourceOf of [fileOf, pipeOf])
      await expect(read(sourceOf(twice))).rejects.toThrow(/more data follows/)
  },
)

test('an endless pipe is refused once it passes its share of memory', async () => {
  const endless: Source = { name: 'input', read: async (into) => into.length }
  await expect(readWhole(endless, contextOf(1 << 23), 'a workbook')).rejects.toMatchObject(
    refusal('LIMIT_EXCEEDED', /a workbook must be held whole/),
  )
})
