// A helper thread's entry point.

import { parentPort } from 'node:worker_threads'
import { lazyScanner } from '../../backend/choose-scanner.js'
import type { Workspace } from '../../engine/workspace.js'
import { KEYWORDS, useSpelling } from '../../option-names.js'
import { jobServices } from '../../study/services.js'
import { scanServices } from '../../table/scan-services.js'
import { serve } from '../channel.js'
import { curveServices } from './curve-files.js'
import { loadJob } from './load-job.js'
import { engineOf, type ThreadSettings } from './thread.js'

function servicesOf(settings: ThreadSettings) {
  if (settings.usesKeywords) useSpelling(KEYWORDS)
  const engine = engineOf(settings)
  const scanner = lazyScanner(settings.backend)
  // Most files are text, and there is no other work yet.
  scanner()
  const workspaces = new Map<number, Workspace>()
  const scanning = scanServices(engine, workspaces, (job) => loadJob(job, scanner))
  return { ...scanning, ...jobServices(engine, workspaces), ...curveServices(engine) }
}

parentPort?.once('message', (settings: ThreadSettings) => {
  parentPort?.on(
    'message',
    serve(servicesOf(settings), (reply) => parentPort?.postMessage(reply)),
  )
  parentPort?.postMessage({})
})
