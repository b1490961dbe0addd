// Findings about how a feature goes with the label: leaks, and values that are not missing at
// random.

import { independenceP, rocAucOfGroups } from '../../metrics/association.js'
import { upperTail } from '../../metrics/normal.js'
import { percent, quoted } from '../../text.js'
import { sizeOf } from './collect.js'
import { type Evidence, FALSE_ALARMS } from './evidence.js'
import { RARE_SHARE } from './levels.js'
import type { Profile } from './profile.js'
import type { ByClass, FeatureFinding } from './report.js'

const LEAK_AUC = 0.95
/** Missing rates that differ by less than both of these are worth knowing, but change little. */
const MATERIAL = { gap: 0.02, ratio: 1.5 }

const less = (all: ByClass, parts: ByClass[]) =>
  parts.reduce(
    (left, part) => ({
      positive: left.positive - part.positive,
      negative: left.negative - part.negative,
    }),
    all,
  )

/** A level of fewer rows would fit its own labels by chance. */
const MIN_LEVEL_ROWS = 5

/** `present` are the rows that have a value. Small levels count as one. */
function strengthOfLevels(levels: ByClass[], present: ByClass) {
  const least = Math.max(MIN_LEVEL_ROWS, (sizeOf(present) * RARE_SHARE) / 10)
  const common = levels.filter((level) => sizeOf(level) >= least)
  const groups = [...common, less(present, common)]
  return { rocAuc: rocAucOfGroups(groups), p: independenceP(groups) }
}

/** The column's own ROC AUC and its p-value, over the rows that have a value. */
function strengthsOf({ feature, census, levels, missing, ties }: Profile, rows: ByClass) {
  if (feature.kind !== 'numeric') return [strengthOfLevels(levels.commonest, less(rows, [missing]))]
  const { positive, negative } = census.numbers
  const rocAuc = feature.rocAuc ?? NaN
  // Mann and Whitney's variance. Ties only make it smaller.
  const deviation = Math.sqrt((positive + negative + 1) / (12 * positive * negative))
  const asNumbers = {
    rocAuc: Math.max(rocAuc, 1 - rocAuc),
    p: 2 * upperTail((rocAuc - 0.5) / deviation),
  }
  // Digits may be codes, whose order means nothing.
  return [asNumbers, strengthOfLevels(ties?.codes ?? [], census.numbers)]
}

export function labelFindings({ table, profiles }: Evidence): FeatureFinding[] {
  const { rows, hasClasses } = table
  if (!hasClasses || rows.positive === 0 || rows.negative === 0) return []
  const limit = FALSE_ALARMS / profiles.length
  const leaks: FeatureFinding[] = []
  const gaps: FeatureFinding[] = []
  for (const profile of profiles) {
    const { feature, missing } = profile
    const [name, columns] = [quoted(feature.column), [feature.column]]
    const leak = (problem: string) =>
      leaks.push({
        kind: 'leak',
        serious: true,
        columns,
        problem: `${problem}, which is a likely leak.`,
        remedy: 'Unless it is known before the outcome is, train without it.',
      })
    const { rocAuc } =
      strengthsOf(profile, rows).find(({ rocAuc, p }) => rocAuc >= LEAK_AUC && p < limit) ?? {}
    if (rocAuc)
      leak(`${name} alone predicts the label almost perfectly (ROC AUC ${rocAuc.toFixed(3)})`)

    const groups = [missing, less(rows, [missing])]
    if (!(independenceP(groups) < limit)) continue
    const { positive, negative } = feature.missingRate as ByClass
    const rates = `${name} is missing in ${percent(positive)} of positives and ${percent(negative)} of negatives`
    if (rocAucOfGroups(groups) >= LEAK_AUC) leak(`${rates}. That alone gives the label away`)
    else {
      const [low, high] = [Math.min(positive, negative), Math.max(positive, negative)]
      gaps.push({
        kind: 'notAtRandom',
        serious: high - low >= MATERIAL.gap && high >= MATERIAL.ratio * low,
        columns,
        problem: `${rates}. Chance does not explain that, so it is not missing at random.`,
        remedy:
          'Find out why. Keep these rows, and give the model a flag for the missing value, unless the outcome is its cause.',
      })
    }
  }
  return [...leaks, ...gaps]
}
