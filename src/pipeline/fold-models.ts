// Sweeps each model's ranges on whichever thread is free, and joins the parts in order.

import { type Engine, runningTotalsOf, type Walk } from '../engine/ranges.js'
import type { Stored } from '../engine/store.js'
import { blocksOf, sweepOf } from '../engine/sweep.js'
import { rowsAt } from '../engine/tallies.js'
import { foldBlocks } from '../metrics/fold.js'
import { type Model, type ModelPlan, modelFold } from '../metrics/model.js'
import { Backlogs } from './backlog.js'
import type { Helper } from './host.js'

/** Tasks start large, to save messages, and shrink, so that the threads finish together. */
const TASK_ROWS = { most: 1 << 19, least: 1 << 15, shareOfRest: 1 / 8 }

/** One task may wait behind the one in hand. */
const foldingLimit = ({ hasStarted }: Helper) => (hasStarted ? 1 : -1)

type Part = unknown[] | undefined

export interface Folding {
  engine: Engine
  helpers: readonly Helper[]
  /** Called between tasks, with the share of all that has been handed out. */
  checkpoint(fraction: number): Promise<void>
}

export function foldRanges(engine: Engine, stored: Stored, plan: ModelPlan, walk: Walk): Part {
  return foldBlocks(modelFold(plan), blocksOf(sweepOf(engine, stored, walk)))
}

/** Stretches of ranges, from the highest scores down. They do not depend on the threads. */
function* tasksOf(stored: Stored): Generator<[start: number, end: number]> {
  const { most, least, shareOfRest } = TASK_ROWS
  let rest = rowsAt(runningTotalsOf(stored), 0)
  for (let end = stored.cuts.length + 1; end > 0; ) {
    const after = rest - Math.min(most, Math.max(least, rest * shareOfRest))
    let start = end
    while (start > 0 && rest > after) rest -= rowsAt(stored.tallies, --start)
    yield [start, end]
    end = start
  }
}

export async function foldModels(
  stored: Stored[],
  plans: ModelPlan[],
  { engine, helpers, checkpoint }: Folding,
): Promise<Model[]> {
  for (const helper of helpers) helper.ask('adopt', stored)

  const backlogs = new Backlogs()
  const parts: (Part | Promise<Part>)[][] = plans.map(() => [])
  for (const [model, plan] of plans.entries()) {
    for (const [start, end] of tasksOf(stored[model])) {
      const helper = backlogs.leastBusy(helpers, foldingLimit)
      const asked = helper?.ask('fold', model, plan, start, end)
      if (helper && asked) backlogs.add(helper, 1, asked)
      parts[model].push(asked ?? foldRanges(engine, stored[model], plan, { start, end }))
      await checkpoint((model + 1 - start / (stored[model].cuts.length + 1)) / plans.length)
    }
  }
  return Promise.all(
    plans.map(async (plan, model) => {
      const { join, finish } = modelFold(plan)
      const present = (await Promise.all(parts[model])).filter((part) => part !== undefined)
      return finish(present.reduce(join))
    }),
  )
}
