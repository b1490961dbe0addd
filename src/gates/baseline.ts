// A stored JSON report, of this version or an earlier one, whose figures gates take their limits
// from.

import type { GroupReport } from '../analyses/report.js'
import { RocsweepError } from '../errors.js'
import type { Multilabel } from '../estimate/report.js'
import { plainName } from '../input/dictionary.js'
import { binaryKey } from '../input/labels.js'
import { periodsIn } from '../input/periods.js'
import { spell } from '../option-names.js'
import { listed, loosely, printable, quoted } from '../text.js'
import type { Subject } from './gate.js'
import { entryFor, type Figure, figuresAt, isAtThreshold } from './path.js'
import { type Gated, type GatePlan, gatedModels, isNamed, scoreOf } from './plan.js'

const areObjects = (list: unknown): list is Record<string, unknown>[] =>
  Array.isArray(list) && list.every((each) => typeof each === 'object' && each !== null)

function isReport(value: unknown): value is Gated {
  const { rows, models, multiclass, multilabel, groups = [], comparisons = [] } = Object(value)
  return (
    typeof rows === 'number' &&
    areObjects(models) &&
    (models.length > 0 || areObjects([multiclass ?? multilabel])) &&
    areObjects(comparisons) &&
    areObjects(groups) &&
    groups.every((group) => areObjects(group.models))
  )
}

function parse(name: string, bytes: Uint8Array): Gated {
  const refuse = (problem: string, cause?: unknown) =>
    new RocsweepError(
      'MALFORMED_FILE',
      `${printable(name)} ${problem}. Give ${spell('baseline')} a report that rocsweep wrote as JSON.`,
      { file: name, options: ['baseline'], cause },
    )
  let value: unknown
  try {
    // Windows PowerShell redirects output as UTF-16.
    const isWide = bytes[0] === 0xff && bytes[1] === 0xfe
    value = JSON.parse(new TextDecoder(isWide ? 'utf-16le' : 'utf-8').decode(bytes))
  } catch (error) {
    throw refuse(error instanceof SyntaxError ? 'is not JSON' : 'is too large to hold', error)
  }
  if (!isReport(value)) throw refuse('is not a report')
  return value
}

export const groupKey = ({ by, group }: Pick<GroupReport, 'by' | 'group'>) =>
  JSON.stringify([by, group && plainName(group)])

/** Keys that say what the figures beside them were measured with. */
const SETTINGS = ['maxFpr', 'level']

/** Options that a report stores at its top level, each with the figures that it changes. */
const REPORT_SETTINGS = [
  ['beta', ['fBeta']],
  ['bins', ['ece', 'reliability']],
  ['binning', ['ece', 'reliability']],
] as const

type LabelReport = Multilabel['perLabel'][number]

/** The label that a figure belongs to or, for an average, all of them. */
function labelsBehind(report: Multilabel, { path }: Figure): LabelReport[] {
  const own = entryFor<LabelReport>(report, path)
  return own ? [own] : report.perLabel
}

export class Baseline {
  private readonly report: Gated
  private readonly groups: Map<string, GroupReport>

  constructor(
    private readonly name: string,
    bytes: Uint8Array,
  ) {
    this.report = parse(name, bytes)
    this.groups = new Map(this.report.groups?.map((each) => [groupKey(each), each]))
  }

