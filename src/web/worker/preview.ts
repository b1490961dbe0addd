import { RocsweepError } from '../../errors.js'
import { type Batch, type FormatOptions, RowFault } from '../../read/table.js'
import { usualColumns } from '../../table/column-finder.js'
import { mapped } from '../../table/column-map.js'
import type { Dataset } from '../../table/dataset.js'
import type { FileHost } from '../../table/host.js'
import type { Files } from '../../table/input.js'
import { withOpened } from '../../table/opening.js'
import type { Preview } from '../protocol.js'

const SHOWN_ROWS = 6
const SHOWN_VALUES = 100
const SHOWN_COLUMNS = 500
const MAX_ELEMENTS = 100

interface ColumnStart {
  cells: string[]
  values: string[]
  length: number
}

function unlessUnreadable<Result>(read: () => Result): Result | undefined {
  try {
    return read()
  } catch (error) {
    if (error instanceof RowFault || error instanceof RocsweepError) return undefined
    throw error
  }
}

/** No reader tells a vector's length, so its elements are read until one is refused. */
function vectorRows(batch: Batch, index: number): number[][] {
  const elements: number[][] = []
  for (let element = 0; element < MAX_ELEMENTS; element++) {
    const numbers = unlessUnreadable(() => batch.numbers({ index, element }))
    if (!numbers?.some((number) => !Number.isNaN(number))) break
    elements.push([...numbers.subarray(0, Math.min(SHOWN_ROWS, batch.rows))])
  }
  return elements[0]?.map((_, row) => elements.map((numbers) => numbers[row])) ?? []
}

function startOf(batch: Batch, index: number): ColumnStart {
  const { codes = [], values = [] } = unlessUnreadable(() => batch.texts({ index })) ?? {}
  const cells = Array.from(
    { length: Math.min(SHOWN_ROWS, batch.rows) },
    (_, row) => values[codes[row]] ?? '',
  )
  const distinct = values.slice(0, SHOWN_VALUES).filter((value) => value !== null)
  const vectors = cells.every((cell) => /^($|[[({])/.test(cell)) ? vectorRows(batch, index) : []
  if (vectors.length === 0) return { cells, values: distinct, length: 0 }
  const rounded = (number: number) => Number(number.toPrecision(3))
  return {
    cells: vectors.map((vector) => `[${vector.map(rounded).join(', ')}]`),
    values: [],
    length: vectors[0].length,
  }
}

async function startsOf(
  dataset: Dataset,
  count: number,
): Promise<{ starts: ColumnStart[]; fault?: string }> {
  const wanted = Array.from({ length: count }, (_, index) => ({ index }))
  for await (const { piece, map } of dataset.pieces(wanted)) {
    const batch = mapped(await piece.load(), map)
    if (batch.rows > 0) return { starts: wanted.map(({ index }) => startOf(batch, index)) }
    if (batch.fault) return { starts: [], fault: batch.fault.message }
  }
  return { starts: [] }
}

function previewOfFirst(
  count: number,
  { parts }: Files,
  format: FormatOptions,
  host: FileHost,
): Promise<Preview> {
  return withOpened({ parts }, format, host, async ({ dataset }) => {
    const { columns, fields } = dataset
    const { starts, fault } = await startsOf(
      dataset,
      Math.min(count, columns.length + fields.length),
    )
    const shown = starts.slice(0, columns.length)
    return {
      columns,
      fields,
      fault,
      lengths: starts.map(({ length }) => length),
      rows: shown[0]?.cells.map((_, row) => shown.map(({ cells }) => cells[row])) ?? [],
      values: starts.map(({ values }) => values),
      usual: { label: usualColumns(columns, 'label'), score: usualColumns(columns, 'score') },
    }
  })
}

export function previewOf(files: Files, options: FormatOptions, host: FileHost): Promise<Preview> {
  const { sheet, header, skip, delimiter, decimal } = options
  const format = { sheet, header, skip, delimiter, decimal }
  // The fault may lie in a column that will not be used. If it is the file's, reading none fails too.
  return previewOfFirst(SHOWN_COLUMNS, files, format, host).catch(async (error: Error) => ({
    ...(await previewOfFirst(0, files, format, host)),
    fault: error.message,
  }))
}
