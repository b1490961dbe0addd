// Averages over classes or labels.

import type { RatioOptions } from '../metrics/confusion.js'

export const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0)

/** The weighted mean of the values that are not NaN. */
export function meanOf(values: readonly number[], weights = values.map(() => 1)): number {
  const defined = weights.map((weight, index) => (Number.isNaN(values[index]) ? 0 : weight))
  return sum(defined.map((weight, index) => weight && weight * values[index])) / sum(defined)
}

/**
 * The mean of each figure. A class that has rows but is never predicted counts as precision 0,
 * since skipping it would flatter the model.
 */
export function averageOf<Figures extends Record<'precision' | 'recall', number>>(
  all: readonly Figures[],
  { zeroDivision }: RatioOptions,
  weights?: number[],
): Figures {
  const isUnpredicted = ({ precision, recall }: Figures) =>
    Number.isNaN(precision) && recall === 0 && zeroDivision === undefined
  const counted = all.map((each) => (isUnpredicted(each) ? { ...each, precision: 0 } : each))
  const names = Object.keys(all[0]) as (keyof Figures)[]
  return Object.fromEntries(
    names.map((name) => [
      name,
      meanOf(
        counted.map((each) => Number(each[name])),
        weights,
      ),
    ]),
  ) as unknown as Figures
}
