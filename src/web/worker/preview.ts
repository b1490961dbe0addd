import { RocsweepError } from '../../errors.js'
import { type Coded, type FormatOptions, RowFault } from '../../read/table.js'
import { usualColumns } from '../../table/column-finder.js'
import { mapped } from '../../table/column-map.js'
import type { Dataset } from '../../table/dataset.js'
import type { FileHost } from '../../table/host.js'
import type { Files } from '../../table/input.js'
import { withOpened } from '../../table/opening.js'
import type { Preview } from '../protocol.js'

const SHOWN_ROWS = 6
const SHOWN_VALUES = 30
const SHOWN_COLUMNS = 200

/** The start of each column. One that has no text form, such as a vector, is left blank. */
async function firstValues(
  dataset: Dataset,
  indices: number[],
): Promise<{ cells: string[]; values: string[] }[]> {
  for await (const { piece, map } of dataset.pieces(indices.map((index) => ({ index })))) {
    const batch = mapped(await piece.load(), map)
    if (batch.rows === 0) continue
    return indices.map((index) => {
      const { codes, values } = textsOrBlank(() => batch.texts({ index }))
      const cells = Array.from(
        { length: Math.min(SHOWN_ROWS, batch.rows) },
        (_, row) => values[codes[row]] ?? '',
      )
      return { cells, values: values.slice(0, SHOWN_VALUES).filter((value) => value !== null) }
    })
  }
  return []
}

function textsOrBlank(read: () => Coded): Coded {
  try {
    return read()
  } catch (error) {
    if (error instanceof RowFault || error instanceof RocsweepError)
      return { codes: [], values: [] }
    throw error
  }
}

export function previewOf(
  { parts }: Files,
  options: FormatOptions,
  host: FileHost,
): Promise<Preview> {
  const { sheet, header, skip, delimiter, decimal } = options
  const format = { sheet, header, skip, delimiter, decimal }
  return withOpened({ parts }, format, host, async ({ dataset }) => {
    const { columns } = dataset
    // Reading every column can fail where reading the chosen ones would not.
    const starts = await firstValues(dataset, [...columns.keys()].slice(0, SHOWN_COLUMNS)).catch(
      () => [],
    )
    return {
      format,
      columns,
      rows: starts[0]?.cells.map((_, row) => starts.map(({ cells }) => cells[row])) ?? [],
      values: starts.map(({ values }) => values),
      usual: { label: usualColumns(columns, 'label'), score: usualColumns(columns, 'score') },
    }
  })
}
