// How far each covariate has moved from the reference's rows.

import { asOneClass, joinStored, type Stored } from '../../engine/store.js'
import type { Steps } from '../../engine/work.js'
import { chiSquaredP } from '../../metrics/association.js'
import type { Totals } from '../../metrics/fold.js'
import { decileScoresFold, edgesAt, psiOf } from '../../metrics/psi.js'
import { twoSampleFold } from '../../metrics/two-samples.js'
import type { Conclusion } from '../analysis.js'
import { decilesPass, gapsPass, weightsInBins } from '../drift.js'
import { totalsOfStore } from '../folding-pass.js'
import { countAll } from '../tallying.js'
import { type LevelSummary, rowsOf } from './levels.js'

export interface Shift {
  psi: number
  ks?: number
  /** How often two samples of one population give as high an index. */
  p: number
}

/** The index is about chi-squared times 1/n + 1/m. */
function tested(psi: number, bins: number, now: number, then: number): Shift {
  return { psi, p: chiSquaredP(psi / (1 / now + 1 / then), bins - 1) }
}

export interface Pair {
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
  const binnings = inputs.map(({ stored, plan: [{ negative }, isNarrow] }, pair) => {
    const { join, finish } = decileScoresFold(negative)
    return weightsInBins(stored, edgesAt(finish(deciles.summaries[pair].reduce(join)), isNarrow))
  })
  return (yield* countAll(run, binnings)).map(({ tp, fp }, pair) => {
    const [{ positive, negative }] = inputs[pair].plan
    const { join, finish } = twoSampleFold(...inputs[pair].plan)
    const psi = psiOf({ weights: fp, rows: negative }, tp, positive)
    return {
      ...tested(psi, tp.length, positive, negative),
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
  return tested(psiOf({ weights: earlier, rows: then }, later, now), later.length, now, then)
}
