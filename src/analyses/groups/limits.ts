// Limits on the number of groups. Figures that are plain sums have none, but the bootstrap, paired
// tests and confusion matrices take time or memory for each group.

import { runningTotalsOf } from '../../engine/ranges.js'
import { rowsAt } from '../../engine/tallies.js'
import type { Steps } from '../../engine/work.js'
import { RocsweepError } from '../../errors.js'
import { DEFAULT_REPLICATES } from '../../estimate/bootstrap/resample.js'
import { pairsOf } from '../../estimate/comparison.js'
import { countsClasses, isResampled } from '../../estimate/design.js'
import { sum } from '../../estimate/means.js'
import { spell } from '../../option-names.js'
import { counted, grouped } from '../../text.js'
import type { Conclusion } from '../analysis.js'
import { countingGroups } from './reference-bins.js'
import { slicingsOf } from './slicing.js'
import { rowStore } from './stored.js'

/** The most groups times replicates times problems, or groups times pairs of models. */
const MAX_WORK = 20_000_000
/**
 * About how many bytes a group holds: for the intervals of one problem or pair, for its class
 * counts, and for each entry of its confusion matrix.
 */
const HELD_BYTES = { intervals: 2500, classes: 500, outcome: 80 }

export function* checkLimits({ study, settings, resultBytes, run }: Conclusion): Steps {
  const { setup, stores, classNames } = study.table
  const { replicates = DEFAULT_REPLICATES, referenceGroup } = settings
  const [problems, pairs] = [Math.max(1, setup.scores), pairsOf(study.models, settings).length]
  const drawn = isResampled(setup) ? replicates : 0
  const work = drawn ? drawn * (problems + pairs) : pairs
  const bytes =
    (drawn ? HELD_BYTES.intervals * (problems + pairs) : 0) +
    (referenceGroup === undefined ? 0 : 8 * drawn * problems) +
    (countsClasses(setup) ? HELD_BYTES.classes : 0)
  const [mostByWork, mostByMemory] = [
    MAX_WORK / work,
    resultBytes / (bytes + +countsClasses(setup) * HELD_BYTES.outcome),
  ].map(Math.floor)
  const inputs = slicingsOf(setup).map((_, place) => ({
    stored: stores[rowStore(place)],
    plan: undefined,
  }))
  const rows = sum(inputs.map(({ stored }) => rowsAt(runningTotalsOf(stored), 0)))
  if (rows <= Math.min(mostByWork, mostByMemory)) return

  const { summaries } = yield* run(countingGroups, { inputs, share: [0, 0] })
  const count = sum(summaries.flat())
  if (count > mostByWork) {
    const [what, remedy, options] = drawn
      ? [
          `The bootstrap of ${counted(drawn, 'replicate')}`,
          `lower ${spell('replicates')}, or use ${spell('ci', 'delong')}`,
          ['replicates', 'ci'],
        ]
      : [
          `The test of ${counted(pairs, 'pair')} of models`,
          `or give ${spell('against')}`,
          ['against'],
        ]
    const message = `${what} can be made in at most ${counted(mostByWork, 'group')}, and these are ${grouped(count)}. Make fewer groups, ${remedy}.`
    throw new RocsweepError('LIMIT_EXCEEDED', message, { options: ['by', ...options] })
  }
  const outcomes = countsClasses(setup) ? Math.min(rows, count * classNames.length ** 2) : 0
  if (count * bytes + HELD_BYTES.outcome * outcomes > resultBytes) {
    const message = `The figures of ${counted(count, 'group')} do not fit in memory. Raise ${spell('memory')}, or make fewer groups.`
    throw new RocsweepError('LIMIT_EXCEEDED', message, { options: ['by', 'memory'] })
  }
}
