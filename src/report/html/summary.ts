// The report's opening, in plain words, for a reader who will not look at the tables.

import type { ModelReport } from '../../analyses/report.js'
import { delongInterval, type Interval, wilsonIntervals } from '../../metrics/interval.js'
import { DEFAULT_LEVEL } from '../../options/types.js'
import { counted, listed, percent, quoted } from '../../text.js'
import { amount, confidence, fileName, metric } from '../format.js'
import {
  type AnyFindings,
  type Findings,
  hasNoScores,
  isMulticlass,
  isMultilabel,
  type MulticlassFindings,
} from '../report.js'
import { allHaveCosts, bestFirst, betterOf, verdictOf } from '../sections/standings.js'
import { shownThreshold } from '../sections/thresholds.js'
import { costsText, lacksLabels, ruleText } from '../sections/wording.js'
import { driftText, gatesText, labelsText, sentences, weakGroupsText } from './monitoring.js'
import { fitText } from './training.js'

type Summary = [question: string, answer: string][]

const MAX_TESTS_TOLD = 6

function whichModel(
  { report: { models, comparisons = [] } }: Findings,
  { score, rocAuc, lowerIsPositive }: ModelReport,
): string {
  if (Number.isNaN(rocAuc)) return 'No model can be ranked, because the rows hold only one class.'
  const beaten = comparisons
    .filter((each) => betterOf(each) === score)
    .map(({ a, b }) => (a === score ? b : a))
  const lead = allHaveCosts(models) ? 'costs least' : 'ranks best'
  return sentences(
    models.length > 1
      ? `Of the ${models.length} models, ${quoted(score)} ${lead} on these rows.`
      : `The model is ${quoted(score)}.`,
    beaten.length > 0 && `Its ROC AUC is clearly higher than that of ${listed(beaten)}.`,
    `Given a positive and a negative, it scores the positive ${lowerIsPositive ? 'lower' : 'higher'} ${percent(rocAuc)} of the time (ROC AUC ${metric(rocAuc)}); a coin toss would manage 50%.`,
  )
}

function whichThreshold(findings: Findings, model: ModelReport): string {
  const { assumptions } = findings
  const { operatingPoint: point, choice, lowerIsPositive } = model
  if (!point) return 'None was given, and the scores are not probabilities, so there is no default.'
  const where = assumptions.chooseOn
    ? `on the rows of ${fileName(assumptions.chooseOn)}`
    : 'on these same rows, so the figures below are optimistic'
  return sentences(
    choice?.flagsNothing
      ? 'Flag nothing.'
      : `Flag every row that scores ${shownThreshold(findings, model)} or ${lowerIsPositive ? 'less' : 'more'}.`,
    choice
      ? `That gives ${ruleText(choice)}, ${where}.`
      : 'It was not chosen by a rule, so another may serve better.',
  )
}

function whatItDoes({ operatingPoint: point }: ModelReport): string {
  if (!point) return ''
  const { tp, fp, fn, recall, precision, cost, costOfNothing = 0, valueCaught = NaN } = point
  return sentences(
    tp + fn > 0 &&
      `It catches ${amount(tp)} of ${amount(tp + fn)} positives (${percent(recall)}) and misses ${amount(fn)}.`,
    tp + fp > 0
      ? `It raises ${amount(tp + fp)} alerts, of which ${percent(precision)} are right and ${amount(fp)} are false alarms.`
      : 'It raises no alerts.',
    cost !== undefined &&
      `That costs ${amount(cost)}, against ${amount(costOfNothing)} for doing nothing, and catches ${percent(valueCaught)} of the value at stake.`,
  )
}

