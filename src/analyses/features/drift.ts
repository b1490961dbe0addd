// How far each feature has moved from the reference's rows.

import { asOneClass, joinStored, type Stored } from '../../engine/store.js'
import type { Steps } from '../../engine/work.js'
import { chiSquaredP } from '../../metrics/association.js'
import type { Totals } from '../../metrics/fold.js'
import { Binning, decileScoresFold, type Stability, stabilityOf } from '../../metrics/psi.js'
import { twoSampleFold } from '../../metrics/two-samples.js'
import type { Conclusion } from '../analysis.js'
import { decilesPass, gapsPass, weightsInBins } from '../drift.js'
import { totalsOfStore } from '../folding-pass.js'
import { countAll } from '../tallying.js'
import { type LevelSummary, rowsOf } from './levels.js'

export interface Shift extends Stability {
  ks?: number
  /** The p-value of the PSI, if both samples come from one population. */
  p: number
}

/** Takes each bin's row counts. By chance alone, PSI is about chi-squared times (1/n + 1/m). */
export function shiftOfCounts(earlier: number[], later: number[]): Shift {
  const [then, now] = [earlier, later].map((weights) => {
    const rows = weights.reduce((sum, count) => sum + count, 0)
    return { weights, rows, effectiveRows: rows }
  })
  const stability = stabilityOf(then, now)
  const bins = later.filter((count, bin) => count + earlier[bin] > 0).length
  return { ...stability, p: chiSquaredP(stability.psi / (1 / now.rows + 1 / then.rows), bins - 1) }
}

interface Pair {
  now: Stored
  earlier: Stored
  isNarrow: boolean
}

/** As for a score: both tables are swept as one, with the earlier rows as the negatives. */
export function* shiftsOfNumbers({ run }: Conclusion, pairs: Pair[]): Steps<Shift[]> {
  const inputs = pairs.map(({ now, earlier, isNarrow }) => {
    const stored = joinStored([asOneClass(now, 1), earlier])
    return { stored, plan: [totalsOfStore(stored), isNarrow] as [Totals, boolean] }
  })
  const gaps = yield* run(gapsPass, { inputs })
  const deciles = yield* run(decilesPass, {
    inputs: pairs.map(({ earlier }, pair) => ({
      stored: earlier,
      plan: inputs[pair].plan[0].negative,
    })),
  })
  const binnings = inputs.map(({ plan: [{ negative }] }, pair) => {
    const { join, finish } = decileScoresFold(negative)
    return new Binning(finish(deciles.summaries[pair].reduce(join)))
  })
  const countings = inputs.map(({ stored }, pair) => weightsInBins(stored, binnings[pair].trial))
  return (yield* countAll(run, countings)).map(({ tp, fp }, pair) => {
    const { join, finish } = twoSampleFold(...inputs[pair].plan)
    const { merged } = binnings[pair].merge(fp)
    return {
      ...shiftOfCounts(merged(fp), merged(tp)),
      ks: finish(gaps.summaries[pair].reduce(join)),
    }
  })
}

/** The commonest levels are the bins, and any others share one more. */
export function shiftOfLevels({ commonestInBoth }: LevelSummary, now: number, then: number): Shift {
  const [later, earlier] = [
    commonestInBoth.map(rowsOf),
    commonestInBoth.map((each) => each.earlier),
  ]
  const rest = (counts: number[], all: number) => counts.reduce((left, rows) => left - rows, all)
  if (rest(later, now) + rest(earlier, then) > 0) {
    later.push(rest(later, now))
    earlier.push(rest(earlier, then))
  }
  return shiftOfCounts(earlier, later)
}
