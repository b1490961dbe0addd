// More than two classes: each is set against the rest, and against each other one.

import type { Backend, Floats } from '../backend/backend.js'
import { addTo, sumOf, totalOf } from '../backend/sum.js'
import { emptyTally } from '../engine/tallies.js'
import { sweepRows } from '../input/arrays.js'
import { surprise } from '../metrics/calibration.js'
import { confusionOf, type RatioOptions } from '../metrics/confusion.js'
import { foldSweep, hasBothClasses, totalsIn, totalsOf } from '../metrics/fold.js'
import { rankingFold } from '../metrics/ranking.js'
import { wholeRocAuc } from '../metrics/roc-auc.js'
import { listed } from '../text.js'

/** Probabilities that were rounded for a file still add up to 1 within this. */
const SUM_TOLERANCE = 0.01 + 1e-12

export interface MulticlassOptions extends RatioOptions {
  /** The k of `topKAccuracy`. The default is 2. */
  topK?: number
}

/** Each row's class is its place in `names`. There are scores for each class, or predictions, or both. */
export interface MulticlassSample {
  names: readonly string[]
  labels: Int32Array
  scores?: Floats[]
  predictions?: Int32Array
  weights?: Floats
}

export interface ClassFigures {
  precision: number
  recall: number
  f1: number
  fBeta?: number
  /** With scores: this class against the rest. */
  rocAuc?: number
  averagePrecision?: number
}

export interface Multiclass {
  classes: string[]
  /** Rows are true classes, and columns predicted ones. */
  confusion: number[][]
  accuracy: number
  majorityAccuracy: number
  /** `support` is the class's weight. */
  perClass: (ClassFigures & { class: string; support: number })[]
  /** Means over the classes for which a figure is defined: plain, and by support. */
  macro: ClassFigures
  weighted: ClassFigures
  /** From the counts of all classes together. */
  micro: ClassFigures
  /** The rest need scores. These two are macro averages; the second is Hand and Till's. */
  rocAucOvr?: number
  rocAucOvo?: number
  topK?: number
  topKAccuracy?: number
  /** NaN unless each row's scores are probabilities that add up to 1. */
  logLoss?: number
}

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0)

function meanOf(values: readonly number[], weights = values.map(() => 1)): number {
  const defined = weights.map((weight, index) => (Number.isNaN(values[index]) ? 0 : weight))
  return sum(defined.map((weight, index) => weight && weight * values[index])) / sum(defined)
}

function meanOverRows(
  { labels, weights }: MulticlassSample,
  total: number,
  valueAt: (row: number) => number,
): number {
  const all = sumOf(0)
  for (let row = 0; row < labels.length; row++)
    if (weights?.[row] !== 0) addTo(all, (weights?.[row] ?? 1) * valueAt(row))
  return totalOf(all) / total
}

/** Of classes that tie for the highest score, the first. */
function likeliest(scores: Floats[]): Int32Array {
  const predictions = new Int32Array(scores[0].length)
  for (const [index, own] of scores.entries()) {
    for (let row = 0; row < own.length; row++)
      if (own[row] > scores[predictions[row]][row]) predictions[row] = index
  }
  return predictions
}

function confusionMatrix(
  { names, labels, weights }: MulticlassSample,
  predictions: Int32Array,
): number[][] {
  const cells = names.map(() => names.map(() => sumOf(0)))
  for (let row = 0; row < labels.length; row++)
    addTo(cells[labels[row]][predictions[row]], weights?.[row] ?? 1)
  return cells.map((row) => row.map(totalOf))
}

function ratiosOf(tp: number, fp: number, fn: number, options: RatioOptions): ClassFigures {
  const { precision, recall, f1, fBeta } = confusionOf({ tp, fp, fn, tn: 0 }, options)
  return { precision, recall, f1, ...(fBeta !== undefined && { fBeta }) }
}

function againstRest(
  backend: Backend,
  { labels, weights }: MulticlassSample,
  scores: Floats,
  index: number,
) {
  const classes = new Uint8Array(labels.length).map((_, row) => +(labels[row] === index))
  return sweepRows(backend, { classes, scores, weights }, (sweep) => {
    const totals = totalsIn(sweep.total, !!weights)
    const { rocAuc, averagePrecision } = foldSweep(sweep, rankingFold(totals))
    return { rocAuc, averagePrecision }
  })
}

