// A table that a program holds: row objects, an object of columns, or an Arrow table.

import type { Engine } from '../engine/ranges.js'
import { RocsweepError } from '../errors.js'
import { isList } from '../input/options.js'
import type { ArrowVector } from '../input/vector-types.js'
import { valuesOf } from '../input/vectors.js'
import type { Settings } from '../options/settings.js'
import type { TableOptions } from '../options/types.js'
import { notationsByIndex } from '../read/cells.js'
import { columnarBatch } from '../read/columnar.js'
import { MAX_COLUMNS, MAX_NESTING } from '../read/limits.js'
import { writtenNames } from '../read/names.js'
import { timestampText } from '../read/spelling.js'
import type { Batch, ColumnRef } from '../read/table.js'
import { joinScans, Scan } from '../study/scan.js'
import { counted, described, grouped, quoted } from '../text.js'
import type { Header } from './column-finder.js'
import { columnsOf, namedColumns } from './columns.js'
import { Extractor } from './extract.js'
import type { Hints } from './extraction.js'
import { extractionOf } from './extraction.js'
import { ScanLog } from './scan-log.js'
import { listedIn, type ScannedTable, scannedOf, setupOf } from './scanned.js'

type GivenColumn = ArrayLike<unknown> | ArrowVector

/** A table of apache-arrow or flechette. */
interface ArrowTable {
  schema: { fields: { name: string; type: { typeId: number; timezone?: string | null } }[] }
  getChild(name: never): unknown
}

export type TableData = readonly object[] | Readonly<Record<string, GivenColumn>> | ArrowTable

const BATCH_ROWS = 1 << 16
/** Arrow's type ids. Both libraries give these types' values in milliseconds. */
const [ARROW_DATE, ARROW_TIMESTAMP] = [8, 10]

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !isList(value) && !(value instanceof Date)

function arrowColumns(table: ArrowTable): [string, () => ArrayLike<unknown>][] {
  return table.schema.fields.map(({ name, type: { typeId, timezone } }) => [
    name,
    () => {
      const values = valuesOf<unknown>(table.getChild(name as never) as ArrowVector)
      if (typeId !== ARROW_DATE && typeId !== ARROW_TIMESTAMP) return values
      return Array.from(values, (time) => {
        if (time === null) return null
        return timezone
          ? new Date(Number(time))
          : timestampText(BigInt(Math.floor(Number(time))), 'ms')
      })
    },
  ])
}

function ownColumnsOf(data: TableData): {
  rows: number
  columns: [string, () => ArrayLike<unknown>][]
} {
  const refuse = (problem: string) =>
    new RocsweepError(
      'INVALID_INPUT',
      `${problem} Give an array of row objects, an object of columns, or an Arrow table.`,
    )
  if (Array.isArray(data)) {
    const odd = data.findIndex((row) => !isRecord(row))
    if (odd >= 0) throw refuse(`The row at index ${odd} is ${described(data[odd])}.`)
    const names = new Set<string>()
    for (const row of data) for (const name of Object.keys(row)) names.add(name)
    return {
      rows: data.length,
      columns: Array.from(names, (name) => [
        name,
        () => data.map((row) => (Object.hasOwn(row, name) ? row[name] : null)),
      ]),
    }
  }
  if (!isRecord(data)) throw refuse(`The table is ${described(data)}.`)
  if (typeof data.getChild === 'function')
    return { rows: Object(data).numRows, columns: arrowColumns(data as unknown as ArrowTable) }
  const entries = Object.entries(data) as [string, GivenColumn][]
  for (const [name, column] of entries) {
    if (!isList(column)) throw refuse(`The column ${quoted(name)} is ${described(column)}.`)
    if (column.length === entries[0][1].length) continue
    const message = `${quoted(entries[0][0])} has ${counted(entries[0][1].length, 'value')}, but ${quoted(name)} has ${grouped(column.length)}. Each column needs one for every row.`
    throw new RocsweepError('LENGTH_MISMATCH', message)
  }
  return {
    rows: entries[0]?.[1].length ?? 0,
    columns: entries.map(([name, column]) => [name, () => valuesOf(column)]),
  }
}

