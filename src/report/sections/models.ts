// The tables that set the models side by side.

import type { ModelReport } from '../../analyses/report.js'
import { hasVerdict, verdictOf } from '../../estimate/comparison.js'
import type { MetricName } from '../../metrics/catalogue.js'
import { DECISION_METRICS, METRICS, RANKING_METRICS } from '../../metrics/catalogue.js'
import { aimOf } from '../../metrics/choice.js'
import type { Decision, OperatingPoint, Rates } from '../../metrics/decision.js'
import { spell } from '../../option-names.js'
import { counted, quoted } from '../../text.js'
import { amount, metric, pValue } from '../format.js'
import type { Findings } from '../report.js'
import { cellOfMetric, formatOf, shownMetrics } from './metrics.js'
import { type Line, present, rowEach, type Section, sideBySide, withInterval } from './section.js'
import { originText, shownThreshold, unlikeText } from './thresholds.js'
import {
  anewNotes,
  choiceText,
  costsText,
  intervalText,
  METHODS,
  withheldNotes,
} from './wording.js'

type Decided = Decision & Partial<Rates> & Pick<OperatingPoint, 'intervals'> & { score: string }

// biome-ignore format: a list
const USUAL_AT_THRESHOLD: MetricName[] = [
  'precision', 'recall', 'specificity', 'f1', 'fBeta', 'mcc', 'accuracy', 'cost', 'valueCaught',
]
const USUAL_RANKING = (Object.keys(RANKING_METRICS) as MetricName[]).filter(
  (name) => !METRICS[name].isOnRequest,
)
const COMPARED: MetricName[] = ['precision', 'recall', 'f1', 'cost']

export function rankingSections({
  report: { models, prevalence },
  assumptions,
}: Findings): Section[] {
  const remarks: Partial<Record<MetricName, string>> = {
    rocAuc: 'chance scores 0.5000',
    partialAuc: `standardised, up to FPR ${models[0].partialAuc?.maxFpr}`,
    averagePrecision: `chance scores the prevalence, ${metric(prevalence)}`,
  }
  const followers: Partial<Record<MetricName, Line<ModelReport>>> = {
    rocAuc: [
      'ROC AUC, logit interval',
      ({ rocAuc, rocAucLogitInterval: interval }) =>
        assumptions.metrics?.includes('all')
          ? interval && withInterval(rocAuc, interval)
          : undefined,
    ],
    partialAuc: [
      'Partial AUC, raw',
      ({ partialAuc: area }) => area?.interval && withInterval(area.raw, area.interval),
    ],
  }
  const names = shownMetrics(assumptions, USUAL_RANKING, RANKING_METRICS)
  const lines = names.flatMap((name): Line<ModelReport>[] => {
    const { title, isLowerBetter } = METRICS[name]
    const follower = followers[name]
    const remark = remarks[name] ?? (isLowerBetter ? 'lower is better' : '')
    return [[title, (model) => cellOfMetric(model, name), remark], ...(follower ? [follower] : [])]
  })
  const notes = intervalText(models[0].rocAucInterval, assumptions)
  return lines.length > 0 ? [sideBySide('Ranking', models, lines, notes)] : []
}

function decisionLines({ report }: Findings, first: Decided, names: MetricName[]): Line<Decided>[] {
  // Labels have no one prevalence, and no one cost of doing nothing.
  const remarks: Partial<Record<MetricName, string>> =
    report.prevalence === undefined
      ? {}
      : {
          accuracy: `always guessing ${report.prevalence > 0.5 ? 'positive' : 'negative'} scores ${metric(report.majorityAccuracy)}`,
          cost: `doing nothing costs ${amount(first.costOfNothing ?? 0)}`,
        }
  return names.map((name) => [
    METRICS[name].title,
    (decided) => cellOfMetric(decided, name),
    remarks[name],
  ])
}

