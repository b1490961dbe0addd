// Hands each of a table's pieces to a free thread, this one included.

import type { Setup } from '../analyses/analysis.js'
import type { Stage } from '../engine/pass.js'
import { indicesWhere } from '../engine/rows.js'
import { SAMPLE_ROWS } from '../engine/store.js'
import { RocsweepError } from '../errors.js'
import { MAX_FRAMES } from '../estimate/frame.js'
import type { Batch, Piece } from '../read/table.js'
import { Backlogs, readingLimit } from '../study/backlog.js'
import { MIN_THREADED_ROWS, nextId } from '../study/jobs.js'
import { joinScans, Scan, type ScanResult } from '../study/scan.js'
import { grouped, printable } from '../text.js'
import type { BatchSummary } from './batch-summary.js'
import type { Column } from './column-finder.js'
import { type ColumnMap, mapped } from './column-map.js'
import { columnsOf } from './columns.js'
import type { Dataset, PlacedPiece, Position } from './dataset.js'
import { type Extraction, Extractor } from './extract.js'
import type { FileHelper, FileHost } from './host.js'
import type { LabelFile } from './label-file.js'
import { pickedBatch } from './picked-batch.js'
import { type LabelPlaces, ScanLog } from './scan-log.js'
import type { Ingested } from './scanned.js'
import { listedIn } from './scanned.js'

/** The rows that a pipe is assumed to have. With more, ranges must be cut again. */
export const UNKNOWN_ROWS = 1 << 23

export interface Ingestion {
  dataset: Dataset
  extraction: Extraction
  setup: Setup
  /** A cluster's host scans by itself. */
  host: FileHost & { ingest?(ingestion: Ingestion): Promise<Ingested> }
  /** Labels that are paired row for row. */
  labelFile?: LabelFile
  /** Where the labels are, if they are in another file. */
  labelPlaces?: LabelPlaces
  /** Columns to read besides those of the extraction. */
  needed?: Column[]
  progress?: { stage: Stage; share: [from: number, to: number] }
}

interface Scanning {
  id: number
  /** This thread's scan. */
  scan: Scan
  log: ScanLog
  /** Collects the helpers that take part. */
  begun: Set<FileHelper>
}

/** The first rows of a piece. A large piece can give them without being decoded whole. */
export async function firstRowsOf({ piece, map }: PlacedPiece): Promise<Batch> {
  const batch = mapped(await (piece.large?.sample() ?? piece.load()), map)
  return pickedBatch(
    batch,
    indicesWhere(Math.min(batch.rows, SAMPLE_ROWS), () => true),
  )
}

/** Scans a table on all threads. */
export async function ingest(asked: Ingestion): Promise<Ingested> {
  const { dataset, extraction, host, labelPlaces, needed = [] } = asked
  if (host.ingest) return host.ingest(asked)
  const rest = dataset.pieces([...needed, ...columnsOf(extraction.selection)])
  const { value: first } = await rest.next()
  const listed =
    first && asked.setup.settings.by && listedIn(await firstRowsOf(first), extraction, asked.setup)
  const setup = { ...asked.setup, listed }
  async function* pieces(): AsyncGenerator<PlacedPiece> {
    if (first) yield first
    yield* rest
  }
  const [id, scan, begun] = [nextId(), new Scan(host.engine, setup), new Set<FileHelper>()]
  const log = new ScanLog(extraction, labelPlaces)
  function release(): void {
    scan.workspace.release()
    for (const helper of begun) helper.ask('release', id)
  }
  try {
    const scans = await dealPieces({ ...asked, setup }, pieces(), { id, scan, log, begun })
    return { ...joinScans(scans), setup, log, release }
  } catch (error) {
    release()
    throw error
  }
}

