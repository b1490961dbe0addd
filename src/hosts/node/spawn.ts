// Starts worker threads. It imports nothing of ours, so that it can run before the rest has loaded.

import { existsSync } from 'node:fs'
import { Worker } from 'node:worker_threads'

/** From this size of input on, threads are started before the first byte is read. */
export const EARLY_START_BYTES = 16 << 20
/** Workers make little garbage, so a small nursery keeps their memory down at no cost. */
const NURSERY_MB = 4

/** Undefined if a bundler has left out the script. One thread then gives the same answer. */
export function spawnWorker(
  script = import.meta.url && new URL('worker.cjs', import.meta.url),
  workerData?: unknown,
): Worker | undefined {
  if (!script || !existsSync(script)) return undefined
  return new Worker(script, {
    workerData,
    // A worker prints nothing. These spare this thread from setting up streams to pipe it to.
    stdout: true,
    stderr: true,
    resourceLimits: { maxYoungGenerationSizeMb: NURSERY_MB },
  })
}
