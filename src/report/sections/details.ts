// The tables that appear only when asked for.

import { type GroupModel, MAX_GROUPS_SHOWN } from '../../analyses/report.js'
import type { Quantiles } from '../../metrics/distribution.js'
import { counted, grouped, percent } from '../../text.js'
import { amount, metric, score as scoreText } from '../format.js'
import type { AnyFindings, Findings } from '../report.js'
import { type Section, sideBySide } from './section.js'

const BARS = ' ▁▂▃▄▅▆▇█'

/** The heading of a column that sums weights, which without any is a count. */
const sizeHeading = ({ totals }: Findings['plan']) => (totals.weighted ? 'Weight' : 'Rows')

export function calibrationSections({ report, plan }: Findings): Section[] {
  const models = report.models.flatMap(({ score, calibration }) =>
    calibration ? { ...calibration, score } : [],
  )
  if (models.length === 0) return []
  const { prevalence: share, oddsFactor } = report
  const entropy = -(share * Math.log(share) + (1 - share) * Math.log(1 - share)) || 0
  const notes =
    oddsFactor === undefined
      ? []
      : [`After multiplying each probability's odds by ${scoreText(oddsFactor)}.`]
  const summary = sideBySide(
    'Calibration',
    models,
    [
      [
        'Log loss',
        ({ logLoss }) => metric(logLoss),
        `always giving the prevalence scores ${metric(entropy)}`,
      ],
      [
        'Brier score',
        ({ brier }) => metric(brier),
        `always giving the prevalence scores ${metric(share * (1 - share))}`,
      ],
      ['Calibration error', ({ ece }) => metric(ece)],
    ],
    notes,
  )
  const tables = models.map(({ score, reliability }) => ({
    head: [`Reliability of ${score}`, sizeHeading(plan), 'Mean probability', 'Observed rate'],
    rows: reliability.map((bin) => [
      `${scoreText(bin.lower)} to ${scoreText(bin.upper)}`,
      amount(bin.weight),
      metric(bin.meanProbability),
      metric(bin.observedRate),
    ]),
  }))
  return [summary, ...tables]
}

export function decileSections({ report, plan }: Findings): Section[] {
  return report.models.flatMap(({ score, deciles }) => {
    if (!deciles) return []
    const rows = deciles.map((each) => [
      String(each.decile),
      String(each.threshold),
      amount(each.weight),
      amount(each.positives),
      ...[each.rate, each.gain, each.lift].map(metric),
    ])
    return {
      head: [
        `Deciles of ${score}`,
        'Scores from',
        sizeHeading(plan),
        'Positives',
        'Rate',
        'Gain',
        'Lift',
      ],
      rows,
    }
  })
}

function barsOf(histogram: readonly number[]): string {
  const tallest = Math.max(...histogram) || 1
  return histogram.map((weight) => BARS[Math.ceil(((BARS.length - 1) * weight) / tallest)]).join('')
}

export function distributionSections({ report }: Findings): Section[] {
  const shown: (keyof Quantiles)[] = ['min', 'p5', 'p25', 'median', 'p75', 'p95', 'max']
  return report.models.flatMap(({ score, distribution }) => {
    if (!distribution) return []
    const { edges, positive, negative } = distribution
    const classes = Object.entries({ Positive: positive, Negative: negative })
    return {
      head: [`Scores of ${score}`, 'Min', '5%', '25%', 'Median', '75%', '95%', 'Max', 'Outliers'],
      rows: classes.map(([name, { quantiles, outliers }]) => [
        name,
        ...shown.map((key) => scoreText(quantiles[key])),
        amount(outliers.low + outliers.high),
      ]),
      notes: classes.map(
        ([name, { histogram }]) =>
          `${name}  ${scoreText(edges[0])} ▕${barsOf(histogram)}▏ ${scoreText(edges[edges.length - 1])}`,
      ),
    }
  })
}

export function dataSections({ report: { missing, ids } }: Findings): Section[] {
  const sections: Section[] = []
  if (missing) {
    const rows = missing.map(({ column, positives, negatives, noLabel }) => [
      column,
      ...[positives, negatives, noLabel].map(amount),
    ])
    sections.push({ head: ['Missing values', 'Positive', 'Negative', 'No label'], rows })
  }
  if (ids) {
    const counts = {
      'Different ids': ids.distinct,
      'Repeated rows': ids.repeated,
      'Repeated training rows': ids.repeatedInTraining,
      'Rows also in training': ids.inTraining,
    }
    sections.push({
      head: ['Ids', 'Count'],
      rows: Object.entries(counts).flatMap(([name, count]) =>
        count === undefined ? [] : [[name, amount(count)]],
      ),
    })
  }
  return sections
}

function groupCells({ rocAuc, averagePrecision, operatingPoint: point }: GroupModel): string[] {
  const atThreshold = point
    ? [
        metric(point.precision),
        metric(point.recall),
        ...(point.cost === undefined ? [] : [amount(point.cost)]),
      ]
    : []
  return [metric(rocAuc), metric(averagePrecision), ...atThreshold]
}

export function groupSections({
  report: { groups = [], models },
  assumptions,
}: Findings): Section[] {
  return models.flatMap(({ score, acrossGroups: mean, operatingPoint: point }, model) => {
    if (!mean) return []
    const count = mean.groups + mean.skipped
    const atThreshold = point
      ? ['Precision', 'Recall', ...(point.cost === undefined ? [] : ['Cost'])]
      : []
    const rows = groups
      .slice(0, MAX_GROUPS_SHOWN)
      .map(({ group, ...each }) => [
        group ?? '(missing)',
        amount(each.rows),
        amount(each.positives),
        ...groupCells(each.models[model]),
      ])
    rows.push(['Weighted mean', '', '', metric(mean.rocAuc), metric(mean.averagePrecision)])
    const notes = [
      count > MAX_GROUPS_SHOWN &&
        `These are the ${MAX_GROUPS_SHOWN} largest of ${grouped(count)} groups. The JSON report has them all.`,
      mean.skipped > 0 &&
        `The mean skips ${counted(mean.skipped, 'group')} with one class, ${percent(mean.skipped / count)} of all.`,
    ].filter((note) => note !== false)
    return {
      head: [
        `${score} by ${assumptions.by}`,
        'Rows',
        'Positives',
        'ROC AUC',
        'Average precision',
        ...atThreshold,
      ],
      rows,
      notes,
    }
  })
}

export function gateSections({ report: { gates } }: AnyFindings): Section[] {
  const rows = gates?.map(({ metric: name, min, score, value, passed }) => [
    score === undefined ? name : `${name} of ${score}`,
    metric(value),
    String(min),
    passed ? 'passed' : 'FAILED',
  ])
  return rows ? [{ head: ['Gate', 'Value', 'At least', 'Result'], rows }] : []
}
