// Cuts each searched column into a few bins, and lists the conditions that some of its bins make.

import type { Binning } from '../../engine/bins.js'
import { nextAbove } from '../../engine/cuts.js'
import { invalidOption } from '../../input/options.js'
import { PERIODS } from '../../input/periods.js'
import { LEAST_LEVEL_SHARE, type SearchedColumn, WORD_SCALE } from '../../input/searched.js'
import { instantOf, offsetAt } from '../../input/time-zone.js'
import { edgeRanges, roundEdges } from '../../metrics/edges.js'
import { spell } from '../../option-names.js'
import { quoted } from '../../text.js'
import { ID_NAME } from '../features/column-findings.js'
import type { BinnedColumn } from './passes.js'
import type { Seen } from './store.js'

/** Times get more bands, so that one day can stand out in a month. */
const BANDS = { numbers: 16, times: 32 }
const SLACK = 0.3
export const MAX_LEVELS = 60
/** In pairs, a range with two edges snaps to about this many bands, unless it is a single bin. */
const COARSE_BANDS = 8
const MISSING_BIN = 0

/** The bins from `start` up to, but not including, `end`. */
export interface Choice {
  start: number
  end: number
  /** The conditions, in the syntax of `--where`. */
  where: string[]
  isForPairs: boolean
}

export interface Axis {
  name: string
  /** The column's index in the store. */
  column: number
  binning: Binning
  bins: number
  choices: Choice[]
  isOrdered?: boolean
  /** Whether it has more than MAX_LEVELS common levels, so that some were left out. */
  isCut?: boolean
}

type Cut = Omit<Axis, 'name' | 'column'>

