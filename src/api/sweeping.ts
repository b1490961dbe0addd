import type { Backend } from '../backend/backend.js'
import { blocksOf, type Sweep, withSweep } from '../engine/sweep.js'
import { RocsweepError } from '../errors.js'
import { type ArrayInput, checkNoNaN, weightyRows } from '../input/arrays.js'
import { LABEL, LIST } from '../input/options.js'
import { type Fold, foldBlocks, type Totals, totalsOf } from '../metrics/fold.js'

export const ROW_RULES = { weights: LIST, positive: LABEL }

export function sweepInput<Result>(
  backend: Backend,
  { rows }: ArrayInput,
  use: (sweep: Sweep, totals: Totals) => Result,
): Result {
  try {
    return withSweep(backend, weightyRows(rows), (sweep) =>
      use(sweep, totalsOf(sweep.total, !!rows.weights)),
    )
  } catch (error) {
    // The kernels notice a NaN for free, but not where it is.
    if (error instanceof RocsweepError && error.code === 'MISSING_VALUE')
      checkNoNaN('scores', rows.scores)
    throw error
  }
}

export function foldSweep<Result>(sweep: Sweep, fold: Fold<Result>): Result {
  return fold.finish(foldBlocks(fold, blocksOf(sweep)))
}
