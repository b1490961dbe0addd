// Micro averages. Every class's or label's scores go into one more store, as one binary problem.

import { rangesFor } from '../engine/cuts.js'
import { reusable, withoutWeightless } from '../engine/rows.js'
import { SINGLE_RANGE_ROWS } from '../engine/sweep.js'
import type { Steps } from '../engine/work.js'
import type { Shapes, Workspace } from '../engine/workspace.js'
import { hasBothClasses, type Totals } from '../metrics/fold.js'
import { type Ranking, rankingFold } from '../metrics/ranking.js'
import type { Conclusion, Setup } from './analysis.js'
import { markClass } from './class-codes.js'
import { foldingPass, totalsOfStore } from './folding-pass.js'
import { type Frame, fieldsFor } from './frame.js'

/** The store is cut by its first rows, so the columns take short turns. */
const TURN_ROWS = 1024

export type Areas = Pick<Ranking, 'rocAuc' | 'averagePrecision'>

export function pooledStores({ settings, scores, rows }: Setup): Shapes {
  const [fields, pooled] = [fieldsFor(settings), scores * rows]
  const cuts = pooled <= SINGLE_RANGE_ROWS ? 1 : rangesFor(pooled, fields.length)
  return scores > 0 ? { pool: { fields, cuts } } : {}
}

export function pooler(workspace: Workspace): (frame: Frame) => void {
  const take = reusable(Uint8Array)
  return ({ classes, labels, labelClasses = [], scores, weights }) => {
    for (let start = 0; start < classes.length; start += TURN_ROWS) {
      const end = Math.min(classes.length, start + TURN_ROWS)
      for (const [index, column] of scores.entries()) {
        const rows = {
          classes: labels
            ? markClass(labels.subarray(start, end), index, take(end - start))
            : labelClasses[index].subarray(start, end),
          keys: column.subarray(start, end),
          weights: weights?.subarray(start, end),
        }
        workspace.add('pool', withoutWeightless(rows))
      }
    }
  }
}

export const poolingPass = foldingPass('pool', (totals: Totals) => rankingFold(totals))

export function* pooledAreas({ study: { stores }, run }: Conclusion): Steps<Areas> {
  const totals = totalsOfStore(stores.pool)
  if (!hasBothClasses(totals)) return { rocAuc: NaN, averagePrecision: NaN }
  const { summaries } = yield* run(poolingPass, { inputs: [{ stored: stores.pool, plan: totals }] })
  const { join, finish } = rankingFold(totals)
  return finish(summaries[0].reduce(join))
}
