// The share of all scored rows that each model flags, whether or not their labels have come.

import type { Tally } from '../backend/backend.js'
import { totalOf } from '../backend/sum.js'
import { runningTotalsOf } from '../engine/ranges.js'
import { withoutWeightless } from '../engine/rows.js'
import type { StoreShape } from '../engine/store.js'
import { rowsAt, tallyAt } from '../engine/tallies.js'
import { sum } from '../estimate/means.js'
import { cutoffOf } from '../metrics/vertex.js'
import type { Analysis, Setup, Study } from './analysis.js'
import type { ModelReport } from './report.js'
import { countAll } from './tallying.js'

const unlabelledStore = (score: number) => `unlabelled ${score}`

/** Whether the flag rate needs its own count. If all rows have labels, the threshold gives it. */
export const countsAlerts = ({ settings, scores }: Setup) =>
  scores > 0 &&
  !settings.multiclass &&
  !settings.isChoosing &&
  !settings.isTraining &&
  !!(settings.isJoined || (settings.hasNoLabels && settings.threshold !== undefined))

/** Each model's lowest flagged score: NaN if it flags nothing, undefined without a threshold. */
export const cutoffsOf = ({ models, plans }: Study) =>
  models.map(({ flagged }, at) => flagged && cutoffOf(flagged.threshold, plans[at].floatWidth))

const weightOf = ({ tp, fp }: Tally) => totalOf(tp) + totalOf(fp)

export const alerts: Analysis = {
  isWanted: countsAlerts,

  scanStores({ settings, scores }) {
    // The cuts cannot wait for a sample, since the rows without labels may all come last.
    const shape: StoreShape = {
      fields: settings.weight ? ['keys', 'weights'] : ['keys'],
      cuts: new Float64Array(0),
    }
    return Object.fromEntries(
      Array.from({ length: scores }, (_, score) => [unlabelledStore(score), shape]),
    )
  },

  collect: (_, workspace) => ({
    add() {},
    addUnlabelled({ classes, scores, weights }) {
      for (const [score, keys] of scores.entries())
        workspace.add(unlabelledStore(score), withoutWeightless({ classes, keys, weights }))
    },
  }),

  *conclude({ study, report, run }) {
    report.models ??= study.models.map(({ score }) => ({ score }) as ModelReport)
    for (const [model, cutoff] of cutoffsOf(study).entries()) {
      if (cutoff === undefined) continue
      const stores = [study.stored[model], study.table.stores[unlabelledStore(model)]].filter(
        (stored) => rowsAt(runningTotalsOf(stored), 0) > 0,
      )
      const scores = Float64Array.from(Number.isNaN(cutoff) ? [] : [cutoff])
      const flagged = yield* countAll(
        run,
        stores.map((stored) => ({
          stored,
          scores,
          finish: (tallies: Tally[]) => sum(tallies.map(weightOf)),
        })),
      )
      report.models[model].flagRate =
        sum(flagged) / sum(stores.map((stored) => weightOf(tallyAt(runningTotalsOf(stored), 0))))
    }
  },
}
