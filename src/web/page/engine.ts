// The page's side of a worker.

import script from '#worker-script'
import { RocsweepError } from '../../errors.js'
import { Channel } from '../../hosts/channel.js'
import type { Progress } from '../../options/types.js'
import type { Message, Services } from '../protocol.js'

// From a blob, because a page on disk may not start a worker from a file.
const scriptUrl = URL.createObjectURL(new Blob([script], { type: 'text/javascript' }))

const stopped = (cause: string) =>
  new RocsweepError('WORKER_FAILED', `The worker stopped: ${cause}.`)

export class Engine extends Channel<Services> {
  constructor(
    onProgress?: (progress: Progress) => void,
    private readonly worker = new Worker(scriptUrl),
  ) {
    super((request) => worker.postMessage(request), stopped)
    worker.onmessage = ({ data }: MessageEvent<Message>) =>
      'progress' in data ? onProgress?.(data.progress) : this.receive(data)
    worker.onerror = ({ message = 'this site may forbid workers' }) => this.fail(stopped(message))
  }

  /** Stops the work and frees its memory. What was asked is never answered. */
  stop(): void {
    this.worker.terminate()
    this.worker.onmessage = null
  }
}
