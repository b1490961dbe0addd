// The sentences that say what was evaluated, and how.

import type { ModelReport } from '../../analyses/report.js'
import { hasVerdict } from '../../estimate/comparison.js'
import type { Comparison } from '../../estimate/report.js'
import { aimOf, type ChoiceOptions } from '../../metrics/choice.js'
import type { Interval } from '../../metrics/interval.js'
import { SHIFT_LIMITS } from '../../metrics/psi.js'
import { counted, grouped, listed, percent, quoted } from '../../text.js'
import { amount, confidence, rarity } from '../format.js'
import type { AnyFindings, Assumptions } from '../report.js'
import { present } from './section.js'

export const lacksLabels = (findings: AnyFindings): boolean =>
  'hasNoLabels' in findings && findings.hasNoLabels === true

export const METHODS = {
  delong: 'DeLong',
  wilson: 'Wilson',
  bootstrap: 'bootstrap',
  mover: 'MOVER',
  logit: 'logit',
  wald: 'Wald',
  log: 'log',
}
const AIMS: Record<string, string> = {
  cost: 'the lowest cost',
  youden: "the best Youden's J",
  mcc: 'the best MCC',
}

export function rowsText({ report: { rows, dropped } }: AnyFindings): string {
  return (
    counted(rows, 'row') +
    (dropped > 0 ? `, after dropping ${grouped(dropped)} with a missing value` : '')
  )
}

/** The rows that a filter or a join left out. */
export function leftOutText(findings: AnyFindings): string[] {
  const { filtered, unlabelled, unusedLabels } = findings.report
  const assumptions: Assumptions = findings.assumptions
  const { where } = assumptions
  const counts = present(
    filtered !== undefined && `${counted(filtered, 'row')} filtered out`,
    !!unlabelled &&
      assumptions.unlabelled !== 'negative' &&
      `${counted(unlabelled, 'row')} with no label`,
    !!unusedLabels && `${counted(unusedLabels, 'label')} with no scored row`,
  )
  return present(
    !!where?.length && `Where: ${where.join(' and ')}`,
    counts.length > 0 && `Left out: ${counts.join('; ')}`,
  )
}

export const PSI_SCALE = `By a rule of thumb, a PSI under ${SHIFT_LIMITS.moderate} is a small shift, and one over ${SHIFT_LIMITS.large} a large one. It is unclear where so few rows could give it by chance.`

export function classText(findings: AnyFindings): string {
  const { report } = findings
  if (lacksLabels(findings)) return 'No labels, so no figure says how well a model does'
  if ('multilabel' in report) return `Labels: ${report.multilabel.perLabel.length}`
  if ('multiclass' in report)
    return `Classes: ${report.multiclass.classes.length}, in ${report.label}`
  const { rows, positives, label, positiveLabel, prevalence = NaN, weight } = report
  if (positives === undefined || positiveLabel === undefined) return 'No labels and no scores'
  const negativeScale = 'negativeScale' in report ? report.negativeScale : undefined
  const how =
    negativeScale === undefined
      ? `weighted by ${quoted(weight ?? '')}`
      : 'reweighted to the true prevalence'
  const weighted =
    (weight ?? negativeScale) === undefined ? '' : `; ${percent(prevalence)} when ${how}`
  return `Positive class: ${label} = ${quoted(positiveLabel)}, in ${counted(positives, 'row')} (${rarity(positives / rows)}${weighted})`
}

/** Such as "the best recall, with precision at least 0.5". */
export function ruleText({
  best,
  atPrecision,
  atFpr,
  atRecall,
  top,
  topShare,
}: ChoiceOptions): string {
  const limits = [
    atPrecision !== undefined && `precision at least ${atPrecision}`,
    atFpr !== undefined && `a false positive rate of at most ${atFpr}`,
    atRecall !== undefined && `recall at least ${atRecall}`,
    top !== undefined && `at most ${counted(top, 'alert')}`,
    topShare !== undefined && `at most ${percent(topShare)} of rows flagged`,
  ].filter(Boolean)
  const aim = aimOf({ best, atRecall, top, topShare })
  const words =
    aim === 'alerts' ? 'the most alerts' : (AIMS[aim] ?? `the best ${aim.replace(/^f/, 'F')}`)
  return limits.length > 0 ? `${words}, with ${limits.join(' and ')}` : words
}

/** Such as "for the best F1, on june.csv". */
export function choiceText(choice: ChoiceOptions, { chooseOn }: Assumptions): string {
  return `for ${ruleText(choice)}, on ${chooseOn ?? 'these same rows, so the figures are optimistic'}`
}

export function costsText({ costFp, costFn }: Assumptions): string | undefined {
  const price = (cost: number | string = '') =>
    typeof cost === 'number' ? amount(cost) : `its ${quoted(cost)}`
  return costFp === undefined
    ? undefined
    : `A false alarm costs ${price(costFp)}, and a miss costs ${price(costFn)}.`
}

export function intervalText(
  interval: Interval | undefined,
  { cluster, stratified }: Assumptions,
): string[] {
  if (!interval) return []
  const clusters = cluster === undefined ? '' : `, clustered by ${quoted(cluster)}`
  return [
    `In brackets: ${confidence(interval.level)} ${stratified ? 'stratified ' : ''}${METHODS[interval.method]} intervals${clusters}.`,
  ]
}

/** Says which models' intervals of the `shown` figures allow for the choice of threshold. */
export function anewNotes(models: readonly ModelReport[], shown: readonly string[]): string[] {
  const names = models.flatMap(({ score, choice }) =>
    shown.some((name) => name in (choice?.intervals ?? {})) ? score : [],
  )
  const whose = names.length < models.length ? ` of ${listed(names)}` : ''
  return present(
    names.length > 0 &&
      `For these intervals, the threshold${whose} is chosen anew in each replicate.`,
  )
}

/** The opening lines as one paragraph, for a page. */
export function factsText(findings: AnyFindings): string {
  return `${[rowsText(findings), ...leftOutText(findings), classText(findings)].join('. ')}.`
}

/** Says why a small p gave no verdict. */
export const withheldNotes = (comparisons: readonly Comparison[]): string[] =>
  present(
    comparisons.some(
      (each) => !hasVerdict(each) && Number(each.pAdjusted) < 1 - each.interval.level,
    ) && 'With so few rows of one class, a verdict needs a smaller p.',
  )
