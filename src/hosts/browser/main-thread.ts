// The worker's side of its link to the main thread.

import type { Progress } from '../../options/types.js'
import { Channel, serve } from '../channel.js'
import type { FromWorker, MainServices, ToWorker } from './protocol.js'
import { portsIn } from './protocol.js'

const PROGRESS_MS = 150

const send = (message: FromWorker) => postMessage(message)

export const mainThread = new Channel<MainServices>(
  (request) => postMessage({ request } satisfies FromWorker, { transfer: portsIn(request) }),
  (message) => new Error(message),
)

let reported: { stage?: Progress['stage']; time: number } = { time: 0 }

/** Throttled, since painting every step would take processor time from the work. */
export function reportProgress(progress: Progress): void {
  const time = performance.now()
  if (progress.stage === reported.stage && time - reported.time < PROGRESS_MS) return
  reported = { stage: progress.stage, time }
  send({ progress })
}

export function listen(services: object): void {
  const answer = serve(services, (reply) => send({ reply }))
  addEventListener('message', ({ data }: MessageEvent<ToWorker>) =>
    'request' in data ? answer(data.request) : mainThread.receive(data.reply),
  )
}
