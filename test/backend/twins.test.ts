// Each kernel of assembly/study and assembly/decode gives what its JavaScript twin gives. Most twins
// are private, so the code that chooses between the two is run once with each backend.

import { compress } from 'snappyjs'
import { describe, expect, test } from 'vitest'
import { fitting } from '../../src/analyses/fit-passes.js'
import type { Backend } from '../../src/backend/backend.js'
import { startStudyBackend } from '../../src/backend/choose-study.js'
import { createWasmDecoder } from '../../src/backend/wasm/decoder.js'
import { addToTable, binnerOf } from '../../src/engine/bins.js'
import { countCells, Dealer, emptyCellTallies } from '../../src/engine/cells.js'
import { walkGroups } from '../../src/engine/groups.js'
import { keysOfNumbers } from '../../src/engine/keys.js'
import { narrowedColumn } from '../../src/engine/narrow.js'
import type { Pass } from '../../src/engine/pass.js'
import { placementsOf } from '../../src/engine/placements.js'
import { fieldsOf, type Rows } from '../../src/engine/rows.js'
import type { Slice } from '../../src/engine/slices.js'
import { scratchSpace } from '../../src/engine/space.js'
import { emptyTally } from '../../src/engine/tallies.js'
import { runNow } from '../../src/engine/work.js'
import { Workspace } from '../../src/engine/workspace.js'
import { ClassCounter } from '../../src/estimate/class-counts.js'
import type { Design } from '../../src/estimate/design.js'
import type { Frame } from '../../src/estimate/frame.js'
import { pairing } from '../../src/estimate/paired.js'
import { oneVersusOne } from '../../src/estimate/row-statistics.js'
import { delong } from '../../src/metrics/delong.js'
import type { Totals } from '../../src/metrics/fold.js'
import { losses } from '../../src/metrics/losses.js'
import { type Statistic, Sums, widthOfState } from '../../src/metrics/statistic.js'
import { snappyFor } from '../../src/read/codecs/snappy.js'
import { readIndices } from '../../src/read/parquet/runs.js'
import { mutated } from '../support/binary.js'
import { seededRandom } from '../support/shapes.js'

const [wasm, js] = [startStudyBackend('wasm'), startStudyBackend('js')]

/** The longest is first, so that later calls find old values in memory just past their own. */
const LENGTHS = [2051, 0, 1, 2, 3, 4, 5, 7, 8, 9, 17, 64]
const NO_CUTS = new Float64Array(0)

function draws(seed: number) {
  const random = seededRandom(seed)
  const below = (limit: number) => Math.floor(random() * limit)
  const column = (length: number, at: (row: number) => number) =>
    Float64Array.from({ length }, (_, row) => at(row))
  return { random, below, column, pick: (values: number[]) => values[below(values.length)] }
}
type Draws = ReturnType<typeof draws>

const SCORES = {
  distinct: ({ random }: Draws) => random(),
  tied: ({ below }: Draws) => below(5) / 4,
  equal: () => 0.25,
  'near 0 and 1': ({ pick }: Draws) =>
    pick([-1e-5, -0, 0, 5e-324, 1e-300, 1e-17, 0.5, 1 - 2 ** -53, 1, 1 + 1e-5]),
  extreme: ({ pick }: Draws) => pick([-Infinity, -800, -40, -1, -0, 0, 0.3, 40, 800, Infinity]),
}

const SCALES = [{}, { oddsFactor: 0.1 }, { logits: true }, { logits: true, oddsFactor: 7 }]

/** Slices of every length, with one class or both. Each row's rider is one of `cells`. */
function slices(score: (from: Draws) => number, weighted = false, cells = 3): Slice[] {
  const from = draws(1)
  return LENGTHS.flatMap((rows) =>
    [0, from.below(rows + 1), rows].map((negatives) => ({
      negatives,
      classes: new Uint8Array(rows).fill(1, negatives),
      keys: from.column(rows, () => score(from)),
      weights: weighted ? from.column(rows, () => 10 ** (4 * from.random() - 2)) : undefined,
      riders: [from.column(rows, () => from.below(cells))],
    })),
  )
}

const hasRows = ({ keys }: Rows) => keys.length > 0

function expectSame(run: (backend: Backend) => unknown): void {
  expect(run(wasm)).toEqual(run(js))
}

