// What the summary says of a model in production: weak groups, drift, late labels and gates.

import type { GroupReport } from '../../analyses/report.js'
import { counted, grouped, percent, quoted } from '../../text.js'
import { fileName, metric } from '../format.js'
import type { Findings } from '../report.js'
import { gateName } from '../sections/details.js'
import { present } from '../sections/section.js'
import { groupName, labelledShare, periodsOf, slicesOf, worseFirst } from '../sections/slices.js'
import { MODERATE_PSI, PSI_SCALE, shiftOf } from '../sections/wording.js'

const MAX_TOLD = 3
/** A period is named when its share labelled is below this much of the best period's. */
const LATE_LABELS = 0.8

export const sentences = (...parts: (string | false | undefined)[]) => present(...parts).join(' ')

function some(texts: string[], separator = ', '): string {
  const more = texts.length > MAX_TOLD ? ` and ${texts.length - MAX_TOLD} more` : ''
  return texts.slice(0, MAX_TOLD).join(separator) + more
}

export function weakGroupsText(findings: Findings): string {
  const { models } = findings.report
  const slices = slicesOf(findings)
  if (slices.length === 0) return ''
  const weak = slices.flatMap(({ by, groups }) =>
    worseFirst(groups, [...models.keys()]).flatMap((group) => {
      const figures = group.models.flatMap(({ standing, rocAuc }, model) =>
        standing === 'worse'
          ? `${metric(rocAuc)} for ${quoted(models[model].score)} (${metric(models[model].rocAuc)} overall)`
          : [],
      )
      return figures.length > 0
        ? `In ${quoted(groupName(group))} (${by}), ROC AUC is clearly worse than on the whole: ${some(figures)}.`
        : []
    }),
  )
  const hasFew = slices.some(({ groups }) =>
    groups.some((group) => group.models[0].standing === 'few'),
  )
  return sentences(
    ...weak.slice(0, MAX_TOLD),
    weak.length > MAX_TOLD && 'Other groups are worse too: see the tables.',
    weak.length > 0
      ? 'That allows for how many groups were looked at.'
      : 'No group was shown to rank worse than the whole.',
    hasFew && 'Some groups have too few positives or negatives to judge.',
  )
}

interface Course {
  score: string
  points: { group: string | null; psi: number }[]
}

function courseText({ score, points }: Course): string {
  const [first, last] = [points[0], points[points.length - 1]]
  const peak = points.reduce((highest, each) => (each.psi > highest.psi ? each : highest))
  const verb = last.psi > first.psi && shiftOf(last.psi) !== shiftOf(first.psi) ? 'grows' : 'goes'
  const at = ({ group, psi }: typeof first) => `${metric(psi)} (${group}, ${shiftOf(psi)})`
  return `For ${quoted(score)}, PSI ${verb} from ${at(first)} to ${at(last)}${peak === last || peak === first ? '' : `, and peaks at ${at(peak)}`}.`
}

/** Whether the drift grows: told for each model whose shift is more than small in some period. */
function overTimeText(periods: GroupReport[], models: { score: string; model: number }[]): string {
  const courses = models
    .map(({ score, model }) => ({
      score,
      points: periods
        .map(({ group, models }) => ({ group, psi: models[model].drift?.psi ?? NaN }))
        .filter(({ psi }) => !Number.isNaN(psi)),
    }))
    .filter(({ points }) => points.length > 1)
  if (courses.length === 0) return ''
  const notable = courses.filter(({ points }) => points.some(({ psi }) => psi >= MODERATE_PSI))
  if (notable.length > 0) return sentences(...notable.slice(0, MAX_TOLD).map(courseText))
  const all = courses.flatMap(({ points }) => points.map(({ psi }) => psi)).sort((a, b) => a - b)
  return `It does not grow beyond small: in each of ${periods.length} periods, PSI is between ${metric(all[0])} and ${metric(all.at(-1))}.`
}

export function driftText(findings: Findings): string {
  const { reference } = findings.assumptions
  const drifted = findings.report.models
    .flatMap(({ score, drift }, model) => (drift ? { ...drift, score, model } : []))
    .sort((left, right) => right.psi - left.psi)
  if (drifted.length === 0) return ''
  const [most] = drifted
  const source = reference ? fileName(reference) : 'the reference'
  if (most.ks === 0 && most.psi === 0) return `The scores are distributed as in ${source}.`
  const time = slicesOf(findings).find(({ isTime }) => isTime)
  const overall = drifted.map(({ score, psi }) => `${metric(psi)} for ${quoted(score)}`)
  return sentences(
    `The scores show ${drifted.every(({ psi }) => shiftOf(psi) === shiftOf(most.psi)) ? '' : 'up to '}a ${shiftOf(most.psi)} shift from those of ${source}: PSI is ${some(overall)}.`,
    `At a fixed threshold, the share of rows that ${quoted(most.score)} flags differs by up to ${(100 * most.ks).toFixed(1)} percentage points (KS).`,
    time && overTimeText(periodsOf(time), drifted),
    PSI_SCALE,
  )
}

export function labelsText(findings: Findings): string {
  const { rows, unlabelled } = findings.report
  if (!unlabelled) return ''
  const time = slicesOf(findings).find(({ isTime }) => isTime)
  const periods = (time ? periodsOf(time) : []).map((period) => ({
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
      `Labels cover only ${some(late, '; ')}. Figures there may change as labels arrive.`,
  )
}

export function gatesText({ report: { gates = [] } }: Findings): string {
  if (gates.length === 0) return ''
  const failed = gates.filter(({ passed }) => !passed).map(gateName)
  return failed.length > 0
    ? `${grouped(failed.length)} of ${counted(gates.length, 'gate')} failed: ${some(failed, '; ')}.`
    : 'Every gate passed.'
}