/** Hand and Till (2001): the mean over ordered pairs of classes, each on its own rows. */
function oneVersusOne(
  backend: Backend,
  { names, labels, weights }: MulticlassSample,
  scores: Floats[],
): number {
  const members = names.map((): number[] => [])
  for (const [row, label] of labels.entries()) members[label].push(row)
  const areas = members.map((own, index) =>
    members.map((other) => {
      if (other === own || own.length === 0 || other.length === 0) return NaN
      const rows = other.concat(own)
      const pick = (values: Floats) => new Float64Array(rows).map((row) => values[row])
      const classes = new Uint8Array(rows.length).fill(1, other.length)
      return sweepRows(
        backend,
        { classes, scores: pick(scores[index]), weights: weights && pick(weights) },
        (sweep) => {
          const totals = totalsIn(sweep.total, !!weights)
          return hasBothClasses(totals) ? wholeRocAuc(sweep, totals) : NaN
        },
      )
    }),
  )
  return meanOf(areas.flat())
}

function scoreFigures(
  backend: Backend,
  sample: MulticlassSample,
  scores: Floats[],
  total: number,
  topK: number,
) {
  const { labels } = sample
  function isInTop(row: number): number {
    const own = scores[labels[row]][row]
    const ahead = scores.reduce(
      (count, other, index) =>
        count + +(other[row] > own || (other[row] === own && index < labels[row])),
      0,
    )
    return +(ahead < topK)
  }
  function lossAt(row: number): number {
    const all = scores.reduce((mass, own) => mass + (own[row] >= 0 ? own[row] : NaN), 0)
    return Math.abs(all - 1) <= SUM_TOLERANCE ? surprise(scores[labels[row]][row]) : NaN
  }
  return {
    rocAucOvo: oneVersusOne(backend, sample, scores),
    topK,
    topKAccuracy: meanOverRows(sample, total, isInTop),
    logLoss: meanOverRows(sample, total, lossAt),
  }
}

function warningsOf({ perClass, logLoss }: Multiclass): string[] {
  const absent = perClass.filter(({ support }) => support === 0).map((each) => each.class)
  const unused = perClass
    .filter(({ precision }) => Number.isNaN(precision))
    .map((each) => each.class)
  return [
    absent.length > 0 &&
      `No row has the class ${listed(absent)}, so its recall and AUC are undefined, and the averages skip them.`,
    unused.length > 0 &&
      `No row is predicted to be ${listed(unused)}, so its precision is undefined, and the averages skip it.`,
    Number.isNaN(logLoss) &&
      "Log loss is undefined, because some row's scores are not probabilities that add up to 1.",
  ].filter((warning) => warning !== false)
}

export function multiclassOf(
  backend: Backend,
  sample: MulticlassSample,
  options: MulticlassOptions,
): { multiclass: Multiclass; warnings: string[] } {
  const { names, scores } = sample
  const confusion = confusionMatrix(sample, sample.predictions ?? likeliest(scores as Floats[]))
  const supports = confusion.map(sum)
  const total = totalsOf({ ...emptyTally(), tp: sumOf(sum(supports)) }, true).positive
  const others = (values: number[], index: number) =>
    sum(values.filter((_, each) => each !== index))
  const figures = names.map((_, index) => ({
    ...ratiosOf(
      confusion[index][index],
      others(
        confusion.map((row) => row[index]),
        index,
      ),
      others(confusion[index], index),
      options,
    ),
    ...(scores && againstRest(backend, sample, scores[index], index)),
  }))
  const averaged = (weights?: number[]) => {
    const keys = Object.keys(figures[0]) as (keyof ClassFigures)[]
    return Object.fromEntries(
      keys.map((key) => [
        key,
        meanOf(
          figures.map((each) => Number(each[key])),
          weights,
        ),
      ]),
    ) as unknown as ClassFigures
  }
  const right = sum(confusion.map((row, index) => row[index]))
  const wrong = sum(confusion.map(others))
  const macro = averaged()
  const multiclass = {
    classes: [...names],
    confusion,
    accuracy: right / total,
    majorityAccuracy: Math.max(...supports) / total,
    perClass: figures.map((each, index) => ({
      class: names[index],
      support: supports[index],
      ...each,
    })),
    macro,
    weighted: averaged(supports),
    micro: ratiosOf(right, wrong, wrong, options),
    ...(scores && {
      rocAucOvr: macro.rocAuc,
      ...scoreFigures(backend, sample, scores, total, options.topK ?? 2),
    }),
  }
  return { multiclass, warnings: warningsOf(multiclass) }
}
