// The multiclass figures that need no sort: the confusion matrix, top-k accuracy and losses.

import type { Backend, Sum } from '../backend/backend.js'
import type { Floats } from '../backend/points.js'
import type { Standings } from '../backend/study-kernels.js'
import { STANDING_ROWS } from '../backend/study-kernels.js'
import { lostInSum } from '../backend/sum.js'
import { addAmount } from '../engine/cells.js'
import { MAX_CLASSES } from '../input/classes.js'
import { surprise } from '../metrics/losses.js'
import type { Design } from './design.js'
import type { Frame } from './frame.js'

export const DEFAULT_TOP_K = 2
/** Probabilities that were rounded for a file still add up to 1 within this. */
const SUM_TOLERANCE = 0.01 + 1e-12

export const IN_TOP = 0
export const LOSS = 1
export const SQUARES = 2

/** One cell's counts on one thread. */
export interface ClassCounts {
  /** The class of each code, on the thread that counted. */
  classNames: readonly string[]
  /**
   * The confusion matrix, keyed by true code × MAX_CLASSES + predicted code. Each entry has its
   * rows' weight, and the number of rows whose weight is not 0.
   */
  outcomes: Map<number, Sum & { rows: number }>
  /** The weight within the top k, the log loss and the squared errors, as `amountAt` reads them. */
  sums: Float64Array
}

/** The JavaScript twin of `standings` in StudyKernels. */
function plainStandings(): Standings {
  const [label, own, ahead, likeliest, highest, mass, squares] = Array.from(
    { length: 7 },
    () => new Float64Array(STANDING_ROWS),
  )
  function add(scores: Floats, index: number): void {
    for (let row = 0; row < scores.length; row++) {
      const score = scores[row]
      if (score > highest[row]) {
        highest[row] = score
        likeliest[row] = index
      }
      ahead[row] += +(score > own[row])
      if (score === own[row] && index < label[row]) ahead[row]++
      mass[row] += score >= 0 ? score : NaN
      const error = score - +(index === label[row])
      squares[row] += error * error
    }
  }
  return { label, own, ahead, likeliest, highest, mass, squares, add }
}

function readStandings(scores: Floats[], labels: Int32Array, start: number, into: Standings): void {
  const { own, ahead, likeliest, mass, squares } = into
  into.label.set(labels)
  for (let row = 0; row < labels.length; row++) own[row] = scores[labels[row]][start + row]
  into.highest.fill(-Infinity)
  for (const zeroed of [ahead, likeliest, mass, squares]) zeroed.fill(0)
  for (const [index, column] of scores.entries())
    into.add(column.subarray(start, start + labels.length), index)
}

const emptyCounts = (classNames: readonly string[]): ClassCounts => ({
  classNames,
  outcomes: new Map(),
  sums: new Float64Array(6),
})

export class ClassCounter {
  /** Indexed by division, and then by cell. */
  readonly counts: (ClassCounts | undefined)[][]
  private readonly topK: number
  private readonly standings: Standings

  constructor({ settings, divisions }: Design, { study }: Backend) {
    this.standings = study?.standings ?? plainStandings()
    this.topK = settings.topK ?? DEFAULT_TOP_K
    this.counts = divisions.map((cells) => Array(cells).fill(undefined))
  }

  add(frame: Frame): void {
    const { scores, classes } = frame
    for (let start = 0; start < classes.length; start += STANDING_ROWS) {
      const labels = (frame.labels as Int32Array).subarray(start, start + STANDING_ROWS)
      if (scores.length > 0) readStandings(scores, labels, start, this.standings)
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
      const key = labels[row] * MAX_CLASSES + (predictions[row] | 0)
      const outcome = counts.outcomes.get(key)
      if (outcome) {
        outcome.error += lostInSum(outcome.value, weight)
        outcome.value += weight
        outcome.rows++
      } else counts.outcomes.set(key, { value: weight, error: 0, rows: 1 })
      if (!hasScores) continue
      addAmount(counts.sums, IN_TOP, weight * +(ahead[row] < this.topK))
      const addsUp = Math.abs(mass[row] - 1) <= SUM_TOLERANCE
      addAmount(counts.sums, LOSS, addsUp ? weight * surprise(own[row]) : NaN)
      addAmount(counts.sums, SQUARES, addsUp ? weight * squares[row] : NaN)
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
