// The slicings of --by: from the user's text to columns, and from a batch to each row's coded
// group.

import type { Setup } from '../analyses/analysis.js'
import type { Facet, Slicing } from '../analyses/groups/slicing.js'
import { bandCode, codedName, periodCode } from '../analyses/groups/slicing.js'
import { RocsweepError } from '../errors.js'
import { parseDecimal } from '../input/decimal.js'
import { plainNames } from '../input/dictionary.js'
import { invalidOption } from '../input/options.js'
import { MS_PER_DAY, MS_PER_HOUR, PERIOD_NAMES, PERIODS, periodsIn } from '../input/periods.js'
import { offsetAt } from '../input/time-zone.js'
import { spell } from '../option-names.js'
import type { Settings } from '../options/settings.js'
import { type Batch, type Coded, RowFault } from '../read/table.js'
import { quoted } from '../text.js'
import type { Column, ColumnFinder } from './column-finder.js'
import { numbersIn, timesIn } from './measures.js'

const MAX_FACETS = 8
const MAX_EDGES = 1000
const MAX_QUANTILES = 100
const QUANTILES = /^(.+):\s*q(\d+)\s*$/is
/** The years 0 and 10000. */
const TIMES = { least: -719_528 * MS_PER_DAY, most: 2_932_897 * MS_PER_DAY }

interface TableFacet extends Facet {
  column: Column
  /** What was written after the colon, where that is not the edges. */
  cut?: string
}

export interface TableSlicing extends Slicing {
  facets: TableFacet[]
}

/** A plus sign after a colon, a comma or a number's `e` belongs to an edge. */
const CROSSING = /(?<![:,]|[:,]-?[\d.]+e)\+/i

/** The columns' names, as far as the text alone can tell. */
export const namesInSlicing = (text: string) =>
  text.split(CROSSING).map((facet) => facet.replace(/:(?:[a-z]+\d*|[-+\d.,e]+)$/i, ''))

/** The facets that ask for bands of equal size, as far as the text alone can tell. */
export function quantileFacetsIn(slicings: readonly string[]) {
  const facets = new Set(slicings.flatMap((text) => text.split(CROSSING)))
  return [...facets].flatMap((facet) => {
    const [, name, count] = QUANTILES.exec(facet) ?? []
    return +count >= 2 && +count <= MAX_QUANTILES ? { facet, name, count: +count } : []
  })
}

function parseFacet(text: string, finder: ColumnFinder, bands: Settings['bands']): TableFacet {
  const [, name, cut] = /^(.+):([^:]*)$/s.exec(text) ?? []
  if (finder.has(text) || name === undefined) return { column: finder.find(text, 'by') }
  const column = finder.find(name, 'by')
  const period = PERIOD_NAMES.find((each) => each === cut.trim().toLowerCase())
  if (period) return { column, period }
  if (bands && Object.hasOwn(bands, text))
    return { column, edges: bands[text], cut: cut.trim().toLowerCase() }
  const edges = cut.split(',').map((edge) => parseDecimal(edge) ?? NaN)
  const ascends = edges.every((edge, at) => Number.isFinite(edge) && !(edge <= edges[at - 1]))
  if (ascends && edges.length <= MAX_EDGES) return { column, edges }
  throw invalidOption(
    `${spell('by', quoted(text))}: after the colon, give ${PERIOD_NAMES.join(', ')}, q2 to q${MAX_QUANTILES} for bands of equal size, or up to ${MAX_EDGES} ascending edges such as 20,100,500.`,
    'by',
  )
}

export function parseSlicing(
  text: string,
  finder: ColumnFinder,
  bands?: Settings['bands'],
): TableSlicing {
  const pieces = finder.has(text) ? [text] : text.split(CROSSING)
  if (pieces.length > 4 * MAX_FACETS) pieces.splice(0, Infinity, text)
  const facets: TableFacet[] = []
  for (let start = 0; start < pieces.length; ) {
    // A column's own name may hold a plus sign.
    const joined = (end: number) => pieces.slice(start, end).join('+')
    let end = pieces.length
    while (
      end > start + 1 &&
      !finder.has(joined(end)) &&
      !finder.has(joined(end).replace(/:[^:+]*$/, ''))
    )
      end--
    facets.push(parseFacet(joined(end), finder, bands))
    start = end
  }
  if (facets.length > MAX_FACETS)
    throw invalidOption(
      `${spell('by')} can cross at most ${MAX_FACETS} columns. Repeat it for separate slicings.`,
      'by',
    )
  const names = facets.map(({ column, period, edges, cut = period ?? edges?.join() }) =>
    cut ? `${column.name}:${cut}` : column.name,
  )
  return { by: names.join('+'), facets }
}

