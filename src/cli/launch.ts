#!/usr/bin/env node

// The bin. A thread takes as long to start as the command line takes to load, so if a large file is
// named, both happen at once. A wrong guess costs only an idle thread.

import { statSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { isMainThread, workerData } from 'node:worker_threads'
import { EARLY_START_BYTES, spawnWorker } from '../hosts/node/spawn.js'
import { requireCompiled } from './compiled.js'

function isLargeFile(path: string): boolean {
  try {
    return statSync(path).size >= EARLY_START_BYTES
  } catch {
    return false
  }
}

/** Runs on the same kind of file use the same code. */
const kindOf = (args: string[]) => /\.(csv|parquet|jsonl?)\b/.exec(args.join(' '))?.[1] ?? 'other'

const load = (kind: string) =>
  requireCompiled<typeof import('./main.js')>(join(__dirname, 'main.cjs'), kind)

if (isMainThread) {
  const args = process.argv.slice(2)
  const wantsThreads = availableParallelism() > 1 && !/--threads[= ]1\b/.test(args.join(' '))
  const kind = kindOf(args)
  const worker =
    wantsThreads && args.some(isLargeFile)
      ? spawnWorker(pathToFileURL(__filename), kind)
      : undefined
  // Until it is given work, it can neither fail the run nor keep it from ending.
  worker?.on('error', () => {}).unref()
  load(kind).main(worker)
} else load(workerData).startHelper()
