// The host on Node: a memory budget, a disk to spill to, and worker threads.

import type { Worker } from 'node:worker_threads'
import { lazily } from '../../backend/lazily.js'
import { RocsweepError } from '../../errors.js'
import { spell, usesKeywords } from '../../option-names.js'
import type { TableOptions } from '../../options/types.js'
import type { Helper, JobServices } from '../../study/host.js'
import type { FileHost, ScanServices } from '../../table/host.js'
import { printable } from '../../text.js'
import { Channel, type Reply } from '../channel.js'
import type { Budget } from './budget.js'
import type { CurveServices } from './curve-files.js'
import { spawnWorker } from './spawn.js'
import { engineOf, type ThreadSettings } from './thread.js'

type Services = ScanServices & JobServices & CurveServices

export interface NodeHost extends FileHost {
  helpers(): readonly Helper<Services>[]
  /** Lets messages and signals in. Rejects if the study is to stop. */
  pause(): Promise<void>
  close(): Promise<unknown>
}

function workerFailed(cause: string): RocsweepError {
  const message = `A worker thread stopped before it was done (${printable(cause)}), so there is no result. Run again, perhaps with ${spell('threads', 1)}.`
  return new RocsweepError('WORKER_FAILED', message, { options: ['threads'] })
}

class WorkerHelper extends Channel<Services> {
  hasStarted = false

  constructor(
    readonly worker: Worker,
    settings: ThreadSettings,
  ) {
    super((request) => worker.postMessage(request), workerFailed)
    worker.ref()
    worker.postMessage(settings)
    worker.on('message', (reply: Reply) => {
      // The first reply only says that the thread has started.
      if (!this.hasStarted) this.hasStarted = true
      else if (reply.error && !reply.error.code) this.fail(workerFailed(reply.error.message))
      else this.receive(reply)
    })
    worker.on('error', (error) => this.fail(workerFailed(error.message)))
    worker.on('exit', (code) => this.fail(workerFailed(`exit code ${code}`)))
  }
}

/** `started` is a worker that may serve as the first helper. */
export function nodeHost(
  budget: Budget,
  { backend, tempDir, signal, onProgress }: TableOptions & Pick<ThreadSettings, 'tempDir'>,
  started?: Worker,
): NodeHost {
  const settings = { backend, tempDir, storeBytes: budget.storeBytes, usesKeywords: usesKeywords() }
  const engine = lazily(() => engineOf(settings))
  let helpers: WorkerHelper[] | undefined

  function startHelpers(): WorkerHelper[] {
    return Array.from(
      { length: budget.threads - 1 },
      (_, index) => (index === 0 && started) || spawnWorker(),
    ).flatMap((worker) => (worker ? [new WorkerHelper(worker, settings)] : []))
  }
  // Fails pending requests on an abort, so that nothing waits for a helper's long task.
  function abandon(): void {
    for (const helper of helpers ?? []) helper.fail(signal?.reason)
  }
  signal?.addEventListener?.('abort', abandon)

  async function pause(report?: () => void): Promise<void> {
    await new Promise(setImmediate)
    report?.()
    signal?.throwIfAborted()
    const failure = helpers?.find((helper) => helper.failure)?.failure
    if (failure) throw failure
  }

  return {
    // Made lazily, so that a helper that is asked for first can start meanwhile.
    get engine() {
      return engine()
    },
    readerBytes: budget.readerBytes,
    resultBytes: budget.resultBytes,
    // A Buffer searches its bytes many times faster than a plain typed array does.
    allocate: (length) => Buffer.from(new SharedArrayBuffer(length)),
    helpers() {
      helpers ??= startHelpers()
      return helpers
    },
    pause,
    checkpoint: (progress) => pause(() => onProgress?.(progress())),
    close() {
      signal?.removeEventListener?.('abort', abandon)
      return Promise.all((helpers ?? []).map(({ worker }) => worker.terminate()))
    },
  }
}
