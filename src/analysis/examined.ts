// One set of rows after its models have been swept: what a report is concluded from.

import type { Backend } from '../backend/backend.js'
import type { Sweep } from '../engine/sweep.js'
import { sweepRows } from '../input/arrays.js'
import { type Balance, balanceOf } from '../metrics/balance.js'
import { type Distribution, distributionOf } from '../metrics/distribution.js'
import { foldSweep } from '../metrics/fold.js'
import { type Model, type ModelPlan, modelFold } from '../metrics/model.js'
import type { StudyOptions } from './options.js'
import { type CostOptions, planOf } from './plan.js'
import { rowsByModel, type Sample } from './sample.js'

export interface NamedModel extends Model {
  score: string
  isFloat32?: boolean
  distribution?: Distribution
  /** The rule that its threshold was chosen by, where that is not the plan's. */
  choice?: ModelPlan['choice']
}

export interface Examined {
  balance: Balance
  plan: ModelPlan
  models: NamedModel[]
  /** The rows themselves, where a figure needs them. */
  sample?: Sample
}

/** The plan for one model, at the threshold that was chosen for it on other rows, if any was. */
export function modelPlanOf(
  plan: ModelPlan,
  model: number,
  isFloat32: boolean,
  chosenOn?: Examined,
): ModelPlan {
  const chosen = chosenOn && {
    choice: undefined,
    threshold: chosenOn.models[model].flagged?.threshold,
  }
  return { ...plan, isFloat32, ...chosen }
}

export function namedModel(
  score: string,
  model: Model,
  sweep: Sweep,
  { totals, isFloat32 }: ModelPlan,
): NamedModel {
  return {
    score,
    isFloat32,
    ...model,
    distribution: model.quantiles && distributionOf(model.quantiles, sweep, totals),
  }
}

export interface HeldRows extends Pick<Balance, 'positives' | 'positiveLabel'> {
  sample: Sample
  /** The models' names. */
  names: string[]
}

export function examineHeld(
  backend: Backend,
  held: HeldRows,
  options: StudyOptions & CostOptions,
  chosenOn?: Examined,
): Examined {
  const { sample, names } = held
  let plan: ModelPlan | undefined
  const models = rowsByModel(sample).map((rows, index) =>
    sweepRows(backend, rows, (sweep) => {
      plan ??= planOf(options, sweep.total, !!rows.weights)
      const own = modelPlanOf(plan, index, rows.scores instanceof Float32Array, chosenOn)
      return namedModel(names[index], foldSweep(sweep, modelFold(own)), sweep, own)
    }),
  )
  const planned = plan as ModelPlan
  return {
    balance: balanceOf({ ...held, rows: sample.classes.length }, planned.totals),
    plan: planned,
    models,
    sample,
  }
}
