// The tables of groups, bands and periods.

import type { GroupModel } from '../../analyses/report.js'
import { type GroupReport, MAX_GROUPS_SHOWN } from '../../analyses/report.js'
import type { MetricName } from '../../metrics/catalogue.js'
import { counted, grouped, listed, percent, quoted } from '../../text.js'
import { amount, metric, pValue } from '../format.js'
import type { Findings } from '../report.js'
import { metricLines } from './metrics.js'
import {
  type Line,
  MAX_SIDE_BY_SIDE,
  present,
  rowEach,
  type Section,
  shown,
  withInterval,
} from './section.js'
import {
  groupName,
  labelledShare,
  type ShownSlicing,
  shownSlicings,
  worseFirst,
} from './slicings.js'
import { bestFirst, hasManyModels } from './standings.js'
import { reasonsText } from './weak-spots.js'
import { intervalText, lacksLabels } from './wording.js'

/** The indices of the models that get tables of their own. */
export function tabledModels(findings: Findings, most = 1): number[] {
  const { models } = findings.report
  const areRivals = !lacksLabels(findings) && findings.details.length > 0
  if (!hasManyModels(findings) || !areRivals) return [...models.keys()]
  return bestFirst(findings)
    .slice(0, most)
    .map((model) => models.indexOf(model))
}

/** A long run of periods keeps its worse ones and its latest. */
function shownOf({ groups, isOrdered, isTime }: ShownSlicing, models: number[]): GroupReport[] {
  const kept = worseFirst(isTime ? [...groups].reverse() : groups, models).slice(
    0,
    MAX_GROUPS_SHOWN,
  )
  return isOrdered ? groups.filter((group) => kept.includes(group)) : kept
}

export function cutNote(
  { count, isOrdered }: ShownSlicing,
  kept: GroupReport[],
  hasWorse = false,
): string | false {
  const which = isOrdered
    ? `${kept.length}`
    : `the ${kept.length} ${hasWorse ? 'worst or ' : ''}largest`
  return (
    count > kept.length &&
    `These are ${which} of ${grouped(count)} groups. The JSON report has them all.`
  )
}

const USUAL: MetricName[] = ['rocAuc', 'precision', 'recall', 'fpr', 'flagRate', 'cost']

function othersNotes({ report }: Findings, { groups }: ShownSlicing, model: number): string[] {
  const worse = groups.flatMap((group) => {
    const names = group.models.flatMap(({ standing }, other) =>
      standing === 'worse' && other !== model ? report.models[other].score : [],
    )
    return names.length > 0 ? `${quoted(groupName(group))} is worse for ${listed(names)}.` : []
  })
  return [
    'This is the best model. The JSON report has the others.',
    ...worse.slice(0, MAX_SIDE_BY_SIDE),
  ]
}

/** A line of the table of groups: one model in one group, or its mean over them. */
interface GroupRow {
  model: number
  figures: Partial<GroupModel>
  /** Given on the first line of a group. */
  name?: string
  group?: GroupReport
}

function faultMark(
  { report }: Findings,
  { figures: { standing, reasons }, model }: GroupRow,
): string {
  if (!standing) return ''
  return ` (${reasons ? reasonsText(reasons, report.models[model]) : standing})`
}

