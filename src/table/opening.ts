// Opens a table, with the file of its labels if it has one.

import { lazyScanner } from '../backend/choose-scanner.js'
import type { TableOptions } from '../options/types.js'
import type { ReadContext } from '../read/table.js'
import { type Column, ColumnFinder } from './column-finder.js'
import { namedColumns } from './columns.js'
import { Dataset } from './dataset.js'
import type { FileHost } from './host.js'
import type { Files } from './input.js'

export interface Opened {
  dataset: Dataset
  /** Labels in a table of their own, and their columns there. */
  labels?: { dataset: Dataset; columns: Column[] }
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
  const { label, multilabel, on, backend } = options
  let labels: Dataset | undefined
  try {
    // The flags that describe a format are about the scores' files, so this one's is always found.
    labels =
      files.labels &&
      (await Dataset.open(files.labels, readContextOf({ label, multilabel, on, backend }, host)))
    if (!labels) return await use({ dataset })
    const finder = new ColumnFinder(labels)
    const columns = multilabel?.map((name) => finder.find(name, 'multilabel')) ?? [
      finder.findOrOnly(label, 'label', on),
    ]
    return await use({ dataset, labels: { dataset: labels, columns } })
  } finally {
    dataset.close()
    labels?.close()
  }
}
