// The planner, and the one way in to a study, for arrays, files and the page alike:
//
//   scan the table -> sweep each score -> let each analysis conclude

import type { NamedModel, Scanned, Study } from '../analyses/analysis.js'
import { weighClusters } from '../analyses/clusters.js'
import { analysesFor } from '../analyses/list.js'
import { choosingSettings, planOf } from '../analyses/plan.js'
import { reversedPlan, withOwnSpread } from '../analyses/reversed.js'
import { countAll } from '../analyses/tallying.js'
import type { Holding } from '../engine/pass.js'
import { sweepOf } from '../engine/sweep.js'
import type { Steps } from '../engine/work.js'
import { Workspace } from '../engine/workspace.js'
import { distributionOf } from '../metrics/distribution.js'
import { type ModelPlan, modelFold } from '../metrics/model.js'
import type { Settings } from '../options/settings.js'
import { type Concluded, conclude } from './conclude.js'
import type { Host } from './host.js'
import { runJob, runnerOf } from './jobs.js'
import { checkSameScores, scanReference } from './reference.js'
import { scoreStore } from './scan.js'
import { rowFoldsOf, sweepPass } from './sweep-pass.js'

/** Rows that can be scanned once: arrays, or files. */
export type Scannable<Result extends Scanned> = (settings: Settings) => Steps<Result>

export interface Tables<Result extends Scanned> {
  main: Scannable<Result>
  chooseOn?: Scannable<Result>
  train?: Scannable<Result>
  reference?: Scannable<Result>
}

/** The report, and the rows behind it, which are held until `release`. */
export interface Results<Result extends Scanned> extends Concluded {
  study: Study<Result>
  /**
   * Sweeps the same rows with settings that the scan has not used, such as other thresholds. It
   * first lets go of the earlier sweep and report. One `release` serves for all.
   */
  sweepAgain(host: Host, changes: Settings): Steps<Study<Result>>
  /** Takes what `sweepAgain` last gave. */
  concludeAgain(host: Host, study: Study<Result>): Steps<Concluded>
}

type Held = Pick<Holding, 'release'>[]

function releaseAll(held: Held): void {
  for (const holding of held.splice(0)) holding.release()
}

function* holding<Result extends Held[number]>(steps: Steps<Result>, held: Held): Steps<Result> {
  const result = yield* steps
  held.push(result)
  return result
}

/** What it stores is added to `held`. */
function* sweepTable<Result extends Scanned>(
  host: Host,
  table: Result,
  held: Held,
  chosenOn?: Study<Result>,
): Steps<Study<Result>> {
  const { setup, firstRows, rows } = table
  const stored = table.scores.map((_, score) => table.stores[scoreStore(score)])
  const sweeps = stored.map((each) => sweepOf(host.engine, each))
  const asked = table.scores.map(({ name }, score) =>
    planOf(setup.settings, sweeps[score].total, name),
  )
  const plans = asked.map(
    (plan, score): ModelPlan => ({
      ...(setup.reversed?.[score] ? reversedPlan(plan, setup.settings) : plan),
      floatWidth: table.scores[score].floatWidth,
      ...(chosenOn && { choice: undefined, threshold: chosenOn.models[score].flagged?.threshold }),
    }),
  )
  const inputs = plans.map((plan, score) => ({
    stored: stored[score],
    plan: { setup, score, plan, firstRows },
  }))
  const analyses = analysesFor(setup)
  const shapes = Object.assign({}, ...analyses.map(({ sweepStores }) => sweepStores?.(setup, rows)))
  const swept = yield* runJob(host, sweepPass, { inputs, shapes }, rows)
  held.push(swept)

  const folded = analyses.map((): unknown[] => [])
  // Joining summaries stores nothing.
  const workspace = new Workspace(host.engine, {})
  const finished = swept.summaries.map((spans, score) => {
    for (const [analysis, fold] of rowFoldsOf({ ...inputs[score].plan, workspace }).entries())
      folded[analysis].push(fold && spans.map(({ rows }) => rows[analysis]).reduce(fold.join))
    const { join, finish } = modelFold(plans[score])
    return finish(spans.map(({ model }) => model).reduce(join))
  })
  const distributions = yield* countAll(
    runnerOf(host, rows),
    finished.flatMap(({ quantiles }, score) =>
      quantiles ? { stored: stored[score], ...distributionOf(quantiles, plans[score].totals) } : [],
    ),
  )
  const models = finished.map((model, score): NamedModel => {
    const named = { score: table.scores[score].name, ...model, distribution: distributions[score] }
    if (!setup.reversed?.[score]) return named
    const { threshold, choice } = asked[score]
    return withOwnSpread(named, threshold !== undefined || !!choice || !!setup.settings.logits)
  })
  return {
    table,
    stores: { ...table.stores, ...swept.stores },
    stored,
    models,
    plans,
    folded,
    chosenOn,
  }
}

export function* runStudy<Result extends Scanned>(
  host: Host,
  { main, chooseOn, train, reference }: Tables<Result>,
  settings: Settings,
): Steps<Results<Result>> {
  const held: Held = []
  /** The main table's sweep and report, which can be made again from what is `held`. */
  const derived: Held = []
  function release(): void {
    releaseAll(held)
    releaseAll(derived)
  }
  function* scanAndSweep(scan: Steps<Result>): Steps<Study<Result>> {
    return yield* sweepTable(host, yield* holding(scan, held), held)
  }
  const { weight, id, features, rowIds, lowerIsPositive } = settings
  try {
    const chosenOn =
      chooseOn &&
      (yield* scanAndSweep(chooseOn({ ...choosingSettings(settings), lowerIsPositive })))
    release()
    const training =
      train &&
      (yield* scanAndSweep(
        train({ weight, id, features, rowIds, lowerIsPositive, isTraining: true }),
      ))
    // Only the training rows' ids and fingerprints are read again.
    if (!id && !features) release()
    const earlier = reference && (yield* scanReference(host, reference, settings, held))
    const known: Settings = {
      ...(earlier?.settings ?? settings),
      trainingFeatures: training?.table.setup.features,
      hasUnscoredTraining: training?.models.length === 0,
    }
    const table = yield* holding(main(known), held)
    if (earlier) checkSameScores(earlier.table, table)
    yield* weighClusters(runnerOf(host, table.rows), table)
    const others = { training, reference: earlier?.table, warnings: earlier?.warnings }
    const study = { ...(yield* sweepTable(host, table, derived, chosenOn)), ...others }

    function* sweepAgain(on: Host, changes: Settings): Steps<Study<Result>> {
      releaseAll(derived)
      const setup = { ...table.setup, settings: { ...table.setup.settings, ...changes } }
      return { ...(yield* sweepTable(on, { ...table, setup }, derived, chosenOn)), ...others }
    }
    const concludeAgain = (on: Host, swept: Study) => holding(conclude(on, swept), derived)
    return { ...(yield* concludeAgain(host, study)), study, release, sweepAgain, concludeAgain }
  } catch (error) {
    release()
    throw error
  }
}
