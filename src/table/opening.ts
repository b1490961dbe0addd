// Opens a table, with the file of its labels if it has one.

import { lazyScanner } from '../backend/choose-scanner.js'
import type { TableOptions } from '../options/types.js'
import type { ReadContext } from '../read/table.js'
import { JOINED } from './column-map.js'
import { type Column, ColumnFinder, namedColumns } from './columns.js'
import { Dataset } from './dataset.js'
import type { FileHost } from './host.js'
import type { Files } from './input.js'
import { LabelFile } from './label-file.js'

export interface Opened {
  dataset: Dataset
  labelFile?: LabelFile
  /** The label's column, where that is in the other file. */
  joined?: Column
}

function readContextOf(options: TableOptions, host: FileHost): ReadContext {
  return {
    options,
    named: namedColumns(options),
    memory: host.readerBytes,
    scanner: lazyScanner(options.backend),
    allocate: host.allocate,
  }
}

export async function withOpened<Result>(
  files: Files & Pick<ReadContext, 'mayGuess'>,
  options: TableOptions,
  host: FileHost,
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
    })
  } finally {
    dataset.close()
    labels?.close()
  }
}
