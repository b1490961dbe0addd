// One thread's share of a run: it stores the batches that it is given, and later sweeps the ranges
// that it is given, which hold rows from every thread.

import type { Field } from '../backend/backend.js'
import { Arena } from '../engine/arena.js'
import type { Engine } from '../engine/ranges.js'
import { withoutWeightless } from '../engine/rows.js'
import { Store, type Stored } from '../engine/store.js'
import { blocksOf, sweepOf } from '../engine/sweep.js'
import { allPositive } from '../input/arrays.js'
import { foldBlocks } from '../metrics/fold.js'
import { type ModelPlan, modelFold } from '../metrics/model.js'
import type { Batch } from '../read/table.js'
import { type BatchSummary, type Extraction, Extractor } from './extract.js'

export interface SharePlan extends Extraction {
  /** For each model, its cuts or how many ranges to cut. */
  cuts: (Float64Array | number)[]
}

export class Share {
  private readonly extractor: Extractor
  private readonly arena: Arena
  private readonly stores: Store[]

  constructor(
    private readonly engine: Engine,
    plan: SharePlan,
  ) {
    const fields: Field[] = plan.selection.weight ? ['scores', 'weights'] : ['scores']
    this.extractor = new Extractor(plan)
    this.arena = new Arena(engine.space)
    this.stores = plan.cuts.map((cuts) => new Store(engine.backend, this.arena, { fields, cuts }))
  }

  ingest(batch: Batch): BatchSummary {
    const { summary, rows } = this.extractor.extract(batch)
    rows?.scores.forEach((scores, model) => {
      const own = { classes: rows.classes, scores, weights: rows.weights }
      this.stores[model].add(
        !own.weights || allPositive(own.weights) ? own : withoutWeightless(own),
      )
    })
    return summary
  }

  finish(): Stored[] {
    return this.stores.map((store) => store.finish())
  }

  fold(stored: Stored, plan: ModelPlan, start: number, end: number): unknown[] | undefined {
    return foldBlocks(modelFold(plan), blocksOf(sweepOf(this.engine, stored, { start, end })))
  }

  close(): void {
    this.arena.release()
  }
}
