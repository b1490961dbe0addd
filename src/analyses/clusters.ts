// How far rows that share a cluster fall short of being independent.

import { rangesFor } from '../engine/cuts.js'
import { type Groups, walkGroups } from '../engine/groups.js'
import { type Keys, keyCuts } from '../engine/keys.js'
import type { Pass } from '../engine/pass.js'
import { PAUSE, type Steps } from '../engine/work.js'
import { invalidOption } from '../input/options.js'
import type { Analysis, Conclusion, Scanned } from './analysis.js'

/** Above this design effect, an interval for independent rows is more than 5% too narrow. */
const MATERIAL_EFFECT = 1.1

/** For the negatives and the positives: the sum of squares of the clusters' weights, and of the rows'. */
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

export const clusters: Analysis = {
  isWanted: ({ settings }) => !!settings.sharesIds || (!!settings.cluster && !!settings.train),
  passes: [squaring],
  scanStores: ({ settings, rows }) => ({
    clusters: {
      fields: settings.weight ? ['keys', 'weights'] : ['keys'],
      cuts: keyCuts(rangesFor(rows)),
    },
  }),
  collect: (_, workspace) => ({
    add: ({ cluster, classes, weights }) =>
      workspace.add('clusters', { ...(cluster as Keys), classes, weights }),
  }),
  conclude() {},
}

/**
 * Gives the table its design effects, which suppose the worst: that a cluster's rows are copies. Rows
 * that share the id of a join count as clusters from here on, if that matters.
 */
export function* weighClusters(run: Conclusion['run'], table: Scanned): Steps {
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
  if (!settings.ci || (settings.ci === 'bootstrap' && !settings.multiclass)) return
  const remedy = settings.multiclass
    ? 'Keep'
    : 'Use --ci bootstrap, which draws them together, or keep'
  throw invalidOption(
    `Some scored rows share an id of --on, so they are not independent, and the intervals of --ci ${settings.ci} could be ${Math.sqrt(effect).toFixed(2)} times too narrow. ${remedy} one row for each id.`,
    'ci',
    'on',
  )
}
