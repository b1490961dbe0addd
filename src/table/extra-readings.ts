// What a study reads besides the scan of its main table: first looks at that table, and other
// tables that may share its labels.

import type { RocsweepError } from '../errors.js'
import { invalidOption } from '../input/options.js'
import { spell } from '../option-names.js'
import type { Settings } from '../options/settings.js'
import type { TableOptions } from '../options/types.js'
import type { Scannable } from '../study/run.js'
import { ColumnFinder } from './column-finder.js'
import { canReadTwice } from './dataset.js'
import { extractionOf } from './extraction.js'
import { rowIdsIn } from './features.js'
import { fileTable } from './file-table.js'
import type { FileHost } from './host.js'
import { firstRowsOf } from './ingest.js'
import type { Files } from './input.js'
import { withOpened } from './opening.js'
import type { ScannedTable } from './scanned.js'

/** The columns of `--features all`. The training rows are scanned first, and need the same list. */
export function allFeaturesOf(
  files: Files,
  options: TableOptions,
  settings: Settings,
  host: FileHost,
): Promise<{ names: string[]; rowIds: string[] }> | undefined {
  if (!canReadTwice(files.parts)) {
    if (!settings.train) return undefined
    throw invalidOption(
      `${spell('features', 'all')} with ${spell('train')} opens the main table twice, so that cannot be a pipe. Name the columns, or save it to a file.`,
      'features',
      'train',
    )
  }
  const joined = files.labels && [...(options.multilabel ?? [''])]
  // Piped labels can be opened only once.
  const opened = canReadTwice(files.labels) ? files : { ...files, labels: undefined }
  return withOpened(opened, options, host, async ({ dataset, labels }) => {
    const hints = { joined, labelFile: labels?.dataset }
    const { features = [] } = extractionOf(dataset, options, settings, hints).selection
    const names = features.map(({ name }) => name)
    for await (const piece of dataset.pieces(features)) {
      const batch = await firstRowsOf(piece)
      if (batch.rows > 0) return { names, rowIds: rowIdsIn(batch, features) }
    }
    return { names, rowIds: [] }
  })
}

/**
 * The name of the joined label, if the scores have a column that could pass for it, such as a
 * predicted `class`. Other files of such scores must not take that column for their label.
 */
export async function labelToName(
  files: Files,
  options: TableOptions,
  host: FileHost,
): Promise<string | undefined> {
  const isGuessed = files.labels && !options.label && !options.multilabel
  if (!isGuessed || !canReadTwice(files.parts, files.labels)) return undefined
  return withOpened(files, options, host, async ({ dataset, labels }) =>
    new ColumnFinder(dataset).usualNames('label').length > 0 ? labels?.columns[0].name : undefined,
  )
}

/** Reads `files` alone or, if they lack a column, joined to `labels`, which may have it. */
export function tableBeside(
  files: Files,
  labels: Files['labels'],
  options: TableOptions,
  host: FileHost,
): Scannable<ScannedTable> {
  return function* (settings) {
    try {
      return yield* fileTable({ ...files, labels: undefined }, options, host)(settings)
    } catch (error) {
      const canJoin = labels && canReadTwice(files.parts, labels)
      if (!canJoin || (error as RocsweepError).code !== 'UNKNOWN_COLUMN') throw error
      return yield* fileTable({ ...files, labels }, options, host)(settings)
    }
  }
}

/** The main table, for a first reading of a column that is cut into bands of equal size. */
export function bandedTable(
  files: Files,
  options: TableOptions,
  host: FileHost,
): Scannable<ScannedTable> {
  if (canReadTwice(files.parts)) return tableBeside(files, files.labels, options, host)
  return () => {
    throw invalidOption(
      `Bands of equal size need the table read twice, so it cannot be a pipe. Give ${spell('by')} the edges, as in amount:20,100, or save the table to a file.`,
      'by',
    )
  }
}