/** Resolves to what each thread has scanned. */
async function dealPieces(
  { dataset, extraction, setup, host, labelFile, progress }: Ingestion,
  pieces: AsyncIterable<PlacedPiece>,
  { id, scan, log, begun }: Scanning,
): Promise<ScanResult[]> {
  const { stage = 'reading', share: [from, to] = [0, 1] } = progress ?? {}
  const extractor = new Extractor(extraction, scan)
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
      for (const summary of await summaries) log.enter(position, summary)
    })
    entered.catch(() => {
      hasFailed = true
    })
  }

  /** All threads need the same cuts, so none joins in before the first rows have fixed them. */
  function freeHelper(pieces: number): FileHelper | undefined {
    const isLarge = Math.max(log.rows, dataset.expectedRows ?? 0) >= MIN_THREADED_ROWS
    const shapes = isLarge && !labelFile ? scan.settledShapes : undefined
    const { fractionRead, expectedRows = Infinity } = dataset
    const piecesLeft =
      (fractionRead === 0 ? expectedRows / rowsPerPiece : piecesSeen / (fractionRead ?? 0)) -
      piecesSeen
    const outlook = { pieces, piecesLeft, rowsPerPiece }
    // Joined labels are in a store, which only a helper that shares memory can read.
    const able = () =>
      host.helpers().filter((each) => !each.skipsScans && !(extraction.joined && each.storeIn))
    const helper = shapes && backlogs.leastBusy(able(), (each) => readingLimit(each, outlook))
    if (shapes && helper && !begun.has(helper)) {
      begun.add(helper)
      helper.storeIn?.(scan.workspace)
      helper.ask('beginScan', id, extraction, setup, shapes)
    }
    return helper
  }

  /** Fixes the cuts from a large first piece's sample, so that helpers can start sooner. */
  async function cutBySample(first: PlacedPiece): Promise<void> {
    const { large } = first.piece
    if (!large || labelFile || extraction.joined || scan.settledShapes) return
    if (host.helpers().length === 0) return
    rowsPerPiece = large.rows
    const trial = new Scan(host.engine, setup)
    try {
      new Extractor(extraction, trial).extract(await firstRowsOf(first), 0)
      for (const [name, { cuts }] of Object.entries(trial.settledShapes ?? {}))
        scan.workspace.settle(name, cuts as Float64Array)
    } finally {
      trial.workspace.release()
    }
  }

  async function deal(pieces: Piece[], map: ColumnMap, position: Position): Promise<void> {
    const first = piecesSeen - pieces.length
    if (first === 0) await cutBySample({ piece: pieces[0], map, position })
    const jobs = pieces.flatMap(({ job }) => job ?? [])
    const helper = jobs.length === pieces.length && freeHelper(pieces.length)
    if (helper) {
      const summaries = helper.ask('scanPieces', jobs, map, first)
      backlogs.add(helper, jobs.length, summaries)
      for (const { release } of pieces) if (release) summaries.then(release, release)
      return enterInOrder(position, summaries)
    }
    for (const [index, piece] of pieces.entries()) {
      const batch = mapped(await piece.load(), map)
      rowsPerPiece = batch.rows
      if (labelFile) await entered
      enterInOrder(position, [
        extractor.extract((await labelFile?.join(batch, position)) ?? batch, first + index),
      ])
      piece.release?.()
    }
  }

  let scans: ScanResult[]
  try {
    const group: Piece[] = []
    for await (const { piece, map, position } of pieces) {
      if (++piecesSeen > MAX_FRAMES) {
        const message = `${printable(dataset.name)} has more than ${grouped(MAX_FRAMES)} parts, row groups or megabytes of text. Write it as Parquet, in larger parts.`
        throw new RocsweepError('LIMIT_EXCEEDED', message, { file: dataset.name })
      }
      group.push(piece)
      if (piece.goesWithNext) continue
      await deal(group.splice(0), map, position)
      await host.checkpoint(() => ({
        stage,
        rows: log.rows,
        fraction:
          dataset.fractionRead === undefined
            ? undefined
            : from + (to - from) * dataset.fractionRead,
      }))
      if (hasFailed) await entered
    }
    // Each thread stores its last rows without waiting for the others.
    const others = [...begun].map((helper) => helper.ask('finishScan'))
    scans = [scan.finish(), ...(await Promise.all(others))]
  } finally {
    // A fault earlier in the file takes priority over whatever stopped the reading.
    await entered
  }
  await labelFile?.finish(dataset.name)
  return scans
}
