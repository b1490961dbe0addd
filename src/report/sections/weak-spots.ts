// The tables of weak spots, and of the worst mistakes.

import type { Mistake, ModelReport, WeakSpot } from '../../analyses/report.js'
import type { Reason } from '../../metrics/weakness.js'
import { shortened } from '../../text.js'
import { amount } from '../format.js'
import type { Findings } from '../report.js'
import { metricLines } from './metrics.js'
import { type Line, rowEach, type Section } from './section.js'

const MAX_VALUE = 40

const REASON_NAMES: Record<Reason, string> = {
  ranking: 'ranks badly',
  underScored: 'under-scored',
  overScored: 'over-scored',
}

const MIRRORED: Record<Reason, Reason> = {
  ranking: 'ranking',
  underScored: 'overScored',
  overScored: 'underScored',
}

/** On the scores' own scale: where lower is positive, positives are missed by scoring too high. */
export const shownReasons = (reasons: Reason[], { lowerIsPositive }: ModelReport) =>
  lowerIsPositive ? reasons.map((reason) => MIRRORED[reason]) : reasons

export const reasonsText = (reasons: Reason[], model: ModelReport) =>
  shownReasons(reasons, model)
    .map((reason) => REASON_NAMES[reason])
    .join(', ')

/** Without those that the whole report has. */
export const conditionsText = ({ where }: WeakSpot, { assumptions }: Findings) =>
  where.slice(assumptions.where?.length).join(' and ')

export function weakSpotSections(findings: Findings): Section[] {
  return findings.report.models.flatMap((model) => {
    const { score, weakSpots } = model
    if (!weakSpots?.length) return []
    const table = rowEach(
      `Weak spots of ${score}`,
      weakSpots,
      (spot) => conditionsText(spot, findings),
      [
        ['Fault', ({ reasons }) => reasonsText(reasons, model)],
        ['Rows', ({ rows }) => amount(rows)],
        ['Positives', ({ positives }) => amount(positives)],
        ...metricLines<WeakSpot>(
          findings.assumptions,
          ['rocAuc', 'precision', 'recall', 'cost'],
          [],
          (spot) => spot,
        ),
      ],
    )
    const notes = [
      'These rows were picked for looking bad, so new rows there may do a little better.',
    ]
    return {
      ...table,
      notes,
      filters: weakSpots.map(({ where }) => where),
      spare: ['Precision', 'Positives'],
    }
  })
}

export function mistakeSections({ report }: Findings): Section[] {
  return report.models.flatMap(({ score, mistakes }) => {
    if (!mistakes) return []
    const { falseAlarms, misses } = mistakes
    const lines = Object.keys([...falseAlarms, ...misses][0]?.values ?? {}).map(
      (name): Line<Mistake> => [name, ({ values }) => shortened(values[name] ?? '', MAX_VALUE)],
    )
    return Object.entries({ 'false alarms': falseAlarms, misses }).map(([kind, rows]) =>
      rowEach(`Worst ${kind} of ${score}`, rows, ({ row }) => `row ${row}`, [
        ['Score', (each) => String(Number(each.score.toPrecision(6)))],
        ...lines,
      ]),
    )
  })
}
