// The report's opening, in plain words, for a reader who will not look at the tables.

import type { ModelReport } from '../../analyses/report.js'
import { delongInterval, type Interval, wilsonIntervals } from '../../metrics/interval.js'
import { DEFAULT_LEVEL } from '../../options/types.js'
import { counted, grouped, listed, percent, quoted } from '../../text.js'
import { amount, confidence, metric } from '../format.js'
import { PAGE_NAME_WIDTH, withShortNames } from '../names.js'
import type { TaskFindings } from '../report.js'
import {
  type AnyFindings,
  type Findings,
  hasNoScores,
  isMulticlass,
  isMultilabel,
  type MulticlassFindings,
  type MultilabelFindings,
} from '../report.js'
import { featuresOf, tallyText } from '../sections/feature-findings.js'
import { bestFirst } from '../sections/standings.js'
import { asModels } from '../sections/tasks.js'
import { areSetAlike, originOf, originText, shownThreshold } from '../sections/thresholds.js'
import { costsText, lacksLabels } from '../sections/wording.js'
import { alertsText, driftText, gapsText, gatesText, labelsText } from './monitoring.js'
import { amountOf, sentences } from './prose.js'
import { fitText } from './training.js'
import { expectedLossText, leadText, whichModel } from './verdict.js'
import { weaknessText } from './weakness.js'

type Summary = [question: string, answer: string][]

/** The most thresholds to tell, where any was given or is the default. */
const MAX_GIVEN_TOLD = 12
/** The most chosen thresholds to tell, and the most models whose catches are told. */
const MAX_MODELS_TOLD = 3

function flagText(findings: Findings, model: ModelReport): string {
  const threshold = shownThreshold(findings, model)
  const { tp = 0, fp = 0, tn = 0, fn = 0 } = model.operatingPoint ?? {}
  if (model.choice?.flagsNothing) return 'flag nothing'
  if (!Number.isFinite(threshold) && (tp + fp === 0 || tn + fn === 0))
    return tp + fp === 0 ? 'flag nothing' : 'flag every row'
  return `flag every row that scores ${threshold} or ${model.lowerIsPositive ? 'less' : 'more'}`
}

/** The leader, and then the models whose thresholds the user set, before the rest. */
function toldFirst(findings: Findings): ModelReport[] {
  const [leader, ...rivals] = bestFirst(findings)
  const isDefault = (model: ModelReport) => Number(originOf(findings, model) === 'default')
  return [leader, ...rivals.sort((left, right) => isDefault(left) - isDefault(right))]
}

function whichThreshold(findings: Findings): string {
  const models = toldFirst(findings)
  const flagging = models.filter(({ operatingPoint }) => operatingPoint)
  if (flagging.length === 0)
    return 'None was given, and the scores are not probabilities, so there is no default.'
  const lacking = models.flatMap(({ score, operatingPoint }) => (operatingPoint ? [] : score))
  const isAlike = areSetAlike(findings)
  const namesByRule = new Map<string, string[]>()
  for (const model of flagging) {
    const rule = flagText(findings, model) + (isAlike ? '' : ` (${originText(findings, model)})`)
    namesByRule.set(rule, [...(namesByRule.get(rule) ?? []), model.score])
  }
  const rules = [...namesByRule].map(([rule, names]) =>
    models.length > 1 ? `For ${listed(names)}, ${rule}.` : `F${rule.slice(1)}.`,
  )
  const origin = originText(findings, flagging[0])
  const most = flagging.every(({ choice }) => choice) ? MAX_MODELS_TOLD : MAX_GIVEN_TOLD
  const verb = originOf(findings, flagging[0]) === 'default' ? 'is' : 'was'
  return sentences(
    ...rules.slice(0, most),
    rules.length > most && 'The tables have the others.',
    isAlike && `${rules.length > 1 ? 'Each' : 'That'} threshold ${verb} ${origin}.`,
    flagging.some(({ choice }) => choice?.chosenOn === null) &&
      'Figures at a threshold chosen on the same rows are optimistic, so choose it on other rows.',
    flagging.every(({ choice }) => !choice) &&
      (rules.length > 1
        ? 'No rule chose them here, so others may serve better.'
        : 'No rule chose it here, so another may serve better.'),
    lacking.length > 0 &&
      `There is none for ${listed(lacking)}, whose scores are not probabilities.`,
  )
}

/** Of the leader, and of the models that were given a threshold or chose one unlike the leader's. */
function whatTheyDo(findings: Findings): string {
  const [leader, ...rivals] = toldFirst(findings)
  if (rivals.length === 0) return whatItDoes(leader, 'It')
  const isAlike = areSetAlike(findings) && !!leader.operatingPoint
  const tuned = isAlike ? [] : rivals.filter((model) => originOf(findings, model) !== 'default')
  return sentences(
    ...[leader, ...tuned]
      .slice(0, MAX_MODELS_TOLD)
      .map((model) => whatItDoes(model, quoted(model.score))),
  )
}