/** How the thresholds were set, and what mistakes cost. */
export function thresholdNotes(findings: Findings): string[] {
  const {
    report: { models },
    assumptions,
  } = findings
  const lacking = models.flatMap(({ score, operatingPoint }) => (operatingPoint ? [] : score))
  const rule = models.find(({ choice }) => choice)?.choice
  return present(
    lacking.length > 0 &&
      `${lacking.join(', ')} ${lacking.length > 1 ? 'are not probabilities, so they have' : 'is not a probability, so it has'} no default threshold. Give ${spell('threshold')} or ${spell('best')}.`,
    unlikeText(findings) ?? (rule && `Chosen ${choiceText(rule, assumptions)}.`),
    lacking.length < models.length && costsText(assumptions),
  )
}

/** Where some rows have no label, tables show the share flagged of all rows, which has no interval. */
function ofAllRows({ flagRate }: ModelReport, { intervals }: OperatingPoint) {
  return (
    flagRate !== undefined && {
      flagRate,
      intervals: intervals && { ...intervals, flagRate: undefined },
    }
  )
}

export function decisionSections(findings: Findings): Section[] {
  const { report, assumptions } = findings
  const points = report.models.flatMap((model) => {
    const { score, operatingPoint, choice, lowerIsPositive } = model
    const threshold = shownThreshold(findings, model)
    return operatingPoint
      ? {
          ...operatingPoint,
          ...ofAllRows(model, operatingPoint),
          threshold,
          score,
          choice,
          lowerIsPositive,
        }
      : []
  })
  const notes = thresholdNotes(findings)
  if (points.length === 0) return [{ head: [], rows: [], notes }]

  notes.push(...intervalText(points[0].intervals?.recall, assumptions))
  const aims = points.flatMap(({ choice }) => (choice ? (aimOf(choice) as MetricName) : []))
  const names = shownMetrics(assumptions, [...USUAL_AT_THRESHOLD, ...aims], DECISION_METRICS)
  const { recall, positiveLikelihoodRatio: ratio } = points[0].intervals ?? {}
  if (ratio && ratio.method !== recall?.method && names.some((name) => name.endsWith('Ratio')))
    notes.push(`The likelihood ratios have ${METHODS[ratio.method]} intervals.`)
  const threshold = (name: string, isLower: boolean): Line<(typeof points)[0]> => [
    name,
    (point) => {
      if (!!point.lowerIsPositive !== isLower) return undefined
      return point.choice?.flagsNothing ? 'flag nothing' : String(point.threshold)
    },
  ]
  const lines = decisionLines(findings, points[0], names)
  const rechosen = points.filter(({ choice }) => choice?.intervals)
  const main = sideBySide(
    'At a threshold',
    points.map((point) => ({ ...point, intervals: point.choice?.intervals ?? point.intervals })),
    [threshold('Flag scores from', false), threshold('Flag scores up to', true), ...lines],
    [...notes, ...anewNotes(report.models, names)],
  )
  if (rechosen.length === 0) return [main]
  const ranged = lines.flatMap(([name, cell], index): Line<Decided>[] =>
    rechosen.some(({ intervals }) => intervals?.[names[index] as keyof Decision])
      ? [[name, cell]]
      : [],
  )
  const note =
    'These intervals treat the threshold as given, and leave out the doubt in choosing it.'
  return [main, sideBySide('Threshold held fixed', rechosen, ranged, [note])]
}

export function netBenefitSections({ report }: Findings): Section[] {
  const models = report.models.flatMap(({ score, netBenefit }) =>
    netBenefit ? { score, netBenefit } : [],
  )
  if (models.length === 0) return []
  const hasOnePrevalence = report.prevalence !== undefined
  const rows = models[0].netBenefit.map(({ threshold, treatAll }, at) => [
    `At a risk of ${threshold}`,
    ...models.map(({ netBenefit }) =>
      withInterval(netBenefit[at].netBenefit, netBenefit[at].interval),
    ),
    ...(hasOnePrevalence ? [metric(treatAll)] : []),
  ])
  const note =
    'For each row: true positives, minus false ones at the odds of the risk. Treating none scores 0.'
  return [
    {
      head: [
        'Net benefit',
        ...models.map(({ score }) => score),
        ...(hasOnePrevalence ? ['Treat all'] : []),
      ],
      rows,
      notes: [note],
    },
  ]
}

