// The array API's way into a study. An ArrayTask reads the labels and scores, and this file reads
// the other columns and the other tables.

import type { Scanned } from '../analyses/analysis.js'
import type { ModelReport, StudyReport } from '../analyses/report.js'
import type { Backend } from '../backend/backend.js'
import type { Floats } from '../backend/points.js'
import type { Keys } from '../engine/keys.js'
import { keysOfNames, keysOfNumbers } from '../engine/keys.js'
import type { Engine } from '../engine/ranges.js'
import { runNow } from '../engine/work.js'
import { RocsweepError } from '../errors.js'
import type { TaskReport } from '../estimate/report.js'
import {
  amountsOf,
  checkList,
  checkNoNaN,
  checkNotEmpty,
  floatsOf,
  type Numbers,
} from '../input/arrays.js'
import type { Rule } from '../input/options.js'
import { checkOptions, invalidOption, isList, LIST } from '../input/options.js'
import { valuesOf } from '../input/vectors.js'
import { PROPERTIES, withSpelling } from '../option-names.js'
import { checkSettings } from '../options/conflicts.js'
import { COSTS } from '../options/declare.js'
import { ARRAY_RULES } from '../options/list.js'
import { checkModelNames } from '../options/per-model.js'
import type { Settings } from '../options/settings.js'
import { settingsOf } from '../options/settings.js'
import { checkTask } from '../options/tasks.js'
import type { Arrays } from '../study/array-table.js'
import { arrayTable } from '../study/array-table.js'
import { inProcessHost } from '../study/host.js'
import type { Scannable } from '../study/run.js'
import { runStudy } from '../study/run.js'
import { grouped, quoted } from '../text.js'
import { featuresOf } from './features.js'
import { groupsOf } from './row-groups.js'
import type { Columns, Names, OtherRows, ReferenceRows, StudyArrayOptions } from './types.js'

export type Models = [name: string, scores: Numbers][]

type Given = Pick<OtherRows<unknown>, 'scores' | 'weights'> & { labels: unknown }

/**
 * How a task reads the rows of `chooseOn`, `train` and `reference`. `names` are those of the main
 * rows' scores.
 */
export interface ArrayTask {
  settings?: Pick<Settings, 'multiclass' | 'multilabel'>
  rowsOf(given: Given, names: readonly string[]): Arrays
  modelsOf(scores: unknown, names: readonly string[]): Models
}

const ANYTHING: Rule = ['', () => true]

const OTHER_RULES = {
  labels: ANYTHING,
  scores: ANYTHING,
  weights: LIST,
  costFp: COSTS,
  costFn: COSTS,
  id: LIST,
  features: ARRAY_RULES.features,
}

const titleOf = (name: string) => (name ? `scores of ${quoted(name)}` : 'scores')

export function scoresOf(models: Models, length: number): Floats[] {
  return models.map(([name, values]) => {
    const floats = floatsOf(titleOf(name), values, length)
    checkNoNaN(titleOf(name), floats)
    return floats
  })
}

function areWhole(values: ArrayLike<unknown>): values is ArrayLike<number> {
  for (let index = 0; index < values.length; index++)
    if (!Number.isSafeInteger(values[index])) return false
  return true
}

/** Keys for a column of names. Only `by` may have missing values. */
function keysOf(name: string, column: Names, length: number): Keys {
  checkList(name, column, length)
  const values = valuesOf<unknown>(column)
  if (areWhole(values)) return keysOfNumbers(values, new Float64Array(length))
  const { codes, names } = groupsOf(column, length, name)
  return keysOfNames(codes, names, new Float64Array(length))
}

/** `wanted` are the features to take. */
function withColumns(arrays: Arrays, columns: Columns, wanted?: string[]): Arrays {
  const { length } = arrays.frame.classes
  const [costFp, costFn] = (['costFp', 'costFn'] as const).map((name) =>
    typeof columns[name] === 'object' ? amountsOf(name, columns[name], length) : undefined,
  )
  const [by, cluster, id, query] = (['by', 'cluster', 'id', 'query'] as const).map(
    (name) => columns[name] && keysOf(name, columns[name], length),
  )
  const { features, featureNames } = featuresOf(columns.features, length, wanted)
  const frame = { ...arrays.frame, costFp, costFn, by: by && [by], cluster, id, query, features }
  return { ...arrays, frame, featureNames }
}

