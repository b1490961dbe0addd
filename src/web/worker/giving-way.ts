// Work that stops when the page asks for something else, so that stale work never piles up.

import type { ToWorker } from '../../hosts/browser/protocol.js'
import type { FileHost } from '../../table/host.js'

/** How long work runs before messages are let in. */
const TURN_MS = 60

let requests = 0
addEventListener('message', ({ data }: MessageEvent<ToWorker>) => {
  if ('request' in data) requests++
})

/** Gives undefined if the work was stopped. */
export async function givingWay<Result>(
  host: FileHost,
  work: (host: FileHost) => Promise<Result>,
): Promise<Result | undefined> {
  // The request for this work may not have been counted yet.
  await nextTurn()
  const seen = requests
  let turnStart = performance.now()
  let isStopped = false
  async function checkpoint(): Promise<void> {
    if (performance.now() - turnStart < TURN_MS) return
    await nextTurn()
    turnStart = performance.now()
    isStopped = requests > seen
    if (isStopped) throw new Error('A later request has come.')
  }
  try {
    return await work({ ...host, checkpoint })
  } catch (error) {
    if (!isStopped) throw error
  }
}

const nextTurn = () => new Promise((resolve) => setTimeout(resolve))
