// A helper thread's entry point.

import { parentPort } from 'node:worker_threads'
import { lazyScanner } from '../../backend/choose-scanner.js'
import type { Workspace } from '../../engine/workspace.js'
import { KEYWORDS, useSpelling } from '../../option-names.js'
import { Scan } from '../../study/scan.js'
import { jobServices } from '../../study/services.js'
import { mapped } from '../../table/column-map.js'
import { Extractor } from '../../table/extract.js'
import type { ScanServices } from '../../table/host.js'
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
  let current: { scan: Scan; extractor: Extractor } | undefined

  const scanning: ScanServices = {
    beginScan(id, extraction, setup, shapes) {
      const scan = new Scan(engine, setup, shapes)
      workspaces.set(id, scan.workspace)
      current = { scan, extractor: new Extractor(extraction, scan) }
    },
    async scanPieces(jobs, map, first) {
      const { extractor } = current as NonNullable<typeof current>
      const summaries = []
      for (const [index, job] of jobs.entries()) {
        const summary = extractor.extract(mapped(await loadJob(job, scanner), map), first + index)
        summaries.push(summary)
        // A later job's error would hide it.
        if (summary.fault) break
      }
      return summaries
    },
    finishScan() {
      const { scan } = current as NonNullable<typeof current>
      current = undefined
      return scan.finish()
    },
  }
  return { ...scanning, ...jobServices(engine, workspaces), ...curveServices(engine) }
}

parentPort?.once('message', (settings: ThreadSettings) => {
  parentPort?.on(
    'message',
    serve(servicesOf(settings), (reply) => parentPort?.postMessage(reply)),
  )
  parentPort?.postMessage({})
})
