// The page's side of a worker.

import script from '#worker-script'
import { RocsweepError } from '../../errors.js'
import type { Progress } from '../../pipeline/options.js'
import type { Message, Services } from '../protocol.js'

// From a blob, because a page on disk may not start a worker from a file.
const scriptUrl = URL.createObjectURL(new Blob([script], { type: 'text/javascript' }))

export class Engine {
  private readonly worker = new Worker(scriptUrl)
  private readonly waiting: { resolve(result: never): void; reject(error: Error): void }[] = []

  constructor(onProgress?: (progress: Progress) => void) {
    this.worker.onmessage = ({ data }: MessageEvent<Message>) => {
      if ('progress' in data) onProgress?.(data.progress)
      else if ('result' in data) this.waiting.shift()?.resolve(data.result as never)
      else
        this.waiting
          .shift()
          ?.reject(new RocsweepError(data.error.code ?? 'WORKER_FAILED', data.error.message))
    }
    this.worker.onerror = ({ message = 'this site may forbid workers' }) => {
      for (const { reject } of this.waiting.splice(0))
        reject(new RocsweepError('WORKER_FAILED', `The worker stopped: ${message}.`))
    }
  }

  ask<Name extends keyof Services>(
    name: Name,
    ...args: Parameters<Services[Name]>
  ): Promise<Awaited<ReturnType<Services[Name]>>> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ resolve, reject })
      this.worker.postMessage({ name, args })
    })
  }

  /** Stops the work and frees its memory. What was asked is never answered. */
  stop(): void {
    this.worker.terminate()
    this.worker.onmessage = null
  }
}
