// What a study needs from the platform that it runs on. A host only runs tasks and spills.

import type { Backend } from '../backend/backend.js'
import type { Job, Outcome, Pass } from '../engine/pass.js'
import type { Engine, Span } from '../engine/ranges.js'
import { scratchSpace } from '../engine/space.js'
import type { Stores, Workspace } from '../engine/workspace.js'
import type { Progress } from '../options/types.js'

/** What another thread can be asked to do for a job. It does so in the order asked. */
export interface JobServices {
  beginJob(id: number, pass: string, job: Job<unknown, unknown>): void
  runTask(input: number, span: Span, given: unknown): unknown
  finishJob(): Stores
  /** Frees what a job, or a scan, has stored. */
  release(id: number): void
}

export interface Helper<Services = JobServices> {
  /** Requests wait until the thread has started. */
  readonly hasStarted: boolean
  /**
   * Only for a helper that shares no memory: keeps what it stores from now on in this workspace.
   */
  storeIn?(workspace: Workspace): void
  /** Set if it helps with jobs but not with scans. */
  readonly skipsScans?: boolean
  /** The promise may be awaited late, or never. */
  ask<Name extends keyof Services>(
    name: Name,
    ...args: Services[Name] extends (...args: infer Args) => unknown ? Args : never
  ): Promise<Services[Name] extends (...args: never) => infer Result ? Awaited<Result> : never>
}

export interface Host {
  engine: Engine
  /** The most bytes that a result may take, beside the stores. */
  resultBytes: number
  /** The other threads. The first call starts them. */
  helpers(): readonly Helper[]
  /** Set where the tasks run on a cluster, and not on this machine's threads. */
  runJob?<Plan, Summary, Given>(
    pass: Pass<Plan, Summary, Given>,
    job: Job<Plan, Given>,
  ): Promise<Outcome<Summary>>
  /**
   * Lets messages and signals in, and then reports progress. It rejects if the study is to stop.
   */
  checkpoint(progress: () => Progress): Promise<void> | undefined
}

/** The array API's host: this thread alone, with no disk, and nothing to wait for. */
export function inProcessHost(backend: Backend): Host {
  return {
    engine: { backend, space: scratchSpace() },
    resultBytes: Infinity,
    helpers: () => [],
    checkpoint: () => undefined,
  }
}
