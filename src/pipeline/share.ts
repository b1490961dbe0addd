// One thread's share of the reading: it checks and stores the batches that it is given.

import { rowsByModel } from '../analysis/sample.js'
import type { Field } from '../backend/backend.js'
import { type Arena, firstArena } from '../engine/arena.js'
import type { Engine } from '../engine/ranges.js'
import { Store, type Stored } from '../engine/store.js'
import { weightyRows } from '../input/arrays.js'
import type { Batch } from '../read/table.js'
import { type BatchSummary, type Extraction, Extractor } from './extract.js'
import type { Holder } from './holder.js'

export interface SharePlan extends Extraction {
  /** For each model, its cuts or how many ranges to cut. */
  cuts: (Float64Array | number)[]
}

export class Share {
  private readonly extractor: Extractor
  private readonly arena: Arena
  private readonly stores: Store[]

  constructor(
    engine: Engine,
    readonly plan: SharePlan,
    private readonly holder?: Holder,
  ) {
    const { weights, costFp, costFn } = plan.selection
    const fields: Field[] = ['scores']
    if (weights) fields.push('weights')
    if (costFp || costFn) fields.push('costs')
    this.extractor = new Extractor(plan)
    this.arena = firstArena(engine.space)
    this.stores = plan.cuts.map((cuts) => new Store(engine.backend, this.arena, { fields, cuts }))
  }

  ingest(batch: Batch): BatchSummary {
    const { summary, sample } = this.extractor.extract(batch)
    if (!sample) return summary
    this.holder?.add(sample)
    for (const [model, rows] of rowsByModel(sample).entries())
      this.stores[model].add(weightyRows(rows))
    return summary
  }

  finish(): Stored[] {
    return this.stores.map((store) => store.finish())
  }

  /** The plan with this thread's cuts in it, once they are fixed. Rows that are held stay on one thread. */
  planForHelpers(): SharePlan | undefined {
    const cuts = this.stores.map((store) => store.cuts)
    return !this.holder && cuts.every((each) => each !== undefined)
      ? { ...this.plan, cuts }
      : undefined
  }

  close(): void {
    this.arena.release()
  }
}
