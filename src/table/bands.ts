// Finds the edges of `--by COL:q5`. Rows get their groups as they are read, so the column is read
// once beforehand.

import { spacedScores, totalsOfStore } from '../analyses/folding-pass.js'
import type { Steps } from '../engine/work.js'
import { problemStore } from '../estimate/design.js'
import { roundEdges } from '../metrics/edges.js'
import type { Settings } from '../options/settings.js'
import type { TableOptions } from '../options/types.js'
import type { Host } from '../study/host.js'
import { runnerOf } from '../study/jobs.js'
import type { Scannable } from '../study/run.js'
import { quantileFacetsIn } from './facets.js'
import type { ScannedTable } from './scanned.js'

/** An edge may move by this much of a band, to be round. */
const SLACK = 0.05

export function* bandsOf(
  host: Host,
  { by = [] }: TableOptions,
  scan: Scannable<ScannedTable>,
): Steps<Settings['bands']> {
  const bands: Record<string, number[]> = {}
  for (const { facet, name, count } of quantileFacetsIn([by].flat())) {
    const table = yield* scan({ banded: name, hasNoLabels: true })
    try {
      const stored = table.stores[problemStore(0)]
      const plan = totalsOfStore(stored)
      const { summaries } = yield* runnerOf(host, table.rows)(spacedScores, {
        inputs: [{ stored, plan }],
      })
      const sorted = summaries[0].flat().reverse()
      const edges = roundEdges(sorted, count, SLACK)
      bands[facet] = edges.length > 0 ? edges : sorted.filter(Number.isFinite).slice(0, 1)
    } finally {
      table.release()
    }
  }
  return bands
}
