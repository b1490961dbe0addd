// A report can be longer than a string may be, and a child's peak RSS starts from its parent's.
// So output is hashed as it comes, and only its two ends are kept.
import { spawn } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'

const END_BYTES = 1 << 20
/** One job that hangs must not hold up the others. */
const LIMIT_SECONDS = 180

async function summarise(stream) {
  const hash = createHash('sha256')
  const head = []
  const tail = []
  let bytes = 0
  let tailBytes = 0
  let isWhole = true
  for await (const chunk of stream) {
    hash.update(chunk)
    if (bytes < END_BYTES) head.push(chunk)
    else {
      tail.push(chunk)
      tailBytes += chunk.length
    }
    bytes += chunk.length
    while (tailBytes > END_BYTES) {
      tailBytes -= tail.shift().length
      isWhole = false
    }
  }
  return { digest: hash.digest('hex'), ends: Buffer.concat([...head, ...tail]).toString(), isWhole }
}

function reasonOf(stderr, status, signal) {
  const lines = stderr.split('\n').filter((line) => line && !/warning:|^peak bytes/.test(line))
  const cause = lines.find((line) =>
    /^(?:rocsweep:|FATAL ERROR|[\w.]*(?:Error|Exception))/.test(line),
  )
  return cause ?? lines.at(-1) ?? `Ended by ${signal ?? `status ${status}`}.`
}

/** Runs a command to its end. Gives its time and a summary of its output, or throws one line. */
export async function capture(command, args) {
  const start = performance.now()
  const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'pipe'] })
  const limit = setTimeout(() => child.kill('SIGKILL'), LIMIT_SECONDS * 1000)
  const [output, stderr, [status, signal]] = await Promise.all([
    summarise(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]).finally(() => clearTimeout(limit))
  const milliseconds = performance.now() - start
  if (status === 0) return { ...output, stderr, milliseconds }
  throw new Error(
    child.killed ? `Stopped after ${LIMIT_SECONDS} s.` : reasonOf(stderr, status, signal),
  )
}
