// Scans the earlier rows that drift is measured from, and finds the bins that the main rows go into.

import type { Scanned } from '../analyses/analysis.js'
import {
  decilesPass,
  differentScores,
  driftStore,
  isNarrow,
  totalsOfStore,
  weightsInBins,
} from '../analyses/drift.js'
import { valueStore } from '../analyses/features/values.js'
import type { Holding } from '../engine/pass.js'
import type { Steps } from '../engine/work.js'
import { decileScoresFold, edgesAt, type ReferenceBins } from '../metrics/psi.js'
import type { Settings } from '../options/settings.js'
import { quoted } from '../text.js'
import type { Host } from './host.js'
import { runJob } from './jobs.js'

interface Reference<Table> {
  table: Table
  /** Those to scan the main table with. */
  settings: Settings
  /** Checks the scanned main table, and fits its bins to the precision that its scores turn out to have. */
  match(main: Scanned): void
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
    return { table, settings: { ...settings, referenceFeatures, reference: undefined }, match() {} }
  const stores = table.scores.map((_, score) => table.stores[driftStore(score)])
  const totals = stores.map((stored) => totalsOfStore(host.engine, stored))
  const inputs = stores.map((stored, score) => ({ stored, plan: totals[score].negative }))
  const { summaries, release } = yield* runJob(host, decilesPass, { inputs }, table.rows)
  release()

  function binsFor(tables: Scanned[], score: number): ReferenceBins {
    const { join, finish } = decileScoresFold(totals[score].negative)
    const edges = edgesAt(finish(summaries[score].reduce(join)), isNarrow(tables, score))
    const weights = weightsInBins(host.engine, stores[score], edges, 'fp')
    return { edges, weights, rows: totals[score].negativeRows }
  }

  const referenceBins = stores.map((_, score) => binsFor([table], score))
  const referenceShapes = stores.map(({ fields, cuts }) => ({ fields, cuts }))
  return {
    table,
    settings: { ...settings, referenceBins, referenceShapes, referenceFeatures },
    match(main) {
      main.setup.settings.referenceBins = main.scores.map(({ name, isFloat32 }, score) => {
        const earlier = table.scores[score]
        if (name !== earlier.name) {
          throw differentScores(
            `The reference's score is ${quoted(earlier.name)}, and that of these rows ${quoted(name)}.`,
          )
        }
        return isFloat32 && !earlier.isFloat32 ? binsFor([main], score) : referenceBins[score]
      })
    },
  }
}
