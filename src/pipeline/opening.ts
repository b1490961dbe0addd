// Opens a table, with the file of its labels if it has one.

import { lazyScanner } from '../backend/choose-scanner.js'
import type { ReadContext } from '../read/table.js'
import { type Column, ColumnFinder, namedColumns } from './columns.js'
import { Dataset } from './dataset.js'
import type { Host, Input } from './host.js'
import { LabelFile } from './label-file.js'
import type { Progress, TableOptions } from './options.js'
import { JOINED } from './view.js'

export interface Files {
  /** What messages call the table as a whole. */
  name?: string
  parts: readonly Input[]
  labels?: readonly Input[]
  /** Lets readers take short cuts that may fail with `wrongGuess()`. */
  mayGuess?: boolean
}

export interface Opened {
  dataset: Dataset
  labelFile?: LabelFile
  /** The label's column, where that is in the other file. */
  joined?: Column
  /** Reports progress and lets others in. Rejects if the run is to stop. */
  checkpoint(stage: Progress['stage'], read: { rows: number }, fraction?: number): Promise<void>
}

function readContextOf(options: TableOptions, host: Host): ReadContext {
  return {
    options,
    named: namedColumns(options),
    memory: host.readerMemory,
    scanner: lazyScanner(options.backend),
    allocate: host.allocate,
  }
}

export async function withOpened<Result>(
  files: Files,
  options: TableOptions,
  host: Host,
  use: (opened: Opened) => Promise<Result>,
): Promise<Result> {
  options.signal?.throwIfAborted()
  const context = { ...readContextOf(options, host), mayGuess: files.mayGuess }
  const dataset = await Dataset.open(files.parts, context, files.name)
  let labels: Dataset | undefined
  try {
    // The flags that describe a format are about the scores' files, so this one's is always found.
    labels =
      files.labels &&
      (await Dataset.open(
        files.labels,
        readContextOf({ label: options.label, backend: options.backend }, host),
      ))
    const column = labels && new ColumnFinder(labels).findOrOnly(options.label, 'label')
    return await use({
      dataset,
      labelFile: labels && column && new LabelFile(labels, column),
      joined: column && { index: JOINED, name: column.name },
      async checkpoint(stage, read, fraction) {
        // The last batch is counted during the pause.
        await host.pause()
        options.onProgress?.({ stage, rows: read.rows, fraction: fraction ?? dataset.fractionRead })
        options.signal?.throwIfAborted()
      },
    })
  } finally {
    dataset.close()
    labels?.close()
  }
}
