import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { describe, expect, test } from 'vitest'
import { lazyScanner } from '../src/backend/choose-scanner.js'
import { RocsweepError } from '../src/errors.js'
import { evaluateFile } from '../src/node.js'
import { crc32 } from '../src/read/binary/crc32.js'
import { decimalAt } from '../src/read/binary/elements.js'
import { lz4Hadoop } from '../src/read/codecs/lz4.js'
import { createZstd } from '../src/read/codecs/zstd/frames.js'
import { createJsHuffman, createWasmHuffman } from '../src/read/codecs/zstd/huffman.js'
import { columnarBatch } from '../src/read/columnar.js'
import { openTable } from '../src/read/open.js'
import { unpackBits } from '../src/read/parquet/encodings.js'
import { loadParquetJob, type ParquetJob } from '../src/read/parquet/job.js'
import type { Source } from '../src/read/source.js'
import { type Batch, type ColumnRef, type ReadContext, RowFault } from '../src/read/table.js'
import { readWhole } from '../src/read/whole.js'

const pathOf = (name: string) => fileURLToPath(new URL(`fixtures/binary/${name}`, import.meta.url))
const made = (name: string) => new Uint8Array(readFileSync(pathOf(`made/${name}`)))
const json = (name: string) => JSON.parse(readFileSync(pathOf(name), 'utf8'))
const expected: {
  columns: Record<string, unknown[]>
  compressed: { length: number; crc: number }
} = json('made/expected.json')

const VECTORS = ['list', 'pair', 'spark']
const TEXTS = ['bool', 'id', 'text', 'category', 'day', 'yes', 'wörd', 'bytes']

function pipeOf(bytes: Uint8Array): Source {
  let position = 0
  return {
    name: 'input',
    async read(into) {
      const part = bytes.subarray(position, position + Math.min(into.length, 1021))
      into.set(part)
      position += part.length
      return part.length
    },
  }
}

const fileOf = (bytes: Uint8Array): Source => ({
  ...pipeOf(bytes),
  size: bytes.length,
  slice: async (start, end) => bytes.slice(start, end),
})

const contextOf = (memory = 1 << 26): ReadContext => ({
  options: {},
  named: [],
  memory,
  scanner: lazyScanner(),
  allocate: (length) => new Uint8Array(length),
})

function textsOf(batch: Batch, column: ColumnRef) {
  const { codes, values } = batch.texts(column)
  return Array.from(codes, (code) => values[code])
}

const numbersOf = (batch: Batch, column: ColumnRef) =>
  Array.from(batch.numbers(column), (number) => (Number.isNaN(number) ? null : number))

/** The named columns, or else all that have expected values. Of a vector, element 1. */
async function read(source: Source, names?: string[], memory?: number) {
  const table = await openTable(source, contextOf(memory))
  const wanted = (names ?? Object.keys(expected.columns))
    .map((name) => ({
      name,
      index: table.columns.indexOf(name),
      element: VECTORS.includes(name) ? 1 : undefined,
    }))
    .filter(({ index }) => index >= 0)
  const columns: Record<string, unknown[]> = Object.fromEntries(
    wanted.map(({ name }) => [name, []]),
  )
  let batches = 0
  for await (const piece of wanted.length > 0 ? table.pieces(wanted) : []) {
    const batch = await piece.load()
    batches++
    for (const column of wanted) {
      const values = (TEXTS.includes(column.name) ? textsOf : numbersOf)(batch, column)
      expect(values.length).toBe(batch.rows)
      columns[column.name] = columns[column.name].concat(values)
    }
    piece.release?.()
  }
  return { columns, batches, rows: table.rows }
}

function seeded(seed: number): (limit: number) => number {
  let state = seed
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return Math.floor((state / 2 ** 32) * limit)
  }
}

function mutated(bytes: Uint8Array, random: (limit: number) => number): Uint8Array {
  const copy = bytes.slice()
  for (let left = 1 + random(3); left > 0; left--)
    copy[random(copy.length)] = [0, 127, 255, random(256)][random(4)]
  return copy
}

const refusal = (code: string, message: RegExp) => ({
  code,
  message: expect.stringMatching(message),
})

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
    await expect(read(fileOf(made('long.parquet')), ['f64'], 4000)).rejects.toMatchObject(
      refusal('LIMIT_EXCEEDED', /row group 1, column "f64": a page needs .* Raise --memory/),
    )
  })

  test('a job is plain data, and reads only its columns', async () => {
    const file = fileOf(made('zstd.parquet'))
    const table = await openTable({ ...file, path: 'here' }, contextOf())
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

describe('codecs', () => {
  const decoders = [createJsHuffman(), createWasmHuffman()].map(createZstd)
  const outcomes = (input: Uint8Array) =>
    decoders.map((decompress) => {
      const output = new Uint8Array(expected.compressed.length)
      try {
        decompress(input, output)
        return crc32(output)
      } catch (error) {
        return (error as { code?: string }).code ?? expect.unreachable(String(error))
      }
    })

  test.each(['level-1.zst', 'level-19.zst'])(
    'both backends agree on %s, whole and mutated',
    (name) => {
      expect(outcomes(made(name))).toEqual([expected.compressed.crc, expected.compressed.crc])
      const random = seeded(4)
      for (let run = 0; run < 150; run++) {
        const [js, wasm] = outcomes(mutated(made(name), random))
        expect(wasm).toBe(js)
      }
    },
  )

  test("LZ4 is read with and without Hadoop's sizes", () => {
    const block = [0x22, 1, 2, 2, 0, 0x10, 9]
    for (const input of [block, [0, 0, 0, 9, 0, 0, 0, block.length, ...block]]) {
      const output = new Uint8Array(9)
      lz4Hadoop(Uint8Array.from(input), output)
      expect([...output]).toEqual([1, 2, 1, 2, 1, 2, 1, 2, 9])
    }
  })
})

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

test('an endless pipe is refused once it passes its share of memory', async () => {
  const endless: Source = { name: 'input', read: async (into) => into.length }
  await expect(readWhole(endless, contextOf(1 << 23), 'a workbook')).rejects.toMatchObject(
    refusal('LIMIT_EXCEEDED', /a workbook must be held whole/),
  )
})
