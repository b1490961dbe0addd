// Runs the built command line without starting Node again. It runs on a thread of this process, so
// that a test can wait for it as it would for a child.

import { resolve } from 'node:path'
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads'

const SCRIPT = `
const { parentPort, workerData: { main, port, done } } = require('node:worker_threads')
const { runCommand } = require(main)
parentPort.on('message', async (args) => {
  const [out, err] = [[], []]
  const print = async (pieces) => { for (const piece of pieces) out.push(piece) }
  const status = await runCommand(args, { print, tell: (text) => err.push(text) })
  port.postMessage({ status, stdout: out.join(''), stderr: err.join('') })
  Atomics.store(done, 0, 1)
  Atomics.notify(done, 0)
})`

const MAX_WAIT_MS = 120_000
const main = resolve('dist/main.cjs')
const done = new Int32Array(new SharedArrayBuffer(4))
let thread: { worker: Worker; answers: MessageChannel['port1'] } | undefined

function start() {
  const { port1: answers, port2: port } = new MessageChannel()
  const worker = new Worker(SCRIPT, {
    eval: true,
    execArgv: [],
    workerData: { main, port, done },
    transferList: [port],
  })
  worker.unref()
  return { worker, answers }
}

export function runInProcess(args: string[], folder: string) {
  thread ??= start()
  const { worker, answers } = thread
  const before = process.cwd()
  process.chdir(folder)
  try {
    Atomics.store(done, 0, 0)
    worker.postMessage(args)
    if (Atomics.wait(done, 0, 0, MAX_WAIT_MS) !== 'timed-out')
      return receiveMessageOnPort(answers)?.message
    thread = undefined
    worker.terminate()
    throw new Error(`rocsweep ${args.join(' ')} did not end.`)
  } finally {
    process.chdir(before)
  }
}
