// Hands a table's pieces to whichever thread is free. This thread takes its turn too.

import { joinStored, type Stored } from '../engine/store.js'
import type { Piece } from '../read/table.js'
import { Backlogs, readingLimit } from './backlog.js'
import { columnsOf } from './columns.js'
import type { Dataset, Position } from './dataset.js'
import type { BatchSummary } from './extract.js'
import type { Helper, Host } from './host.js'
import type { LabelFile } from './label-file.js'
import type { Ledger } from './ledger.js'
import type { Share } from './share.js'
import { type PartView, viewed } from './view.js'

/** Below this many rows, a thread takes longer to start than it saves. */
export const MIN_THREADED_ROWS = 1 << 18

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
  const backlogs = new Backlogs()
  let entered: Promise<void> = Promise.resolve()
  let hasFailed = false
  let rowsPerPiece = 0
  let piecesSeen = 0

  function enterInOrder(
    position: Position,
    summaries: Promise<BatchSummary[]> | BatchSummary[],
  ): void {
    entered = entered.then(async () => {
      for (const summary of await summaries) ledger.enter(position, summary)
    })
    entered.catch(() => {
      hasFailed = true
    })
  }

  /** All threads must cut alike, so none joins in before the first rows have fixed the cuts. */
  function freeHelper(pieces: number): Helper | undefined {
    const isLarge = Math.max(ledger.rows, dataset.expectedRows ?? 0) >= MIN_THREADED_ROWS
    const plan = isLarge && !labelFile ? share.planForHelpers() : undefined
    const piecesLeft = piecesSeen / (dataset.fractionRead ?? 0) - piecesSeen
    const outlook = { pieces, piecesLeft, rowsPerPiece }
    const helper = plan && backlogs.leastBusy(host.helpers(), (each) => readingLimit(each, outlook))
    if (plan && helper && !begun.has(helper)) {
      begun.add(helper)
      helper.ask('begin', plan)
    }
    return helper
  }

  async function deal(pieces: Piece[], view: PartView, position: Position): Promise<void> {
    const jobs = pieces.flatMap(({ job }) => job ?? [])
    const helper = jobs.length === pieces.length && freeHelper(pieces.length)
    if (helper) {
      const summaries = helper.ask('ingest', jobs, view)
      backlogs.add(helper, jobs.length, summaries)
      for (const { release } of pieces) if (release) summaries.then(release, release)
      return enterInOrder(position, summaries)
    }
    for (const piece of pieces) {
      const batch = viewed(await piece.load(), view)
      rowsPerPiece = batch.rows
      if (labelFile) await entered
      enterInOrder(position, [share.ingest((await labelFile?.join(batch, position)) ?? batch)])
      piece.release?.()
    }
  }

  let shares: Stored[][]
  try {
    const group: Piece[] = []
    for await (const { piece, view, position } of dataset.pieces([
      ...columnsOf(share.plan.selection),
      ...(labelFile?.idColumns ?? []),
    ])) {
      piecesSeen++
      group.push(piece)
      if (piece.goesWithNext) continue
      await deal(group.splice(0), view, position)
      await checkpoint()
      if (hasFailed) await entered
    }
    // Each thread stores its last rows without waiting for the others.
    const others = [...begun].map((helper) => helper.ask('finish'))
    shares = [share.finish(), ...(await Promise.all(others))]
  } finally {
    // A fault earlier in the file comes before whatever stopped the reading.
    await entered
  }
  await labelFile?.finish(dataset.name)

  return shares[0].map((_, model) => joinStored(shares.map((each) => each[model])))
}
