// The tables that appear only when asked for.

import { type Gate, gateName } from '../../gates/gate.js'
import type { MetricName } from '../../metrics/catalogue.js'
import { METRICS } from '../../metrics/catalogue.js'
import type { Quantiles } from '../../metrics/distribution.js'
import { shiftOf } from '../../metrics/psi.js'
import { quoted } from '../../text.js'
import { amount, confidence, metric, score as scoreText } from '../format.js'
import type { AnyFindings, Findings } from '../report.js'
import { cellOfMetric } from './metrics.js'
import {
  type Line,
  present,
  rowEach,
  type Section,
  shown,
  sideBySide,
  withInterval,
} from './section.js'
import { PSI_SCALE } from './wording.js'

export const BARS = ' ▁▂▃▄▅▆▇█'

/** The heading of a column that sums weights, which without any is a count. */
const sizeHeading = ({ totals }: Findings['plan']) => (totals.weighted ? 'Weight' : 'Rows')

export function calibrationSections({ report, plan, assumptions }: Findings): Section[] {
  const models = report.models.flatMap(
    ({ score, calibration, recalibration, oddsFactor = report.oddsFactor }) =>
      calibration ? { ...calibration, score, oddsFactor, recalibration } : [],
  )
  if (models.length === 0) return []
  const { prevalence: share } = report
  const entropy = -(share * Math.log(share) + (1 - share) * Math.log(1 - share)) || 0
  const isShared = models.every(({ oddsFactor }) => oddsFactor === models[0].oddsFactor)
  const notes = (isShared ? models.slice(0, 1) : models).flatMap(({ score, oddsFactor }) =>
    oddsFactor === undefined
      ? []
      : `After multiplying ${isShared ? "each probability's odds" : `the odds of ${score}`} by ${scoreText(oddsFactor)}.`,
  )
  const level = models[0].intervals?.slope?.level
  // Classes and labels have no one prevalence.
  const ifAlways = (score: number) =>
    share === undefined ? '' : `always giving the prevalence scores ${metric(score)}`
  const line = (name: MetricName, remark: string): Line<(typeof models)[0]> => [
    METRICS[name].title,
    (model) => cellOfMetric(model, name),
    remark,
  ]
  const before = (
    title: string,
    name: 'logLoss' | 'brier' | 'ece' | 'observedOverExpected',
  ): Line<(typeof models)[0]> => [
    `${title}, before the map`,
    ({ recalibration }) => shown(recalibration?.before?.[name]),
  ]
  const { method } = models[0].recalibration ?? {}
  if (method)
    notes.push(`After the ${method} map, fitted on ${quoted(assumptions.chooseOn ?? '')}.`)
  const summary = sideBySide(
    'Calibration',
    models,
    [
      line('logLoss', ifAlways(entropy)),
      before('Log loss', 'logLoss'),
      line('brier', ifAlways(share * (1 - share))),
      before('Brier score', 'brier'),
      ['Calibration error', ({ ece }) => metric(ece)],
      before('Calibration error', 'ece'),
      line('normalizedEntropy', 'under 1 beats the prevalence'),
      ['Slope', ({ slope, intervals }) => withInterval(slope, intervals?.slope), 'ideally 1'],
      [
        'Intercept, at a slope of 1',
        ({ intercept, intervals }) => withInterval(intercept, intervals?.intercept),
        'ideally 0',
      ],
      line('observedOverExpected', 'ideally 1'),
      before('Observed / expected', 'observedOverExpected'),
    ],
    [...notes, ...present(level !== undefined && `In brackets: ${confidence(level)} intervals.`)],
  )
  const tables = models.map(({ score, reliability }) => ({
    head: [`Reliability of ${score}`, sizeHeading(plan), 'Mean probability', 'Observed rate'],
    rows: reliability.map((bin) => [
      `${scoreText(bin.lower)} to ${scoreText(bin.upper)}`,
      amount(bin.weight),
      metric(bin.meanProbability),
      withInterval(bin.observedRate, bin.interval),
    ]),
  }))
  return [summary, ...tables]
}

export function decileSections({ report, plan }: Findings): Section[] {
  return report.models.flatMap(({ score, deciles, lowerIsPositive }) => {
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
        lowerIsPositive ? 'Scores up to' : 'Scores from',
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

export function histogramBars(histogram: readonly number[]): string {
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
          `${name}  ${scoreText(edges[0])} ▕${histogramBars(histogram)}▏ ${scoreText(edges[edges.length - 1])}`,
      ),
    }
  })
}

export function dataSections({ report: { missing, ids } }: Findings): Section[] {
  const sections: Section[] = []
  if (missing) {
    const count = (value?: number) => (value === undefined ? undefined : amount(value))
    sections.push(
      rowEach('Missing values', missing, ({ column }) => column, [
        ['Positive', ({ positives }) => count(positives)],
        ['Negative', ({ negatives }) => count(negatives)],
        ['No label', ({ noLabel }) => count(noLabel)],
        ['Rows', ({ rows, noLabel }) => (noLabel === undefined ? count(rows) : undefined)],
      ]),
    )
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

export function querySections({ report, assumptions }: Findings): Section[] {
  const models = report.models.flatMap(({ score, queries }) =>
    queries ? { ...queries, score } : [],
  )
  if (models.length === 0) return []
  type Model = (typeof models)[0]
  const names = { precision: 'Precision', recall: 'Recall', ndcg: 'NDCG' }
  const lines = models[0].at.flatMap(({ k }, index) =>
    (['precision', 'recall', 'ndcg'] as const).map(
      (key): Line<Model> => [`${names[key]} at ${k}`, ({ at }) => metric(at[index][key])],
    ),
  )
  const note = `Queries: ${amount(models[0].count)}. GAUC is the mean, weighted by rows, over those with both classes.${lines.length > 0 ? ' The rest are plain means over those with a positive.' : ''}`
  const title = `Within each ${assumptions.query ?? 'query'}`
  return [sideBySide(title, models, [['GAUC', ({ rocAuc }) => metric(rocAuc)], ...lines], [note])]
}

export function driftSections({ report, assumptions: { reference } }: Findings): Section[] {
  const models = report.models.flatMap(({ score, drift }) => (drift ? { ...drift, score } : []))
  if (models.length === 0) return []
  const table = rowEach('Drift', models, ({ score }) => score, [
    ['PSI', ({ psi }) => metric(psi)],
    ['KS', ({ ks }) => metric(ks)],
    ['Shift', shiftOf],
  ])
  const notes = present(reference && `From the scores of ${quoted(reference)}.`, PSI_SCALE)
  return [{ ...table, notes }]
}

export function gateSections({ report: { gates } }: AnyFindings): Section[] {
  if (!gates) return []
  const limit = (value: number | undefined, { baseline }: Gate) =>
    value === undefined ? undefined : baseline === undefined ? String(value) : metric(value)
  const table = rowEach('Gate', gates, gateName, [
    ['Value', ({ value }) => metric(value)],
    ['At least', (gate) => limit(gate.min, gate)],
    ['At most', (gate) => limit(gate.max, gate)],
    ['Baseline', ({ baseline }) => shown(baseline)],
    ['Result', ({ passed }) => (passed ? 'passed' : 'FAILED')],
  ])
  return [{ ...table, marked: [...gates.keys()].filter((index) => !gates[index].passed) }]
}
