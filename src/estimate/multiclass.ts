// From counts and areas to the multiclass figures, for a whole table and for a group alike.

import type { Sum } from '../backend/backend.js'
import { totalOf } from '../backend/sum.js'
import { amountAt } from '../engine/cells.js'
import { MAX_CLASSES } from '../input/classes.js'
import { labelKey } from '../input/labels.js'
import { confusionOf, type RatioOptions } from '../metrics/confusion.js'
import { wilsonInterval } from '../metrics/interval.js'
import { DEFAULT_LEVEL } from '../options/types.js'
import type { Cell, Figures, Intervals, Reading } from './cell.js'
import type { ClassCounts } from './class-counts.js'
import { DEFAULT_TOP_K, IN_TOP, LOSS, SQUARES } from './class-counts.js'
import { averageOf, sum } from './means.js'
import type { CellModel, ClassFigures, Multiclass } from './report.js'
import { rankingOf } from './report.js'

/** `measure` picks what an entry holds, which by default is its rows' weight. */
export function confusionMatrix(
  names: readonly string[],
  collected: readonly ClassCounts[],
  measure: (outcome: Sum & { rows: number }) => number = totalOf,
): number[][] {
  const places = new Map(names.map((name, index) => [labelKey(name), index]))
  const matrix = names.map(() => names.map(() => 0))
  for (const { classNames, outcomes } of collected) {
    const placeOf = classNames.map((name) => places.get(labelKey(name)) as number)
    for (const [key, outcome] of outcomes)
      matrix[placeOf[Math.floor(key / MAX_CLASSES)]][placeOf[key % MAX_CLASSES]] += measure(outcome)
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

/** The mean over ordered pairs of classes, each on its own rows. */
function oneVersusOne(figures: Figures[]): number {
  const present = figures.filter(({ positive }) => positive > 0)
  const pairs = present.length * (present.length - 1)
  return Math.min(1, sum(present.map(({ againstEach }) => againstEach)) / pairs)
}

/** The bootstrap names a class's figure with its index, as `recall 2`. */
function splitIntervals(all?: Intervals): { whole?: Intervals; ofClasses: Intervals[] } {
  const whole: Intervals = {}
  const ofClasses: Intervals[] = []
  for (const [key, interval] of Object.entries(all ?? {})) {
    const [name, index] = key.split(' ')
    if (index === undefined) whole[name] = interval
    else ofClasses[+index] = { ...ofClasses[+index], [`${name}Interval`]: interval }
  }
  return { whole: all && whole, ofClasses }
}

/** `models` are the classes against the rest, where there are scores. */
export function multiclassOf<Model extends CellModel>(
  { classNames: names, settings }: Reading,
  { classes: collected = [], figures: problems, resampled }: Cell,
  models: Model[],
): Multiclass<Model> {
  const confusion = confusionMatrix(names, collected)
  const isRanked = models.length > 0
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
    ...(isRanked && rankingOf(models[index])),
  }))
  const right = sum(confusion.map((row, index) => row[index]))
  const wrong = sum(confusion.map(others))
  const predicted = names.map((_, index) => sum(confusion.map((row) => row[index])))
  const macro = averageOf(figures, settings)
  const mean = (entry: number) => sum(collected.map(({ sums }) => amountAt(sums, entry))) / total
  const { ci, level = DEFAULT_LEVEL } = settings
  const { whole, ofClasses } = splitIntervals(resampled?.task)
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
      ...models[index],
      ...ofClasses[index],
    })),
    macro,
    weighted: averageOf(figures, settings, supports),
    micro: {
      ...ratiosOf(right, wrong, wrong, settings),
      ...(isRanked && { rocAuc: problems[names.length].rocAuc }),
    },
    ...(ci && { intervals: whole ?? { accuracy: wilsonInterval(right, wrong, level) } }),
    ...(isRanked && {
      rocAucOvr: macro.rocAuc,
      rocAucOvo: oneVersusOne(problems.slice(0, names.length)),
      topK: settings.topK ?? DEFAULT_TOP_K,
      topKAccuracy: mean(IN_TOP),
      logLoss: mean(LOSS),
      brier: mean(SQUARES),
    }),
  }
}