function groupSection(findings: Findings, slicing: ShownSlicing, isFirst: boolean): Section {
  const { report, assumptions } = findings
  const models = tabledModels(findings)
  const kept = shownOf(slicing, models)
  const ofGroups = kept.flatMap((group) =>
    models.map(
      (model, at): GroupRow => ({
        model,
        figures: group.models[model],
        ...(at === 0 && { name: groupName(group), group }),
      }),
    ),
  )
  const means = models.flatMap((model, at): GroupRow[] => {
    const figures = report.models[model].acrossGroups
    return isFirst && figures ? [{ model, figures, name: at === 0 ? 'Weighted mean' : '' }] : []
  })
  const figureLines = metricLines<GroupRow>(assumptions, USUAL, ['rocAuc'], (row) => row.figures)
  const hasMeans = means.some((row) => figureLines.some(([, cell]) => cell(row) !== undefined))
  const isOneModel = models.length === 1
  const scoreOf = (model: number) => report.models[model].score
  const table = rowEach(
    isOneModel ? `${scoreOf(models[0])} by ${slicing.by}` : `By ${slicing.by}`,
    hasMeans ? [...ofGroups, ...means] : ofGroups,
    (row) => (row.name ?? '') + (isOneModel ? faultMark(findings, row) : ''),
    [
      ['Rows', ({ group }) => group && amount(group.rows)],
      ['Positives', ({ group }) => group && amount(group.positives)],
      ['Model', (row) => (isOneModel ? undefined : scoreOf(row.model) + faultMark(findings, row))],
      ...figureLines,
    ],
  )

  const mean = isFirst ? report.models[models[0]].acrossGroups : undefined
  const count = mean ? mean.groups + mean.skipped : slicing.count
  const standings = ofGroups.map(({ figures }) => figures.standing)
  const interval = ofGroups.map(({ figures }) => figures.rocAucInterval).find(Boolean)
  const notes = present(
    standings.includes('worse') &&
      `A fault is named only where it is clear, allowing for a look at ${counted(count, 'group')}.`,
    standings.includes('few') && 'few: too few rows, positives or negatives to judge.',
    ...intervalText(interval, assumptions),
    cutNote({ ...slicing, count }, kept, standings.includes('worse')),
    !!mean?.skipped &&
      `The mean skips ${counted(mean.skipped, 'group')} with one class, ${percent(mean.skipped / count)} of all.`,
    ...(hasManyModels(findings) ? othersNotes(findings, slicing, models[0]) : []),
  )
  const marked = [...standings.keys()].filter((row) => standings[row] === 'worse')
  return { ...table, notes, marked, names: 'Model', spare: ['FPR', 'Precision', 'Flag rate'] }
}

export function groupSections(findings: Findings): Section[] {
  return shownSlicings(findings).map((slicing, index) =>
    groupSection(findings, slicing, index === 0),
  )
}

/** What a group has without labels: its size, the share of it that is labelled, and its drift. */
export function coverageSections(findings: Findings): Section[] {
  const { models } = findings.report
  const hasNoLabels = lacksLabels(findings)
  return shownSlicings(findings).flatMap((slicing) => {
    if (!slicing.isOrdered && !hasNoLabels) return []
    const kept = shownOf(slicing, [])
    const table = rowEach(`By ${slicing.by}`, kept, groupName, [
      ['Scored rows', ({ rows, unlabelled = 0 }) => amount(rows + unlabelled)],
      [
        'Labelled',
        (group) =>
          group.unlabelled === undefined ? undefined : percent(labelledShare(group) ?? NaN),
      ],
      ...tabledModels(findings, MAX_SIDE_BY_SIDE).map(
        (model): Line<GroupReport> => [
          `Flag rate of ${models[model].score}`,
          (group) => (hasNoLabels ? shown(group.models[model].flagRate) : undefined),
        ],
      ),
      ...tabledModels(findings, MAX_SIDE_BY_SIDE).map(
        (model): Line<GroupReport> => [
          `PSI of ${models[model].score}`,
          (group) => shown(group.models[model].drift?.psi),
        ],
      ),
    ])
    return table.head.length > 2 || hasNoLabels
      ? { ...table, notes: present(cutNote(slicing, kept)) }
      : []
  })
}

export function referenceSections(findings: Findings): Section[] {
  const { report, assumptions } = findings
  return shownSlicings(findings).flatMap((slicing) =>
    tabledModels(findings).flatMap((model) => {
      const compared = shownOf(slicing, [model]).flatMap((group) => {
        const { versusReference } = group.models[model]
        return versusReference ? { ...versusReference, name: groupName(group) } : []
      })
      if (compared.length === 0) return []
      const { score, operatingPoint } = report.models[model]
      const reference = assumptions.referenceGroup ?? 'the reference'
      const ratio = (value: number) => (operatingPoint ? metric(value) : undefined)
      const table = rowEach(`${score} against ${reference}`, compared, ({ name }) => name, [
        ['Difference in ROC AUC', ({ difference, interval }) => withInterval(difference, interval)],
        ['p', ({ p }) => pValue(p)],
        ['Flag rate ratio', ({ flagRateRatio }) => ratio(flagRateRatio)],
        ['Recall ratio', ({ recallRatio }) => ratio(recallRatio)],
        ['FPR ratio', ({ fprRatio }) => ratio(fprRatio)],
      ])
      const note = `Each group of ${slicing.by} minus, or over, ${quoted(reference)}. Each p is for that group alone.`
      return { ...table, notes: [note] }
    }),
  )
}