function howSure({ report, details, plan }: Findings, model: ModelReport): string {
  const { operatingPoint: point, score } = model
  const { variance } = details[report.models.indexOf(model)]
  const level = (model.rocAucInterval ?? point?.intervals?.recall)?.level ?? DEFAULT_LEVEL
  const auc =
    model.rocAucInterval ??
    (variance === undefined ? undefined : delongInterval(model.rocAuc, variance, level, 0))
  const intervals =
    point?.intervals ??
    (point && !plan.sampled.weighted
      ? wilsonIntervals(point, level, plan.totals.negativeScale)
      : {})
  const range = (
    name: string,
    interval: Interval | undefined,
    format: (value: number) => string,
  ) =>
    interval && !Number.isNaN(interval.lower)
      ? [`${name} is between ${format(interval.lower)} and ${format(interval.upper)}`]
      : []
  const atThreshold = ({ recall, cost }: typeof intervals) => [
    ...range('the share caught', recall, percent),
    ...range('the cost', cost, amount),
  ]
  const anew = model.choice?.intervals
  const ranges = [...range('ROC AUC', auc, metric), ...atThreshold(anew ?? intervals)]
  const fixed = anew ? atThreshold(intervals) : []
  const tests = report.comparisons?.filter(({ a, b }) => a === score || b === score)
  return sentences(
    ranges.length > 0
      ? `With ${confidence(level)} confidence, ${ranges.join('; ')}.`
      : `No interval was computed.${plan.sampled.weighted ? ' Weighted rows need the bootstrap.' : ''}`,
    !!anew && 'That allows for choosing the threshold, which is done anew in each replicate.',
    fixed.length > 0 && `With the threshold held fixed, ${fixed.join('; ')}.`,
    ...(tests ?? [])
      .slice(0, MAX_TESTS_TOLD)
      .map(
        (test) =>
          `In ROC AUC against ${quoted(test.a === score ? test.b : test.a)}: ${verdictOf(test)}.`,
      ),
    tests && tests.length > MAX_TESTS_TOLD && 'The JSON report has the other comparisons.',
    !tests &&
      report.models.length > 1 &&
      'The gap between the models was not tested, and may be chance.',
  )
}

function whatWasAssumed({ report, assumptions }: Findings): string {
  const { label, positiveLabel, prevalence, weight, negativeScale, oddsFactor, dropped } = report
  const shifted = report.models.flatMap((model) => (model.oddsFactor ? model.score : []))
  return sentences(
    `A row is positive when ${quoted(label)} is ${quoted(positiveLabel)}.`,
    `Future rows will resemble these, with ${percent(prevalence)} positive${negativeScale === undefined ? '' : ' after reweighting to the stated prevalence'}.`,
    assumptions.cluster === undefined
      ? 'Rows are independent.'
      : `Rows that share a ${quoted(assumptions.cluster)} go together.`,
    weight !== undefined && `Counts are weighted by ${quoted(weight)}.`,
    costsText(assumptions),
    oddsFactor !== undefined &&
      (Number.isNaN(oddsFactor)
        ? 'The model was trained on resampled rows, and one class gives no prevalence to shift its probabilities back to, so figures that need them are left out.'
        : 'The model was trained on resampled rows, so its probabilities are shifted back for calibration and expected loss.'),
    oddsFactor === undefined &&
      shifted.length > 0 &&
      `Probabilities are shifted back for calibration and expected loss, to undo resampling in training, for ${listed(shifted)}.`,
    dropped > 0 && `Left out for a missing value: ${counted(dropped, 'row')}.`,
  )
}

function multiclassSummary({ report: { multiclass, rows } }: MulticlassFindings): Summary {
  const { accuracy, majorityAccuracy, perClass } = multiclass
  const weakest = perClass
    .filter(({ support }) => support > 0)
    .reduce((worst, each) => (each.recall < worst.recall ? each : worst))
  return [
    [
      'How often it is right',
      `The model names the right one of ${perClass.length} classes in ${percent(accuracy)} of ${counted(rows, 'row')}. Always guessing the largest class would get ${percent(majorityAccuracy)}.`,
    ],
    [
      'Where it is weakest',
      `It finds ${percent(weakest.recall)} of the class ${quoted(weakest.class)}.`,
    ],
  ]
}

export function summaryOf(findings: AnyFindings): Summary {
  if (hasNoScores(findings)) return []
  if (isMulticlass(findings)) return multiclassSummary(findings)
  if (isMultilabel(findings)) {
    const { macro } = findings.report.multilabel
    return [['How well it ranks', `The labels' mean ROC AUC is ${metric(macro.rocAuc)}.`]]
  }
  const always: Summary = [
    ['Drift', driftText(findings)],
    ['Gates', gatesText(findings)],
  ]
  if (lacksLabels(findings)) return always.filter(([, answer]) => answer)
  const [leader] = bestFirst(findings)
  const summary: Summary = [
    ['Which model', whichModel(findings, leader)],
    ['How it fits', fitText(findings, leader)],
    ['Where it fails', weakGroupsText(findings)],
    ...always,
    ['Missing labels', labelsText(findings)],
    ['Which threshold', whichThreshold(findings, leader)],
    ['What it catches', whatItDoes(leader)],
    ['How sure that is', howSure(findings, leader)],
    ['What was assumed', whatWasAssumed(findings)],
  ]
  return summary.filter(([, answer]) => answer)
}
