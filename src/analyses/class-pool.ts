// The micro-averaged ROC AUC. Every class's scores go into one more store, as one binary problem.

import { rangesFor } from '../engine/cuts.js'
import type { Pass } from '../engine/pass.js'
import { walkRanges } from '../engine/ranges.js'
import { reusable, withoutWeightless } from '../engine/rows.js'
import { pointsOf, sweepOf } from '../engine/sweep.js'
import { PAUSE, type Steps } from '../engine/work.js'
import type { Shapes, Workspace } from '../engine/workspace.js'
import { type ModelPlan, modelFold } from '../metrics/model.js'
import type { Conclusion, Setup } from './analysis.js'
import { markClass } from './class-codes.js'
import { type Frame, fieldsFor } from './frame.js'
import { planOf } from './plan.js'

const POOL = 'pooled classes'
/** The store is cut by its first rows, so the classes take short turns. */
const TURN_ROWS = 1024

export function pooledStores({ settings, scores, rows }: Setup): Shapes {
  const fields = fieldsFor(settings)
  return scores > 0 ? { [POOL]: { fields, cuts: rangesFor(rows * scores, fields.length) } } : {}
}

export function pooler(workspace: Workspace): (frame: Frame) => void {
  const take = reusable(Uint8Array)
  return ({ labels = new Int32Array(0), scores, weights }) => {
    for (let start = 0; start < labels.length; start += TURN_ROWS) {
      const end = Math.min(labels.length, start + TURN_ROWS)
      for (const [index, column] of scores.entries()) {
        const rows = {
          classes: markClass(labels.subarray(start, end), index, take(end - start)),
          keys: column.subarray(start, end),
          weights: weights?.subarray(start, end),
        }
        workspace.add(POOL, withoutWeightless(rows))
      }
    }
  }
}

export const sweepingPool: Pass<ModelPlan, unknown[]> = {
  name: 'pooled classes',
  stage: 'pairing',
  *run({ stored, span, plan, workspace: { engine } }) {
    const fold = modelFold(plan)
    let summary: unknown[] | undefined
    for (const range of walkRanges(engine, stored, span)) {
      yield PAUSE
      if (!range) continue
      const block = fold.of(pointsOf(engine.backend, range))
      summary = summary ? fold.join(summary, block) : block
    }
    return summary as unknown[]
  },
}

export function* pooledRocAuc({ study, settings, engine, run }: Conclusion): Steps<number> {
  const stored = study.stores[POOL]
  const plan = planOf({ weight: settings.weight }, sweepOf(engine, stored).total)
  const { summaries } = yield* run(sweepingPool, { inputs: [{ stored, plan }] })
  const { join, finish } = modelFold(plan)
  return finish(summaries[0].reduce(join)).rocAuc
}
