// Design effects: how much clustered rows raise the variance over that of independent rows.

import type { Field } from '../backend/backend.js'
import { rangesFor } from '../engine/cuts.js'
import { type Groups, walkGroups } from '../engine/groups.js'
import { type Keys, keyCuts } from '../engine/keys.js'
import type { Pass, Runner } from '../engine/pass.js'
import { PAUSE, type Steps } from '../engine/work.js'
import type { Shapes } from '../engine/workspace.js'
import { hasClusters } from '../estimate/design.js'
import { invalidOption } from '../input/options.js'
import { spell } from '../option-names.js'
import type { Settings } from '../options/settings.js'
import { counted } from '../text.js'
import type { Analysis, Scanned } from './analysis.js'
import { FEW_FOR_INTERVAL, TOO_SMALL } from './warnings.js'

/** Above this design effect, an interval for independent rows is more than 5% too narrow. */
const MATERIAL_EFFECT = 1.1

/**
 * For the negatives and the positives: the sum of squares of the clusters' weights, and of the
 * rows'.
 */
type Squares = Record<'ofClusters' | 'ofRows', number[]>

function addSquares({ count, members, slices }: Groups, { ofClusters, ofRows }: Squares): void {
  const totals = new Float64Array(2 * count)
  for (const { classes, weights } of slices()) {
    for (let row = 0; row < classes.length; row++) {
      const weight = weights ? weights[row] : 1
      totals[2 * (count > 1 && members ? members[row] : 0) + classes[row]] += weight
      ofRows[classes[row]] += weight * weight
    }
  }
  for (let at = 0; at < totals.length; at++) ofClusters[at % 2] += totals[at] * totals[at]
}

const squaring: Pass<undefined, Squares> = {
  name: 'clusters',
  stage: 'matching',
  *run({ stored, span, workspace }) {
    const squares = { ofClusters: [0, 0], ofRows: [0, 0] }
    for (const groups of walkGroups(workspace, stored, span)) {
      if (groups) addSquares(groups, squares)
      yield PAUSE
    }
    return squares
  },
}

/** The bootstrap allows for clusters itself. Verdicts that use a formula need design effects. */
const needsEffects = ({ sharesIds, cluster, train, by, find }: Settings) =>
  sharesIds || (cluster && (train || by || find))

/** Collects the first few clusters' keys, which is enough to warn that there are too few. */
export const clusters: Analysis<number[]> = {
  isWanted: ({ settings }) => hasClusters(settings),
  passes: [squaring],

  scanStores({ settings, rows }): Shapes {
    if (!needsEffects(settings)) return {}
    const fields: Field[] = settings.weight ? ['keys', 'weights'] : ['keys']
    return { clusters: { fields, cuts: keyCuts(rangesFor(rows)) } }
  },

  collect({ settings }, workspace) {
    const first = new Set<number>()
    return {
      add({ cluster, classes, weights }) {
        const { keys } = cluster as Keys
        for (let row = 0; row < keys.length && first.size < FEW_FOR_INTERVAL; row++)
          first.add(keys[row])
        if (needsEffects(settings))
          workspace.add('clusters', { ...(cluster as Keys), classes, weights })
      },
      finish: () => [...first],
    }
  },

  conclude({ settings, collected, warn }) {
    const count = new Set(collected.flat()).size
    warn(
      settings.cluster &&
        settings.ci &&
        count < FEW_FOR_INTERVAL &&
        `The rows form only ${counted(count, 'cluster')}, ${TOO_SMALL}`,
    )
  },
}

/**
 * Sets the table's design effects, assuming the worst: that a cluster's rows are copies. Rows that
 * share a join's id count as clusters from here on, if their effect is material.
 */
export function* weighClusters(run: Runner, table: Scanned): Steps {
  const { clusters: stored } = table.stores
  if (!stored) return
  const [spans] = (yield* run(squaring, { inputs: [{ stored, plan: undefined }] })).summaries
  const [negatives, positives] = [0, 1].map((side) => {
    const total = (name: keyof Squares) => spans.reduce((sum, span) => sum + span[name][side], 0)
    return total('ofClusters') / total('ofRows') || 1
  })
  table.designEffects = { negatives, positives }
  const { settings } = table.setup
  const effect = Math.max(negatives, positives)
  if (!settings.sharesIds || effect <= MATERIAL_EFFECT) return
  settings.cluster = true
  if (!settings.ci || settings.ci === 'bootstrap') return
  throw invalidOption(
    `Some scored rows share an id of ${spell('on')}, so they are not independent, and the intervals of ${spell('ci', settings.ci)} could be ${Math.sqrt(effect).toFixed(2)} times too narrow. Use ${spell('ci', 'bootstrap')}, which draws them together, or keep one row for each id.`,
    'ci',
    'on',
  )
}