/** For sums, which the twins add in different orders and with different logarithms. */
function expectNear(run: (backend: Backend) => ArrayLike<number>): void {
  const [found, expected] = [Array.from(run(wasm)), Array.from(run(js))]
  const isNear = (at: number) =>
    Math.abs(found[at] - expected[at]) <= 1e-11 * (1 + Math.abs(expected[at]))
  expect(found.map((value, at) => (isNear(at) ? expected[at] : value))).toEqual(expected)
}

function swept(backend: Backend, slice: Slice) {
  const { negatives, keys } = slice
  backend.partition(slice, NO_CUTS)
  const above = {
    negatives: 3,
    positives: 5,
    fp: { value: 3, error: 0 },
    tp: { value: 5, error: 0 },
  }
  const loaded = { negatives, positives: keys.length - negatives, fields: fieldsOf(slice) }
  return backend.sweep(loaded, { ...emptyTally(), ...above })
}

/** The statistic's sums, of all the points and of those after the first. */
function sumsOver(statistic: Statistic, backend: Backend, slice: Slice): number[] {
  const points = swept(backend, slice)
  return [0, 1].flatMap((first) => {
    const sums = new Sums(new Float64Array(widthOfState(statistic)))
    const totals = { positiveRows: 2, negativeRows: 2 } as Totals
    statistic.add?.(points, first, points.size, totals, sums)
    return Array.from({ length: statistic.sums ?? 0 }, (_, slot) => sums.get(slot))
  })
}

/** Stores the rows as one range, and lends `use` what a task is given. */
function withStore<Result>(
  backend: Backend,
  rows: Rows,
  use: (task: Omit<Parameters<Pass['run']>[0], 'plan'>) => Result,
): Result {
  const shape = { fields: fieldsOf(rows), riders: rows.riders?.length, cuts: NO_CUTS }
  const workspace = new Workspace({ backend, space: scratchSpace() }, { rows: shape })
  workspace.add('rows', rows, true)
  const stored = workspace.finish().rows
  const result = use({ workspace, stored, span: { start: 0, end: 1 }, given: undefined })
  workspace.release()
  return result
}

test('only the WebAssembly backend has the kernels, so the other runs the twins', () => {
  expect([wasm, js].map(({ study }) => !!study)).toEqual([true, false])
})

describe.each(Object.entries(SCORES))('with %s scores', (_, score) => {
  const [plain, weighted] = [slices(score), slices(score, true)]
  const all = [...plain, ...weighted].filter(hasRows)

  test('placeRows', () => {
    for (const slice of all)
      expectNear((backend) =>
        placementsOf(slice, swept(backend, slice), backend, new Float64Array(slice.keys.length)),
      )
  })

  test('sumPlacements', () => {
    for (const slice of all) expectNear((backend) => sumsOver(delong(0), backend, slice))
  })

  test.each(SCALES)('sumLosses, on the scale %j', (scale) => {
    for (const slice of all) expectNear((backend) => sumsOver(losses(scale), backend, slice))
  })

  test.each(SCALES)('writeLogits and sumFit, on the scale %j', (scale) => {
    const plan = { ...scale, centre: 0.5, negativeScale: 2, line: { offset: -0.3, slope: 1.2 } }
    for (const slice of all)
      expectNear((backend) =>
        withStore(backend, slice, (task) => runNow(fitting.run({ ...task, plan }))),
      )
  })

  test.each([1, 3, 40])('deal and placeInCells, with %i cells', (count) => {
    for (const slice of slices(score, false, count).filter(hasRows))
      expectSame((backend) => {
        const [cells] = slice.riders ?? []
        const above = emptyCellTallies(count, ['keys'])
        above.rows.set(above.rows.map((_, entry) => entry % 5))
        backend.partition(slice, NO_CUTS)
        backend.sort(cells.length)
        const dealer = new Dealer(backend)
        const { points, firsts, lasts } = dealer.deal(slice, cells, above)
        const blocks = Array.from(firsts, (first, cell) =>
          [points.thresholds, points.tp, points.fp].map((values) =>
            values.slice(first, lasts[cell] + 1),
          ),
        )
        const placements = new Float64Array(cells.length)
        return [blocks, above, dealer.placementsOf(slice, cells, points, placements).slice()]
      })
  })
})

test.each([1, 3, 40])('tallyCells, with %i cells', (count) => {
  for (const { negatives, riders: [cells] = [] } of slices(SCORES.equal, false, count))
    expectSame((backend) =>
      countCells(backend, cells, negatives, new Float64Array(2 * count).fill(7)),
    )
})

