// The tables for many models: a row for each, and a row for each pair.

import type { ModelReport } from '../../analyses/report.js'
import { betterOf } from '../../estimate/comparison.js'
import type { Comparison } from '../../estimate/report.js'
import type { MetricName } from '../../metrics/catalogue.js'
import { grouped } from '../../text.js'
import { amount, metric, pValue } from '../format.js'
import type { Findings } from '../report.js'
import { metricLines, shownMetrics } from './metrics.js'
import { thresholdNotes } from './models.js'
import { present, rowEach, type Section, withInterval } from './section.js'
import { bestFirst, isRankedByCost, leadsOf } from './standings.js'
import { reversedNotes, thresholdCell } from './thresholds.js'
import { anewNotes, intervalText, withheldNotes } from './wording.js'

const MAX_COMPARISONS = 30

export function leaderboard(findings: Findings): Section {
  const { models, prevalence } = findings.report
  const { assumptions } = findings
  const atThreshold: MetricName[] = ['precision', 'recall', 'fBeta', 'cost']
  // A row has room for few intervals, so those of the ranking come first.
  const ranged: MetricName[] = models[0].rocAucInterval
    ? ['rocAuc', 'averagePrecision']
    : atThreshold
  const lines = metricLines<ModelReport>(
    assumptions,
    ['rocAuc', 'partialAuc', 'averagePrecision', 'ks', ...atThreshold],
    ranged,
    (model) => model,
  )
  lines.splice(assumptions.metrics ? lines.length : -atThreshold.length, 0, [
    'Threshold',
    (model) => thresholdCell(findings, model),
  ])
  const table = rowEach('Leaderboard', bestFirst(findings), ({ score }) => score, lines)
  const interval =
    models[0].rocAucInterval ??
    models.find(({ operatingPoint }) => operatingPoint)?.operatingPoint?.intervals?.recall
  const notes = [
    `Best first, by ${isRankedByCost(findings) ? 'cost' : 'ROC AUC'}. The JSON report has each model's other figures.`,
    ...present(
      isRankedByCost(findings) &&
        leadsOf(findings).length === 0 &&
        'The gaps in cost were not tested, and may be chance. The bootstrap tests them.',
    ),
    `Chance scores a ROC AUC of 0.5000, and an average precision of ${metric(prevalence)}.`,
    ...intervalText(interval, findings.assumptions),
    ...anewNotes(models, shownMetrics(assumptions, ranged)),
    ...reversedNotes(models),
    ...thresholdNotes(findings),
  ]
  return { ...table, notes, spare: ['KS'] }
}

/** The certainty of the figure that ordered the leaderboard, where that is cost. */
export function savingsTable(findings: Findings): Section[] {
  const leads = isRankedByCost(findings) ? leadsOf(findings) : []
  if (leads.length === 0) return []
  const table = rowEach(
    `Saved by ${bestFirst(findings)[0].score}`,
    leads,
    ({ rival }) => `against ${rival}`,
    [
      ['Cost saved', ({ size, interval }) => withInterval(size, interval, amount)],
      ['Saving is', ({ isClear }) => (isClear ? 'clear' : 'unclear')],
    ],
  )
  const note = 'The thresholds are held fixed. Verdicts allow for the number of comparisons (Holm).'
  return [{ ...table, notes: [note] }]
}

function verdictFor(comparison: Comparison): string {
  const better = betterOf(comparison)
  return better === undefined ? 'unclear' : better === comparison.a ? 'better' : 'worse'
}

export function comparisonTable(findings: Findings): Section[] {
  const { comparisons } = findings.report
  if (!comparisons?.length) return []
  const places = new Map(bestFirst(findings).map(({ score }, place) => [score, place]))
  const placesOf = ({ a, b }: Comparison) => [a, b].map((name) => places.get(name) ?? 0)
  const byPlace = (pick: typeof Math.min, left: Comparison, right: Comparison) =>
    pick(...placesOf(left)) - pick(...placesOf(right))
  const kept = [...comparisons]
    .sort((left, right) => byPlace(Math.min, left, right) || byPlace(Math.max, left, right))
    .slice(0, Math.max(MAX_COMPARISONS, places.size - 1))
  const table = rowEach('Comparisons', kept, ({ a, b }) => `${a} minus ${b}`, [
    ['Difference in ROC AUC', ({ difference, interval }) => withInterval(difference, interval)],
    ['p', ({ p }) => pValue(p)],
    ['Adjusted p', ({ pAdjusted }) => (pAdjusted === undefined ? undefined : pValue(pAdjusted))],
    ['First is', verdictFor],
  ])
  const notes = present(
    `Verdicts follow the p adjusted for ${grouped(comparisons.length)} comparisons (Holm). Each interval is for its pair alone.`,
    ...withheldNotes(kept),
    kept.length < comparisons.length &&
      `These ${kept.length} are those of the best models. The JSON report has them all.`,
    kept[0].others && 'The JSON report has the differences in other figures.',
  )
  return [{ ...table, notes, spare: ['p'] }]
}
