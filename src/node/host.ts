// The pipeline's host on Node: a memory budget, a disk to spill to, and worker threads.

import type { Worker } from 'node:worker_threads'
import type { Engine } from '../engine/ranges.js'
import { RocsweepError } from '../errors.js'
import type { Helper, Host } from '../pipeline/host.js'
import { printable } from '../text.js'
import type { Budget } from './budget.js'
import { spawnWorker } from './spawn.js'
import { engineOf, type Reply, type ThreadSettings } from './thread.js'

export interface NodeHost extends Host {
  close(): Promise<unknown>
}

function workerFailed(cause: string): RocsweepError {
  const message = `A worker thread stopped before it was done (${printable(cause)}), so there is no result. Run again, perhaps with --threads 1.`
  return new RocsweepError('WORKER_FAILED', message)
}

class WorkerHelper implements Helper {
  failure: RocsweepError | undefined
  hasStarted = false
  private readonly waiting: { resolve(result: never): void; reject(error: Error): void }[] = []

  constructor(
    readonly worker: Worker,
    settings: ThreadSettings,
  ) {
    worker.ref()
    worker.postMessage(settings)
    worker.on('message', (reply: Reply) => this.receive(reply))
    worker.on('error', (error) => this.fail(workerFailed(error.message)))
    worker.on('exit', (code) => this.fail(workerFailed(`exit code ${code}`)))
  }

  ask(name: string, ...args: unknown[]): Promise<never> {
    const answer = new Promise<never>((resolve, reject) => {
      if (this.failure) return reject(this.failure)
      this.waiting.push({ resolve, reject })
      this.worker.postMessage({ name, args })
    })
    // It is awaited in its turn, which may come long after it fails.
    answer.catch(() => {})
    return answer
  }

  private receive({ result, error }: Reply): void {
    if (!this.hasStarted) this.hasStarted = true
    else if (!error) this.waiting.shift()?.resolve(result as never)
    else if (error.code)
      this.waiting
        .shift()
        ?.reject(new RocsweepError(error.code, error.message, { ...error, cause: undefined }))
    else this.fail(workerFailed(error.message))
  }

  private fail(failure: RocsweepError): void {
    this.failure ??= failure
    for (const { reject } of this.waiting.splice(0)) reject(this.failure)
  }
}

/** `started` is a worker that may serve as the first helper. */
export function nodeHost(
  budget: Budget,
  options: Omit<ThreadSettings, 'storeBytes'>,
  started?: Worker,
): NodeHost {
  const settings = { ...options, storeBytes: budget.storeBytes }
  let helpers: WorkerHelper[] | undefined
  let engine: Engine | undefined

  function startHelpers(): WorkerHelper[] {
    return Array.from(
      { length: budget.threads - 1 },
      (_, index) => (index === 0 && started) || spawnWorker(),
    ).flatMap((worker) => (worker ? [new WorkerHelper(worker, settings)] : []))
  }

  return {
    // Not at once: a thread that is asked for first can then start meanwhile.
    get engine() {
      engine ??= engineOf(settings)
      return engine
    },
    readerMemory: budget.readerBytes,
    heldMemory: budget.heldBytes,
    // A Buffer searches its bytes many times faster than a plain typed array does.
    allocate: (length) => Buffer.from(new SharedArrayBuffer(length)),
    helpers() {
      helpers ??= startHelpers()
      return helpers
    },
    async pause() {
      await new Promise(setImmediate)
      const failure = helpers?.find((helper) => helper.failure)?.failure
      if (failure) throw failure
    },
    close: () => Promise.all((helpers ?? []).map(({ worker }) => worker.terminate())),
  }
}
