// The planner, and the one way in to a study, for arrays, files and the page alike:
//
//   scan the table -> sweep each score -> let each analysis conclude

import type { Scanned, Study } from '../analyses/analysis.js'
import { weighClusters } from '../analyses/clusters.js'
import { fitRecalibrations } from '../analyses/recalibration.js'
import type { Holding } from '../engine/pass.js'
import type { Steps } from '../engine/work.js'
import { choosingSettings } from '../estimate/plan.js'
import type { Settings } from '../options/settings.js'
import { type Concluded, conclude } from './conclude.js'
import type { Host } from './host.js'
import { runnerOf } from './jobs.js'
import { checkSameScores, scanReference } from './reference.js'
import { sweepTable } from './sweep.js'

/** Rows that can be scanned: arrays, or files. */
export type Scannable<Result extends Scanned> = (settings: Settings) => Steps<Result>

interface Tables<Result extends Scanned> {
  main: Scannable<Result>
  chooseOn?: Scannable<Result>
  train?: Scannable<Result>
  reference?: Scannable<Result>
}

/** The report, and the rows behind it, which are held until `release`. */
export interface Results<Result extends Scanned> extends Concluded {
  study: Study<Result>
  /**
   * Sweeps the same rows with settings that do not affect the scan, such as other thresholds. It
   * first frees what the last report stored. `release` frees the rows and all later results.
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

export function* runStudy<Result extends Scanned>(
  host: Host,
  { main, chooseOn, train, reference }: Tables<Result>,
  settings: Settings,
): Steps<Results<Result>> {
  const held: Held = []
  /** What the report has stored, which can be made again from `held`. */
  const derived: Held = []
  function release(): void {
    releaseAll(held)
    releaseAll(derived)
  }
  function* scanAndSweep(scan: Steps<Result>): Steps<Study<Result>> {
    const table = yield* holding(scan, held)
    return yield* sweepTable(runnerOf(host, table.rows), table)
  }
  const { weight, id, features, rowIds, lowerIsPositive, multiclass, multilabel } = settings
  const logits = multiclass && settings.logits
  try {
    const chosenOn = chooseOn && (yield* scanAndSweep(chooseOn(choosingSettings(settings))))
    if (chosenOn) yield* fitRecalibrations(runnerOf(host, chosenOn.table.rows), chosenOn)
    release()
    const training =
      train &&
      (yield* scanAndSweep(
        train({
          weight,
          id,
          features,
          rowIds,
          lowerIsPositive,
          multiclass,
          multilabel,
          logits,
          isTraining: true,
        }),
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
    const study = { ...(yield* sweepTable(runnerOf(host, table.rows), table, chosenOn)), ...others }

    function* sweepAgain(on: Host, changes: Settings): Steps<Study<Result>> {
      releaseAll(derived)
      const setup = { ...table.setup, settings: { ...table.setup.settings, ...changes } }
      return {
        ...(yield* sweepTable(runnerOf(on, table.rows), { ...table, setup }, chosenOn)),
        ...others,
      }
    }
    const concludeAgain = (on: Host, swept: Study) => holding(conclude(on, swept), derived)
    return { ...(yield* concludeAgain(host, study)), study, release, sweepAgain, concludeAgain }
  } catch (error) {
    release()
    throw error
  }
}
