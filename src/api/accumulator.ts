// Collects batches of rows, and evaluates them as if they had come in one call.

import type { Backend, Floats } from '../backend/backend.js'
import { Growing } from '../engine/growing.js'
import { RocsweepError } from '../errors.js'
import {
  type ArrayInput,
  amountsOf,
  checkList,
  checkNoNaN,
  checkNotEmpty,
  classesOf,
  floatsOf,
  POSITIVE_OPTION,
} from '../input/arrays.js'
import { BinaryLabels } from '../input/labels.js'
import { checkOptions, LABEL, LIST } from '../input/options.js'
import type { Metric } from './bind.js'
import * as curves from './curves.js'
import * as metrics from './metrics.js'
import { evaluate } from './study.js'
import type { AccumulatedMetrics, Accumulator, RowOptions } from './types.js'

/** Registered, so that accumulators of both entry points can be merged. */
const CONTENTS = Symbol.for('rocsweep.accumulator')

interface Contents {
  known: BinaryLabels
  classes: Uint8Array
  scores: ArrayLike<number>
  weights?: ArrayLike<number>
  positives: number
}

/** Every function that reads scores, over the rows that `input` gives. */
function metricsOver(backend: Backend, input: () => ArrayInput): AccumulatedMetrics {
  const all = Object.entries({ ...metrics, ...curves, evaluate }) as [
    string,
    Metric<object, unknown>,
  ][]
  const bound = all.map(([name, { rules, compute }]) => [
    name,
    (options = {}) => {
      checkOptions(options, rules)
      return compute(backend, input(), options)
    },
  ])
  return Object.fromEntries(bound)
}

export function createAccumulator(
  backend: Backend,
  options: Pick<RowOptions, 'positive'> = {},
): Accumulator {
  checkOptions(options, { positive: LABEL })
  const classes = new Growing(Uint8Array)
  // Scores stay float32 for as long as every batch is, since a threshold then meets them as one.
  let scores: Growing<Floats> = new Growing<Floats>(Float32Array)
  const weights = new Growing(Float64Array)
  let known = new BinaryLabels(options.positive, POSITIVE_OPTION)
  let positives = 0

  /** Everything is checked before this, so a refused batch leaves no trace. */
  function append(batch: Contents): void {
    if (batch.classes.length === 0) return
    if (classes.length > 0 && weights.length > 0 !== !!batch.weights) {
      throw new RocsweepError(
        'INVALID_WEIGHT',
        'Some batches have weights and some have none. Give them for all, or for none.',
      )
    }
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

  const contents = () => ({
    known,
    classes: classes.values,
    scores: scores.values,
    weights: weights.length > 0 ? weights.values : undefined,
    positives,
  })

  const accumulator: Accumulator = {
    ...metricsOver(backend, () => {
      checkNotEmpty(classes.length)
      const { scores: keys, weights } = contents()
      const rows = { classes: classes.values, keys, weights }
      return { rows, positives, positiveLabel: known.positiveLabel() }
    }),
    get rows() {
      return classes.length
    },
    add(labels, batchScores, batchOptions = {}) {
      checkOptions(batchOptions, { weights: LIST })
      checkList('labels', labels)
      const floats = floatsOf('scores', batchScores, labels.length)
      checkNoNaN('scores', floats)
      const seen = known.copy()
      append({
        known: seen,
        ...classesOf('labels', labels, seen),
        scores: floats,
        weights: batchOptions.weights && amountsOf('weights', batchOptions.weights, labels.length),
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
  }
  return Object.defineProperty(accumulator, CONTENTS, { value: contents })
}
