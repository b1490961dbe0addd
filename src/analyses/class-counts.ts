// What each row of a multiclass table adds on its own: the confusion matrix, top-k accuracy and log loss.

import type { Floats, Sum } from '../backend/backend.js'
import { addTo, sumOf } from '../backend/sum.js'
import { MAX_CLASSES } from '../input/classes.js'
import { surprise } from '../metrics/calibration.js'
import type { Collector } from './analysis.js'
import type { Frame } from './frame.js'

/** Probabilities that were rounded for a file still add up to 1 within this. */
const SUM_TOLERANCE = 0.01 + 1e-12

export interface ClassCounts {
  /** The class of each code, on the thread that counted. */
  classNames: readonly string[]
  /** Each true class's code times MAX_CLASSES, plus the predicted one's, and the weight of those rows. */
  cells: Map<number, Sum>
  inTop: Sum
  loss: Sum
}

/** Adds a row's top-k hit and loss, and returns its likeliest class: the first, of any that tie. */
function addScores(
  scores: Floats[],
  row: number,
  label: number,
  weight: number,
  topK: number,
  counts: ClassCounts,
): number {
  const own = scores[label][row]
  let likeliest = 0
  let highest = -Infinity
  let ahead = 0
  let mass = 0
  for (let index = 0; index < scores.length; index++) {
    const score = scores[index][row]
    // Which class leads is a coin toss, so no branch depends on it.
    likeliest += +(score > highest) * (index - likeliest)
    highest = Math.max(highest, score)
    ahead += +(score > own) | (+(score === own) & +(index < label))
    mass += score >= 0 ? score : NaN
  }
  addTo(counts.inTop, weight * +(ahead < topK))
  addTo(counts.loss, Math.abs(mass - 1) <= SUM_TOLERANCE ? weight * surprise(own) : NaN)
  return likeliest
}

export function classCounter(topK: number): Collector<ClassCounts> {
  const counts: ClassCounts = { classNames: [], cells: new Map(), inTop: sumOf(0), loss: sumOf(0) }
  function add({
    labels = new Int32Array(0),
    predictions,
    scores,
    weights,
    classNames = [],
  }: Frame): void {
    counts.classNames = classNames
    for (let row = 0; row < labels.length; row++) {
      const weight = weights ? weights[row] : 1
      if (weight === 0) continue
      const likeliest =
        scores.length > 0 ? addScores(scores, row, labels[row], weight, topK, counts) : 0
      const cell = labels[row] * MAX_CLASSES + (predictions ? predictions[row] : likeliest)
      const sum = counts.cells.get(cell)
      if (sum) addTo(sum, weight)
      else counts.cells.set(cell, sumOf(weight))
    }
  }
  return { add, finish: () => counts }
}
