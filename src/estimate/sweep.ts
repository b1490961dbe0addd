// The two passes over a problem's rows. The first tallies each cell in each span, without a sort.
// The second sorts each range once, and gives it to every division.

import type { Backend } from '../backend/backend.js'
import type { Floats, Points } from '../backend/points.js'
import {
  addCellTallies,
  asOnlyCell,
  type CellTallies,
  Dealer,
  emptyCellTallies,
  tallyCells,
} from '../engine/cells.js'
import type { Pass } from '../engine/pass.js'
import { placementsOf } from '../engine/placements.js'
import { type StoredRange, walkRanges } from '../engine/ranges.js'
import { reusable } from '../engine/rows.js'
import { pointsOf } from '../engine/sweep.js'
import { PAUSE, type Work } from '../engine/work.js'
import type { Workspace } from '../engine/workspace.js'
import { type ModelPlan, modelFold, statisticsOf } from '../metrics/model.js'
import { ranking } from '../metrics/ranking.js'
import { CellState, type CellTotals, cellTotalsFor } from './cell-state.js'
import { type Design, isPaired, ridersOf } from './design.js'
import { fieldsFor } from './frame.js'
import { placementStorer } from './paired.js'
import { expectedLoss, oneVersusOne, type RowStatistic } from './row-statistics.js'

export interface Detail {
  /** If given, only these cells get every figure, and the others get the basic ones. */
  detailed?: Uint32Array
}

/** One problem, in one division. */
export interface Dividing extends Detail {
  /** The division's index in the design. */
  division: number
  plan: ModelPlan
  totals: CellTotals
  /** With more than two classes: each class's weight, cell by cell. */
  supports?: Float64Array
}

interface SweepPlan {
  design: Design
  problem: number
  firstRows: Float64Array
  dividings: Dividing[]
  /** The plan of the curves and tables that only the whole table has. */
  folds?: ModelPlan
}

interface SweepSummary {
  states: Float64Array[]
  folded?: unknown[]
}

export function statisticsFor(
  design: Design,
  problem: number,
  plan: ModelPlan,
  supports: Float64Array = new Float64Array(0),
): RowStatistic[] {
  if (problem === design.scores) return [ranking]
  const { label, breakEven } = ridersOf(design)
  return [
    ...statisticsOf(plan),
    ...(breakEven >= 0 ? [expectedLoss(plan, breakEven)] : []),
    ...(label >= 0 ? [oneVersusOne(label, design.scores, supports)] : []),
  ]
}

/** Totals each cell in a span. The plan lists only divisions that have several cells. */
export const tallyingCells: Pass<{ design: Design; divisions: number[] }, CellTallies[]> = {
  name: 'cell tallies',
  stage: 'sweeping',
  *run({ stored, span, plan: { design, divisions }, workspace }) {
    const { cells } = ridersOf(design)
    const all = divisions.map((division) =>
      emptyCellTallies(design.divisions[division], stored.fields, workspace.engine.zeros),
    )
    for (const range of walkRanges(workspace.engine, stored, { ...span, skipsKeys: true })) {
      for (const slice of range?.slices() ?? []) {
        for (const [at, tallies] of all.entries())
          tallyCells(
            workspace.engine.backend,
            slice,
            (slice.riders as Floats[])[cells[divisions[at]]],
            tallies,
          )
        yield PAUSE
      }
      yield PAUSE
    }
    return all
  },
}

const toolsOf = (backend: Backend) => ({
  dealer: new Dealer(backend),
  takePlacements: reusable(Float64Array),
})
const tools = new WeakMap<object, ReturnType<typeof toolsOf>>()

/**
 * Makes `add`, which adds a sorted range to one division's state. `whole` is its undivided sweep.
 */
function dividerOf(
  { design, problem, firstRows }: SweepPlan,
  { division, plan, totals, supports, detailed }: Dividing,
  given: CellTallies | undefined,
  workspace: Workspace,
) {
  const { backend, zeros } = workspace.engine
  // Cached by backend, since a pass over groups makes thousands of sweeps.
  const { dealer, takePlacements } = tools.get(backend) ?? toolsOf(backend)
  tools.set(backend, { dealer, takePlacements })
  const riders = ridersOf(design)
  const rider = riders.cells[division]
  const statistics = statisticsFor(design, problem, plan, supports)
  const state = new CellState(statistics, design.divisions[division], zeros)
  const totalsFor = cellTotalsFor(totals, plan)
  const store = isPaired(design) && placementStorer(design, problem, division, firstRows, workspace)
  const needsRows = store || statistics.some(({ addRows }) => addRows)
  // Copied, since another task may share `given`.
  const above =
    given &&
    addCellTallies(
      emptyCellTallies(given.rows.length / 2, fieldsFor(design.settings), zeros),
      given,
    )

  function blocksOf(range: StoredRange, whole?: Points) {
    if (!above) return asOnlyCell(whole as Points)
    if (range.tie !== undefined) return dealer.dealTie(range.tie, range.slices(), rider, above)
    const [slice] = range.slices()
    return dealer.deal(slice, (slice.riders as Floats[])[rider], above)
  }

  function* add(range: StoredRange, whole?: Points): Work {
    const blocks = blocksOf(range, whole)
    state.addBlocks(blocks, totalsFor, detailed)
    for (const slice of needsRows ? range.slices() : []) {
      const cells = slice.riders?.[rider]
      const into = takePlacements(slice.keys.length)
      const placements = () =>
        cells
          ? dealer.placementsOf(slice, cells, blocks.points, into)
          : placementsOf(slice, blocks.points, backend, into)
      state.addRows({ slice, cells, placements, study: backend.study })
      if (store) store(slice, cells, placements())
      yield PAUSE
    }
  }
  return { add, state, isWhole: !above }
}

/** A span's `given` has the totals above it, for each dividing that has several cells. */
export const sweepingCells: Pass<SweepPlan, SweepSummary, (CellTallies | undefined)[]> = {
  name: 'sweep',
  stage: 'sweeping',
  *run({ stored, span, plan, given, workspace }) {
    const { engine } = workspace
    const fold = plan.folds && modelFold(plan.folds)
    const dividers = plan.dividings.map((each, at) => dividerOf(plan, each, given?.[at], workspace))
    const needsWhole = fold || dividers.some(({ isWhole }) => isWhole)
    let folded: unknown[] | undefined
    for (const range of walkRanges(engine, stored, span)) {
      yield PAUSE
      if (!range) continue
      const whole = needsWhole ? pointsOf(engine.backend, range) : undefined
      if (!whole && range.tie === undefined) engine.backend.sort(range.negatives + range.positives)
      if (fold && whole) folded = folded ? fold.join(folded, fold.of(whole)) : fold.of(whole)
      for (const { add } of dividers) yield* add(range, whole)
    }
    return { states: dividers.map(({ state }) => state.state), folded }
  },
}
