// What the summary says of a model in production: drift, late labels and gates.

import { DRIFT_REMEDY } from '../../analyses/drift.js'
import { MAX_ORDERED_SHOWN } from '../../analyses/report.js'
import { type Gate, gateName } from '../../gates/gate.js'
import { type Stability, shiftOf } from '../../metrics/psi.js'
import { counted, grouped, percent, quoted } from '../../text.js'
import { fileName, metric } from '../format.js'
import { periodsWithGaps } from '../gaps.js'
import type { Findings } from '../report.js'
import { labelledShare, periodsOf, type ShownSlicing, shownSlicings } from '../sections/slicings.js'
import { sentences, some } from './prose.js'

const MAX_TOLD = 3
/** A period is named when its share labelled is below this much of the best period's. */
const LATE_LABELS = 0.8

/** Its `groups` are periods, and none between them is left out. */
interface Time extends ShownSlicing {
  /** Limits a sentence to these periods, if there are earlier ones. */
  limit(sentence: string): string
}

function timeOf(findings: Findings): Time | undefined {
  const slicing = shownSlicings(findings).find(({ isTime }) => isTime)
  if (!slicing) return undefined
  const { groups: held, count } = slicing
  const all = periodsOf(slicing)
  if (held.length === count) return { ...slicing, groups: all, limit: (sentence) => sentence }
  // The report holds the last groups, and of earlier ones only those that stand out.
  const undated = held.length - all.length
  const groups = all.slice(undated - MAX_ORDERED_SHOWN)
  const scope = `In the last ${grouped(groups.length)} of ${counted(count - undated, 'period')}`
  return {
    ...slicing,
    groups,
    limit: (sentence) => `${scope}, ${sentence[0].toLowerCase()}${sentence.slice(1)}`,
  }
}

interface Course {
  score: string
  points: (Stability & { group: string | null })[]
}

function courseText({ score, points }: Course): string {
  const [first, last] = [points[0], points[points.length - 1]]
  const peak = points.reduce((highest, each) => (each.psi > highest.psi ? each : highest))
  const hasGrown = last.psi > first.psi && ![shiftOf(first), 'unclear'].includes(shiftOf(last))
  const verb = hasGrown ? 'grows' : 'goes'
  const at = (point: typeof first) => `${metric(point.psi)} (${point.group}, ${shiftOf(point)})`
  return `For ${quoted(score)}, PSI ${verb} from ${at(first)} to ${at(last)}${peak === last || peak === first ? '' : `, and peaks at ${at(peak)}`}.`
}

/** Whether the drift grows: told for each model whose shift is more than small in some period. */
function overTimeText(
  { groups: periods, limit }: Time,
  models: { score: string; model: number }[],
): string {
  const courses = models
    .map(({ score, model }) => ({
      score,
      points: periods
        .map(({ group, models }) => ({ group, psi: NaN, psiByChance: NaN, ...models[model].drift }))
        .filter(({ psi }) => !Number.isNaN(psi)),
    }))
    .filter(({ points }) => points.length > 1)
  if (courses.length === 0) return ''
  const notable = courses.filter(({ points }) => points.some((point) => shiftOf(point) !== 'small'))
  if (notable.length > 0) return sentences(...notable.slice(0, MAX_TOLD).map(courseText).map(limit))
  const all = courses.flatMap(({ points }) => points.map(({ psi }) => psi)).sort((a, b) => a - b)
  return limit(
    `It does not grow beyond small: each period's PSI is between ${metric(all[0])} and ${metric(all.at(-1))}.`,
  )
}

