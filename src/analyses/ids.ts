// Rows that repeat, or that the model was trained on. Over-sampling before the split leaks this
// way. Ids are partitioned by their keys, with the training rows as the positive class.

import { rangesFor } from '../engine/cuts.js'
import { type Groups, walkGroups } from '../engine/groups.js'
import { type Keys, keyCuts } from '../engine/keys.js'
import type { Pass } from '../engine/pass.js'
import { reusable } from '../engine/rows.js'
import { joinStored } from '../engine/store.js'
import { PAUSE } from '../engine/work.js'
import { counted } from '../text.js'
import type { Analysis } from './analysis.js'

/**
 * Two tables must be cut alike, though the first is read before the size of the second is known.
 */
const SHARED_RANGES = 512

type IdTally = Record<'distinct' | 'distinctInTraining' | 'inTraining', number>

function count({ count, negatives, positives }: Groups, into: IdTally): void {
  for (let id = 0; id < count; id++) {
    into.distinct += +(negatives[id] > 0)
    if (positives[id] === 0) continue
    into.distinctInTraining++
    into.inTraining += negatives[id]
  }
}

const matching: Pass<undefined, IdTally> = {
  name: 'ids',
  stage: 'matching',
  *run({ stored, span, workspace }) {
    const counts = { distinct: 0, distinctInTraining: 0, inTraining: 0 }
    for (const groups of walkGroups(workspace, stored, span)) {
      if (groups) count(groups, counts)
      yield PAUSE
    }
    return counts
  },
}

export const ids: Analysis = {
  isWanted: ({ settings }) => !!settings.id,
  passes: [matching],

  scanStores({ settings: { train, isTraining }, rows }) {
    return {
      ids: {
        fields: ['keys'],
        cuts: keyCuts(train || isTraining ? SHARED_RANGES : rangesFor(rows)),
      },
    }
  },

  collect({ settings }, workspace) {
    const take = reusable(Uint8Array)
    return {
      add({ id, classes, isAll }) {
        workspace.add(
          'ids',
          { ...(id as Keys), classes: take(classes.length).fill(+!!settings.isTraining) },
          isAll,
        )
      },
    }
  },

  *conclude({ study: { table, training }, report, warn, run }) {
    const trained = training?.table.stores.ids
    const stored = trained ? joinStored([table.stores.ids, trained]) : table.stores.ids
    const { summaries } = yield* run(matching, { inputs: [{ stored, plan: undefined }] })
    const total = (name: keyof IdTally) =>
      summaries[0].reduce((sum, counts) => sum + counts[name], 0)
    const repeated = table.rows - total('distinct')
    report.ids = {
      distinct: total('distinct'),
      repeated,
      ...(trained && {
        repeatedInTraining: training.table.rows - total('distinctInTraining'),
        inTraining: total('inTraining'),
      }),
    }
    warn(
      repeated > 0 &&
        `An earlier row has the same id as ${counted(repeated, 'row')}. Repeats are not independent, and may come from over-sampling.`,
    )
    warn(
      total('inTraining') > 0 &&
        `The training rows hold the id of ${counted(total('inTraining'), 'row')}, which flatters the model. Over-sampling before the split leaks this way.`,
    )
  },
}
