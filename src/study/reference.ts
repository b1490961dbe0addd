// Scans the earlier rows that drift is measured from, and finds the bins that the main rows go into.

import type { Scanned } from '../analyses/analysis.js'
import {
  decilesPass,
  differentScores,
  driftStore,
  isNarrow,
  weightsInBins,
} from '../analyses/drift.js'
import { valueStore } from '../analyses/features/values.js'
import { totalsOfStore } from '../analyses/folding-pass.js'
import { countAll } from '../analyses/tallying.js'
import type { Holding } from '../engine/pass.js'
import type { Steps } from '../engine/work.js'
import { decileScoresFold, edgesAt, type ReferenceBins } from '../metrics/psi.js'
import type { Settings } from '../options/settings.js'
import { quoted } from '../text.js'
import type { Host } from './host.js'
import { runnerOf } from './jobs.js'

interface Reference<Table> {
  table: Table
  /** Those to scan the main table with. */
  settings: Settings
  /** Checks the scanned main table, and fits its bins to the precision that its scores turn out to have. */
  match?(main: Scanned): Steps
}

/** What it stores is added to `held`. */
export function* scanReference<Table extends Scanned>(
  host: Host,
  scan: (settings: Settings) => Steps<Table>,
  settings: Settings,
  held: Pick<Holding, 'release'>[],
): Steps<Reference<Table>> {
  const { weight, features } = settings
  const table = yield* scan({
    weight,
    features,
    reference: true,
    isReference: true,
    hasNoLabels: true,
  })
  held.push(table)
  const names = table.setup.features
  const referenceFeatures = names && {
    names,
    cuts: names.map((_, feature) => table.stores[valueStore(feature)].cuts),
  }
  if (table.scores.length === 0)
    return { table, settings: { ...settings, referenceFeatures, reference: undefined } }
  const stores = table.scores.map((_, score) => table.stores[driftStore(score)])
  const totals = stores.map(totalsOfStore)
  const run = runnerOf(host, table.rows)
  const inputs = stores.map((stored, score) => ({ stored, plan: totals[score].negative }))
  const { summaries } = yield* run(decilesPass, { inputs })

  function* binsFor(tables: Scanned[]): Steps<ReferenceBins[]> {
    const edges = totals.map(({ negative }, score) => {
      const { join, finish } = decileScoresFold(negative)
      return edgesAt(finish(summaries[score].reduce(join)), isNarrow(tables, score))
    })
    const binned = yield* countAll(
      run,
      stores.map((stored, score) => weightsInBins(stored, edges[score])),
    )
    return binned.map(({ fp }, score) => ({
      edges: edges[score],
      weights: fp,
      rows: totals[score].negativeRows,
    }))
  }

  const referenceBins = yield* binsFor([table])
  const referenceShapes = stores.map(({ fields, cuts }) => ({ fields, cuts }))
  return {
    table,
    settings: { ...settings, referenceBins, referenceShapes, referenceFeatures },
    *match(main) {
      if (main.scores.length === 0) return
      const other = main.scores.findIndex(({ name }, score) => name !== table.scores[score].name)
      if (other >= 0)
        throw differentScores(
          `The reference's score is ${quoted(table.scores[other].name)}, and that of these rows ${quoted(main.scores[other].name)}.`,
        )
      if (main.scores.some(({ isFloat32 }, score) => isFloat32 && !table.scores[score].isFloat32))
        main.setup.settings.referenceBins = yield* binsFor([table, main])
    },
  }
}
