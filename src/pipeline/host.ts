// What the pipeline needs from the platform that it runs on.

import type { Engine } from '../engine/ranges.js'
import type { Stored } from '../engine/store.js'
import type { ModelPlan } from '../metrics/model.js'
import type { Source } from '../read/source.js'
import type { Piece } from '../read/table.js'
import type { BatchSummary } from './extract.js'
import type { SharePlan } from './share.js'
import type { PartView } from './view.js'

export interface OpenSource extends Source {
  close(): void
}

/** A file that is not open yet: a table may have thousands. */
export interface Input {
  name: string
  /** Only for what can be read again from its start. */
  size?: number
  /** Columns that are in the file's path, as Spark and Hive write them. */
  partitions?: ReadonlyMap<string, string | null>
  open(): OpenSource
}

/** What another thread can be asked to do. It does so in the order asked. */
export interface Tasks {
  begin(plan: SharePlan): void
  ingest(jobs: NonNullable<Piece['job']>[], view: PartView): Promise<BatchSummary[]>
  finish(): Stored[]
  adopt(stored: Stored[]): void
  fold(model: number, plan: ModelPlan, start: number, end: number): unknown[] | undefined
}

export interface Helper {
  /** Until it has, tasks wait. */
  readonly hasStarted: boolean
  /** The promise may be awaited late, or never. */
  ask<Name extends keyof Tasks>(
    name: Name,
    ...args: Parameters<Tasks[Name]>
  ): Promise<Awaited<ReturnType<Tasks[Name]>>>
}

export interface Host {
  engine: Engine
  /** The most bytes that a reader may hold. */
  readerMemory: number
  /** The most that may go to figures which need every row at once. */
  heldMemory: number
  allocate(length: number): Uint8Array
  /** The other threads. The first call starts them. */
  helpers(): readonly Helper[]
  /** Lets messages and signals in. Rejects if a helper has died. */
  pause(): Promise<void>
}
