// What each row of a multiclass table adds on its own: the confusion matrix, top-k accuracy and losses.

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
  squares: Sum
  /** Whether every row's scores descend, and whether they ascend. */
  areSorted: boolean[]
}

function descend(scores: readonly Floats[]): boolean {
  return scores
    .slice(1)
    .every((column, index) => column.every((score, row) => score <= scores[index][row]))
}

/** This many rows' standings fit the first-level cache. */
const STRETCH_ROWS = 1024

/** How the classes stand in each row of a stretch. */
class Standings {
  /** The score of the row's true class, and how many classes are ahead of it. */
  readonly own = new Float64Array(STRETCH_ROWS)
  readonly ahead = new Int32Array(STRETCH_ROWS)
  /** The likeliest class, which is the first of any that tie, and its score. */
  readonly likeliest = new Int32Array(STRETCH_ROWS)
  readonly highest = new Float64Array(STRETCH_ROWS)
  /** The sum of the scores, or NaN if one is negative. */
  readonly mass = new Float64Array(STRETCH_ROWS)
  /** The squared errors, summed over the classes. */
  readonly squares = new Float64Array(STRETCH_ROWS)

  read(scores: Floats[], labels: Int32Array, start: number): void {
    for (let row = 0; row < labels.length; row++) this.own[row] = scores[labels[row]][start + row]
    this.highest.fill(-Infinity)
    for (const zeroed of [this.ahead, this.likeliest, this.mass, this.squares]) zeroed.fill(0)
    for (const [index, column] of scores.entries())
      this.addClass(column.subarray(start, start + labels.length), index, labels)
  }

  private addClass(scores: Floats, index: number, labels: Int32Array): void {
    const { own, ahead, likeliest, highest, mass, squares } = this
    for (let row = 0; row < scores.length; row++) {
      const score = scores[row]
      if (score > highest[row]) {
        highest[row] = score
        likeliest[row] = index
      }
      ahead[row] += +(score > own[row])
      if (score === own[row] && index < labels[row]) ahead[row]++
      mass[row] += score >= 0 ? score : NaN
      const error = score - +(index === labels[row])
      squares[row] += error * error
    }
  }
}

function addCells(
  labels: Int32Array,
  predictions: Int32Array,
  weights: Floats | undefined,
  cells: ClassCounts['cells'],
): void {
  for (let row = 0; row < labels.length; row++) {
    const weight = weights ? weights[row] : 1
    const cell = labels[row] * MAX_CLASSES + predictions[row]
    const sum = cells.get(cell)
    if (sum) addTo(sum, weight)
    else cells.set(cell, sumOf(weight))
  }
}

function addLosses(
  { own, ahead, mass, squares }: Standings,
  rows: number,
  weights: Floats | undefined,
  topK: number,
  counts: ClassCounts,
): void {
  for (let row = 0; row < rows; row++) {
    const weight = weights ? weights[row] : 1
    if (weight === 0) continue
    addTo(counts.inTop, weight * +(ahead[row] < topK))
    const addsUp = Math.abs(mass[row] - 1) <= SUM_TOLERANCE
    addTo(counts.loss, addsUp ? weight * surprise(own[row]) : NaN)
    addTo(counts.squares, addsUp ? weight * squares[row] : NaN)
  }
}

export function classCounter(
  topK: number,
): Required<Omit<Collector<ClassCounts>, 'addUnlabelled'>> {
  const counts: ClassCounts = {
    classNames: [],
    cells: new Map(),
    inTop: sumOf(0),
    loss: sumOf(0),
    squares: sumOf(0),
    areSorted: [true, true],
  }
  const standings = new Standings()
  function add(frame: Frame): void {
    const { scores, classes, classNames = [] } = frame
    counts.classNames = classNames
    counts.areSorted[0] &&= descend(scores)
    counts.areSorted[1] &&= descend(scores.toReversed())
    for (let start = 0; start < classes.length; start += STRETCH_ROWS) {
      const labels = (frame.labels as Int32Array).subarray(start, start + STRETCH_ROWS)
      const weights = frame.weights?.subarray(start)
      if (scores.length > 0) {
        standings.read(scores, labels, start)
        addLosses(standings, labels.length, weights, topK, counts)
      }
      addCells(
        labels,
        frame.predictions?.subarray(start) ?? standings.likeliest,
        weights,
        counts.cells,
      )
    }
  }
  return { add, finish: () => counts }
}

/** Each row's class with the highest score, which is the first of any that tie. */
export function likeliestClasses(scores: Floats[]): Int32Array {
  const likeliest = new Int32Array(scores[0].length)
  for (let index = 1; index < scores.length; index++)
    for (let row = 0; row < likeliest.length; row++)
      if (scores[index][row] > scores[likeliest[row]][row]) likeliest[row] = index
  return likeliest
}
