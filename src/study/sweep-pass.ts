// The pass that every study makes over each score. One sort feeds the model's fold, and the fold
// over rows of each analysis that has one.

import type { RowFold, Sweeping } from '../analyses/analysis.js'
import { analysesFor, riderPlaces } from '../analyses/list.js'
import type { Floats } from '../backend/backend.js'
import type { Pass } from '../engine/pass.js'
import { placementsOf } from '../engine/placements.js'
import { walkRanges } from '../engine/ranges.js'
import { reusable } from '../engine/rows.js'
import { pointsOf } from '../engine/sweep.js'
import { PAUSE } from '../engine/work.js'
import { modelFold } from '../metrics/model.js'

export type SweepPlan = Omit<Sweeping, 'workspace'>

export interface SweepSummary {
  model: unknown[]
  /** One for each analysis that is wanted. */
  rows: unknown[]
}

export function rowFoldsOf(sweeping: Sweeping): (RowFold<unknown> | undefined)[] {
  return analysesFor(sweeping.setup).map(({ foldRows }) => foldRows?.(sweeping))
}

export const sweepPass: Pass<SweepPlan, SweepSummary> = {
  name: 'sweep',
  stage: 'sweeping',
  *run({ stored, span, plan, workspace }) {
    const { engine } = workspace
    const fold = modelFold(plan.plan)
    const rowFolds = rowFoldsOf({ ...plan, workspace })
    const riders = riderPlaces(analysesFor(plan.setup))
    const take = reusable(Float64Array)
    let model: unknown[] | undefined
    let rows: unknown[] | undefined

    for (const range of walkRanges(engine, stored, span)) {
      yield PAUSE
      if (!range) continue
      const points = pointsOf(engine.backend, range)
      const block = fold.of(points)
      model = model ? fold.join(model, block) : block
      for (const slice of rowFolds.some(Boolean) ? range.slices() : []) {
        const placements = () =>
          placementsOf(slice, points, engine.backend.order, take(slice.keys.length))
        const before = rows
        rows = rowFolds.map((rowFold, analysis) => {
          const own = rowFold?.of(slice, slice.riders?.[riders[analysis]] as Floats, placements)
          return before ? rowFold?.join(before[analysis], own) : own
        })
        yield PAUSE
      }
    }
    return { model: model as unknown[], rows: rows ?? [] }
  },
}