/** A reference is sliced by the same columns, but not by period: all its rows are earlier ones. */
export function referenceSlicings(
  texts: readonly string[],
  finder: ColumnFinder,
  bands: Settings['bands'],
) {
  const by: TableSlicing[] = []
  const isPeriod = (facet: string) => !finder.has(facet) && periodsIn(facet).length > 0
  const slicingPlaces = texts.map((text): NonNullable<Setup['slicingPlaces']>[number] => {
    const facets = text.split(CROSSING).filter((facet) => !isPeriod(facet))
    if (facets.length === 0) return 'periods'
    try {
      return by.push(parseSlicing(facets.join('+'), finder, bands)) - 1
    } catch (error) {
      if (error instanceof RocsweepError && error.code === 'UNKNOWN_COLUMN')
        return { lacks: error.column ?? text }
      throw error
    }
  })
  return { by, slicingPlaces }
}

function bandsIn(batch: Batch, column: Column, edges: number[]): Coded {
  const [values, asStored] = numbersIn(batch, column)
  const bounds = edges.map(asStored)
  const codes = new Int32Array(batch.rows)
  for (let row = 0; row < codes.length; row++) {
    let band = Number.isNaN(values[row]) ? bounds.length + 1 : 0
    while (band < bounds.length && values[row] >= bounds[band]) band++
    codes[row] = band
  }
  return { codes, values: [...[...edges, Infinity].map((_, band) => bandCode(band)), null] }
}

/** Numbers the distinct values of `valueAt`, and names each from its first row. */
function coded(
  rows: number,
  valueAt: (row: number) => number,
  nameAt: (row: number) => string | null,
): Coded {
  const known = new Map<number, number>()
  const codes = new Int32Array(rows)
  const values: (string | null)[] = []
  for (let row = 0; row < rows; row++) {
    const value = valueAt(row)
    let code = known.get(value)
    if (code === undefined) {
      code = values.push(nameAt(row)) - 1
      known.set(value, code)
    }
    codes[row] = code
  }
  return { codes, values }
}

/** Each row's value in one facet, in a new array of codes. May throw a RowFault. */
export function facetIn(batch: Batch, { column, edges, period }: TableFacet): Coded {
  if (edges) return bandsIn(batch, column, edges)
  if (!period) {
    const { codes, values, point } = batch.texts(column)
    return {
      codes: new Int32Array(codes).subarray(0, batch.rows),
      values: plainNames(values, point),
    }
  }
  const times = timesIn(batch, column, { period })
  const wallAt = (row: number) => times[row] + offsetAt(times[row], column.timeZone)
  const step = period === 'hour' ? MS_PER_HOUR : MS_PER_DAY
  return coded(
    batch.rows,
    (row) => Math.floor(wallAt(row) / step),
    (row) => {
      if (times[row] < TIMES.least || times[row] >= TIMES.most) {
        const problem = 'this time lies outside the years 0 to 9999. Check its unit.'
        throw new RowFault('INVALID_INPUT', row, problem)
      }
      return Number.isNaN(times[row]) ? null : periodCode(PERIODS[period].startOf(wallAt(row)))
    },
  )
}

/** The coded name of each row's group. */
export function crossed(facets: Coded[], rows: number): Coded {
  const nameAt = (row: number) => codedName(facets.map(({ codes, values }) => values[codes[row]]))
  return facets.reduce((left, { codes, values }, index) =>
    coded(
      rows,
      (row) => left.codes[row] * values.length + codes[row],
      index === facets.length - 1 ? nameAt : () => null,
    ),
  )
}
