// What the driver tells Spark's tasks, and what they answer. Python carries it without reading it.

import type { Setup } from '../../analyses/analysis.js'
import type { BackendName } from '../../backend/backend.js'
import type { Span } from '../../engine/ranges.js'
import type { Stored } from '../../engine/store.js'
import type { Tallies } from '../../engine/tallies.js'
import type { Shapes } from '../../engine/workspace.js'
import type { RocsweepError } from '../../errors.js'
import type { BatchSummary } from '../../table/batch-summary.js'
import type { Extraction } from '../../table/extract.js'

interface Resources {
  backend?: BackendName
  memory?: number | string
  tempDir?: string
}

export interface ScanOrder extends Resources {
  extraction: Extraction
  setup: Setup
  /** Absent where the rows are a sample, from which to fix the cuts. */
  shapes?: Shapes
  /** For each column and field, the names that it may have in a task's rows. */
  names: string[][]
}

/** Where some of a span's rows come from. */
export interface Source {
  /** The Spark output that holds them, and the block id there of the span's first range. */
  output: number
  firstId: number
  /** For each range: the class that all its rows are read as, or -1 for their own. */
  sides: Int8Array
}

export interface SpanOrder {
  input: number
  /** The store without its runs, cut down to the span's ranges and one on either side. */
  stored: Stored
  span: Span
  given: unknown
  sources: Source[]
}

export interface JobOrder extends Resources {
  pass: string
  plans: unknown[]
  shapes: Shapes
  spans: SpanOrder[]
}

/** What one task has to tell, beside its blocks of rows. */
export interface Receipt {
  /** For each store that it filled. */
  tallies: Record<string, Tallies>
  /** From a scan. A sample gives `shapes` in place of `collected`. */
  summary?: BatchSummary
  collected?: unknown[]
  shapes?: Shapes
  /** From a job: each span's summary, under its number. */
  summaries?: Map<number, unknown>
  /** Bad input, which another attempt would not mend. */
  error?: Pick<RocsweepError, 'code' | 'message' | 'options'>
}
