// Finds the table in one JSON value: records, columns, or any of pandas' orients.

import { counted, quoted } from '../../text.js'
import { checkColumnCount, fileError } from '../faults.js'
import { matcherOf } from '../names.js'
import { type Table, unnamedColumns } from '../table.js'
import { cellAt, Paths } from './fields.js'
import { cellOf, type Json, type JsonObject } from './parse.js'

const LABEL_KEY = /^(?:label|y_?true|target|y)$/i
/** Cells that are searched for fields. An object of sparse columns can stand for billions. */
const MAX_SEARCHED = 1 << 22

const isObject = (value: Json | undefined): value is JsonObject => value instanceof Map
const isScalar = (value: Json) => typeof value !== 'object' || value === null

interface Cells extends Pick<Table, 'columns' | 'fields' | 'omitsNulls'> {
  rows: number
  cell(row: number, column: number): unknown
  /**
   * The rows, where they are objects. They may be sparse, so they are quicker to search than cells.
   */
  records?: JsonObject[]
}

function keysOf(objects: JsonObject[]): string[] {
  const keys = new Set<string>()
  for (const object of objects) for (const key of object.keys()) keys.add(key)
  return [...keys]
}

function fromRows(rows: Json[], file: string, names?: string[]): Cells {
  function refuse(row: number, wanted: string) {
    const problem = `expected ${wanted}, like the other rows. Correct this row, or remove it.`
    return fileError('MALFORMED_FILE', file, problem, { row: row + 1 })
  }
  const [first] = rows
  if (isObject(first)) {
    const odd = rows.findIndex((row) => !isObject(row))
    if (!rows.every(isObject)) throw refuse(odd, 'an object')
    const columns = keysOf(rows)
    return {
      columns,
      rows: rows.length,
      records: rows,
      cell: (row, column) => rows[row].get(columns[column]),
    }
  }
  if (Array.isArray(first)) {
    const columns = names ?? unnamedColumns(first.length)
    const odd = rows.findIndex((row) => !Array.isArray(row) || row.length !== columns.length)
    if (odd >= 0) throw refuse(odd, `an array of ${counted(columns.length, 'value')}`)
    return {
      columns,
      rows: rows.length,
      cell: (row, column) => (rows[row] as Json[])[column],
    }
  }
  const columns = names ?? unnamedColumns(Math.min(1, rows.length))
  if (columns.length > 1 && rows.length > 0) throw refuse(0, 'an array')
  return { columns, rows: rows.length, cell: (row) => rows[row] }
}

/** Arrays that the user did not name, and of another length than those named, are not columns. */
function fromArrays(
  arrays: [string, Json[]][],
  file: string,
  isNamed: (key: string) => boolean,
): Cells {
  const named = arrays.filter(([key]) => isNamed(key))
  const judged = named.length > 0 ? named : arrays
  const [firstKey, { length }] = judged[0]
  const odd = judged.find(([, values]) => values.length !== length)
  if (odd) {
    const problem = `${quoted(firstKey)} has ${counted(length, 'value')}, but ${quoted(odd[0])} has ${odd[1].length}. Each column needs one for every row.`
    throw fileError('MALFORMED_FILE', file, problem)
  }
  const kept = arrays.filter(([, values]) => values.length === length)
  return {
    columns: kept.map(([key]) => key),
    rows: length,
    cell: (row, column) => kept[column][1][row],
  }
}

/** pandas writes {column: {index: value}} by default, and {index: {column: value}} on request. */
function fromObjects(outer: JsonObject, file: string, isNamed: (key: string) => boolean): Cells {
  const columns = [...outer.keys()]
  const objects = [...outer.values()] as JsonObject[]
  const index = keysOf(objects)
  const areNumbers = (keys: string[]) => keys.every((key) => /^\d+$/.test(key))
  const namesColumns = (key: string) => isNamed(key) || LABEL_KEY.test(key)
  const isByRow =
    !columns.some(namesColumns) &&
    (index.some(namesColumns) || (areNumbers(columns) && !areNumbers(index)))
  if (isByRow) return fromRows(objects, file)
  return {
    columns,
    rows: index.length,
    cell: (row, column) => objects[column].get(index[row]),
  }
}

function fromObject(object: JsonObject, file: string, named: readonly string[]): Cells {
  const isNamed = matcherOf(named)
  const entries = [...object]
  const [columns, data] = [object.get('columns'), object.get('data')]
  if (Array.isArray(columns) && Array.isArray(data) && columns.every(isScalar)) {
    return fromRows(data, file, columns.map(String))
  }
  // A JSON Lines file may have only one line.
  const isNested =
    named.some((name) => name.includes('.')) &&
    new Paths(named).add(object).names('fields').some(isNamed)
  if (isNested) return fromRows([object], file)
  if (entries.every(([, value]) => isObject(value))) return fromObjects(object, file, isNamed)

  const arrays = entries.filter((entry): entry is [string, Json[]] => Array.isArray(entry[1]))
  const isRecord = entries.some(
    ([key, value]) => isScalar(value) && (isNamed(key) || LABEL_KEY.test(key)),
  )
  if (isRecord || arrays.length === 0) {
    const isSeries = entries.length > 2 && entries.every(([key]) => /^\d+$/.test(key))
    return fromRows(isSeries ? [...object.values()] : [object], file)
  }
  const lists = arrays.filter(([, values]) => isObject(values[0]))
  const wrapsRecords =
    lists.length === 1 && !arrays.some(([key]) => isNamed(key) || LABEL_KEY.test(key))
  return wrapsRecords ? fromRows(lists[0][1], file) : fromArrays(arrays, file, isNamed)
}

export function cellsOfDocument(value: Json, file: string, named: readonly string[]): Cells {
  const { records, ...cells } = isObject(value)
    ? fromObject(value, file, named)
    : fromRows(Array.isArray(value) ? value : [value], file)
  const { columns, cell } = cells
  checkColumnCount(columns.length, file)
  const paths = new Paths(named)
  for (const column of columns) paths.set(column, [column])
  for (const record of records ?? []) paths.add(record)
  for (let row = 0; !records && row < Math.min(cells.rows, MAX_SEARCHED / columns.length); row++) {
    for (const [index, column] of columns.entries()) paths.add(cell(row, index), [column])
  }
  const fields = paths.names('fields')
  const places = new Map(columns.map((name, index) => [name, index]))
  const cellOrField = (row: number, index: number) => {
    if (index < columns.length) return cell(row, index)
    const [column, ...keys] = paths.get(fields[index - columns.length]) ?? []
    return cellAt(cell(row, places.get(`${column}`) ?? 0), keys)
  }
  return {
    ...cells,
    fields,
    omitsNulls: !!records,
    cell: (row, index) => cellOf(cellOrField(row, index)),
  }
}