/** Quotes a value that `--where` would otherwise read as an operator or a list. */
const asWritten = (value: string) =>
  /^[<>="]|,/.test(value) ? `"${value.replaceAll('"', '""')}"` : value

function bandsOf(name: string, edges: [value: number, text: string][]): Cut {
  const bands = edges.length + 1
  const step = Math.ceil(bands / COARSE_BANDS)
  const choices: Choice[] = []
  for (let first = 0; first < bands; first++) {
    for (let last = first; last < bands; last++) {
      const [lower, upper] = [edges[first - 1], edges[last]]
      const where = [lower && `${name}>=${lower[1]}`, upper && `${name}<${upper[1]}`].filter(
        (each) => each !== undefined,
      )
      const isForPairs =
        where.length === 1 || first === last || (first % step === 0 && (last + 1) % step === 0)
      if (where.length > 0) choices.push({ start: first + 1, end: last + 2, where, isForPairs })
    }
  }
  const bounds = [-Infinity, ...edges.map(([value]) => value)]
  return {
    binning: { bounds, bins: [MISSING_BIN, ...bounds.map((_, band) => band + 1)] },
    bins: bands + 1,
    isOrdered: true,
    choices,
  }
}

/** The roundest time above `low` and up to `high`: the start of a year, or else a quarter, etc. */
function roundTime(low: number, high: number, timeZone?: string): [number, string] | [] {
  const wall = high + offsetAt(high, timeZone)
  const starts = [
    ...(['year', 'quarter', 'month', 'day', 'hour'] as const).map((period) =>
      PERIODS[period].startOf(wall),
    ),
    ...[60_000, 1000].map((step) => step * Math.floor(wall / step)),
  ]
  const start = starts.find((each) => instantOf(each, timeZone) > low)
  if (start === undefined) return []
  return [
    instantOf(start, timeZone),
    new Date(start).toISOString().replace(/(?:T00:00)?(?::00)?\.000Z$/, ''),
  ]
}

function levelsOf(name: string, sample: Float64Array, names: Map<number, string>): Cut {
  const counts = new Map<number, number>()
  for (const key of sample) if (names.has(key)) counts.set(key, (counts.get(key) ?? 0) + 1)
  const common = [...counts]
    .filter(([, count]) => count >= Math.max(5, LEAST_LEVEL_SHARE * sample.length))
    .sort((left, right) => right[1] - left[1] || left[0] - right[0])
  const keys = common
    .slice(0, MAX_LEVELS)
    .map(([key]) => key)
    .sort((left, right) => left - right)
  // The last bin is for the rare levels.
  const rare = keys.length + 1
  return {
    binning: {
      bounds: [-Infinity, ...keys.flatMap((key) => [key, nextAbove(key)])],
      bins: [MISSING_BIN, rare, ...keys.flatMap((_, level) => [level + 1, rare])],
    },
    bins: rare + 1,
    choices: keys.map((key, level) => ({
      start: level + 1,
      end: level + 2,
      where: [`${name}=${asWritten(`${names.get(key)}`)}`],
      isForPairs: true,
    })),
    isCut: common.length > MAX_LEVELS,
  }
}

function numbersRows(sorted: Float64Array, rows: number): boolean {
  const isDense = sorted[sorted.length - 1] - sorted[0] < 2 * rows
  return isDense && sorted.every((value, at) => Number.isInteger(value) && value !== sorted[at - 1])
}

function cutOf(
  { name, timeZone, isOptional }: SearchedColumn,
  seen: Seen,
  sample: Float64Array,
  rows: number,
): Cut | undefined {
  const { kinds, isFloat32, levels } = seen
  const sorted = sample.filter((value) => !Number.isNaN(value)).sort()
  if (isOptional && (ID_NAME.test(name) || (kinds.has('numbers') && numbersRows(sorted, rows))))
    return undefined
  if (kinds.has('times')) {
    const edges = edgeRanges(sorted, BANDS.times, 0.5).map(([low, high]) =>
      roundTime(low, high, timeZone),
    )
    const distinct = new Map(edges.filter((edge) => edge.length === 2))
    return kinds.size > 1
      ? undefined
      : bandsOf(
          name,
          [...distinct].sort(([left], [right]) => left - right),
        )
  }
  if (kinds.has('numbers') && !kinds.has('levels') && !kinds.has('mixed')) {
    const edges = roundEdges(sorted, BANDS.numbers, SLACK)
    return bandsOf(
      name,
      edges.map((edge) => [isFloat32 ? Math.fround(edge) : edge, String(edge)]),
    )
  }
  if (!kinds.has('numbers') && !kinds.has('mixed')) return levelsOf(name, sample, levels)
  // Numbers among words can be searched only as levels, since `--where` cannot compare them.
  const distinct = new Set(sorted.filter((value) => Math.abs(value) < WORD_SCALE))
  const numbers = Array.from(distinct, (value): [number, string] => [value, String(value)])
  if (distinct.size <= MAX_LEVELS) return levelsOf(name, sample, new Map([...numbers, ...levels]))
  if (isOptional) return undefined
  throw invalidOption(
    `${spell('find')} cannot search ${quoted(name)}, which has words among its numbers. If they mean missing, give them to ${spell('missing')}; otherwise leave the column out.`,
    'find',
    'missing',
  )
}

/** Undefined for a column of ids, of free text, or of one value. `rows` are all that were read. */
export function axisOf(
  searched: SearchedColumn,
  column: number,
  threads: Seen[],
  sample: Float64Array,
  rows: number,
): Axis | undefined {
  const seen: Seen = {
    kinds: new Set(threads.flatMap(({ kinds }) => [...kinds])),
    isFloat32: threads.some(({ isFloat32 }) => isFloat32),
    blanks: new Set(threads.flatMap(({ blanks }) => [...blanks])),
    levels: new Map(threads.flatMap(({ levels }) => [...levels])),
  }
  const { name } = searched
  const cut = cutOf(searched, seen, sample, rows)
  if (!cut) return undefined
  if (seen.blanks.size > 0) {
    const where = [`${name}=${[...seen.blanks].sort().map(asWritten).join()}`]
    cut.choices.push({ start: MISSING_BIN, end: MISSING_BIN + 1, where, isForPairs: true })
  }
  const isConstant = sample.every((value) => Object.is(value, sample[0]))
  return cut.choices.length > 0 && !isConstant ? { name, column, ...cut } : undefined
}

/**
 * A binning that puts the choice's rows in bin 1, and all others in bin 0. `margin` widens the
 * choice by that many bands on each side.
 */
export function marking(
  { column, binning: { bounds, bins }, isOrdered }: Axis,
  { start, end }: Choice,
  margin = 0,
): BinnedColumn {
  const reach = isOrdered && start !== MISSING_BIN ? margin : 0
  const marks = bins.map(
    (bin) => +(bin === MISSING_BIN ? start === bin : bin >= start - reach && bin < end + reach),
  )
  const changes = [...bounds.keys()].filter((at) => marks[at] !== marks[at + 1])
  return {
    column,
    binning: {
      bounds: changes.map((at) => bounds[at]),
      bins: [marks[0], ...changes.map((at) => marks[at + 1])],
    },
  }
}
