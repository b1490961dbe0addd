// Opens a table, with the file of its labels if it has one.

import { lazyScanner } from '../backend/choose-scanner.js'
import type { TableOptions } from '../options/types.js'
import { matcherOf } from '../read/names.js'
import type { ReadContext } from '../read/table.js'
import { type Column, ColumnFinder } from './column-finder.js'
import { namedColumns } from './columns.js'
import { Dataset } from './dataset.js'
import type { FileHost } from './host.js'
import type { Files, Input } from './input.js'
import { keyNamesIn } from './join-keys.js'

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

/** The label column, 1 in every row, that is added to a file that only lists the positives. */
export const LISTED = 'listed'

const withListed = (input: Input): Input => ({
  ...input,
  partitions: new Map([[LISTED, '1'], ...(input.partitions ?? [])]),
})

export async function withOpened<Result>(
  files: Files & Pick<ReadContext, 'mayGuess'>,
  options: TableOptions,
  host: FileHost,
  use: (opened: Opened) => Promise<Result>,
): Promise<Result> {
  options.signal?.throwIfAborted()
  const context = { ...readContextOf(options, host), mayGuess: files.mayGuess }
  const dataset = await Dataset.open(files.parts, context, files.name)
  const { label, multilabel, on, unlabelled, backend } = options
  let labels: Dataset | undefined
  try {
    // Format options apply to the scores' files only, so the labels' format is always detected.
    const keys = keyNamesIn(on, 'labels')
    const parts = unlabelled === 'negative' ? files.labels?.map(withListed) : files.labels
    labels =
      parts &&
      (await Dataset.open(
        parts,
        readContextOf({ label, multilabel, show: [...keys, ...(on ? [on] : [])], backend }, host),
      ))
    if (!labels) return await use({ dataset })
    const finder = new ColumnFinder(labels)
    const hasOnlyKeys =
      unlabelled === 'negative' && labels.ownColumns.every(matcherOf(['', ...keys]))
    const columns = multilabel?.map((name) => finder.find(name, 'multilabel')) ?? [
      finder.findOrOnly(label ?? (hasOnlyKeys ? LISTED : undefined), 'label', keys),
    ]
    return await use({ dataset, labels: { dataset: labels, columns } })
  } finally {
    dataset.close()
    labels?.close()
  }
}
