// From files to their findings. The command line, the library and the page are thin shells over this.

import { lazyScanner } from '../backend/choose-scanner.js'
import { rangesFor } from '../engine/cuts.js'
import { type Sweep, sweepOf } from '../engine/sweep.js'
import { balanceOf } from '../metrics/balance.js'
import { totalsOf } from '../metrics/fold.js'
import type { ReadContext } from '../read/table.js'
import { type Findings, findingsOf } from '../report/report.js'
import { ColumnFinder, namedColumns, selectColumns } from './columns.js'
import { Dataset } from './dataset.js'
import { foldModels } from './fold-models.js'
import type { Host, Input } from './host.js'
import { ingest, MIN_THREADED_ROWS } from './ingest.js'
import { JOINED, LabelFile } from './label-file.js'
import { Ledger } from './ledger.js'
import type { Progress, TableOptions } from './options.js'
import { Share } from './share.js'

/** What a pipe is expected to bring. More costs a second cut, and fewer a little overhead. */
const UNKNOWN_ROWS = 1 << 23

export interface Inputs {
  /** What messages call the table as a whole. */
  name?: string
  scores: readonly Input[]
  labels?: readonly Input[]
}

/** The findings, and the rows behind them, which are held until `close`. */
export interface Run {
  findings: Findings
  sweeps: Sweep[]
  close(): void
}

export function readContextOf(options: TableOptions, host: Host): ReadContext {
  return {
    options,
    named: namedColumns(options),
    memory: host.readerMemory,
    scanner: lazyScanner(options.backend),
    allocate: host.allocate,
  }
}

/** The flags that describe a format are about the scores' files, so this one's is always found. */
async function openLabelFile(inputs: readonly Input[], options: TableOptions, host: Host) {
  const dataset = await Dataset.open(inputs, { ...readContextOf(options, host), options: {} })
  try {
    const column = new ColumnFinder(dataset).findOrOnly(options.label, 'label')
    return {
      labelFile: new LabelFile(dataset, column),
      label: { index: JOINED, name: column.name },
    }
  } catch (error) {
    dataset.close()
    throw error
  }
}

export async function run(inputs: Inputs, options: TableOptions, host: Host): Promise<Run> {
  options.signal?.throwIfAborted()
  const dataset = await Dataset.open(inputs.scores, readContextOf(options, host), inputs.name)
  let labelFile: LabelFile | undefined
  let share: Share | undefined
  try {
    const joined = inputs.labels && (await openLabelFile(inputs.labels, options, host))
    labelFile = joined?.labelFile
    const selection = selectColumns(new ColumnFinder(dataset), options, joined?.label)
    const extraction = { selection, positive: options.positive, dropMissing: options.dropMissing }
    const ledger = new Ledger(extraction, labelFile)
    const checkpoint = async (stage: Progress['stage'], fraction: () => number | undefined) => {
      await host.pause()
      options.onProgress?.({ stage, rows: ledger.rows, fraction: fraction() })
      options.signal?.throwIfAborted()
    }

    const ranges = rangesFor(dataset.expectedRows ?? UNKNOWN_ROWS)
    share = new Share(host.engine, { ...extraction, cuts: selection.scores.map(() => ranges) })
    const stored = await ingest({
      dataset,
      labelFile,
      share,
      ledger,
      host,
      checkpoint: () => checkpoint('reading', () => dataset.fractionRead),
    })
    const positiveLabel = ledger.close(dataset.name)

    const sweeps = stored.map((each) => sweepOf(host.engine, each))
    const totals = totalsOf(sweeps[0].total, !!selection.weight)
    const { threshold, beta, zeroDivision, maxFpr } = options
    const plans = stored.map(() => ({
      threshold,
      beta,
      zeroDivision,
      maxFpr,
      totals,
      outline: true,
    }))
    const models = await foldModels(stored, plans, {
      engine: host.engine,
      helpers: ledger.rows >= MIN_THREADED_ROWS ? host.helpers() : [],
      checkpoint: (fraction) => checkpoint('sweeping', () => fraction),
    })
    const findings = findingsOf({
      input: dataset.name,
      label: selection.label.name,
      weight: selection.weight?.name,
      dropped: ledger.dropped,
      backend: host.engine.backend.name,
      balance: balanceOf({ rows: ledger.rows, positives: ledger.positives, positiveLabel }, totals),
      totals,
      models: models.map((model, index) => ({ score: selection.scores[index].name, ...model })),
    })
    return { findings, sweeps, close: share.close.bind(share) }
  } catch (error) {
    share?.close()
    throw error
  } finally {
    dataset.close()
    labelFile?.dataset.close()
  }
}
