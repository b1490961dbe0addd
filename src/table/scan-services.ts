// A helper thread's side of ingest.ts.

import type { Engine } from '../engine/ranges.js'
import type { Workspace } from '../engine/workspace.js'
import type { Batch } from '../read/table.js'
import { Scan } from '../study/scan.js'
import { mapped } from './column-map.js'
import { Extractor } from './extract.js'
import type { ScanServices } from './host.js'

/** `workspaces` holds, by id, what this thread has stored. */
export function scanServices(
  engine: Engine,
  workspaces: Map<number, Workspace>,
  load: (job: { format: string }) => Batch | Promise<Batch>,
): ScanServices {
  let current: { scan: Scan; extractor: Extractor } | undefined
  return {
    beginScan(id, extraction, setup, shapes) {
      const scan = new Scan(engine, setup, shapes)
      workspaces.set(id, scan.workspace)
      current = { scan, extractor: new Extractor(extraction, scan) }
    },

    async scanPieces(jobs, map, first) {
      const { extractor } = current as NonNullable<typeof current>
      const summaries = []
      for (const [index, job] of jobs.entries()) {
        const summary = extractor.extract(mapped(await load(job), map), first + index)
        summaries.push(summary)
        // Stops here, since a later piece's error would hide this fault.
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
}