/** Null where the path leads nowhere. */
function valueAlong(value: unknown, steps: string[]): unknown {
  return steps.reduce((outer, step) => {
    if (isList(outer)) return valuesOf<unknown>(outer)[+step] ?? null
    return isRecord(outer) ? (outer[step] ?? null) : null
  }, value)
}

/** Gives a column's values as the readers of files do. */
function plainValues(values: ArrayLike<unknown>): ArrayLike<unknown> {
  if (!Array.isArray(values) || values.every((value) => typeof value !== 'object' || !value))
    return values
  return values.map((value) => {
    if (value instanceof Date) return Number.isNaN(+value) ? null : value.toISOString()
    return isList(value) ? valuesOf<unknown>(value) : value
  })
}

export interface MemoryTable extends Header {
  rows: number
  batches(needed: readonly ColumnRef[]): Iterable<Batch>
}

/** Fields of nested records are offered only if the options name them. */
export function memoryTable(name: string, data: TableData, options: TableOptions): MemoryTable {
  const { rows, columns } = ownColumnsOf(data)
  if (rows === 0) throw new RocsweepError('EMPTY_INPUT', `There are no rows in ${name}.`)
  if (columns.length > MAX_COLUMNS)
    throw new RocsweepError(
      'LIMIT_EXCEEDED',
      `A table may have at most ${grouped(MAX_COLUMNS)} columns.`,
    )
  const names = columns.map(([name]) => name)
  const fields = [...new Set(writtenNames(namedColumns(options)))].flatMap(
    (name): typeof columns => {
      const [outer, read] =
        columns.find(([own]) => name.startsWith(`${own}.`) || name.startsWith(`${own}[`)) ?? []
      if (!read || names.includes(name)) return []
      const steps =
        name
          .slice(outer?.length)
          .match(/[^.[\]]+/g)
          ?.slice(0, MAX_NESTING) ?? []
      const values = Array.from(read(), (value) => valueAlong(value, steps))
      return values.some((value) => value !== null) ? [[name, () => values]] : []
    },
  )
  const all = [...columns, ...fields]
  return {
    name,
    rows,
    columns: names,
    ownColumns: names,
    fields: fields.map(([name]) => name),
    compound: [],
    varying: new Set(),
    headerDoubt: undefined,
    *batches(needed) {
      const values: ArrayLike<unknown>[] = []
      for (const { index } of needed) values[index] ??= plainValues(all[index][1]())
      const notations = notationsByIndex(
        needed,
        rows,
        (row, index) => values[index][row],
        options.decimal,
      )
      for (let start = 0; start < rows; start += BATCH_ROWS) {
        const end = Math.min(rows, start + BATCH_ROWS)
        yield columnarBatch(
          end - start,
          (index) => (values[index] as unknown[]).slice(start, end),
          notations,
        )
      }
    },
  }
}

export function scanMemory(
  engine: Engine,
  table: MemoryTable,
  options: TableOptions,
  asked: Settings,
  hints: Hints = {},
): ScannedTable {
  const warnings: string[] = []
  const extraction = extractionOf(table, options, asked, {
    ...hints,
    warn: (warning) => warnings.push(warning),
  })
  const { selection } = extraction
  const setup = setupOf(extraction, options, asked, table.rows)
  const batches = [...table.batches(columnsOf(selection))]
  setup.listed = batches[0] && listedIn(batches[0], extraction, setup)
  const [scan, log] = [new Scan(engine, setup), new ScanLog(extraction)]
  const release = () => scan.workspace.release()
  try {
    const [extractor, position] = [
      new Extractor(extraction, scan),
      { file: table.name, unit: 'row' as const, next: 1 },
    ]
    for (const [number, batch] of batches.entries())
      log.enter(position, extractor.extract(batch, number))
    if (log.droppedClass !== undefined && hints.otherClass === undefined) {
      release()
      return scanMemory(engine, table, options, asked, { ...hints, otherClass: log.droppedClass })
    }
    const scanned = scannedOf(table, selection, {
      ...joinScans([scan.finish()]),
      setup,
      log,
      release,
    })
    return { ...scanned, warnings: [...warnings, ...scanned.warnings] }
  } catch (error) {
    release()
    throw error
  }
}