/** The reference's rows. If only the main rows have weights, each of these weighs 1. */
function referenceArrays(
  task: ArrayTask,
  reference: ReferenceRows<unknown>,
  { names, frame, featureNames }: Arrays,
): Arrays {
  checkOptions(reference, {
    scores: ANYTHING,
    weights: LIST,
    by: LIST,
    features: ARRAY_RULES.features,
  })
  const models = task.modelsOf(reference.scores, names)
  const all = models.map(([name, values]) => ({ title: titleOf(name), values }))
  if (reference.weights) all.push({ title: 'weights', values: reference.weights })
  // Predicted classes have no scores to drift, so only the features give the number of rows.
  if (models.length === 0)
    for (const [name, values] of Object.entries(reference.features ?? {}))
      all.push({ title: `values of ${quoted(name)}`, values: values as Numbers })
  for (const { title, values } of all) {
    checkList(title, values)
    if (values.length === all[0].values.length) continue
    const message = `There are ${grouped(all[0].values.length)} ${all[0].title} but ${grouped(values.length)} ${title}. Each row needs one of each.`
    throw new RocsweepError('LENGTH_MISMATCH', message)
  }
  if (reference.by && !frame.by)
    throw invalidOption('by is given, but the main rows have no groups.', 'by')
  const length = all[0]?.values.length ?? 0
  checkNotEmpty(length)
  let weights = reference.weights && amountsOf('weights', reference.weights, length)
  if (frame.weights) weights ??= new Float64Array(length).fill(1)
  const own = { classes: new Uint8Array(length), scores: scoresOf(models, length), weights }
  return withColumns({ frame: own, names }, reference, featureNames)
}

function otherArrays(
  task: ArrayTask,
  option: 'chooseOn' | 'train',
  other: OtherRows<unknown, unknown>,
  { names, featureNames }: Arrays,
  options: Columns,
): Arrays {
  checkOptions(other, OTHER_RULES)
  const arrays = task.rowsOf(other, names)
  if (other.id && !options.id)
    throw invalidOption('id is given, but the main rows have none.', 'id')
  if (option === 'train')
    return withColumns(arrays, { id: other.id, features: other.features }, featureNames)
  if (other.features)
    throw invalidOption('features has no use in choosing a threshold.', 'features')
  const [costFp, costFn] = (['costFp', 'costFn'] as const).map((name) => {
    if (other[name] === undefined && isList(options[name]))
      throw invalidOption(`these rows need a ${name} of their own.`, name)
    if (other[name] !== undefined && options[name] === undefined)
      throw invalidOption(`${name} is given, but the main rows have no costs.`, name)
    return other[name] ?? options[name]
  })
  return { ...withColumns(arrays, { costFp, costFn }), costs: settingsOf({ costFp, costFn }) }
}

function otherTable(
  engine: Engine,
  task: ArrayTask,
  option: 'chooseOn' | 'train' | 'reference',
  main: Arrays,
  options: StudyArrayOptions<unknown, unknown>,
): Scannable<Scanned> | undefined {
  try {
    const arrays =
      option === 'reference'
        ? options.reference && referenceArrays(task, options.reference, main)
        : options[option] && otherArrays(task, option, options[option], main, options)
    return arrays && arrayTable(engine, arrays)
  } catch (error) {
    throw error instanceof RocsweepError
      ? new RocsweepError(error.code, `In ${option}: ${error.message}`, error)
      : error
  }
}

/** `given` has the main rows' labels, scores and weights. */
export function study(
  backend: Backend,
  task: ArrayTask,
  given: Arrays,
  options: StudyArrayOptions<unknown, unknown>,
): StudyReport & TaskReport<ModelReport> {
  return withSpelling(PROPERTIES, () => {
    const settings = {
      ...settingsOf({ ...options, weight: given.frame.weights }),
      ...task.settings,
    }
    checkTask(options, settings)
    checkSettings(settings)
    checkModelNames(settings, given.names)
    const host = inProcessHost(backend)
    const arrays = withColumns(given, options, options.features && Object.keys(options.features))
    const [chooseOn, train, reference] = (['chooseOn', 'train', 'reference'] as const).map(
      (option) => otherTable(host.engine, task, option, arrays, options),
    )
    const main = arrayTable(host.engine, arrays)
    const { report, release } = runNow(
      runStudy(host, { main, chooseOn, train, reference }, settings),
    )
    release()
    return report
  })
}
