// The array API's way into a study.

import type { Scanned } from '../analyses/analysis.js'
import type { StudyReport } from '../analyses/report.js'
import type { Backend } from '../backend/backend.js'
import { type Keys, keysOfNames, keysOfNumbers } from '../engine/keys.js'
import type { Engine } from '../engine/ranges.js'
import { runNow } from '../engine/work.js'
import { RocsweepError } from '../errors.js'
import {
  type ArrayInput,
  allPositive,
  amountsOf,
  checkList,
  checkNoNaN,
  checkNotEmpty,
  floatsOf,
  inputOf,
  ROW_RULES,
} from '../input/arrays.js'
import { checkOptions, invalidOption, isList, LIST, type Rule } from '../input/options.js'
import { valuesOf } from '../input/vectors.js'
import { checkSettings } from '../options/conflicts.js'
import { COSTS } from '../options/declare.js'
import { ARRAY_RULES } from '../options/list.js'
import { checkModelNames } from '../options/per-model.js'
import { settingsOf } from '../options/settings.js'
import { type Arrays, arrayTable } from '../study/array-table.js'
import { inProcessHost } from '../study/host.js'
import { runStudy, type Scannable } from '../study/run.js'
import { grouped, quoted } from '../text.js'
import type { Metric } from './bind.js'
import { covariatesOf } from './covariates.js'
import { groupsOf } from './row-groups.js'
import type {
  Columns,
  EvaluateOptions,
  Evaluation,
  Labels,
  ModelScores,
  Names,
  Numbers,
  OtherRows,
  ReferenceRows,
  StudyArrayOptions,
} from './types.js'

const ANYTHING: Rule = ['', () => true]
const OTHER_RULES = {
  labels: LIST,
  scores: ANYTHING,
  weights: LIST,
  costFp: COSTS,
  costFn: COSTS,
  id: LIST,
  features: ARRAY_RULES.features,
}

type Models = [name: string, scores: Numbers][]

function areWhole(values: ArrayLike<unknown>): values is ArrayLike<number> {
  for (let index = 0; index < values.length; index++)
    if (!Number.isSafeInteger(values[index])) return false
  return true
}

/** Only a group may be missing. */
function keysOf(name: string, column: Names, length: number): Keys {
  checkList(name, column, length)
  const values = valuesOf<unknown>(column)
  if (areWhole(values)) return keysOfNumbers(values, new Float64Array(length))
  const { codes, names } = groupsOf(column, length, name)
  return keysOfNames(codes, names, new Float64Array(length))
}

/** The first model's rows, with those of the other models and the other columns added. */
function arraysOf(
  { rows, positiveLabel }: ArrayInput,
  models: Models,
  columns: Columns,
  wanted?: string[],
): Arrays {
  const { classes, weights } = rows
  const { length } = classes
  const costs = (name: 'costFp' | 'costFn') =>
    typeof columns[name] === 'object' ? amountsOf(name, columns[name], length) : undefined
  const keys = (name: 'by' | 'cluster' | 'id' | 'query') =>
    columns[name] && keysOf(name, columns[name], length)
  if (weights && !allPositive(weights)) amountsOf('weights', weights, length)
  const scores = models.map(([name, values], index) => {
    const title = name ? `scores of ${quoted(name)}` : 'scores'
    const floats = index === 0 ? rows.keys : floatsOf(title, values, length)
    checkNoNaN(title, floats)
    return floats
  })
  const by = keys('by')
  const names = { by: by && [by], cluster: keys('cluster'), id: keys('id'), query: keys('query') }
  const { features, featureNames } = covariatesOf(columns.features, length, wanted)
  const frame = {
    classes,
    features,
    scores,
    weights,
    costFp: costs('costFp'),
    costFn: costs('costFn'),
    ...names,
  }
  return { frame, positiveLabel, featureNames, names: models.map(([name]) => name) }
}

function modelsIn(scores: unknown, names: readonly string[]): Models {
  return names.map((name) => [name, name ? Object(scores)[name] : scores])
}

