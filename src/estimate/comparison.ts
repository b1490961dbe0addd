// What the paired tests share: the pairs of models, and the verdict on a difference.

import { holm } from '../metrics/holm.js'
import type { Interval } from '../metrics/interval.js'
import { studentP } from '../metrics/normal.js'
import type { Settings } from '../options/settings.js'
import { printable } from '../text.js'
import { isTask } from './design.js'
import type { Comparison, Difference } from './report.js'

export type Pair = [a: number, b: number]

/** The models that are compared: every pair, or each other model with the one that is named. */
export function pairsOf(models: readonly { score: string }[], settings: Settings): Pair[] {
  const { ci, against, hasNoLabels } = settings
  if ((ci !== 'delong' && ci !== 'bootstrap') || isTask(settings) || hasNoLabels) return []
  const indices = [...models.keys()]
  const base = models.findIndex(({ score }) => score === against)
  if (base >= 0) return indices.filter((other) => other !== base).map((other) => [other, base])
  return indices.flatMap((first) => indices.slice(first + 1).map((second): Pair => [first, second]))
}

/** Models sum the rows in different orders, so equal sums can differ by about this share. */
const SUMMING_ERROR = 1e-12

/** The difference, or 0 if rounding explains it: every replicate would repeat such an error. */
export function gapOf(first: number, second: number): number {
  const gap = first - second
  return Math.abs(gap) < SUMMING_ERROR * Math.abs(first) ? 0 : gap
}

export function zOf(difference: number, { standardError = NaN }: Interval): number {
  return difference === 0 && standardError === 0 ? 0 : difference / standardError
}

export type Tested = Omit<Comparison, 'conclusion' | 'pAdjusted'>

const NO_DIFFERENCE = 'no clear difference'
/** From this many rows of each class, Student's t is close to the normal curve. */
const ENOUGH_FOR_NORMAL = 100

/**
 * Which differences are clear, given the number of tests and the rows of the rarer class. Few rows
 * measure their own spread badly, so each p then comes from Student's t.
 */
export function areClear(tests: Difference[], fewest: number): boolean[] {
  const adjusted = holm(
    tests.map(({ p }) => (fewest < ENOUGH_FOR_NORMAL ? studentP(p, fewest - 1) : p)),
  )
  return tests.map(
    ({ interval: { lower, upper, level } }, at) =>
      (lower > 0 || upper < 0) && adjusted[at] < 1 - level,
  )
}

export const hasVerdict = ({ conclusion }: Comparison): boolean => conclusion !== NO_DIFFERENCE

/** The better model, if any. */
export function betterOf(comparison: Comparison): string | undefined {
  if (!hasVerdict(comparison)) return undefined
  return comparison.interval.lower > 0 ? comparison.a : comparison.b
}

export function verdictOf({ a, b, interval }: Tested, isClear: boolean): string {
  const [better, worse] = interval.lower > 0 ? [a, b] : [b, a]
  return isClear ? `${better} ranks better than ${worse}` : NO_DIFFERENCE
}

export function concluded(tests: Tested[], fewest: number): Comparison[] {
  const adjusted = holm(tests.map(({ p }) => p))
  const clear = areClear(tests, fewest)
  return tests.map((test, at) => ({
    ...test,
    pAdjusted: adjusted[at],
    conclusion: printable(verdictOf(test, clear[at])),
  }))
}
