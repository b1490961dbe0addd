import { execFile, spawn, spawnSync } from 'node:child_process'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'

export const python = process.env.PYTHON ?? 'python3'

export const benchPath = (relative) => fileURLToPath(new URL(relative, import.meta.url))

/** Runs a command to its end, and gives its output and its wall-clock time. */
export function run(command, args, env = {}) {
  const start = performance.now()
  const child = spawnSync(command, args, { encoding: 'utf8', env: { ...process.env, ...env } })
  const milliseconds = performance.now() - start
  if (child.status !== 0) {
    const reason = child.error?.message ?? (child.stderr || `Ended by ${child.signal}.`)
    throw new Error(`${command} ${args.join(' ')} failed:\n${reason}`)
  }
  return { stdout: child.stdout, stderr: child.stderr, milliseconds }
}

/** Runs two copies of a command at once, and gives the time until both have ended. */
export async function timeTwoAtOnce(command, args) {
  const start = performance.now()
  await Promise.all([command, command].map((copy) => promisify(execFile)(copy, args)))
  return performance.now() - start
}

export const runForJson = (command, args, env) => JSON.parse(run(command, args, env).stdout)

/**
 * Starts a timer in a process of its own. That makes a first call and describes it in a line of JSON.
 * It answers each line that it is sent with the time of one more call.
 */
export async function startTimer(command, args, { timeout } = {}) {
  const child = spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'], timeout })
  let reason = 'see above'
  child.on('error', (error) => {
    reason = error.message
  })
  // A timer that has died is reported by its missing reply.
  child.stdin.on('error', () => {})
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()
  async function nextReply() {
    const { value, done } = await lines.next()
    if (done && child.killed) throw new Error(`Stopped after ${timeout / 1000} s.`)
    if (done) throw new Error(`${command} ${args.join(' ')} failed: ${reason}.`)
    return JSON.parse(value)
  }
  return {
    ...(await nextReply()),
    time() {
      child.stdin.write('\n')
      return nextReply()
    },
    stop: () => child.stdin.end(),
  }
}
