import type { Totals } from './fold.js'

/** How many rows there are, and what a model must beat. */
export interface Balance {
  rows: number
  positives: number
  negatives: number
  positiveLabel: string
  /** The positives' share of the weight: the average precision of a random score. */
  prevalence: number
  /** The accuracy of always guessing the larger class. */
  majorityAccuracy: number
}

export function balanceOf(
  { rows, positives, positiveLabel }: Pick<Balance, 'rows' | 'positives' | 'positiveLabel'>,
  { positive, negative }: Pick<Totals, 'positive' | 'negative'>,
): Balance {
  return {
    rows,
    positives,
    negatives: rows - positives,
    positiveLabel,
    prevalence: positive / (positive + negative),
    majorityAccuracy: Math.max(positive, negative) / (positive + negative),
  }
}
