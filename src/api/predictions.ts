// The confusion matrix of hard predictions or of one threshold, neither of which needs a sort.

import type { Floats } from '../backend/points.js'
import { addTo, sumOf, totalOf } from '../backend/sum.js'
import type { Rows } from '../engine/rows.js'
import { emptyTally } from '../engine/tallies.js'
import { RocsweepError } from '../errors.js'
import {
  amountsOf,
  checkList,
  checkNoNaN,
  checkNotEmpty,
  classesOf,
  inputOf,
  POSITIVE_OPTION,
  ROW_RULES,
  weightyRows,
} from '../input/arrays.js'
import { BinaryLabels, type Label } from '../input/labels.js'
import { checkOptions, checkValue, NUMBER, RATIO_RULES } from '../input/options.js'
import { valuesOf } from '../input/vectors.js'
import { type Counts, confusionOf, type RatioOptions } from '../metrics/confusion.js'
import { type OperatingPoint, ratesOf } from '../metrics/decision.js'
import { totalsOf } from '../metrics/fold.js'
import { cutoffOf } from '../metrics/vertex.js'
import type { Api, HeldRows } from './types.js'

const RULES = { ...ROW_RULES, ...RATIO_RULES }

function countsAt(
  classes: Uint8Array,
  scores: Floats | Uint8Array,
  threshold: number,
  weights?: Floats,
): Counts {
  const cells = [sumOf(0), sumOf(0), sumOf(0), sumOf(0)]
  for (let row = 0; row < classes.length; row++) {
    addTo(cells[2 * classes[row] + +(scores[row] >= threshold)], weights ? weights[row] : 1)
  }
  const [tn, fp, fn, tp] = cells.map(totalOf)
  // Refuses the same weights as a sweep does.
  totalsOf({ ...emptyTally(), tp: sumOf(tp + fn), fp: sumOf(fp + tn) }, true)
  return { tp, fp, tn, fn }
}

/** Predictions may be spelt as the labels are, or as a known pair, such as `score > t` gives. */
function predictedClasses(
  predictions: ArrayLike<Label>,
  labels: BinaryLabels,
  hasPositive: boolean,
): Uint8Array {
  if (!hasPositive || typeof predictions[0] === 'boolean') {
    const own = new BinaryLabels(undefined, POSITIVE_OPTION)
    try {
      const { classes } = classesOf('predictions', predictions, own)
      own.positiveLabel()
      if (!hasPositive || labels.classOf(false) === 0) return classes
    } catch (error) {
      if (!(error instanceof RocsweepError)) throw error
    }
  }
  return classesOf('predictions', predictions, labels).classes
}

export const confusion: Api['confusion'] = (labels, predictions, options = {}) => {
  checkOptions(options, RULES)
  checkList('labels', labels)
  checkList('predictions', predictions, labels.length)
  checkNotEmpty(labels.length)
  const weights = options.weights && amountsOf('weights', options.weights, labels.length)
  const known = new BinaryLabels(options.positive, POSITIVE_OPTION)
  const { classes } = classesOf('labels', labels, known)
  const predicted = predictedClasses(valuesOf(predictions), known, options.positive !== undefined)
  known.positiveLabel()
  return confusionOf(countsAt(classes, predicted, 1, weights), options)
}

/** Counts in one pass, and checks the scores and weights first. */
export function countsOfRows(all: Rows, cutoff: number): Counts {
  const { classes, keys, weights } = weightyRows(all)
  checkNoNaN('scores', keys)
  return countsAt(classes, keys, cutoff, weights)
}

function pointOf(threshold: number, counts: Counts, options: RatioOptions): OperatingPoint {
  return { threshold, ...confusionOf(counts, options), ...ratesOf(counts, options) }
}

/** `confusionAt` for rows that are already held. `count` takes the least score that is flagged. */
export function thresholdReader(
  isFloat32: () => boolean,
  count: (cutoff: number) => Counts,
): HeldRows['confusionAt'] {
  return (threshold, options = {}) => {
    checkValue('threshold', threshold, NUMBER)
    checkOptions(options, RATIO_RULES)
    return pointOf(threshold, count(cutoffOf(threshold, isFloat32() ? 32 : 64)), options)
  }
}

export const confusionAt: Api['confusionAt'] = (labels, scores, threshold, options = {}) => {
  checkValue('threshold', threshold, NUMBER)
  checkOptions(options, RULES)
  const { rows } = inputOf(labels, scores, options)
  const counts = countsOfRows(
    rows,
    cutoffOf(threshold, rows.keys instanceof Float32Array ? 32 : 64),
  )
  return pointOf(threshold, counts, options)
}
