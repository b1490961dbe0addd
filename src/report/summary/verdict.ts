// What the summary says of the models against each other: which leads, and how surely.

import type { ModelReport } from '../../analyses/report.js'
import { betterOf } from '../../estimate/comparison.js'
import { spell } from '../../option-names.js'
import { listed, percent, quoted } from '../../text.js'
import { amount, confidence, metric } from '../format.js'
import type { Findings } from '../report.js'
import { bestFirst, isRankedByCost, leadsOf } from '../sections/standings.js'
import { areSetAlike, originOf } from '../sections/thresholds.js'
import { sentences } from './prose.js'

const MAX_LEADS_TOLD = 3
const AT_THRESHOLDS = {
  none: '',
  default: ', at the default threshold',
  given: ', at the thresholds given',
  chosen: ', each at its chosen threshold',
}

function standingText(findings: Findings): string {
  const byCost = isRankedByCost(findings)
  const [leader, ...rivals] = bestFirst(findings)
  const figureOf = (model: ModelReport) => (byCost ? model.operatingPoint?.cost : model.rocAuc)
  const tied = rivals.filter((rival) => figureOf(rival) === figureOf(leader))
  const origin = originOf(findings, leader)
  const where = `on these rows${byCost ? AT_THRESHOLDS[origin] : ''}`
  const noneIsBetter = `No model is clearly ${byCost ? 'cheaper' : 'better'}${rivals.length > 1 ? ' than all the others' : ''}.`
  const caveat = byCost && origin !== 'chosen' && 'Other thresholds may change the order.'
  if (tied.length > 0)
    return sentences(
      noneIsBetter,
      `${listed([leader, ...tied].map(({ score }) => score))} tie in ${byCost ? 'cost' : 'ROC AUC'} ${where}.`,
      caveat,
    )
  const leads = leadsOf(findings)
  const unclear = leads.flatMap(({ rival, isClear }) => (isClear ? [] : rival))
  const claim = `Of the ${rivals.length + 1} models, ${quoted(leader.score)} ${byCost ? 'costs least' : 'ranks best'} ${where}`
  if (unclear.length > 0)
    return sentences(
      noneIsBetter,
      `${claim}, but its lead over ${unclear.length > MAX_LEADS_TOLD ? `${unclear.length} of the others` : listed(unclear)} may be chance.`,
      caveat,
    )
  const certainty =
    leads.length === rivals.length
      ? 'and its lead is clear'
      : `but its lead was not tested${leads.length > 0 ? ' against every other' : ''}`
  return sentences(`${claim}, ${certainty}.`, caveat)
}

export function whichModel(findings: Findings, leader: ModelReport): string {
  const { models, comparisons = [], costs } = findings.report
  const { score, rocAuc, lowerIsPositive } = leader
  if (Number.isNaN(rocAuc)) return 'No model can be ranked, because the rows hold only one class.'
  const rivalsWhere = (isWinner: boolean) =>
    comparisons.flatMap((each) => {
      const rival = each.a === score ? each.b : each.b === score ? each.a : undefined
      return rival !== undefined && betterOf(each) === (isWinner ? score : rival) ? rival : []
    })
  const [beaten, better] = [true, false].map(rivalsWhere)
  return sentences(
    models.length > 1 ? standingText(findings) : `The model is ${quoted(score)}.`,
    !areSetAlike(findings) &&
      `The thresholds were set in unlike ways, so the models are compared by ROC AUC${costs ? ', and not by cost' : ' alone'}.`,
    beaten.length > 0 &&
      (isRankedByCost(findings) || beaten.length < models.length - 1) &&
      `The ROC AUC of ${quoted(score)} is clearly higher than that of ${listed(beaten)}.`,
    better.length > 0 &&
      `The ROC AUC of ${quoted(score)} is clearly lower than that of ${listed(better)}.`,
    `Given a positive and a negative, ${models.length > 1 ? quoted(score) : 'it'} scores the positive ${lowerIsPositive ? 'lower' : 'higher'} ${percent(rocAuc)} of the time (ROC AUC ${metric(rocAuc)}); a coin toss would manage 50%.`,
  )
}

/** The certainty of the figure that put the leader first. */
export function leadText(findings: Findings, leader: ModelReport): string {
  const { report, plan } = findings
  if (report.models.length < 2 || Number.isNaN(leader.rocAuc)) return ''
  const byCost = isRankedByCost(findings)
  const leads = leadsOf(findings)
  if (leads.length === 0) {
    const test =
      byCost || plan.sampled.weighted
        ? `The bootstrap (${spell('ci', 'bootstrap')})`
        : `DeLong's test (${spell('ci', 'delong')})`
    return `The gap in ${byCost ? 'cost' : 'ROC AUC'} between the models was not tested, and may be chance. ${test} measures it.`
  }
  const format = byCost ? amount : metric
  return sentences(
    ...leads
      .slice(0, MAX_LEADS_TOLD)
      .map(
        ({ rival, size, interval: { level, lower, upper }, isClear }, at) =>
          `Against ${quoted(rival)}, ${at > 0 ? 'it' : quoted(leader.score)} ${byCost ? `saves ${format(size)}` : `gains ${format(size)} in ROC AUC`} (${confidence(level)} interval ${format(lower)} to ${format(upper)}): ${isClear ? 'a clear lead' : 'no clear difference'}.`,
      ),
    leads.length > MAX_LEADS_TOLD && 'The tables have the other comparisons.',
    Number(report.comparisons?.length) > 1 && 'The verdicts allow for the number of comparisons.',
    byCost &&
      leader.choice?.chosenOn === null &&
      'The saving is measured with the thresholds held fixed, so it leaves out the doubt in choosing them.',
  )
}

/** Sets the cheapest use of the expected-loss rule against the cheapest threshold. */
export function expectedLossText({ report: { models } }: Findings): string {
  const [best] = models
    .flatMap(({ score, expectedLoss }) =>
      expectedLoss?.cost === undefined ? [] : { score, cost: expectedLoss.cost },
    )
    .sort((left, right) => left.cost - right.cost)
  if (!best) return ''
  const atThreshold = Math.min(...models.map((model) => model.operatingPoint?.cost ?? Infinity))
  const rule = `Flagging each row by its expected loss, with ${quoted(best.score)}, costs ${amount(best.cost)}`
  if (atThreshold === Infinity) return `${rule}.`
  const against = `${amount(atThreshold)} at the cheapest threshold in this report`
  return best.cost < atThreshold
    ? `${rule}, against ${against}. That is ${percent(1 - best.cost / atThreshold)} less, though the gap was not tested.`
    : `${rule}, which is no better than ${against}.`
}
