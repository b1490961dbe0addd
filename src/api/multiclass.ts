import type { MulticlassGroup } from '../analyses/report.js'
import type { Backend } from '../backend/backend.js'
import { keysOfNames } from '../engine/keys.js'
import { runNow } from '../engine/work.js'
import { RocsweepError } from '../errors.js'
import type { Multiclass } from '../estimate/report.js'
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
import { checkSettings } from '../options/conflicts.js'
import { ARRAY_RULES } from '../options/list.js'
import type { Settings } from '../options/settings.js'
import { arrayTable } from '../study/array-table.js'
import { inProcessHost } from '../study/host.js'
import { runStudy } from '../study/run.js'
import { quoted } from '../text.js'
import { groupsOf } from './row-groups.js'
import type {
  ClassOutputs,
  EvaluateMulticlassOptions,
  Labels,
  MulticlassEvaluation,
  Numbers,
} from './types.js'

function rules() {
  const { by, logits, ci, level, replicates, seed } = ARRAY_RULES
  const shared = { by, logits, ci, level, replicates, seed }
  return { ...RATIO_RULES, ...shared, weights: LIST, classes: CLASSES, topK: wholeRule(1) }
}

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
  checkOptions(options, rules())
  const { weights: _weights, classes: _classes, by, ...plain } = options
  const settings: Settings = { ...plain, by: by && true, multiclass: true }
  checkSettings(settings, (name) => `\`${name}\``)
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
  if (!columns && options.logits)
    throw invalidOption('`logits` needs scores, not predictions.', 'logits')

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
  const groups = by && groupsOf(by, length)
  const frame = {
    by: groups && [keysOfNames(groups.codes, groups.names, new Float64Array(length))],
    classes: new Uint8Array(length),
    labels: truths,
    predictions,
    classNames: classes.names,
    scores: scores ?? [],
    weights,
  }
  const host = inProcessHost(backend)
  const main = arrayTable(host.engine, { frame, names: scores ? names : [], classNames: names })
  const { report, release } = runNow(runStudy(host, { main }, settings))
  release()
  return {
    rows: length,
    ...(report.multiclass as Multiclass),
    ...(report.groups && { groups: report.groups as unknown as MulticlassGroup[] }),
    warnings: report.warnings,
  }
}
