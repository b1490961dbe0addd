// When the engine ends: once it has been idle for a while, or Python has gone.

import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { lazily } from '../../backend/lazily.js'
import { forgetBuffer } from './packets.js'

const TICK_MS = 250
const IDLE_MS = 10_000
/** Past this size, memory is freed soon after a call. A loop of large calls reuses it instead. */
const LARGE_BYTES = 250 << 20
const LARGE_IDLE_MS = 500

/** A signal, since `exit` would wait for the thread that is reading from Python. */
const end = () => process.kill(process.pid, 'SIGTERM')

const collector = lazily((): (() => void) => {
  setFlagsFromString('--expose-gc')
  setFlagsFromString('--no-concurrent-array-buffer-sweeping')
  return runInNewContext('gc')
})

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}

/** Gives a function to call with true when work starts, and with false when it is done. */
export function watchLifetime(): (isBusy: boolean) => void {
  const parent = process.ppid
  let idleSince = Infinity
  setInterval(() => {
    const idle = performance.now() - idleSince
    // An orphan gets a new parent, but on Windows keeps the old one's id.
    if (process.ppid !== parent || !isRunning(parent) || idle > IDLE_MS) end()
    if (idle < LARGE_IDLE_MS || process.memoryUsage.rss() < LARGE_BYTES) return
    forgetBuffer()
    collector()()
    if (process.memoryUsage.rss() >= LARGE_BYTES) end()
  }, TICK_MS).unref()
  return (isBusy) => {
    idleSince = isBusy ? Infinity : performance.now()
  }
}
