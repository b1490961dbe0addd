// The estimator: from a sample's stores to every figure of every problem, in every cell.

import {
  addCellTallies,
  amountAt,
  asOneCell,
  type CellTallies,
  emptyCellTallies,
} from '../engine/cells.js'
import type { Runner } from '../engine/pass.js'
import { runningTotalsOf } from '../engine/ranges.js'
import type { Zeros } from '../engine/scratch.js'
import type { Stored } from '../engine/store.js'
import { joinStored } from '../engine/store.js'
import { rowsAt, tallyAt } from '../engine/tallies.js'
import type { Steps } from '../engine/work.js'
import { type Folded, type ModelPlan, modelFold } from '../metrics/model.js'
import {
  type CellTotals,
  cellTotalsFor,
  figureNamesOf,
  joinedState,
  TOTAL_NAMES,
  totalColumns,
} from './cell-state.js'
import type { ClassCounts } from './class-counts.js'
import type { Pair } from './comparison.js'
import { countsClasses, type Design, hasPool, isPaired, problemStore } from './design.js'
import { pairedVariances, placementShape, placementStore } from './paired.js'
import type { Sample } from './sample.js'
import type { Detail } from './sweep.js'
import { type Dividing, statisticsFor, sweepingCells, tallyingCells } from './sweep.js'

/** What is asked of one division. */
export interface Asked extends Detail {
  division: number
  /** One for each column of scores. */
  plans: ModelPlan[]
}

/** A division's figures, with a row for each cell. */
export interface Estimates {
  /** Each problem's figures, as `layoutOf` names them, and then each pair's variance. */
  columns: Float64Array[]
  /** For each problem. */
  totals: CellTotals[]
  /** With more than two classes: what each thread has counted in a cell. */
  classesIn(cell: number): ClassCounts[] | undefined
}

const withPool = (design: Design, plans: ModelPlan[]) =>
  hasPool(design) ? [...plans, plans[0]] : plans

/** For each problem, the names of its figures. They are known before a row is read. */
export function layoutOf(design: Design, plans: ModelPlan[]): string[][] {
  return withPool(design, plans).map((plan, problem) => [
    ...TOTAL_NAMES,
    ...figureNamesOf(statisticsFor(design, problem, plan)),
  ])
}

interface Tallied {
  total: CellTallies
  /** What lies above each span, where there are several cells. */
  above?: CellTallies[]
}

/** The cells' totals, indexed by problem and then by division. */
function* tallied(
  run: Runner,
  design: Design,
  stores: Stored[],
  divisions: number[],
  zeros?: Zeros,
): Steps<Tallied[][]> {
  const dealt = divisions.filter((division) => design.divisions[division] > 1)
  const inputs = stores.map((stored) => ({ stored, plan: { design, divisions: dealt } }))
  const { summaries } =
    dealt.length > 0
      ? yield* run(tallyingCells, { inputs, effort: 0.25, share: [0, 0.1] })
      : { summaries: [] }
  return stores.map((stored, problem) =>
    divisions.map((division) => {
      if (!dealt.includes(division))
        return { total: asOneCell(tallyAt(runningTotalsOf(stored), 0)) }
      const above = [emptyCellTallies(design.divisions[division], stored.fields, zeros)]
      for (const [span, own] of summaries[problem].entries())
        above.push(addCellTallies(own[dealt.indexOf(division)], above[span]))
      return { total: above.pop() as CellTallies, above }
    }),
  )
}

function squaresOf({ sums }: Sample, division: number, problem: number): Float64Array | undefined {
  const all = sums.map(({ squares }) => squares?.[division][problem]).filter((each) => !!each)
  return all[0]?.map((_, entry) => all.reduce((sum, each) => sum + each[entry], 0))
}

function supportsOf(classes: CellTotals[]): Float64Array {
  const supports = new Float64Array((classes.length * classes[0].rows.length) / 2)
  for (const [label, { rows, weights }] of classes.entries())
    for (let entry = 1, at = label; entry < rows.length; entry += 2, at += classes.length)
      supports[at] = weights ? amountAt(weights, entry) : rows[entry]
  return supports
}

/**
 * `folds` plan the curves and tables that only the whole table has. `pairs` are the models to
 * compare.
 */
export function* estimate(
  run: Runner,
  sample: Sample,
  asked: Asked[],
  pairs: Pair[],
  folds: ModelPlan[] = [],
): Steps<{ estimates: Estimates[]; folded: Folded[] }> {
  const { design, firstRows, zeros } = sample
  const divisions = asked.map(({ division }) => division)
  const stores = asked[0].plans.map((_, problem) => sample.stores[problemStore(problem)])
  if (hasPool(design)) stores.push(joinStored(stores))
  const tallies = yield* tallied(run, design, stores, divisions, zeros)
  const dividings = asked.map(({ division, plans, detailed }, at): Dividing[] => {
    const totals = tallies.map((own, problem) => ({
      ...own[at].total,
      squares: squaresOf(sample, division, problem),
    }))
    const supports =
      countsClasses(design) && design.scores > 0
        ? supportsOf(totals.slice(0, design.scores))
        : undefined
    return withPool(design, plans).map((plan, problem) => ({
      division,
      plan,
      totals: totals[problem],
      supports,
      detailed,
    }))
  })

  const paired = isPaired(design) ? divisions : []
  const shapes = paired.map((division) => [
    placementStore(division),
    placementShape(design, division, rowsAt(runningTotalsOf(stores[0]), 0)),
  ])
  const swept = yield* run(sweepingCells, {
    inputs: stores.map((stored, problem) => ({
      stored,
      plan: {
        design,
        problem,
        firstRows,
        dividings: dividings.map((own) => own[problem]),
        folds: folds[problem],
      },
      given: tallies[problem]
        .find(({ above }) => above)
        ?.above?.map((_, span) => tallies[problem].map(({ above }) => above?.[span])),
    })),
    shapes: paired.length > 0 ? Object.fromEntries(shapes) : undefined,
    share: [tallies[0]?.some(({ above }) => above) ? 0.1 : 0, 1],
  })
  let variances: Float64Array[][] = []
  try {
    if (paired.length > 0)
      variances = yield* pairedVariances(run, design, paired, pairs, swept.stores)
  } finally {
    swept.release()
  }

  const estimates = dividings.map((own, at): Estimates => {
    const columns = own.flatMap(({ division, plan, totals, detailed }, problem) => {
      const states = swept.summaries[problem].map(({ states }) => states[at])
      const totalsFor = cellTotalsFor(totals, plan)
      const state = joinedState(
        statisticsFor(design, problem, plan),
        design.divisions[division],
        states,
      )
      return [
        ...totalColumns(totalsFor({}), design.divisions[division], zeros),
        ...state.finish(totalsFor, zeros, detailed),
      ]
    })
    return {
      columns: columns.concat(variances[at] ?? []),
      totals: own.map(({ totals }) => totals),
      classesIn: (cell) =>
        countsClasses(design)
          ? sample.sums.flatMap(({ classes }) => classes?.[divisions[at]][cell] ?? [])
          : undefined,
    }
  })
  const folded = folds.map((plan, problem) => {
    const { join, finish } = modelFold(plan)
    return finish(swept.summaries[problem].map(({ folded = [] }) => folded).reduce(join))
  })
  return { estimates, folded }
}
