import type { Backend } from '../backend/backend.js'
import { RocsweepError } from '../errors.js'
import type { RowOptions } from '../input/arrays.js'
import {
  amountsOf,
  checkList,
  checkNotEmpty,
  classesOf,
  POSITIVE_OPTION,
  ROW_RULES,
} from '../input/arrays.js'
import { BinaryLabels } from '../input/labels.js'
import { checkOptions, isList } from '../input/options.js'
import { valuesOf } from '../input/vectors.js'
import { ARRAY_RULES } from '../options/list.js'
import type { Arrays } from '../study/array-table.js'
import { counted, listed, quoted } from '../text.js'
import type { ArrayTask, Models } from './study.js'
import { scoresOf, study } from './study.js'
import type {
  ByLabel,
  EvaluateMultilabelOptions,
  Labels,
  MultilabelEvaluation,
  Numbers,
} from './types.js'

/** Each label's column under its name. Rows have no names, so their places stand in. */
function columnsOf<Column>(title: string, given: ByLabel<Column>): Map<string, Column> {
  const refusal = () =>
    new RocsweepError(
      'INVALID_INPUT',
      `${title} must hold two or more labels: a column under each label's name, or one array a row.`,
    )
  if (!isList(given)) {
    const columns = typeof given === 'object' ? Object.entries(given ?? {}) : []
    if (columns.length < 2) throw refusal()
    return new Map(columns as [string, Column][])
  }
  const rows = Array.from(valuesOf<unknown>(given), (row) =>
    isList(row) ? valuesOf<unknown>(row) : undefined,
  )
  checkNotEmpty(rows.length)
  const width = rows[0]?.length ?? 0
  if (width < 2) throw refusal()
  const ragged = rows.findIndex((row) => row?.length !== width)
  if (ragged >= 0) {
    const message = `${title} at index ${ragged} must hold ${width} values, as the first row does.`
    throw new RocsweepError('LENGTH_MISMATCH', message)
  }
  return new Map(
    Array.from({ length: width }, (_, at) => [String(at), rows.map((row) => row?.[at]) as Column]),
  )
}

/** Columns are paired by name where both sides have names, and otherwise by place. */
function pairedColumns(labels: ByLabel<Labels>, scores: ByLabel<Numbers>) {
  const [truths, outputs] = [columnsOf('labels', labels), columnsOf('scores', scores)]
  const names = [...(isList(labels) ? outputs : truths).keys()]
  const areNamed = !isList(labels) && !isList(scores)
  if (areNamed && (truths.size !== outputs.size || names.some((name) => !outputs.has(name)))) {
    const message = `labels has ${listed(names)}, but scores has ${listed([...outputs.keys()])}. Give both the same names.`
    throw new RocsweepError('INVALID_INPUT', message)
  }
  if (truths.size !== outputs.size) {
    const message = `Each row has ${counted(truths.size, 'label')} but ${counted(outputs.size, 'score')}. Each label needs one score.`
    throw new RocsweepError('LENGTH_MISMATCH', message)
  }
  return {
    names,
    truths: [...truths.values()],
    outputs: areNamed ? names.map((name) => outputs.get(name) as Numbers) : [...outputs.values()],
  }
}

/** The columns of other rows, in the order of the main rows' labels. */
function inOrder<Column>(
  title: string,
  given: unknown,
  names: readonly string[],
): [string, Column][] {
  const columns = columnsOf(title, given as ByLabel<Column>)
  return names.map((name, at) => [name, columns.get(isList(given) ? String(at) : name) as Column])
}

function arraysOf(truths: Labels[], models: Models, { positive, weights }: RowOptions): Arrays {
  const names = models.map(([name]) => name)
  const length = truths[0]?.length
  const labelClasses = truths.map((column, index) => {
    const title = `labels of ${quoted(names[index])}`
    checkList(title, column, length)
    checkNotEmpty(length)
    const known = new BinaryLabels(positive, POSITIVE_OPTION)
    const { classes } = classesOf(title, column, known)
    known.positiveLabel(title)
    return classes
  })
  const frame = {
    classes: new Uint8Array(length),
    labelClasses,
    scores: scoresOf(models, length),
    weights: weights && amountsOf('weights', weights, length),
  }
  return { frame, names, classNames: names }
}

function taskOf({ positive }: RowOptions): ArrayTask {
  return {
    settings: { multilabel: true },
    modelsOf: (scores, names) => inOrder('scores', scores, names),
    rowsOf({ labels, scores, weights }, names) {
      const truths = inOrder<Labels>('labels', labels, names).map(([, column]) => column)
      return arraysOf(truths, inOrder('scores', scores, names), { positive, weights })
    },
  }
}

export function evaluateMultilabel(
  backend: Backend,
  labels: ByLabel<Labels>,
  scores: ByLabel<Numbers>,
  options: EvaluateMultilabelOptions = {},
): MultilabelEvaluation {
  checkOptions(options, { ...ROW_RULES, ...ARRAY_RULES })
  const { names, truths, outputs } = pairedColumns(labels, scores)
  const arrays = arraysOf(
    truths,
    names.map((name, at) => [name, outputs[at]]),
    options,
  )
  const { rows, multilabel, models: _, ...rest } = study(backend, taskOf(options), arrays, options)
  return { rows, ...multilabel, ...rest } as MultilabelEvaluation
}