/** Where only the main rows have weights, each of these weighs 1. */
function referenceArrays(
  reference: ReferenceRows<unknown>,
  { names, frame, featureNames }: Arrays,
): Arrays {
  checkOptions(reference, {
    scores: ANYTHING,
    weights: LIST,
    by: LIST,
    features: ARRAY_RULES.features,
  })
  const columns = modelsIn(reference.scores, names).map(([name, values]) => ({
    title: name ? `scores of ${quoted(name)}` : 'scores',
    values,
  }))
  const all = reference.weights
    ? [...columns, { title: 'weights', values: reference.weights }]
    : columns
  for (const { title, values } of all) {
    checkList(title, values)
    if (values.length === all[0].values.length) continue
    const message = `There are ${grouped(all[0].values.length)} ${all[0].title} but ${grouped(values.length)} ${title}. Each row needs one of each.`
    throw new RocsweepError('LENGTH_MISMATCH', message)
  }
  if (reference.by && !frame.by)
    throw invalidOption('by is given, but the main rows have no groups.', 'by')
  const { length } = all[0].values
  checkNotEmpty(length)
  const scores = columns.map(({ title, values }) => {
    const floats = floatsOf(title, values, length)
    checkNoNaN(title, floats)
    return floats
  })
  let weights = reference.weights && amountsOf('weights', reference.weights, length)
  if (frame.weights) weights ??= new Float64Array(length).fill(1)
  const { features } = covariatesOf(reference.features, length, featureNames)
  return {
    frame: {
      classes: new Uint8Array(length),
      scores,
      weights,
      features,
      by: reference.by && [keysOf('by', reference.by, length)],
    },
    names,
    featureNames,
  }
}

/** The rows of `chooseOn` or `train`, whose scores come in the same form as the main ones. */
function otherArrays<Scores>(
  option: 'chooseOn' | 'train',
  other: OtherRows<unknown>,
  { names, featureNames }: Arrays,
  options: StudyArrayOptions<Scores>,
): Arrays {
  checkOptions(other, OTHER_RULES)
  const models = modelsIn(other.scores, names)
  const input = inputOf(other.labels, models[0][1], {
    weights: other.weights,
    positive: options.positive,
  })
  if (option === 'train')
    return arraysOf(input, models, { id: other.id, features: other.features }, featureNames)
  if (other.features)
    throw invalidOption('features has no use in choosing a threshold.', 'features')
  const [costFp, costFn] = (['costFp', 'costFn'] as const).map((name) => {
    if (other[name] === undefined && isList(options[name]))
      throw invalidOption(`these rows need a ${name} of their own.`, name)
    if (other[name] !== undefined && options[name] === undefined)
      throw invalidOption(`${name} is given, but the main rows have no costs.`, name)
    return other[name] ?? options[name]
  })
  const costs = settingsOf({ costFp, costFn })
  return { ...arraysOf(input, models, { costFp, costFn }), costs }
}

function otherTable<Scores>(
  engine: Engine,
  option: 'chooseOn' | 'train' | 'reference',
  main: Arrays,
  options: StudyArrayOptions<Scores>,
): Scannable<Scanned> | undefined {
  try {
    const arrays =
      option === 'reference'
        ? options.reference && referenceArrays(options.reference, main)
        : options[option] && otherArrays(option, options[option], main, options)
    return arrays && arrayTable(engine, arrays)
  } catch (error) {
    throw error instanceof RocsweepError
      ? new RocsweepError(error.code, `In ${option}: ${error.message}`, error)
      : error
  }
}

function study<Scores>(
  backend: Backend,
  input: ArrayInput,
  models: Models,
  options: StudyArrayOptions<Scores>,
): StudyReport {
  const settings = settingsOf({ ...options, weight: input.rows.weights })
  const spell = (name: string) => `\`${name}\``
  checkSettings(settings, spell)
  checkModelNames(
    settings,
    models.map(([name]) => name),
    spell,
  )
  const host = inProcessHost(backend)
  const arrays = arraysOf(input, models, options, options.features && Object.keys(options.features))
  const [chooseOn, train, reference] = (['chooseOn', 'train', 'reference'] as const).map((option) =>
    otherTable(host.engine, option, arrays, options),
  )
  const { report, release } = runNow(
    runStudy(host, { main: arrayTable(host.engine, arrays), chooseOn, train, reference }, settings),
  )
  release()
  return report
}

function evaluateOne(backend: Backend, input: ArrayInput, options: EvaluateOptions): Evaluation {
  const { models, warnings, ...rest } = study(backend, input, [['', input.rows.keys]], options)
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
  return study(backend, inputOf(labels, models[0][1], options), models, options)
}
