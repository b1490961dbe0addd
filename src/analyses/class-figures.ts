// From counts and areas to the multiclass figures, for a whole table and for a group alike.

import type { Sum } from '../backend/backend.js'
import { joinSums, totalOf } from '../backend/sum.js'
import { MAX_CLASSES } from '../input/classes.js'
import { labelKey } from '../input/labels.js'
import { confusionOf, type RatioOptions } from '../metrics/confusion.js'
import type { ClassCounts } from './class-counts.js'
import type { ClassFigures, Multiclass, MulticlassOptions } from './report.js'

/** The figures that come from sorting scores. */
export interface Ranked {
  perClass: Record<'rocAuc' | 'averagePrecision', number>[]
  oneVersusOne: number
  /** ROC AUC over every pair of a row and a class. */
  pooled: number
}

export const DEFAULT_TOP_K = 2

export const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0)

export function meanOf(values: readonly number[], weights = values.map(() => 1)): number {
  const defined = weights.map((weight, index) => (Number.isNaN(values[index]) ? 0 : weight))
  return sum(defined.map((weight, index) => weight && weight * values[index])) / sum(defined)
}

/** A class that has rows but is never predicted counts as precision 0. Skipped, it would flatter a lazy model. */
export function asAveraged<Figures extends Pick<ClassFigures, 'precision' | 'recall'>>(
  figures: Figures,
  { zeroDivision }: RatioOptions,
): Figures {
  const isUnpredicted = Number.isNaN(figures.precision) && figures.recall === 0
  return isUnpredicted && zeroDivision === undefined ? { ...figures, precision: 0 } : figures
}

export function confusionMatrix(
  names: readonly string[],
  collected: readonly ClassCounts[],
): number[][] {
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

export function ratiosOf(tp: number, fp: number, fn: number, options: RatioOptions): ClassFigures {
  const { precision, recall, f1, fBeta } = confusionOf({ tp, fp, fn, tn: 0 }, options)
  return { precision, recall, f1, ...(fBeta !== undefined && { fBeta }) }
}

/** Gorodkin's (2004) MCC and Cohen's kappa, from the confusion matrix's margins and its trace. */
export function agreementOf(
  supports: readonly number[],
  predicted: readonly number[],
  right: number,
  { zeroDivision = NaN }: RatioOptions,
): Pick<Multiclass, 'mcc' | 'kappa'> {
  // Shares cannot overflow, and that of a lone class is exactly 1.
  const [actual, guessed] = [supports, predicted].map((weights) => {
    const total = sum(weights)
    return weights.map((weight) => weight / total)
  })
  const differing = (one: number[], other: number[]) =>
    sum(one.map((share, index) => share * (1 - other[index])))
  const byChance = differing(actual, guessed)
  const gain = byChance - (1 - right / sum(supports))
  const over = (divisor: number) =>
    divisor > 0 ? Math.max(-1, Math.min(1, gain / divisor)) : zeroDivision
  return {
    mcc: over(Math.sqrt(differing(actual, actual) * differing(guessed, guessed))),
    kappa: over(byChance),
  }
}

export function multiclassOf(
  names: readonly string[],
  collected: readonly ClassCounts[],
  ranked: Ranked | undefined,
  settings: MulticlassOptions,
): Multiclass {
  const confusion = confusionMatrix(names, collected)
  const supports = confusion.map(sum)
  const total = sum(supports)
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
    ...(ranked && {
      rocAuc: ranked.perClass[index].rocAuc,
      averagePrecision: ranked.perClass[index].averagePrecision,
    }),
  }))
  const averaged = (weights?: number[]) => {
    const keys = Object.keys(figures[0]) as (keyof ClassFigures)[]
    return Object.fromEntries(
      keys.map((key) => [
        key,
        meanOf(
          figures.map((each) => Number(asAveraged(each, settings)[key])),
          weights,
        ),
      ]),
    ) as unknown as ClassFigures
  }
  const right = sum(confusion.map((row, index) => row[index]))
  const wrong = sum(confusion.map(others))
  const predicted = names.map((_, index) => sum(confusion.map((row) => row[index])))
  const macro = averaged()
  const mean = (sums: Sum[]) => totalOf(sums.reduce(joinSums)) / total
  return {
    classes: [...names],
    confusion,
    accuracy: right / total,
    majorityAccuracy: Math.max(...supports) / total,
    ...agreementOf(supports, predicted, right, settings),
    perClass: figures.map((each, index) => ({
      class: names[index],
      support: supports[index],
      ...each,
    })),
    macro,
    weighted: averaged(supports),
    micro: { ...ratiosOf(right, wrong, wrong, settings), ...(ranked && { rocAuc: ranked.pooled }) },
    ...(ranked && {
      rocAucOvr: macro.rocAuc,
      rocAucOvo: ranked.oneVersusOne,
      topK: settings.topK ?? DEFAULT_TOP_K,
      topKAccuracy: mean(collected.map(({ inTop }) => inTop)),
      logLoss: mean(collected.map(({ loss }) => loss)),
      brier: mean(collected.map(({ squares }) => squares)),
    }),
  }
}
