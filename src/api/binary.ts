// One model's scores, or those of several rivals, against two classes.

import type { StudyReport } from '../analyses/report.js'
import type { Backend } from '../backend/backend.js'
import { RocsweepError } from '../errors.js'
import type { RowOptions } from '../input/arrays.js'
import { type ArrayInput, allPositive, amountsOf, inputOf, ROW_RULES } from '../input/arrays.js'
import { checkOptions, isList } from '../input/options.js'
import { ARRAY_RULES } from '../options/list.js'
import type { Arrays } from '../study/array-table.js'
import type { Metric } from './bind.js'
import type { ArrayTask, Models } from './study.js'
import { scoresOf, study } from './study.js'
import type {
  EvaluateOptions,
  Evaluation,
  Labels,
  ModelScores,
  StudyArrayOptions,
} from './types.js'

const modelsOf: ArrayTask['modelsOf'] = (scores, names) =>
  names.map((name) => [name, name ? Object(scores)[name] : scores])

/** `input` has the first model's scores. */
function arraysOf(
  { rows: { classes, keys, weights }, positiveLabel }: ArrayInput,
  models: Models,
): Arrays {
  if (weights && !allPositive(weights)) amountsOf('weights', weights, classes.length)
  const scores = scoresOf(models.with(0, [models[0][0], keys]), classes.length)
  return { frame: { classes, scores, weights }, positiveLabel, names: models.map(([name]) => name) }
}

function taskOf({ positive }: RowOptions): ArrayTask {
  return {
    modelsOf,
    rowsOf({ labels, scores, weights }, names) {
      const models = modelsOf(scores, names)
      return arraysOf(inputOf(labels as Labels, models[0][1], { weights, positive }), models)
    },
  }
}

function evaluateOne(backend: Backend, input: ArrayInput, options: EvaluateOptions): Evaluation {
  const arrays = arraysOf(input, [['', input.rows.keys]])
  const { models, warnings, ...rest } = study(backend, taskOf(options), arrays, options)
  const { score: _, ...figures } = models[0]
  return { ...rest, ...figures, warnings }
}

export const evaluate: Metric<EvaluateOptions, Evaluation> = {
  rules: ARRAY_RULES,
  compute: evaluateOne,
}

export function evaluateModels(
  backend: Backend,
  labels: Labels,
  scores: ModelScores,
  options: StudyArrayOptions<ModelScores> = {},
): StudyReport {
  checkOptions(options, { ...ROW_RULES, ...ARRAY_RULES })
  const models = isList(scores) ? [] : Object.entries(scores ?? {})
  if (models.length === 0 || models.some(([name]) => name === '')) {
    throw new RocsweepError(
      'INVALID_INPUT',
      `Give each model's scores under its name, as in { first: [...], second: [...] }.`,
    )
  }
  return study(
    backend,
    taskOf(options),
    arraysOf(inputOf(labels, models[0][1], options), models),
    options,
  )
}
