// A stored JSON report, of this version or an earlier one, whose figures gates take their limits from.

import type { Comparison, GroupReport } from '../analyses/report.js'
import { RocsweepError } from '../errors.js'
import { listed, loosely, printable, quoted } from '../text.js'
import { figureAt, type Gated, type GatePlan, modelsOf, nameOf, scoreOf } from './gate-plan.js'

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
      `${printable(name)} ${problem}. Give --baseline what rocsweep --json wrote.`,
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

const groupKey = (by: string | undefined, group: string | null) => JSON.stringify([by, group])

export class Baseline {
  private readonly report: Gated
  private readonly groups: Map<string, GroupReport>

  constructor(
    private readonly name: string,
    bytes: Uint8Array,
  ) {
    this.report = parse(name, bytes)
    this.groups = new Map(this.report.groups?.map((each) => [groupKey(each.by, each.group), each]))
  }

  /** Throws for what is known to be lacking before any row is read. `scores` are as the user named them. */
  check(plan: GatePlan, scores: readonly string[]): void {
    if (!plan.isRelative) return
    const { scope, only, path } = plan
    const { comparisons = [], groups = [] } = this.report
    const named = groups.filter((group) => only === undefined || nameOf(group) === only)
    const holders = {
      report: [this.report],
      model: modelsOf(this.report),
      comparison: comparisons,
      group: named,
      groupModel: named.flatMap(({ models }) => models),
    }[scope]
    if (holders.every((holder) => Number.isNaN(figureAt(holder, path)))) throw this.lacks(plan)
    const stored = modelsOf(this.report).map((model) => String(scoreOf(model)))
    // A column's true name is not known until its file is open: it may be given by place, or in another case.
    for (const given of scores.filter((name) => !/^@\d+$|\]$/.test(name))) {
      const isAlike = (name: string) => loosely(name) === loosely(given)
      const score = stored.includes(given) ? given : (stored.find(isAlike) ?? given)
      if (scope === 'model') this.ofModel(plan, score)
      if (scope === 'groupModel') this.placeOf(score)
    }
  }

  ofReport(plan: GatePlan): number {
    return this.required(plan, this.report)
  }

  ofModel(plan: GatePlan, score?: string): number {
    const model = modelsOf(this.report)[this.placeOf(score)]
    return this.required(plan, model, scoreOf(model) && ` for ${quoted(String(scoreOf(model)))}`)
  }

  ofComparison(plan: GatePlan, { a, b }: Comparison): number {
    const stored = this.report.comparisons?.find((each) => each.a === a && each.b === b)
    return this.required(plan, stored, ` for ${quoted(a)} against ${quoted(b)}`)
  }

  /** Groups come and go, so under `*` one that is lacking gives NaN. */
  ofGroup(plan: GatePlan, { by, group }: GroupReport, score?: string): number {
    // An older report has one slicing, and does not name it.
    const stored =
      this.groups.get(groupKey(by, group)) ?? this.groups.get(groupKey(undefined, group))
    const holder = plan.scope === 'group' ? stored : stored?.models[this.placeOf(score)]
    return plan.only === undefined ? figureAt(holder, plan.path) : this.required(plan, holder)
  }

  /** A single stored model serves every model, as a champion does its challengers. */
  private placeOf(score?: string): number {
    const names = modelsOf(this.report).map((model) => String(scoreOf(model)))
    const place = names.length === 1 ? 0 : names.indexOf(score ?? '')
    if (place >= 0) return place
    throw this.error(
      `has no model ${quoted(score ?? '')}. It has ${listed(names)}. Store a report with that model, or with only one.`,
    )
  }

  private required(plan: GatePlan, holder: object | undefined, whose?: string): number {
    const figure = figureAt(holder, plan.path)
    if (Number.isNaN(figure)) throw this.lacks(plan, whose)
    return figure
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
