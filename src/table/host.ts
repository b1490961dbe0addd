// What reading files needs from the platform, beyond what any study does.

import type { Setup } from '../analyses/analysis.js'
import type { Shapes } from '../engine/workspace.js'
import type { Piece } from '../read/table.js'
import type { Helper, Host, JobServices } from '../study/host.js'
import type { ScanResult } from '../study/scan.js'
import type { BatchSummary } from './batch-summary.js'
import type { ColumnMap } from './column-map.js'
import type { Extraction } from './extract.js'

export interface ScanServices {
  beginScan(id: number, extraction: Extraction, setup: Setup, shapes: Shapes): void
  /** `first` is the number of the first piece among the table's. */
  scanPieces(
    jobs: NonNullable<Piece['job']>[],
    map: ColumnMap,
    first: number,
  ): Promise<BatchSummary[]>
  finishScan(): ScanResult
}

export type FileHelper = Helper<ScanServices & JobServices>

export interface FileHost extends Host {
  /** The most bytes that a reader may hold. */
  readerBytes: number
  /** Allocates bytes that a job can carry to another thread. */
  allocate(length: number): Uint8Array
  helpers(): readonly FileHelper[]
}