test.each([false, true])('sumByCode, where weights are %s', (weighted) => {
  for (const slice of slices(SCORES.distinct, weighted, 5))
    expectNear(({ study }) => {
      const sums = new Sums(new Float64Array(2))
      const statistic = oneVersusOne(0, 5, Float64Array.of(1, 2, 3, 5, 7))
      const placements = () => Float64Array.from(slice.keys)
      statistic.addRows?.({ slice, study, placements, sumsOf: () => sums })
      return [sums.get(0)]
    })
})

test.each([2, 3, 7])('spreadPlacements, with %i models', (models) => {
  const { below, column } = draws(models)
  const pairs = Array.from({ length: models - 1 }, (_, model): [number, number] => [model + 1, 0])
  for (const { classes } of slices(SCORES.equal).filter(hasRows)) {
    const count = classes.length
    const rows = {
      classes: Uint8Array.from({ length: models * count }, (_, at) => classes[at % count]),
      keys: column(models * count, (at) => 2 ** 33 + (at % count)),
      riders: [column(models * count, (at) => below(2 ** 34) * models + Math.floor(at / count))],
    }
    const plan = { models, pairs, cells: 1 }
    expectSame((backend) =>
      withStore(backend, rows, (task) => runNow(pairing.run({ ...task, plan }))),
    )
  }
})

test.each([1, 4, 2 ** 40])('numberKeys, with up to %i names and a missing one', (names) => {
  for (const slice of slices(({ below }) => (below(9) ? below(names) : NaN)).filter(hasRows)) {
    const rows = { ...slice, ...keysOfNumbers(slice.keys, new Float64Array(slice.keys.length)) }
    expectSame((backend) =>
      withStore(backend, rows, ({ workspace, stored, span }) =>
        [...walkGroups(workspace, stored, span)].flatMap((groups) => {
          if (!groups) return []
          const { count, names, negatives, positives, members } = groups
          const columns = [names.keys, negatives, positives, count > 1 ? members : []]
          return columns.map((values) => Array.from(values ?? []))
        }),
      ),
    )
  }
})

const ODD_VALUES = [
  ...[0, 2 ** 16 - 1, 2 ** 16, 2 ** 31, 2 ** 32 - 1, 2 ** 32, 2 ** 52, -1, -0],
  ...[0.5, 0.1, 1e-45, 2 ** -149, 1e39, Infinity, -Infinity, NaN],
]

test.each(ODD_VALUES)('narrowing keeps every value of a column that has %d', (odd) => {
  const { below, column } = draws(2)
  for (const rows of [4103, 4096, 4097, 4098])
    for (const place of [0, rows - 1]) {
      const keys = column(rows, (row) => (row === place ? odd : below(1000)))
      const [found, expected] = [wasm, js].map((backend) => {
        backend.columns.keys.fill(0.1, rows, rows + 8).set(keys)
        return narrowedColumn(backend, backend.columns.keys.subarray(0, rows))
      })
      expect(found.constructor).toBe(expected.constructor)
      expect(keys.findIndex((key, row) => !Object.is(key, found[row]))).toBe(-1)
    }
})

test.each([false, true])('addStandings, where scores are probabilities: %s', (addUp) => {
  const { below, column, pick } = draws(3)
  const design = { settings: {}, divisions: [1] } as Design
  for (const rows of LENGTHS) {
    const values = addUp ? [0, 0.25, 0.5] : [-Infinity, -1, -0, 0, 0.5, 0.5, 1, Infinity]
    const scores = [0, 1, 2].map(() => column(rows, () => pick(values)))
    if (addUp) scores[2] = column(rows, (row) => 1 - scores[0][row] - scores[1][row])
    const labels = Int32Array.from({ length: rows }, () => below(3))
    const weights = column(rows, () => below(4))
    expectSame((backend) => {
      const counter = new ClassCounter(design, backend)
      counter.add({ scores, labels, weights, classes: new Uint8Array(rows) } as Frame)
      return counter.counts
    })
  }
})

