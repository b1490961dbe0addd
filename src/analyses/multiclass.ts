// More than two classes. Each class's scores are swept once against the rest, with every row's true
// class riding along, which also sets the class against each other one.

import type { Floats, Sum } from '../backend/backend.js'
import { joinSums, sumOf, totalOf } from '../backend/sum.js'
import { reusable } from '../engine/rows.js'
import { emptyTally } from '../engine/tallies.js'
import { MAX_CLASSES } from '../input/classes.js'
import { labelKey } from '../input/labels.js'
import { confusionOf, type RatioOptions } from '../metrics/confusion.js'
import { totalsOf } from '../metrics/fold.js'
import { listed } from '../text.js'
import type { Analysis, Conclusion } from './analysis.js'
import { type ClassCounts, classCounter } from './class-counts.js'
import type { ClassFigures, Multiclass } from './report.js'

const DEFAULT_TOP_K = 2

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0)

function meanOf(values: readonly number[], weights = values.map(() => 1)): number {
  const defined = weights.map((weight, index) => (Number.isNaN(values[index]) ? 0 : weight))
  return sum(defined.map((weight, index) => weight && weight * values[index])) / sum(defined)
}

function confusionMatrix(names: readonly string[], collected: readonly ClassCounts[]): number[][] {
  const places = new Map(names.map((name, index) => [labelKey(name), index]))
  const matrix = names.map(() => names.map(() => 0))
  for (const { classNames, cells } of collected) {
    const placeOf = classNames.map((name) => places.get(labelKey(name)) as number)
    for (const [cell, weight] of cells)
      matrix[placeOf[Math.floor(cell / MAX_CLASSES)]][placeOf[cell % MAX_CLASSES]] +=
        totalOf(weight)
  }
  return matrix
}

function ratiosOf(tp: number, fp: number, fn: number, options: RatioOptions): ClassFigures {
  const { precision, recall, f1, fBeta } = confusionOf({ tp, fp, fn, tn: 0 }, options)
  return { precision, recall, f1, ...(fBeta !== undefined && { fBeta }) }
}

function addByClass(
  placements: Float64Array,
  weights: Floats | undefined,
  labels: Floats,
  into: Float64Array,
): void {
  for (let row = 0; row < placements.length; row++)
    into[labels[row] | 0] += weights ? placements[row] * weights[row] : placements[row]
}

/** Hand and Till (2001): the mean over ordered pairs of classes, each on its own rows. */
function oneVersusOne(pairs: readonly Float64Array[], supports: readonly number[]): number {
  return meanOf(
    supports.flatMap((own, index) =>
      supports.map((other, rival) =>
        rival === index ? NaN : Math.min(1, pairs[index][rival] / (2 * own * other)),
      ),
    ),
  )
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

function multiclassOf({
  study,
  settings,
  collected,
  folded,
}: Conclusion<ClassCounts, Float64Array>): Multiclass {
  const {
    models,
    table: { classNames: names },
  } = study
  const confusion = confusionMatrix(names, collected)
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
      settings,
    ),
    ...(models[index] && {
      rocAuc: models[index].rocAuc,
      averagePrecision: models[index].averagePrecision,
    }),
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
  const mean = (sums: Sum[]) => totalOf(sums.reduce(joinSums)) / total
  return {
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
    micro: ratiosOf(right, wrong, wrong, settings),
    ...(models.length > 0 && {
      rocAucOvr: macro.rocAuc,
      rocAucOvo: oneVersusOne(folded, supports),
      topK: settings.topK ?? DEFAULT_TOP_K,
      topKAccuracy: mean(collected.map(({ inTop }) => inTop)),
      logLoss: mean(collected.map(({ loss }) => loss)),
    }),
  }
}

export const multiclass: Analysis<ClassCounts, Float64Array> = {
  isWanted: ({ settings }) => !!settings.multiclass,
  collect: ({ settings }) => classCounter(settings.topK ?? DEFAULT_TOP_K),

  rider() {
    const take = reusable(Float64Array)
    return ({ labels = new Int32Array(0) }) => {
      const values = take(labels.length)
      values.set(labels)
      return values
    }
  },

  /** For each other class: twice the pairs that this class wins against it, plus those tied. */
  foldRows: ({ setup }) => ({
    of({ negatives, weights }, labels, placementsOf) {
      const pairs = new Float64Array(setup.scores)
      addByClass(placementsOf().subarray(0, negatives), weights, labels, pairs)
      return pairs
    },
    join: (left, right) => left.map((pairs, index) => pairs + right[index]),
  }),

  conclude(conclusion) {
    const figures = multiclassOf(conclusion)
    conclusion.report.multiclass = figures
    for (const warning of warningsOf(figures)) conclusion.warn(warning)
  },
}
