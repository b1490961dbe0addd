#!/usr/bin/env node

// The bin. A thread takes as long to start as the command line takes to load, so where a large file
// is named, the two go side by side. A wrong guess costs only an idle thread.

import { statSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { EARLY_START_BYTES, spawnWorker } from '../hosts/node/spawn.js'
import { requireCompiled } from './compiled.js'

function isLargeFile(path: string): boolean {
  try {
    return statSync(path).size >= EARLY_START_BYTES
  } catch {
    return false
  }
}

const args = process.argv.slice(2)
const wantsThreads = availableParallelism() > 1 && !/--threads[= ]1\b/.test(args.join(' '))
const worker = wantsThreads && args.some(isLargeFile) ? spawnWorker() : undefined
// Until it is given work, it can neither fail the run nor keep it from ending.
worker?.on('error', () => {}).unref()

requireCompiled<typeof import('./main.js')>(join(__dirname, 'main.cjs')).main(worker)