export function driftText(findings: Findings): string {
  const { reference } = findings.assumptions
  const drifted = findings.report.models
    .flatMap(({ score, drift }, model) => (drift ? { ...drift, score, model } : []))
    .sort((left, right) => right.psi - left.psi)
  if (drifted.length === 0) return ''
  const [most] = drifted
  const clear = shiftOf(most) === 'unclear' ? undefined : most
  const source = reference ? fileName(reference) : 'the reference'
  if (most.ks === 0 && most.psi === 0) return `The scores are distributed as in ${source}.`
  const time = timeOf(findings)
  const overall = drifted.map(({ score, psi }) => `${metric(psi)} for ${quoted(score)}`)
  return sentences(
    clear
      ? `The scores show ${drifted.every((each) => shiftOf(each) === shiftOf(clear)) ? '' : 'up to '}a ${shiftOf(clear)} shift from those of ${source}: PSI is ${some(overall)}.`
      : `There are too few rows to tell whether the scores have moved from those of ${source}: PSI is ${some(overall)}, and chance gives up to ${metric(most.psiByChance)}.`,
    clear &&
      `At a fixed threshold, the share of rows that ${quoted(clear.score)} flags differs by up to ${(100 * clear.ks).toFixed(1)} percentage points (KS).`,
    time && overTimeText(time, drifted),
    clear && shiftOf(clear) !== 'small' && DRIFT_REMEDY,
  )
}

export function labelsText(findings: Findings): string {
  const { rows, unlabelled } = findings.report
  if (!unlabelled) return ''
  if (findings.assumptions.unlabelled === 'negative')
    return `${counted(unlabelled, 'scored row')} had no label, and count as negatives. Positives that are not yet known make the model look worse.`
  const time = timeOf(findings)
  const periods = (time?.groups ?? []).map((period) => ({
    name: period.group,
    share: labelledShare(period) ?? 1,
  }))
  const best = periods.reduce((most, { share }) => Math.max(most, share), 0)
  const late = periods
    .map(({ name, share }, index) => ({
      share,
      text: `${percent(share)} of the ${index === periods.length - 1 ? 'last ' : ''}period, from ${name}`,
    }))
    .filter(({ share }) => share < LATE_LABELS * best)
    .map(({ text }) => text)
    .reverse()
  return sentences(
    `There is no label for ${counted(unlabelled, 'scored row')} (${percent(unlabelled / (rows + unlabelled))}).`,
    late.length > 0 &&
      time?.limit(
        `Labels cover only ${some(late, '; ')}. Figures there may change as labels arrive.`,
      ),
  )
}

export function gapsText(findings: Findings): string {
  const time = timeOf(findings)
  if (!time) return ''
  const held = new Set(time.groups)
  const empty = periodsWithGaps(time).filter((period) => !held.has(period))
  if (empty.length === 0) return ''
  const names = empty.slice(-MAX_TOLD).map(({ group }) => group)
  return time.limit(
    `There are no rows for ${names.join(', ')}${empty.length > MAX_TOLD ? ' and some earlier periods' : ''}.`,
  )
}

export function alertsText(findings: Findings): string {
  const rates = findings.report.models.flatMap(({ score, flagRate }, model) =>
    flagRate === undefined ? [] : { score, flagRate, model },
  )
  if (rates.length === 0) return ''
  const time = timeOf(findings)
  const periods = time?.groups ?? []
  const [first, last] = [periods[0], periods.at(-1)].map(
    (period) => `${percent(Number(period?.models[rates[0].model].flagRate))} (${period?.group})`,
  )
  return sentences(
    `Of all scored rows, ${some(rates.map(({ score, flagRate }) => `${quoted(score)} flags ${percent(flagRate)}`))}.`,
    periods.length > 1 &&
      time?.limit(
        `${rates.length > 1 ? `For ${quoted(rates[0].score)}, that` : 'That'} goes from ${first} to ${last}.`,
      ),
  )
}

/** Such as "1 of 3 gates failed". */
export const failedText = (gates: Gate[]) =>
  `${grouped(gates.filter(({ passed }) => !passed).length)} of ${counted(gates.length, 'gate')} failed`

export function gatesText({ report: { gates = [] } }: Findings): string {
  if (gates.length === 0) return ''
  const failed = gates.filter(({ passed }) => !passed).map(gateName)
  return failed.length > 0
    ? `${failedText(gates)}: ${some(failed, '; ')}.`
    : `Every gate passed${gates.some(({ skipped }) => skipped) ? ', but some groups could not be tested' : ''}.`
}
