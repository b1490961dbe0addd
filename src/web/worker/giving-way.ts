// Work that stops when the page asks for something else, so that stale work never piles up.

import { nextTurn } from '../../hosts/browser/host.js'
import type { ToWorker } from '../../hosts/browser/protocol.js'
import type { FileHost } from '../../table/host.js'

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
  await new Promise((resolve) => setTimeout(resolve))
  const seen = requests
  let isStopped = false
  async function checkpoint(): Promise<void> {
    await nextTurn()
    isStopped = requests > seen
    if (isStopped) throw new Error('A later request has come.')
  }
  try {
    return await work({ ...host, checkpoint })
  } catch (error) {
    if (!isStopped) throw error
  }
}
