// The tables that set the models side by side.

import { verdictOf } from '../../analyses/comparison.js'
import type { Difference, ModelReport } from '../../analyses/report.js'
import type { Decision, OperatingPoint, Rates } from '../../metrics/decision.js'
import { SCALARS, type Scalars } from '../../metrics/model.js'
import type { Scalar } from '../../metrics/scalar.js'
import { counted, quoted } from '../../text.js'
import { amount, metric, pValue } from '../format.js'
import type { Findings } from '../report.js'
import {
  type Format,
  type Line,
  present,
  type Section,
  shown,
  sideBySide,
  withInterval,
} from './section.js'
import { originText, shownThreshold, unlikeText } from './thresholds.js'
import { anewNotes, costsText, intervalText, METHODS, ruleText } from './wording.js'

type Key = keyof Decision | keyof Rates
type Decided = Decision & Partial<Rates> & Pick<OperatingPoint, 'intervals'> & { score: string }

const DECISION_FIGURES: [key: Key, name: string, format?: Format][] = [
  ['accuracy', 'Accuracy'],
  ['balancedAccuracy', 'Balanced accuracy'],
  ['precision', 'Precision'],
  ['recall', 'Recall'],
  ['specificity', 'Specificity'],
  ['npv', 'NPV'],
  ['positiveLikelihoodRatio', 'Likelihood ratio +'],
  ['negativeLikelihoodRatio', 'Likelihood ratio -'],
  ['f1', 'F1'],
  ['f2', 'F2'],
  ['fBeta', 'F-beta'],
  ['mcc', 'MCC'],
  ['cost', 'Cost', amount],
  ['valueCaught', 'Share of value caught'],
]
const COMPARED: Key[] = ['precision', 'recall', 'f1', 'cost']

export function rankingSection({ report: { models, prevalence }, assumptions }: Findings): Section {
  const lines: Line<ModelReport>[] = [
    [
      'ROC AUC',
      (model) => withInterval(model.rocAuc, model.rocAucInterval),
      'chance scores 0.5000',
    ],
    [
      'ROC AUC, logit interval',
      ({ rocAuc, rocAucLogitInterval: interval }) => interval && withInterval(rocAuc, interval),
    ],
    [
      'Partial AUC',
      (model) => shown(model.partialAuc?.standardized),
      `standardised, up to FPR ${models[0].partialAuc?.maxFpr}`,
    ],
    [
      'Partial AUC, raw',
      ({ partialAuc: area }) => area?.interval && withInterval(area.raw, area.interval),
    ],
    ['Gini', (model) => metric(model.gini)],
    [
      'Average precision',
      (model) => withInterval(model.averagePrecision, model.averagePrecisionInterval),
      `chance scores the prevalence, ${metric(prevalence)}`,
    ],
    ['PR AUC (trapezoid)', (model) => metric(model.prAuc)],
    ['KS', (model) => metric(model.ks)],
    ...Object.entries<Scalar>(SCALARS).map(
      ([name, { title, isLowerBetter }]): Line<ModelReport> => [
        title,
        (model) => metric(model[name as keyof Scalars]),
        isLowerBetter ? 'lower is better' : '',
      ],
    ),
  ]
  return sideBySide('Ranking', models, lines, intervalText(models[0].rocAucInterval, assumptions))
}

function decisionLines({ report }: Findings, first: Decided): Line<Decided>[] {
  const remarks: Partial<Record<Key, string>> = {
    accuracy: `always guessing ${report.prevalence > 0.5 ? 'positive' : 'negative'} scores ${metric(report.majorityAccuracy)}`,
    cost: `doing nothing costs ${amount(first.costOfNothing ?? 0)}`,
  }
  return DECISION_FIGURES.map(([key, name, format]) => [
    name,
    (decided) =>
      decided[key] === undefined
        ? undefined
        : withInterval(decided[key], decided.intervals?.[key], format),
    remarks[key],
  ])
}

/** How the thresholds were set, and what mistakes cost. */
export function thresholdNotes(findings: Findings): string[] {
  const {
    report: { models },
    assumptions,
  } = findings
  const lacking = models.flatMap(({ score, operatingPoint }) => (operatingPoint ? [] : score))
  const where = assumptions.chooseOn ?? 'these same rows, so the figures are optimistic'
  const rule = models.find(({ choice }) => choice)?.choice
  return present(
    lacking.length > 0 &&
      `${lacking.join(', ')} ${lacking.length > 1 ? 'are not probabilities, so they have' : 'is not a probability, so it has'} no default threshold. On the command line, give --threshold or --best.`,
    unlikeText(findings) ?? (rule && `Chosen for ${ruleText(rule)}, on ${where}.`),
    lacking.length < models.length && costsText(assumptions),
  )
}