test.each([
  ['no bounds', []],
  ['repeated and infinite bounds', [-Infinity, -1, 0, 0, 0.5, Infinity]],
  ['255 bounds', Array.from({ length: 255 }, (_, at) => at / 128 - 1)],
])('binValues, with %s', (_, bounds) => {
  const { column, pick, random } = draws(4)
  const bins = Array.from({ length: bounds.length + 1 }, (_, at) => 255 - at)
  for (const rows of LENGTHS) {
    const values = column(rows, () => pick([NaN, -Infinity, Infinity, -0, pick(bounds), random()]))
    for (const given of [values, Float32Array.from(values)])
      expectSame((backend) => binnerOf(backend, { bounds, bins })(given, new Uint8Array(rows + 1)))
  }
})

test.each([false, true])('addToTable, where weights are %s', (weighted) => {
  const { below } = draws(5)
  for (const { keys, weights } of slices(SCORES.equal, weighted)) {
    const [first, second, slots] = [256, 2, 3].map((limit) =>
      Uint8Array.from(keys, () => below(limit)),
    )
    expectSame((backend) => {
      const table = new Float64Array(256 * 6).fill(2)
      const binned = [
        { bins: first, stride: 6 },
        { bins: second, stride: 3 },
      ] as const
      addToTable(backend, table, ...binned, slots, weights)
      return table
    })
  }
})

describe('the decoder gives up on exactly what its twin refuses', () => {
  const decoder = createWasmDecoder()
  const { below } = draws(6)
  const withDamage = (bytes: Uint8Array) => [
    bytes,
    bytes.subarray(0, -1),
    ...Array.from({ length: 8 }, () => mutated(bytes, below)),
  ]

  function unlessRefused<Result>(decode: () => Result): Result | undefined {
    try {
      return decode()
    } catch (error) {
      expect(String(error)).toMatch(/damaged|RangeError/)
      return undefined
    }
  }

  /** Repeated and bit-packed runs, which hold at least `count` values below `limit`. */
  function runsOf(count: number, width: number, limit: number): Uint8Array {
    const bytes: number[] = []
    for (let filled = 0; filled < count; ) {
      const isPacked = below(2)
      const size = 1 + below(isPacked ? 3 : 40)
      let bits = 0n
      for (let at = 0; at < (isPacked ? 8 * size : 1); at++)
        bits |= BigInt(below(limit)) << BigInt(at * width)
      bytes.push(2 * size + isPacked)
      for (let at = 0; at < (isPacked ? size * width : width / 8); at++)
        bytes.push(Number((bits >> BigInt(8 * at)) & 255n))
      filled += isPacked ? 8 * size : size
    }
    return Uint8Array.from(bytes)
  }

  test.each([1, 2, 3, 7, 8, 9, 16, 17, 25, 26, 31, 32])('readRuns, of %i bits', (width) => {
    const limit = Math.min(2 ** 31 - 1, width > 2 ? 2 ** width - 1 : 2 ** width)
    for (const Codes of width < 8 ? [Int8Array, Int32Array] : [Int32Array])
      for (const count of [301, ...LENGTHS.slice(1)]) {
        const runs = runsOf(count, width, limit)
        expect(decoder.readRuns(runs, width, limit, new Codes(count))).toBe(true)
        for (const bytes of withDamage(runs)) {
          const [into, page] = [new Codes(count), Uint8Array.of(width, ...bytes)]
          expect(decoder.readRuns(bytes, width, limit, into) ? into : undefined).toEqual(
            unlessRefused(() => readIndices({ encoding: 'RLE' }, page, limit, new Codes(count))),
          )
        }
      }
  })

  // A short period makes repeats that overlap themselves, and a long one makes long literals.
  // Random bytes later on cut the repeats to every length.
  test.each([1, 3, 7, 8, 9, 70, 300])('expandSnappy, of bytes that repeat every %i', (period) => {
    const pattern = Array.from({ length: period }, () => below(256))
    for (const length of LENGTHS) {
      const plain = Uint8Array.from({ length }, (_, at) =>
        at > 900 && !below(9) ? below(256) : pattern[at % period],
      )
      const packed = compress(plain)
      const start = length < 128 ? 1 : 2
      expect(decoder.expandSnappy(packed.subarray(start), length)).toEqual(plain)
      for (const tags of withDamage(packed.subarray(start))) {
        const page = Uint8Array.of(...packed.subarray(0, start), ...tags)
        expect(decoder.expandSnappy(tags, length)).toEqual(
          unlessRefused(() => snappyFor('js')(page, length)),
        )
      }
    }
  })
})
