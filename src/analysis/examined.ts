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
export function modelPlanOf(plan: ModelPlan, model: number, chosenOn?: Examined): ModelPlan {
  return chosenOn
    ? { ...plan, choice: undefined, threshold: chosenOn.models[model].flagged?.threshold }
    : plan
}

export function namedModel(
  score: string,
  model: Model,
  sweep: Sweep,
  { totals }: ModelPlan,
): NamedModel {
  return {
    score,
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
      return namedModel(
        names[index],
        foldSweep(sweep, modelFold(modelPlanOf(plan, index, chosenOn))),
        sweep,
        plan,
      )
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
