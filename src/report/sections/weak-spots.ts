// The tables of weak spots, and of the worst mistakes.

import type { Mistake, WeakSpot } from '../../analyses/report.js'
import type { Reason } from '../../metrics/weakness.js'
import { shortened } from '../../text.js'
import { amount } from '../format.js'
import type { Findings } from '../report.js'
import { metricLines } from './metrics.js'
import { type Line, rowEach, type Section } from './section.js'

const MAX_VALUE = 40

export const REASON_NAMES: Record<Reason, string> = {
  ranking: 'ranks badly',
  underScored: 'under-scored',
  overScored: 'over-scored',
}

/** Without those that the whole report has. */
export const conditionsText = ({ where }: WeakSpot, { assumptions }: Findings) =>
  where.slice(assumptions.where?.length).join(' and ')

export function weakSpotSections(findings: Findings): Section[] {
  return findings.report.models.flatMap(({ score, weakSpots }) => {
    if (!weakSpots?.length) return []
    const table = rowEach(
      `Weak spots of ${score}`,
      weakSpots,
      (spot) => conditionsText(spot, findings),
      [
        ['Fault', ({ reasons }) => reasons.map((reason) => REASON_NAMES[reason]).join(', ')],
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
