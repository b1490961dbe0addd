import type { Backend } from '../backend/backend.js'
import { RocsweepError } from '../errors.js'
import { amountsOf, checkLabel, checkList, checkNotEmpty } from '../input/arrays.js'
import { CLASSES, ClassList } from '../input/classes.js'
import type { Label } from '../input/labels.js'
import { checkOptions, invalidOption, isList, LIST, wholeRule } from '../input/options.js'
import { columnsOfTensor } from '../input/tensors.js'
import { valuesOf } from '../input/vectors.js'
import { PROPERTIES, withSpelling } from '../option-names.js'
import { ARRAY_RULES } from '../options/list.js'
import { checkWithoutClassScores } from '../options/tasks.js'
import type { Arrays } from '../study/array-table.js'
import type { ArrayTask } from './study.js'
import { scoresOf, study } from './study.js'
import type {
  ClassOutputs,
  EvaluateMulticlassOptions,
  Labels,
  MulticlassEvaluation,
  Numbers,
} from './types.js'

function indicesOf(name: string, column: Labels, classes: ClassList): Int32Array {
  const values = valuesOf(column)
  const known = new Map<unknown, number>()
  return new Int32Array(values.length).map((_, index) => {
    const value = values[index]
    if (!known.has(value)) {
      checkLabel(name, index, value, (word) => classes.has(word))
      known.set(
        value,
        classes.indexOf(value, () => `${name} at index ${index}`, name === 'predictions'),
      )
    }
    return known.get(value) as number
  })
}

/** Turns one array of scores a row into one a class. */
function columnsOfRows(rows: ArrayLike<Numbers>, classes: readonly unknown[]): Numbers[] {
  const all = Array.from(rows, valuesOf<unknown>)
  const ragged = all.findIndex((row) => row?.length !== classes.length)
  if (ragged < 0) return classes.map((_, index) => all.map((row) => row[index]) as Numbers)
  const message = `scores at index ${ragged} must hold one score for each of the ${classes.length} classes.`
  throw new RocsweepError('LENGTH_MISMATCH', message)
}

/**
 * Undefined where the outputs are predicted classes. `length` is the number of rows, where labels
 * tell it.
 */
function scoreColumns(
  outputs: unknown,
  given: readonly Label[] | undefined,
  length?: number,
): Numbers[] | undefined {
  if (!isList(outputs)) {
    const byName: Record<string, Numbers> = Object(outputs)
    if (Object.keys(byName).length >= 2) return given?.map((name) => byName[String(name)])
    const message = `Give each class's scores under its name, an array of scores a row, or a predicted class a row.`
    throw new RocsweepError('INVALID_INPUT', message)
  }
  const list = valuesOf<unknown>(outputs)
  if (isList(list[0])) {
    if (given) return columnsOfRows(list as ArrayLike<Numbers>, given)
    throw invalidOption('Rows of scores need the `classes` option, to say which score is whose.')
  }
  if (!ArrayBuffer.isView(outputs) || list.length === length) return undefined
  const rows = length ?? Math.floor(list.length / (given?.length ?? 1))
  return columnsOfTensor(list as ArrayLike<number>, rows, given?.length)
}

function arraysOf(
  labels: Labels,
  outputs: unknown,
  weights?: Numbers,
  order?: readonly Label[],
): Arrays {
  checkList('labels', labels)
  const { length } = labels
  checkNotEmpty(length)
  const given = order ?? (isList(outputs) ? undefined : Object.keys(Object(outputs)))
  const columns = scoreColumns(outputs, given, length)
  if (!columns) checkList('predictions', outputs, length)
  const classes = new ClassList(given)
  const truths = indicesOf('labels', labels, classes)
  const predictions = columns ? undefined : indicesOf('predictions', outputs as Labels, classes)
  const names = classes.inOrder()
  const frame = {
    classes: new Uint8Array(length),
    labels: truths,
    predictions,
    classNames: classes.names,
    scores: scoresOf(columns?.map((values, index) => [names[index], values]) ?? [], length),
    weights: weights && amountsOf('weights', weights, length),
  }
  return { frame, names: columns ? names : [], classNames: names }
}

const TASK: ArrayTask = {
  settings: { multiclass: true },
  rowsOf: ({ labels, scores, weights }, names) =>
    arraysOf(labels as Labels, scores, weights, names.length > 0 ? names : undefined),
  modelsOf(scores, names) {
    const columns = scoreColumns(scores, names) ?? []
    return names.map((name, index) => [name, columns[index]])
  },
}

export function evaluateMulticlass(
  backend: Backend,
  labels: Labels,
  outputs: ClassOutputs,
  options: EvaluateMulticlassOptions = {},
): MulticlassEvaluation {
  checkOptions(options, { ...ARRAY_RULES, weights: LIST, classes: CLASSES, topK: wholeRule(1) })
  const arrays = arraysOf(labels, outputs, options.weights, options.classes)
  if (arrays.frame.predictions) withSpelling(PROPERTIES, () => checkWithoutClassScores(options))
  const { rows, multiclass, models: _, ...rest } = study(backend, TASK, arrays, options)
  return { rows, ...multiclass, ...rest } as MulticlassEvaluation
}
