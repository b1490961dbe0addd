// Sweeps each model's ranges on whichever thread is free, and joins the parts in order.

import type { Engine, Walk } from '../engine/ranges.js'
import type { Stored } from '../engine/store.js'
import { blocksOf, sweepOf } from '../engine/sweep.js'
import { rowsOf } from '../engine/tally.js'
import { foldBlocks } from '../metrics/fold.js'
import { type Model, type ModelPlan, modelFold } from '../metrics/model.js'
import type { Helper } from './host.js'
import { leastBusy } from './ingest.js'

/** A task is large enough to be worth a message, and small enough to share out evenly. */
const TASK_ROWS = 1 << 17
const MAX_BACKLOG = 2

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

/** Stretches of ranges, from the highest scores down. */
function* tasksOf({ tallies }: Stored): Generator<[start: number, end: number]> {
  for (let end = tallies.length; end > 0; ) {
    let start = end
    for (let rows = 0; start > 0 && rows < TASK_ROWS; ) rows += rowsOf(tallies[--start])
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

  const parts: (Part | Promise<Part>)[][] = plans.map(() => [])
  for (const [model, plan] of plans.entries()) {
    for (const [start, end] of tasksOf(stored[model])) {
      const asked = leastBusy(helpers, MAX_BACKLOG)?.ask('fold', model, plan, start, end)
      parts[model].push(asked ?? foldRanges(engine, stored[model], plan, { start, end }))
      await checkpoint((model + 1 - start / stored[model].tallies.length) / plans.length)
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
