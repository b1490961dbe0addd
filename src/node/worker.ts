// A helper thread's entry point.

import { parentPort } from 'node:worker_threads'
import { lazyScanner } from '../backend/choose-scanner.js'
import type { Stored } from '../engine/store.js'
import { RocsweepError } from '../errors.js'
import { foldRanges } from '../pipeline/fold-models.js'
import type { Tasks } from '../pipeline/host.js'
import { Share } from '../pipeline/share.js'
import { viewed } from '../pipeline/view.js'
import { loadJob } from './load-job.js'
import { engineOf, type Reply, type Request, type ThreadSettings } from './thread.js'

function tasksOf(settings: ThreadSettings): Tasks {
  const engine = engineOf(settings)
  const scanner = lazyScanner(settings.backend)
  // Most files are text, and there is no other work yet.
  scanner()
  let share: Share
  let adopted: Stored[]

  return {
    begin(plan) {
      share?.close()
      share = new Share(engine, plan)
    },
    async ingest(jobs, view) {
      const summaries = []
      for (const job of jobs) {
        const summary = share.ingest(viewed(await loadJob(job, scanner), view))
        summaries.push(summary)
        // A later job's error would hide it.
        if (summary.fault) break
      }
      return summaries
    },
    finish: () => share.finish(),
    adopt(stored) {
      adopted = stored
    },
    fold: (model, plan, start, end) => foldRanges(engine, adopted[model], plan, { start, end }),
  }
}

async function answer(tasks: Tasks, { name, args }: Request): Promise<Reply> {
  try {
    return { result: await (tasks[name] as (...args: unknown[]) => unknown)(...args) }
  } catch (error) {
    const isOurs = error instanceof RocsweepError
    return {
      error: isOurs ? { ...error, message: error.message } : { message: String(error) },
    }
  }
}

parentPort?.once('message', (settings: ThreadSettings) => {
  const tasks = tasksOf(settings)
  let answered = Promise.resolve()
  parentPort?.on('message', (request: Request) => {
    answered = answered.then(async () => parentPort?.postMessage(await answer(tasks, request)))
  })
  parentPort?.postMessage({})
})
