// Scans the reference rows that drift is measured from, and finds the bins for the main rows.

import type { Scanned } from '../analyses/analysis.js'
import {
  decilesPass,
  differentScores,
  driftStore,
  effectiveRowsIn,
  weightsInBins,
} from '../analyses/drift.js'
import { valueStore } from '../analyses/features/values.js'
import { totalsOfStore } from '../analyses/folding-pass.js'
import {
  binningGroups,
  countingGroups,
  MAX_REFERENCE_GROUPS,
} from '../analyses/groups/reference-bins.js'
import { rowStore } from '../analyses/groups/stored.js'
import { countAll } from '../analyses/tallying.js'
import type { Holding, Runner } from '../engine/pass.js'
import type { Stored } from '../engine/store.js'
import type { Steps } from '../engine/work.js'
import { Binning, decileScoresFold, type ReferenceBins } from '../metrics/psi.js'
import type { Settings } from '../options/settings.js'
import { grouped, quoted } from '../text.js'
import type { Host } from './host.js'
import { runnerOf } from './jobs.js'

interface Reference<Table> {
  table: Table
  /** The settings to scan the main table with, which include the bins. */
  settings: Settings
  warnings: string[]
}

function* binsOf(run: Runner, table: Scanned, stores: Stored[]): Steps<ReferenceBins[]> {
  const totals = stores.map(totalsOfStore)
  const inputs = stores.map((stored, score) => ({ stored, plan: totals[score].negative }))
  const { summaries } = yield* run(decilesPass, { inputs })
  const binnings = totals.map(({ negative }, score) => {
    const { join, finish } = decileScoresFold(negative)
    return new Binning(finish(summaries[score].reduce(join)))
  })
  const binned = yield* countAll(
    run,
    stores.map((stored, score) => weightsInBins(stored, binnings[score].trial)),
  )
  return binned.map(({ fp }, score) => {
    const { edges, merged } = binnings[score].merge(fp)
    const { negative, negativeRows: rows } = totals[score]
    return { edges, weights: merged(fp), rows, effectiveRows: effectiveRowsIn(table, negative) }
  })
}

function* groupBinsOf(
  run: Runner,
  { setup, stores }: Scanned,
  warnings: string[],
): Steps<Settings['groupBins']> {
  const all: NonNullable<Settings['groupBins']> = []
  for (const place of setup.slicingPlaces ?? []) {
    all.push(place === 'periods' ? undefined : new Map())
    if (typeof place === 'object')
      warnings.push(
        `The reference lacks the column ${quoted(place.lacks)}, so the drift of its groups is not measured.`,
      )
    if (typeof place !== 'number') continue
    const stored = stores[rowStore(place)]
    const counts = yield* run(countingGroups, { inputs: [{ stored, plan: undefined }] })
    if (counts.summaries[0].reduce((sum, count) => sum + count, 0) > MAX_REFERENCE_GROUPS) {
      warnings.push(
        `The reference has more than ${grouped(MAX_REFERENCE_GROUPS)} groups by ${quoted(setup.slicings?.[place].by ?? 'group')}, so their drift is not measured.`,
      )
      continue
    }
    const { summaries } = yield* run(binningGroups, { inputs: [{ stored, plan: setup.scores }] })
    all[all.length - 1] = new Map(summaries[0].flat())
  }
  return all
}

/** What it stores is added to `held`, for the caller to release. */
export function* scanReference<Table extends Scanned>(
  host: Host,
  scan: (settings: Settings) => Steps<Table>,
  settings: Settings,
  held: Pick<Holding, 'release'>[],
): Steps<Reference<Table>> {
  const { weight, features, by, bands, multiclass, multilabel } = settings
  const table = yield* scan({
    multiclass,
    multilabel,
    logits: multiclass && settings.logits,
    weight,
    features,
    by,
    bands,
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
  const warnings: string[] = []
  if (table.scores.length === 0)
    return { table, warnings, settings: { ...settings, referenceFeatures, reference: undefined } }
  const stores = table.scores.map((_, score) => table.stores[driftStore(score)])
  const run = runnerOf(host, table.rows)
  const known = {
    referenceBins: yield* binsOf(run, table, stores),
    groupBins: yield* groupBinsOf(run, table, warnings),
    referenceShapes: stores.map(({ fields, cuts }) => ({ fields, cuts })),
    referenceFeatures,
  }
  return { table, warnings, settings: { ...settings, ...known } }
}

export function checkSameScores(reference: Scanned, main: Scanned): void {
  const other = main.scores.findIndex(
    ({ name }, score) => name !== (reference.scores[score]?.name ?? name),
  )
  if (other >= 0)
    throw differentScores(
      `The reference's score is ${quoted(reference.scores[other].name)}, and that of these rows ${quoted(main.scores[other].name)}.`,
    )
}
