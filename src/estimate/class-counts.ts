// What each row of a multiclass table adds on its own: the confusion matrix, top-k accuracy and losses.

import type { Floats, Sum } from '../backend/backend.js'
import { addTo, sumOf } from '../backend/sum.js'
import { MAX_CLASSES } from '../input/classes.js'
import { surprise } from '../metrics/losses.js'
import type { Design } from './design.js'
import type { Frame } from './frame.js'

export const DEFAULT_TOP_K = 2
/** Probabilities that were rounded for a file still add up to 1 within this. */
const SUM_TOLERANCE = 0.01 + 1e-12

/** Of one cell, on one thread. */
export interface ClassCounts {
  /** The class of each code, on the thread that counted. */
  classNames: readonly string[]
  /** Under each true class's code times MAX_CLASSES, plus the predicted one's: the weight of those rows, and how many have any. */
  outcomes: Map<number, Sum & { rows: number }>
  inTop: Sum
  loss: Sum
  squares: Sum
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

const emptyCounts = (classNames: readonly string[]): ClassCounts => ({
  classNames,
  outcomes: new Map(),
  inTop: sumOf(0),
  loss: sumOf(0),
  squares: sumOf(0),
})

export class ClassCounter {
  /** For each division, each cell's. */
  readonly counts: (ClassCounts | undefined)[][]
  private readonly topK: number
  private readonly standings = new Standings()

  constructor({ settings, divisions }: Design) {
    this.topK = settings.topK ?? DEFAULT_TOP_K
    this.counts = divisions.map((cells) => Array(cells).fill(undefined))
  }

  add(frame: Frame): void {
    const { scores, classes } = frame
    for (let start = 0; start < classes.length; start += STRETCH_ROWS) {
      const labels = (frame.labels as Int32Array).subarray(start, start + STRETCH_ROWS)
      if (scores.length > 0) this.standings.read(scores, labels, start)
      for (const [division, counts] of this.counts.entries())
        this.addStretch(frame, start, labels, frame.cells?.[division]?.subarray(start), counts)
    }
  }

  private addStretch(
    frame: Frame,
    start: number,
    labels: Int32Array,
    cells: Floats | undefined,
    into: (ClassCounts | undefined)[],
  ): void {
    const { own, ahead, mass, squares, likeliest } = this.standings
    const weights = frame.weights?.subarray(start)
    const predictions = frame.predictions?.subarray(start) ?? likeliest
    const hasScores = frame.scores.length > 0
    for (let row = 0; row < labels.length; row++) {
      const weight = weights ? weights[row] : 1
      if (weight === 0) continue
      const cell = cells ? cells[row] | 0 : 0
      into[cell] ??= emptyCounts(frame.classNames ?? [])
      const counts = into[cell]
      const key = labels[row] * MAX_CLASSES + predictions[row]
      const outcome = counts.outcomes.get(key)
      if (outcome) {
        addTo(outcome, weight)
        outcome.rows++
      } else counts.outcomes.set(key, { value: weight, error: 0, rows: 1 })
      if (!hasScores) continue
      addTo(counts.inTop, weight * +(ahead[row] < this.topK))
      const addsUp = Math.abs(mass[row] - 1) <= SUM_TOLERANCE
      addTo(counts.loss, addsUp ? weight * surprise(own[row]) : NaN)
      addTo(counts.squares, addsUp ? weight * squares[row] : NaN)
    }
  }
}

/** Each row's class with the highest score, which is the first of any that tie. */
export function likeliestClasses(scores: Floats[]): Int32Array {
  const likeliest = new Int32Array(scores[0].length)
  for (let index = 1; index < scores.length; index++)
    for (let row = 0; row < likeliest.length; row++)
      if (scores[index][row] > scores[likeliest[row]][row]) likeliest[row] = index
  return likeliest
}