function whatItDoes({ operatingPoint: point }: ModelReport, name: string): string {
  if (!point) return ''
  const { tp, fp, fn, recall, precision, cost, costOfNothing = 0, valueCaught = NaN } = point
  return sentences(
    tp + fn > 0 &&
      `${name} catches ${amount(tp)} of ${amountOf(tp + fn, 'positive')} (${percent(recall)}) and misses ${amount(fn)}.`,
    tp + fp > 0
      ? `It raises ${amountOf(tp + fp, 'alert')}, with ${amountOf(fp, 'false alarm')}, so ${percent(precision)} are right.`
      : 'It raises no alerts.',
    cost !== undefined &&
      `That costs ${amount(cost)}, against ${amount(costOfNothing)} for doing nothing${Number.isNaN(valueCaught) ? '' : `, and catches ${percent(valueCaught)} of the value at stake`}.`,
  )
}

function howSure(findings: Findings, model: ModelReport): string {
  const { report, details, plan } = findings
  const { operatingPoint: point, score } = model
  const { variance } = details[report.models.indexOf(model)]
  const level = (model.rocAucInterval ?? point?.intervals?.recall)?.level ?? DEFAULT_LEVEL
  const areIndependent = findings.assumptions.cluster === undefined
  const auc =
    model.rocAucInterval ??
    (variance === undefined || !areIndependent
      ? undefined
      : delongInterval(model.rocAuc, variance, level, 0))
  const intervals =
    point?.intervals ??
    (point && !plan.sampled.weighted && areIndependent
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
  const whose = report.models.length > 1 ? ` for ${quoted(score)}` : ''
  return sentences(
    leadText(findings, model),
    ranges.length > 0
      ? `With ${confidence(level)} confidence${whose}, ${ranges.join('; ')}.`
      : `No interval was computed.${plan.sampled.weighted || !areIndependent ? ' Weighted or clustered rows need the bootstrap.' : ''}`,
    !!anew && 'That allows for choosing the threshold, which is done anew in each replicate.',
    fixed.length > 0 && `With the threshold held fixed, ${fixed.join('; ')}.`,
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

function multiclassSummary({ report: { multiclass, rows, weight } }: MulticlassFindings): Summary {
  const weighted = weight === undefined ? '' : `, weighted by ${quoted(weight)}`
  const { accuracy, majorityAccuracy, perClass } = multiclass
  const weakest = perClass
    .filter(({ support }) => support > 0)
    .reduce((worst, each) => (each.recall < worst.recall ? each : worst))
  return [
    [
      'How often it is right',
      `The model names the right one of ${perClass.length} classes in ${percent(accuracy)} of ${counted(rows, 'row')}${weighted}. Always guessing the largest class would get ${percent(majorityAccuracy)}.`,
    ],
    [
      'Where it is weakest',
      `It finds ${percent(weakest.recall)} of the class ${quoted(weakest.class)}${weighted}.`,
    ],
  ]
}

function meanText({ report: { multilabel } }: MultilabelFindings): string {
  const { macro, perLabel } = multilabel
  const ranked = perLabel.filter(({ rocAuc }) => !Number.isNaN(rocAuc)).length
  if (ranked === 0) return 'No label can be ranked, because each has only one class.'
  return ranked === perLabel.length
    ? `The labels' mean ROC AUC is ${metric(macro.rocAuc)}.`
    : `The mean ROC AUC is ${metric(macro.rocAuc)}, over the ${grouped(ranked)} of ${counted(perLabel.length, 'label')} with both classes.`
}

/** What is said of classes or labels as it is of models. */
function taskSummary(task: TaskFindings): Summary {
  const findings = asModels(task)
  const all: Summary = [
    [
      'Where it fails',
      findings.report.models[0].rocAuc === undefined ? '' : weaknessText(findings),
    ],
    ['Drift', driftText(findings)],
    ['Empty periods', gapsText(findings)],
    ['Gates', gatesText(findings)],
    ['Missing labels', labelsText(findings)],
  ]
  return all.filter(([, answer]) => answer)
}

function binarySummary(findings: Findings): Summary {
  const always: Summary = [
    ['Alerts', alertsText(findings)],
    ['Drift', driftText(findings)],
    ['Empty periods', gapsText(findings)],
    ['Gates', gatesText(findings)],
  ]
  if (lacksLabels(findings)) return always
  const [leader] = bestFirst(findings)
  return [
    ['Which model', whichModel(findings, leader)],
    ['By expected loss', expectedLossText(findings)],
    ['How it fits', fitText(findings, leader)],
    ['Where it fails', weaknessText(findings)],
    ...always,
    ['Missing labels', labelsText(findings)],
    ['Which threshold', whichThreshold(findings)],
    ['What it catches', whatTheyDo(findings)],
    ['How sure that is', howSure(findings, leader)],
    ['What was assumed', whatWasAssumed(findings)],
  ]
}

export function summaryOf(findings: AnyFindings): Summary {
  if (hasNoScores(findings)) return []
  if (isMulticlass(findings)) return [...multiclassSummary(findings), ...taskSummary(findings)]
  if (isMultilabel(findings))
    return [['How well it ranks', meanText(findings)], ...taskSummary(findings)]
  return binarySummary(withShortNames(findings, PAGE_NAME_WIDTH)).filter(([, answer]) => answer)
}

/** For text and Markdown, where what the checks of the features found is one more answer. */
export function summaryWithData(findings: AnyFindings): Summary {
  const summary = summaryOf(findings)
  const featureReport = featuresOf(findings)
  if (!featureReport || summary.length === 0) return summary
  const serious = featureReport.featureFindings.filter((each) => each.serious)
  return [['The data', sentences(tallyText(featureReport), serious[0]?.problem)], ...summary]
}
