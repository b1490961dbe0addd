// Collects batches of rows, and evaluates them as if they had come in one call.

import type { Backend } from '../backend/backend.js'
import type { Floats } from '../backend/points.js'
import { Growing } from '../engine/growing.js'
import { type ErrorCode, RocsweepError } from '../errors.js'
import {
  type ArrayInput,
  amountsOf,
  checkList,
  checkNoNaN,
  checkNotEmpty,
  classesOf,
  floatsOf,
  POSITIVE_OPTION,
  ROW_RULES,
} from '../input/arrays.js'
import { Dictionary } from '../input/dictionary.js'
import { BinaryLabels, binaryKey, type Label } from '../input/labels.js'
import { checkOptions, invalidOption, LABEL, type Rule } from '../input/options.js'
import { quoted } from '../text.js'
import { countsOfRows, thresholdReader } from './predictions.js'
import { readersOf } from './readers.js'
import { groupsOf, namesOfRows } from './row-groups.js'
import { bytesOf, type Contents, contentsOf } from './saved.js'
import type { Accumulator, AccumulatorOptions, EvaluateOptions } from './types.js'

/** A registered symbol, so that accumulators of both entry points can be merged. */
const CONTENTS = Symbol.for('rocsweep.accumulator')

/** By tag, since `instanceof` fails on bytes from another realm. */
const BYTES: Rule = [
  'a Uint8Array or an ArrayBuffer',
  (value) => /^\[object (?:Uint8Array|ArrayBuffer)\]$/.test(Object.prototype.toString.call(value)),
]

function mixedBatches(code: ErrorCode, what: string): RocsweepError {
  const message = `Some batches have ${what} and some have none. Give them for all, or for none.`
  return new RocsweepError(code, message)
}

/** Applies `positive` to the saved labels. Throws if that would change any label's class. */
function labelsUnder(saved: BinaryLabels, positive: Label | undefined): BinaryLabels {
  if (positive === undefined) return saved
  const own = new BinaryLabels(positive, POSITIVE_OPTION)
  const { positiveName, seen } = saved
  const agrees =
    positiveName === undefined
      ? seen.every((label) => own.classOf(label) === saved.classOf(label))
      : binaryKey(positiveName) === binaryKey(positive)
  if (agrees) return own.joinedWith(saved)
  const was = positiveName === undefined ? 'another positive class' : quoted(positiveName)
  throw invalidOption(
    `positive is ${quoted(String(positive))}, but the accumulator was saved with ${was}. Leave the option out.`,
    'positive',
  )
}

export function createAccumulator(backend: Backend, options: AccumulatorOptions = {}): Accumulator {
  checkOptions(options, { positive: LABEL, from: BYTES })
  const classes = new Growing(Uint8Array)
  // Scores stay float32 while every batch is, since thresholds treat float32 scores differently.
  let scores: Growing<Floats> = new Growing<Floats>(Float32Array)
  const weights = new Growing(Float64Array)
  const groupCodes = new Growing(Int32Array)
  const groupNames = new Dictionary()
  let known = new BinaryLabels(options.positive, POSITIVE_OPTION)
  let positives = 0

  /** Every check comes before the first row is stored, so a refused batch leaves no trace. */
  function append(batch: Contents): void {
    if (batch.classes.length === 0) return
    if (classes.length > 0 && weights.length > 0 !== !!batch.weights)
      throw mixedBatches('INVALID_WEIGHT', 'weights')
    if (classes.length > 0 && groupCodes.length > 0 !== !!batch.groups)
      throw mixedBatches('INVALID_INPUT', 'groups (`by`)')
    if (batch.groups) groupCodes.append(groupNames.recode(batch.groups.codes, batch.groups.names))
    known = batch.known
    positives += batch.positives
    classes.append(batch.classes)
    if (!(batch.scores instanceof Float32Array) && scores.values instanceof Float32Array) {
      const narrow = scores.values
      scores = new Growing<Floats>(Float64Array)
      scores.append(narrow)
    }
    scores.append(batch.scores)
    if (batch.weights) weights.append(batch.weights)
  }

  const contents = (): Contents => ({
    known,
    classes: classes.values,
    scores: scores.values,
    weights: weights.length > 0 ? weights.values : undefined,
    groups:
      groupCodes.length > 0 ? { codes: groupCodes.values, names: groupNames.names } : undefined,
    positives,
  })

  function input(): ArrayInput {
    checkNotEmpty(classes.length)
    const { scores: keys, weights } = contents()
    const rows = { classes: classes.values, keys, weights }
    return { rows, positives, positiveLabel: known.positiveLabel() }
  }

  function withGroups(own: EvaluateOptions): EvaluateOptions {
    const { groups } = contents()
    return groups && own.by === undefined ? { ...own, by: namesOfRows(groups) } : own
  }

  if (options.from) {
    const { from } = options
    const saved = contentsOf(ArrayBuffer.isView(from) ? from : new Uint8Array(from))
    known = labelsUnder(saved.known, options.positive)
    append({ ...saved, known })
  }

  const accumulator: Accumulator = {
    ...readersOf(({ rules, compute }, own) =>
      compute(backend, input(), 'by' in rules ? withGroups(own) : own),
    ),
    confusionAt: thresholdReader(
      () => scores.values instanceof Float32Array,
      (cutoff) => countsOfRows(input().rows, cutoff),
    ),
    get rows() {
      return classes.length
    },
    add(labels, batchScores, batchOptions = {}) {
      checkOptions(batchOptions, { weights: ROW_RULES.weights, by: ROW_RULES.weights })
      checkList('labels', labels)
      const floats = floatsOf('scores', batchScores, labels.length)
      checkNoNaN('scores', floats)
      const seen = known.copy()
      append({
        known: seen,
        ...classesOf('labels', labels, seen),
        scores: floats,
        weights: batchOptions.weights && amountsOf('weights', batchOptions.weights, labels.length),
        groups: batchOptions.by && groupsOf(batchOptions.by, labels.length),
      })
      return accumulator
    },
    merge(other) {
      const theirs: Contents | undefined = Object(other)[CONTENTS]?.()
      if (!theirs)
        throw new RocsweepError('INVALID_INPUT', 'Only another accumulator can be merged.')
      append({ ...theirs, known: known.joinedWith(theirs.known) })
      return accumulator
    },
    toBytes: () => bytesOf(contents()),
  }
  return Object.defineProperty(accumulator, CONTENTS, { value: contents })
}