export function expectedLossSections(findings: Findings): Section[] {
  const decided = findings.report.models.flatMap(({ score, expectedLoss }) =>
    expectedLoss ? { ...expectedLoss, score } : [],
  )
  if (decided.length === 0) return []
  const names = shownMetrics(findings.assumptions, [...COMPARED, 'valueCaught'], DECISION_METRICS)
  const lines = decisionLines(findings, decided[0], names)
  const note = 'A row is flagged when p × miss cost ≥ (1 - p) × false-alarm cost.'
  return [
    sideBySide(
      'By expected loss',
      decided,
      [['Flagged', ({ tp, fp }) => amount(tp + fp)], ...lines],
      [note],
    ),
  ]
}

export function comparisonSections(findings: Findings): Section[] {
  const { models, comparisons = [] } = findings.report
  return comparisons.map((auc) => {
    const { a, b, pAdjusted, others = {} } = auc
    const names = shownMetrics(findings.assumptions, ['averagePrecision', ...COMPARED])
    const rows = [...new Set(['rocAuc' as const, ...names])].flatMap((name) => {
      const found = name === 'rocAuc' ? auc : others[name as keyof typeof others]
      if (!found) return []
      const { difference, interval, p } = found
      const direction =
        interval.lower > 0
          ? `higher for ${a}`
          : interval.upper < 0
            ? `higher for ${b}`
            : 'no clear difference'
      return [
        [
          name === 'partialAuc' ? 'Partial AUC, raw' : METRICS[name].title,
          withInterval(difference, interval, formatOf(name)),
          pValue(p),
          found === auc ? verdictOf(auc, hasVerdict(auc)) : direction,
        ],
      ]
    })
    const origins = models.flatMap((model) =>
      model.score === a || model.score === b ? originText(findings, model) : [],
    )
    const notes = present(
      others.recall &&
        origins[0] !== origins[1] &&
        'The two thresholds were set in unlike ways, so differences at them are not those of the models alone.',
      comparisons.length > 1 &&
        pAdjusted !== undefined &&
        `Adjusted for ${comparisons.length} comparisons (Holm), the p of ROC AUC is ${pValue(pAdjusted)}.`,
      ...withheldNotes([auc]),
    )
    return { head: [`${a} minus ${b}`, 'Difference', 'p', ''], rows, hasRemarks: true, notes }
  })
}

export function trainingSections({ report, assumptions }: Findings): Section[] {
  return report.models.flatMap(({ training, ...model }) => {
    if (!training) return []
    const rows = (['rocAuc', 'averagePrecision', 'ks'] as const).map((key) => [
      METRICS[key].title,
      ...[training[key], model[key], training.gap[key]].map(metric),
    ])
    const notes = [
      `Training: ${counted(training.rows, 'row')} of ${quoted(assumptions.train ?? '')}.`,
      `Verdict: ${training.verdict}. ${training.grounds}`,
    ]
    return { head: [`Fit of ${model.score}`, 'Training', 'These rows', 'Gap'], rows, notes }
  })
}

/** One model's confusion matrix, or a row of the same four counts for each of several. */
export function matrixSections({ report: { models } }: Findings): Section[] {
  const points = models.flatMap(({ score, operatingPoint }) =>
    operatingPoint ? { ...operatingPoint, score } : [],
  )
  if (points.length === 0) return []
  if (models.length === 1) {
    const [{ score, tp, fp, tn, fn }] = points
    const rows = [
      ['Actually positive', amount(tp), amount(fn)],
      ['Actually negative', amount(fp), amount(tn)],
    ]
    return [{ head: [score, 'Flagged', 'Not flagged'], rows }]
  }
  return [
    rowEach('Outcomes', points, ({ score }) => score, [
      ['Caught', ({ tp }) => amount(tp)],
      ['Missed', ({ fn }) => amount(fn)],
      ['False alarms', ({ fp }) => amount(fp)],
      ['Rightly passed', ({ tn }) => amount(tn)],
    ]),
  ]
}
