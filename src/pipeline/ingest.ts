// Hands a table's pieces to whichever thread is free. This thread reads, and takes its turn too.

import { MAX_ROWS } from '../backend/backend.js'
import { joinStored, type Stored } from '../engine/store.js'
import { columnsOf } from './columns.js'
import type { Dataset, Position } from './dataset.js'
import type { BatchSummary } from './extract.js'
import type { Helper, Host } from './host.js'
import type { LabelFile } from './label-file.js'
import type { Ledger } from './ledger.js'
import type { Share } from './share.js'
import { viewed } from './view.js'

const MAX_BACKLOG = 8
/** Below this many rows, a thread takes longer to start than it saves. */
export const MIN_THREADED_ROWS = 1 << 18

/**
 * A helper needs work for as long as this thread can be busy, which is a piece or a run of rows.
 * Near the end it gets less, so that the threads finish together.
 */
function backlogFor(rowsPerPiece: number, piecesSeen: number, fractionRead = 0): number {
  const piecesLeft = piecesSeen / fractionRead - piecesSeen
  return Math.min(MAX_BACKLOG, 1 + MAX_ROWS / rowsPerPiece, 1 + piecesLeft)
}

export interface Ingestion {
  dataset: Dataset
  labelFile?: LabelFile
  share: Share
  ledger: Ledger
  host: Host
  /** Called between pieces. */
  checkpoint(): Promise<void>
}

/** Resolves to each model's rows, from all threads. */
export async function ingest({
  dataset,
  labelFile,
  share,
  ledger,
  host,
  checkpoint,
}: Ingestion): Promise<Stored[]> {
  const begun = new Set<Helper>()
  let entered: Promise<void> = Promise.resolve()
  let hasFailed = false
  let rowsPerPiece = 0
  let piecesSeen = 0

  function enterInOrder(position: Position, summary: BatchSummary | Promise<BatchSummary>): void {
    entered = entered.then(async () => ledger.enter(position, await summary))
    entered.catch(() => {
      hasFailed = true
    })
  }

  /** All threads must cut alike, so none joins in before the first rows have fixed the cuts. */
  function freeHelper(): Helper | undefined {
    const isLarge = Math.max(ledger.rows, dataset.expectedRows ?? 0) >= MIN_THREADED_ROWS
    const plan = isLarge && !labelFile ? share.planForHelpers() : undefined
    const backlog = backlogFor(rowsPerPiece, piecesSeen, dataset.fractionRead)
    const helper = plan && leastBusy(host.helpers(), backlog)
    if (plan && helper && !begun.has(helper)) {
      begun.add(helper)
      helper.ask('begin', plan)
    }
    return helper
  }

  try {
    const needed = columnsOf(share.plan.selection)
    for await (const { piece, view, position } of dataset.pieces(needed)) {
      piecesSeen++
      const helper = piece.job && freeHelper()
      if (helper && piece.job) {
        const summary = helper.ask('ingest', piece.job, view)
        summary.then(piece.release, piece.release)
        enterInOrder(position, summary)
      } else {
        const batch = viewed(await piece.load(), view)
        rowsPerPiece = batch.rows
        enterInOrder(position, share.ingest((await labelFile?.join(batch)) ?? batch))
        piece.release?.()
      }
      await checkpoint()
      if (hasFailed) break
    }
  } finally {
    // A fault earlier in the file comes before whatever stopped the reading.
    await entered
  }
  await labelFile?.finish(dataset.name)

  const asked = [...begun].map((helper) => helper.ask('finish'))
  const own = share.finish()
  const others = await Promise.all(asked)
  return own.map((stored, model) => joinStored([stored, ...others.map((each) => each[model])]))
}

export function leastBusy(helpers: readonly Helper[], limit: number): Helper | undefined {
  const free = helpers.filter(({ backlog }) => backlog < limit)
  return free.sort((left, right) => left.backlog - right.backlog)[0]
}
