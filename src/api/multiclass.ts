import type { Multiclass } from '../analyses/report.js'
import type { Backend } from '../backend/backend.js'
import { runNow } from '../engine/work.js'
import { RocsweepError } from '../errors.js'
import {
  amountsOf,
  checkLabel,
  checkList,
  checkNoNaN,
  checkNotEmpty,
  floatsOf,
} from '../input/arrays.js'
import { CLASSES, ClassList } from '../input/classes.js'
import {
  checkOptions,
  invalidOption,
  isList,
  LIST,
  RATIO_RULES,
  wholeRule,
} from '../input/options.js'
import { columnsOfTensor } from '../input/tensors.js'
import { valuesOf } from '../input/vectors.js'
import { arrayTable } from '../study/array-table.js'
import { inProcessHost } from '../study/host.js'
import { runStudy } from '../study/run.js'
import { quoted } from '../text.js'
import type {
  ClassOutputs,
  EvaluateMulticlassOptions,
  Labels,
  MulticlassEvaluation,
  Numbers,
} from './types.js'

const RULES = { ...RATIO_RULES, weights: LIST, classes: CLASSES, topK: wholeRule(1) }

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

export function evaluateMulticlass(
  backend: Backend,
  labels: Labels,
  outputs: ClassOutputs,
  options: EvaluateMulticlassOptions = {},
): MulticlassEvaluation {
  checkOptions(options, RULES)
  checkList('labels', labels)
  const { length } = labels
  checkNotEmpty(length)
  const list = isList(outputs) ? valuesOf<unknown>(outputs) : undefined
  const byName = list ? undefined : (Object(outputs) as Record<string, Numbers>)
  const given = options.classes ?? (byName && Object.keys(byName))
  if (byName && Object.keys(byName).length < 2) {
    const message = `Give each class's scores under its name, an array of scores a row, or a predicted class a row.`
    throw new RocsweepError('INVALID_INPUT', message)
  }
  let columns = byName && given?.map((name) => byName[String(name)])
  if (list && isList(list[0])) {
    if (!given)
      throw invalidOption('Rows of scores need the `classes` option, to say which score is whose.')
    columns = columnsOfRows(list as ArrayLike<Numbers>, given)
  } else if (ArrayBuffer.isView(outputs) && list && list.length !== length) {
    columns = columnsOfTensor(list as ArrayLike<number>, length, given?.length)
  }
  if (!columns) checkList('predictions', outputs, length)
  if (!columns && options.topK) throw invalidOption('`topK` needs scores, not predictions.')

  const classes = new ClassList(given)
  const truths = indicesOf('labels', labels, classes)
  const predictions = columns ? undefined : indicesOf('predictions', list as Labels, classes)
  const names = classes.inOrder()
  const scores = columns?.map((values, index) => {
    const floats = floatsOf(`scores of ${quoted(names[index])}`, values, length)
    checkNoNaN(`scores of ${quoted(names[index])}`, floats)
    return floats
  })
  const weights = options.weights && amountsOf('weights', options.weights, length)
  const frame = {
    classes: new Uint8Array(length),
    labels: truths,
    predictions,
    classNames: classes.names,
    scores: scores ?? [],
    weights,
  }
  const host = inProcessHost(backend)
  const main = arrayTable(host.engine, { frame, names: scores ? names : [], classNames: names })
  const { beta, zeroDivision, topK } = options
  const { report, release } = runNow(
    runStudy(host, { main }, { beta, zeroDivision, topK, multiclass: true }),
  )
  release()
  return { rows: length, ...(report.multiclass as Multiclass), warnings: report.warnings }
}
