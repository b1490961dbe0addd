// The array API's way into a study.

import { conclude } from '../analysis/conclude.js'
import { type Examined, examineHeld, type HeldRows } from '../analysis/examined.js'
import { COST, checkStudy, STUDY_RULES } from '../analysis/options.js'
import { choosingOptions } from '../analysis/plan.js'
import type { Study } from '../analysis/report.js'
import type { Backend } from '../backend/backend.js'
import { RocsweepError } from '../errors.js'
import {
  type ArrayInput,
  amountsOf,
  checkList,
  checkNoNaN,
  floatsOf,
  inputOf,
  missingValue,
} from '../input/arrays.js'
import { type Coding, Dictionary, idKey } from '../input/dictionary.js'
import { checkOptions, invalidOption, isLabel, isList, LIST, type Rule } from '../input/options.js'
import { described, quoted } from '../text.js'
import type {
  Columns,
  EvaluateOptions,
  Evaluation,
  Labels,
  ModelScores,
  Names,
  Numbers,
  OtherRows,
  StudyArrayOptions,
} from './types.js'

const COSTS: Rule = [`${COST[0]}, or an array of them`, (value) => isList(value) || COST[1](value)]
const OTHER_ROWS: Rule = [
  'an object with labels and scores',
  (value) => typeof value === 'object' && !!value && 'labels' in value,
]
const ANYTHING: Rule = ['', () => true]
const OTHER_RULES = {
  labels: LIST,
  scores: ANYTHING,
  weights: LIST,
  costFp: COSTS,
  costFn: COSTS,
  id: LIST,
}

export const STUDY_ARRAY_RULES = {
  ...STUDY_RULES,
  costFp: COSTS,
  costFn: COSTS,
  by: LIST,
  cluster: LIST,
  id: LIST,
  chooseOn: OTHER_ROWS,
  train: OTHER_ROWS,
}

/** Only a group may be missing. */
function codingOf(name: string, values: Names, length: number): Coding {
  checkList(name, values, length)
  const dictionary = new Dictionary()
  const codes = new Int32Array(length).map((_, index) => {
    const value = values[index]
    const isAbsent = value === null || value === undefined || value === '' || Number.isNaN(value)
    if (isAbsent && name !== 'by') throw missingValue(name, index, value)
    if (isAbsent || isLabel(value))
      return dictionary.codeOf(
        isAbsent ? null : name === 'by' ? String(value) : idKey(String(value)),
      )
    throw new RocsweepError(
      'INVALID_INPUT',
      `${name} at index ${index} is ${described(value)}, not a string or a number.`,
    )
  })
  return { codes, names: dictionary.names }
}

/** The first model's rows, with those of the other models and the other columns added. */
function heldRowsOf(
  { rows, ...classes }: ArrayInput,
  models: [string, Numbers][],
  columns: Columns,
): HeldRows {
  const { length } = rows.classes
  const costs = (name: 'costFp' | 'costFn') =>
    typeof columns[name] === 'object' ? amountsOf(name, columns[name], length) : undefined
  const coding = (name: 'by' | 'cluster' | 'id') =>
    columns[name] && codingOf(name, columns[name], length)
  const scores = models.map(([name, values], index) => {
    const floats = index === 0 ? rows.scores : floatsOf(`scores of ${quoted(name)}`, values, length)
    if (name) checkNoNaN(`scores of ${quoted(name)}`, floats)
    return floats
  })
  const texts = { by: coding('by'), cluster: coding('cluster'), id: coding('id') }
  const sample = {
    classes: rows.classes,
    scores,
    weights: rows.weights,
    costFp: costs('costFp'),
    costFn: costs('costFn'),
    ...texts,
  }
  return { ...classes, sample, names: models.map(([name]) => name) }
}

/** Examines the rows of `chooseOn` or `train`, whose scores come in the same form as the main ones. */
function examineOther<Scores>(
  backend: Backend,
  option: 'chooseOn' | 'train',
  held: HeldRows,
  options: StudyArrayOptions<Scores>,
): Examined | undefined {
  const other: OtherRows<unknown> | undefined = options[option]
  if (!other) return undefined
  try {
    checkOptions(other, OTHER_RULES)
    const models = held.names.map((name): [string, Numbers] => [
      name,
      name ? Object(other.scores)[name] : other.scores,
    ])
    const input = inputOf(other.labels, models[0][1], {
      weights: other.weights,
      positive: options.positive,
    })
    if (option === 'train') return examineHeld(backend, heldRowsOf(input, models, other), {})
    const [costFp, costFn] = (['costFp', 'costFn'] as const).map((name) => {
      if (other[name] === undefined && isList(options[name]))
        throw invalidOption(`these rows need a ${name} of their own.`)
      if (other[name] !== undefined && options[name] === undefined)
        throw invalidOption(`${name} is given, but the main rows have no costs.`)
      return other[name] ?? options[name]
    })
    return examineHeld(backend, heldRowsOf(input, models, { costFp, costFn }), {
      ...choosingOptions(options),
      costFp,
      costFn,
    })
  } catch (error) {
    throw error instanceof RocsweepError
      ? new RocsweepError(error.code, `In ${option}: ${error.message}`)
      : error
  }
}

function study<Scores>(
  backend: Backend,
  input: ArrayInput,
  models: [string, Numbers][],
  options: StudyArrayOptions<Scores>,
): Study {
  checkStudy({ ...options, weight: input.rows.weights }, (name) => `\`${name}\``)
  const held = heldRowsOf(input, models, options)
  const chosenOn = examineOther(backend, 'chooseOn', held, options)
  const training = examineOther(backend, 'train', held, options)
  return conclude(backend, examineHeld(backend, held, options, chosenOn), options, {
    chosenOn,
    training,
  })
}

export function evaluateOne(
  backend: Backend,
  input: ArrayInput,
  options: EvaluateOptions,
): Evaluation {
  const { models, warnings, ...rest } = study(backend, input, [['', input.rows.scores]], options)
  const { score: _, ...figures } = models[0]
  return { ...rest, ...figures, warnings }
}

export function evaluateMany(
  backend: Backend,
  labels: Labels,
  scores: ModelScores,
  options: StudyArrayOptions<ModelScores>,
): Study {
  const models = isList(scores) ? [] : Object.entries(scores ?? {})
  if (models.length === 0 || models.some(([name]) => name === '')) {
    throw new RocsweepError(
      'INVALID_INPUT',
      `Give each model's scores under its name, as in { first: [...], second: [...] }.`,
    )
  }
  return study(backend, inputOf(labels, models[0][1], options), models, options)
}
