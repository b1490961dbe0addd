// What the paired tests share: the pairs of models, and the verdict on a difference.

import { holm } from '../metrics/holm.js'
import type { Interval } from '../metrics/interval.js'
import type { Settings } from '../options/settings.js'
import { printable } from '../text.js'
import { isTask } from './design.js'
import type { Comparison } from './report.js'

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

/** The better model, if any. The interval ignores other pairs, so the adjusted p must agree. */
export function betterOf({
  a,
  b,
  interval,
  pAdjusted = 0,
}: Omit<Comparison, 'conclusion'>): string | undefined {
  if (pAdjusted >= 1 - interval.level) return undefined
  return interval.lower > 0 ? a : interval.upper < 0 ? b : undefined
}

export function verdictOf(comparison: Omit<Comparison, 'conclusion'>): string {
  const { a, b } = comparison
  const better = betterOf(comparison)
  return better === undefined
    ? 'no clear difference'
    : `${better} ranks better than ${better === a ? b : a}`
}

export function concluded(tests: Tested[]): Comparison[] {
  const adjusted = holm(tests.map(({ p }) => p))
  return tests.map((test, index) => {
    const comparison = { ...test, pAdjusted: adjusted[index] }
    return { ...comparison, conclusion: printable(verdictOf(comparison)) }
  })
}