export function decisionSections(findings: Findings): Section[] {
  const { report, assumptions } = findings
  const points = report.models.flatMap((model) => {
    const { score, operatingPoint, choice, lowerIsPositive } = model
    const threshold = shownThreshold(findings, model)
    return operatingPoint ? { ...operatingPoint, threshold, score, choice, lowerIsPositive } : []
  })
  const notes = thresholdNotes(findings)
  if (points.length === 0) return [{ head: [], rows: [], notes }]

  notes.push(...intervalText(points[0].intervals?.recall, assumptions))
  const { recall, positiveLikelihoodRatio: ratio } = points[0].intervals ?? {}
  if (ratio && ratio.method !== recall?.method)
    notes.push(`The likelihood ratios have ${METHODS[ratio.method]} intervals.`)
  const threshold = (name: string, isLower: boolean): Line<(typeof points)[0]> => [
    name,
    (point) => {
      if (!!point.lowerIsPositive !== isLower) return undefined
      return point.choice?.flagsNothing ? 'flag nothing' : String(point.threshold)
    },
  ]
  const lines = decisionLines(findings, points[0])
  const rechosen = points.filter(({ choice }) => choice?.intervals)
  const main = sideBySide(
    'At a threshold',
    points.map((point) => ({ ...point, intervals: point.choice?.intervals ?? point.intervals })),
    [threshold('Flag scores from', false), threshold('Flag scores up to', true), ...lines],
    [...notes, ...anewNotes(report.models)],
  )
  if (rechosen.length === 0) return [main]
  const ranged = lines.flatMap(([name, cell], index): Line<Decided>[] =>
    rechosen.some(({ intervals }) => intervals?.[DECISION_FIGURES[index][0]]) ? [[name, cell]] : [],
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
  const rows = models[0].netBenefit.map(({ threshold, treatAll }, at) => [
    `At a risk of ${threshold}`,
    ...models.map(({ netBenefit }) => metric(netBenefit[at].netBenefit)),
    metric(treatAll),
  ])
  const note =
    'For each row: true positives, less false ones at the odds of the risk. Treating none scores 0.'
  return [
    {
      head: ['Net benefit', ...models.map(({ score }) => score), 'Treat all'],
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
  const lines = decisionLines(findings, decided[0]).filter((_, index) =>
    [...COMPARED, 'valueCaught'].includes(DECISION_FIGURES[index][0]),
  )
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
    const figures: [string, Difference | undefined, Format?][] = [
      ['ROC AUC', auc],
      ['Average precision', others.averagePrecision],
      ...DECISION_FIGURES.filter(([key]) => COMPARED.includes(key)).map(
        ([key, name, format]): [string, Difference | undefined, Format?] => [
          name,
          others[key as keyof Decision],
          format,
        ],
      ),
    ]
    const rows = figures.flatMap(([name, found, format]) => {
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
          name,
          withInterval(difference, interval, format),
          pValue(p),
          found === auc ? verdictOf(auc) : direction,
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
    )
    return { head: [`${a} less ${b}`, 'Difference', 'p', ''], rows, hasRemarks: true, notes }
  })
}

export function trainingSections({ report, assumptions }: Findings): Section[] {
  const names = { rocAuc: 'ROC AUC', averagePrecision: 'Average precision', ks: 'KS' }
  return report.models.flatMap(({ training, ...model }) => {
    if (!training) return []
    const rows = (Object.keys(names) as (keyof typeof names)[]).map((key) => [
      names[key],
      ...[training[key], model[key], training.gap[key]].map(metric),
    ])
    const notes = [
      `Training: ${counted(training.rows, 'row')} of ${quoted(assumptions.train ?? '')}.`,
      `Verdict: ${training.verdict}. ${training.grounds}`,
    ]
    return { head: [`Fit of ${model.score}`, 'Training', 'These rows', 'Gap'], rows, notes }
  })
}

export function matrixSection(score: string, { tp, fp, tn, fn }: Decision): Section {
  const rows = [
    ['Actually positive', amount(tp), amount(fn)],
    ['Actually negative', amount(fp), amount(tn)],
  ]
  return { head: [score, 'Flagged', 'Not flagged'], rows }
}
