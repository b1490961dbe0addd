// From a file to its findings. The command line and the library are thin shells over this.

import { lazyScanner } from '../backend/choose-scanner.js'
import { rangesFor } from '../engine/cuts.js'
import type { Engine } from '../engine/ranges.js'
import { type Sweep, sweepOf } from '../engine/sweep.js'
import { RocsweepError } from '../errors.js'
import { balanceOf } from '../metrics/balance.js'
import { totalsOf } from '../metrics/fold.js'
import { modelFold } from '../metrics/model.js'
import { openTable } from '../read/open.js'
import type { Source } from '../read/source.js'
import { type Findings, findingsOf } from '../report/report.js'
import { printable } from '../text.js'
import { ColumnFinder, columnsOf, namedColumns, selectColumns } from './columns.js'
import { Ledger } from './ledger.js'
import type { TableOptions } from './options.js'
import { Share } from './share.js'

export async function evaluateSource(
  source: Source,
  options: TableOptions,
  engine: Engine,
  use?: (sweeps: Sweep[], findings: Findings) => void,
): Promise<Findings> {
  let bytesRead = 0
  const counting = {
    ...source,
    read: async (into: Uint8Array) => {
      const count = await source.read(into)
      bytesRead += count
      return count
    },
  }
  const table = await openTable(counting, {
    options,
    named: namedColumns(options),
    memory: Infinity,
    scanner: lazyScanner(options.backend),
    allocate: (length) => Buffer.alloc(length),
  })
  if (table.columns.length === 0)
    throw new RocsweepError('EMPTY_INPUT', `${printable(source.name)}: the file is empty.`)
  const selection = selectColumns(new ColumnFinder(source.name, table.columns), options)
  const extraction = { selection, positive: options.positive, dropMissing: options.dropMissing }
  const ledger = new Ledger(extraction)
  const share = new Share(engine, {
    ...extraction,
    cuts: selection.scores.map(() => rangesFor((source.size ?? 2 ** 28) / 30)),
  })
  try {
    const position = { file: source.name, unit: table.unit, next: table.first }
    for await (const piece of table.pieces(columnsOf(selection))) {
      options.signal?.throwIfAborted()
      ledger.enter(position, share.ingest(await piece.load()))
      piece.release?.()
      options.onProgress?.({
        stage: 'reading',
        rows: ledger.rows,
        fraction: source.size && bytesRead / source.size,
      })
    }
    const positiveLabel = ledger.close(source.name)
    const stored = share.finish()
    const sweeps = stored.map((each) => sweepOf(engine, each))
    const totals = totalsOf(sweeps[0].total, !!selection.weight)
    const { threshold, beta, zeroDivision, maxFpr } = options
    const plan = { threshold, beta, zeroDivision, maxFpr, totals, outline: true }
    const models = stored.map((each, model) => ({
      score: selection.scores[model].name,
      ...modelFold(plan).finish(share.fold(each, plan, 0, each.tallies.length) as unknown[]),
    }))
    const findings = findingsOf({
      input: source.name,
      label: selection.label.name,
      weight: selection.weight?.name,
      dropped: ledger.dropped,
      backend: engine.backend.name,
      balance: balanceOf({ rows: ledger.rows, positives: ledger.positives, positiveLabel }, totals),
      totals,
      models,
    })
    use?.(sweeps, findings)
    return findings
  } finally {
    share.close()
  }
}