  /** Throws, before any row is read, if the baseline lacks a figure or a model in `scores`. */
  check(plan: GatePlan, scores: readonly string[]): void {
    if (!plan.isRelative) return
    const { scope, only, path } = plan
    const { comparisons = [], groups = [] } = this.report
    const named = groups.filter((group) => isNamed(group, only))
    const holders = {
      report: [this.report],
      model: gatedModels(this.report),
      comparison: comparisons,
      group: named,
      groupModel: named.flatMap(gatedModels),
    }[scope]
    // A list's order may differ in the baseline, so any element will do.
    const anywhere = path.map((step) => (typeof step === 'string' ? step : { chosen: '*' }))
    const isHeld = (holder: object) =>
      figuresAt(holder, anywhere).some(({ value }) => !Number.isNaN(value))
    if (!holders.some(isHeld)) throw this.lacks(plan)
    const stored = gatedModels(this.report).map((model) => String(scoreOf(model)))
    // A column's true name is not known until its file is open: it may be given by place, or in
    // another case.
    for (const given of scores.filter((name) => !/^@\d+$|\]$/.test(name))) {
      const isAlike = (name: string) => loosely(name) === loosely(given)
      const score = stored.includes(given) ? given : (stored.find(isAlike) ?? given)
      if (scope === 'model' || scope === 'groupModel') this.placeOf(score)
    }
  }

  /** What holds the stored figures of this subject, if the baseline has it. */
  holderOf({ scope }: GatePlan, { score, a, b, by, group = null }: Subject): object | undefined {
    const { report, groups } = this
    if (scope === 'report') return report
    if (scope === 'model') return gatedModels(report)[this.placeOf(score)]
    if (scope === 'comparison')
      return report.comparisons?.find((each) => each.a === a && each.b === b)
    // An older report has one slicing, and does not name it.
    const stored = groups.get(groupKey({ by, group })) ?? groups.get(groupKey({ group }))
    return scope === 'group' ? stored : stored && gatedModels(stored)[this.placeOf(score)]
  }

  /**
   * The stored counterpart of a figure. Groups and classes come and go, so under `*` it may be NaN.
   */
  figureFor(
    plan: GatePlan,
    subject: Subject,
    holder: object,
    figure: Figure,
    hasDefaultThreshold: (name?: string) => boolean,
  ): number {
    const storedHolder = this.holderOf(plan, subject)
    const [stored] = figuresAt(storedHolder, figure.path)
    const { score, a, b } = subject
    if (Number.isNaN(stored.value)) {
      if (plan.metric.split('.').includes('*') && a === undefined) return NaN
      const names = [figure.element, score].flatMap((name) =>
        name === undefined ? [] : quoted(name),
      )
      if (a !== undefined) names.push(`${quoted(a)} against ${quoted(`${b}`)}`)
      throw this.lacks(plan, names.length > 0 ? ` for ${names.join(' of ')}` : '')
    }
    const isMultilabel = 'perLabel' in holder
    if (isMultilabel && isAtThreshold(figure.path))
      for (const each of labelsBehind(holder as Multilabel, figure))
        if (hasDefaultThreshold(each.label))
          this.checkThreshold(plan, each, storedHolder as Multilabel)
    const settings = [
      ...SETTINGS,
      ...(figure.path.includes('topKAccuracy') ? ['topK'] : []),
      ...(!isMultilabel && hasDefaultThreshold(score) ? ['threshold'] : []),
    ]
    for (const [depth, ours] of figure.within.entries()) {
      const theirs = stored.within[depth]
      const key = settings.find(
        (each) => each in ours && each in theirs && ours[each] !== theirs[each],
      )
      if (key) throw this.unlike(plan, key, theirs[key], ours[key])
    }
    return stored.value
  }

  /**
   * Refuses a run whose weights, prevalence, positive class, costs or bins differ from the baseline's.
   */
  checkAlike(plan: GatePlan, report: Gated): void {
    const { positiveLabel, costs, weight } = report
    const stored = this.report
    if (plan.scope !== 'report' && !weight !== !stored.weight)
      throw this.unlike(plan, 'weight', stored.weight ?? 'none', weight ?? 'none')
    const [then, now] = [stored, report].map(({ negativeScale, prevalence }) =>
      negativeScale ? Number(prevalence?.toPrecision(9)) : 'none',
    )
    if (plan.scope !== 'report' && then !== now)
      throw this.unlike(plan, 'truePrevalence', then, now)
    if (
      positiveLabel &&
      stored.positiveLabel &&
      binaryKey(positiveLabel) !== binaryKey(stored.positiveLabel)
    )
      throw this.unlike(plan, 'positive', stored.positiveLabel, positiveLabel)
    const [theirs, ours] = [stored.costs, costs].map((each) =>
      Object.values(each ?? {}).join(' and '),
    )
    if (plan.path.some((step) => /^cost|^valueCaught$/.test(`${step}`)) && theirs !== ours)
      throw this.unlike(plan, 'costFp', theirs, ours)
    for (const [key, figures] of REPORT_SETTINGS)
      if (
        key in stored &&
        stored[key] !== report[key] &&
        figures.some((name) => plan.path.includes(name))
      )
        throw this.unlike(plan, key, stored[key], report[key])
  }

  /** The stored groups of these slicings, without periods and quantile bands, which vary by run. */
  lastingGroups(slicings: readonly string[]): Pick<GroupReport, 'by' | 'group'>[] {
    return (this.report.groups ?? [])
      .map(({ by = slicings[0], group }) => ({ by, group }))
      .filter(
        ({ by }) =>
          slicings.includes(by) && periodsIn(by).length === 0 && !/:q\d+(?:\+|$)/.test(by),
      )
  }

  /** Refuses a label whose stored threshold differs. An older report has one for all labels. */
  private checkThreshold(
    plan: GatePlan,
    { label, operatingPoint: point }: LabelReport,
    stored: Multilabel,
  ): void {
    const { threshold } =
      stored.perLabel.find((each) => each.label === label)?.operatingPoint ?? stored
    if (point && threshold !== null && threshold !== point.threshold)
      throw this.unlike(plan, 'threshold', `${label}=${threshold}`, point.threshold)
  }

  /** A baseline with a single model is compared with every model. */
  private placeOf(score?: string): number {
    const names = gatedModels(this.report).map((model) => String(scoreOf(model)))
    const place = names.length === 1 ? 0 : names.indexOf(score ?? '')
    if (place >= 0) return place
    throw this.error(
      `has no model ${quoted(score ?? '')}. It has ${listed(names)}. Store a report with that model, or with only one.`,
    )
  }

  private unlike(
    { metric }: GatePlan,
    option: string,
    theirs: unknown,
    ours: unknown,
  ): RocsweepError {
    const flag = option === 'costFp' ? `${spell('costFp')} and ${spell('costFn')}` : spell(option)
    const [stored, own] = [theirs, ours].map((value) => printable(String(value)))
    const remedy =
      option === 'threshold'
        ? `this run has only the default, ${own}. Give ${spell('threshold', stored)}, or the rule that chose it`
        : `this run has ${own}. Give the same, or store a new baseline`
    return this.error(`has ${quoted(metric)} at ${flag} ${stored}, but ${remedy}.`)
  }

  private lacks({ metric }: GatePlan, whose = ''): RocsweepError {
    return this.error(
      `has no value of ${quoted(metric)}${whose}: it is absent or null. Store a report with the options that give it.`,
    )
  }

  private error(problem: string): RocsweepError {
    const details = { file: this.name, options: ['baseline', 'gate'] }
    return new RocsweepError(
      'INVALID_OPTION',
      `The baseline ${printable(this.name)} ${problem}`,
      details,
    )
  }
}
