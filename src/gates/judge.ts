// Tests a report's figures against the limits of its gates.

import { type GroupReport, withoutUndefined } from '../analyses/report.js'
import { counted, printable } from '../text.js'
import { type Baseline, groupKey } from './baseline.js'
import type { Gate, Subject } from './gate.js'
import { type Figure, figuresAt } from './path.js'
import { type Gated, type GatePlan, gatedModels, isNamed, scoreOf } from './plan.js'
import { isUndefinedByLabels, lacksReference } from './skips.js'

export interface Gating {
  plans: GatePlan[]
  baseline?: Baseline
}

/** What a gate must know of the run, besides its report. */
interface Circumstances {
  /** Takes the place of the report's own groups, and is read once for all gates. */
  allGroups?: () => Iterable<GroupReport>
  /** The groups that have lost rows for a missing value. */
  droppedGroups: Pick<GroupReport, 'by' | 'group'>[]
  /** Takes the name of a model or a label. */
  hasDefaultThreshold(name?: string): boolean
}

type Judging = Gating & Circumstances

/** The relative difference that summing the same rows in another order may cause. */
const LAST_DIGITS = 1e-11

/** By how much a gate passes: negative if it fails, and -Infinity for an undefined figure. */
function marginOf({ value, min, max }: Gate): number {
  const margin = value === (min ?? max) ? 0 : min === undefined ? Number(max) - value : value - min
  return Number.isNaN(margin) ? -Infinity : margin
}

function gateOf(plan: GatePlan, subject: Subject, value: number, baseline = NaN): Gate {
  const { metric, bound, amount, isRelative, isShare } = plan
  const step = isShare ? amount * Math.abs(baseline) : amount
  const limit = !isRelative ? amount : Number.isFinite(baseline) ? baseline + step : baseline
  const stored = Number.isNaN(baseline) ? undefined : baseline
  const gate = withoutUndefined({
    metric,
    [bound]: limit,
    ...subject,
    baseline: stored,
    value,
    passed: false,
  })
  // A difference of two figures may be near 0, and still has their rounding errors.
  const scale = isRelative || limit === 0 ? Math.max(1, Math.abs(limit)) : Math.abs(limit)
  const margin = marginOf(gate)
  gate.passed = margin >= 0 || (margin > -Infinity && margin >= -LAST_DIGITS * scale)
  return gate
}

/** A gate for each figure that the path leads to, and for each that only the baseline still has. */
function gatesOn(
  judging: Judging,
  plan: GatePlan,
  subject: Subject,
  holder: object,
): [Gate, Figure][] {
  const baseline = plan.isRelative ? judging.baseline : undefined
  const figures = figuresAt(holder, plan.path)
  const gates = figures.map((figure): [Gate, Figure] => {
    const stored = baseline?.figureFor(plan, subject, holder, figure, judging.hasDefaultThreshold)
    return [gateOf(plan, { ...subject, element: figure.element }, figure.value, stored), figure]
  })
  if (!plan.path.some((step) => typeof step !== 'string' && step.chosen === '*')) return gates
  for (const stored of figuresAt(judging.baseline?.holderOf(plan, subject), plan.path)) {
    const { element, value } = stored
    if (element === undefined || figures.some((figure) => figure.element === element)) continue
    gates.push([gateOf(plan, { ...subject, element, cause: VANISHED }, NaN, value), stored])
  }
  return gates
}

const VANISHED = 'the baseline has it, and this run does not'
const DROPPED = 'all its rows were dropped for a missing value'

/** Keeps the group with the lowest margin, for one gate and one model. */
class WorstGroup {
  private worst?: Gate
  private skipped = 0

  constructor(
    private readonly judging: Judging,
    private readonly plan: GatePlan,
    private readonly model?: number,
    private readonly score?: string,
  ) {}

  add(report: GroupReport): void {
    const { judging, plan, model, score } = this
    if (!this.covers(report)) return
    const holder = model === undefined ? report : gatedModels(report)[model]
    for (const [gate, figure] of gatesOn(
      judging,
      plan,
      { score, group: report.group, by: report.by },
      holder,
    )) {
      if (plan.only === undefined && !gate.cause && lacksReference(figure)) continue
      const isSkipped = Number.isNaN(gate.value)
        ? !gate.cause && isUndefinedByLabels(report, holder, figure)
        : Number.isNaN(gate[plan.bound])
      if (isSkipped && plan.only === undefined) this.skipped++
      else this.consider(gate)
    }
  }

  addLost({ group, by }: Pick<GroupReport, 'by' | 'group'>, cause: string): void {
    if (this.covers({ group }))
      this.consider(gateOf(this.plan, { score: this.score, group, by, cause }, NaN))
  }

  gate(): Gate {
    const { plan, score, skipped } = this
    const gate = this.worst ?? gateOf(plan, { score, group: plan.only }, NaN)
    return plan.only === undefined ? { ...gate, skipped } : gate
  }

  private covers(group: Pick<GroupReport, 'group'>): boolean {
    return isNamed(group, this.plan.only)
  }

  private consider(gate: Gate): void {
    const { worst } = this
    if (!worst || (gate.passed === worst.passed ? marginOf(gate) < marginOf(worst) : worst.passed))
      this.worst = gate
  }
}

function entriesOf(judging: Judging, plan: GatePlan, report: Gated): (Gate | WorstGroup)[] {
  const on = (subject: Subject, holder: object) =>
    gatesOn(judging, plan, subject, holder).map(([gate]) => gate)
  switch (plan.scope) {
    case 'report':
      return on({}, report)
    case 'model':
      return gatedModels(report).flatMap((model) => on({ score: scoreOf(model) }, model))
    case 'comparison': {
      const { only } = plan
      const chosen = report.comparisons?.filter((_, place) => only === undefined || place === +only)
      if (!chosen?.length) return [gateOf(plan, {}, NaN)]
      return chosen.flatMap((each) => on({ a: each.a, b: each.b }, each))
    }
    case 'group':
      return [new WorstGroup(judging, plan)]
    case 'groupModel':
      return gatedModels(report).map(
        (each, model) => new WorstGroup(judging, plan, model, scoreOf(each)),
      )
  }
}

function searchGroups(
  { allGroups, baseline, droppedGroups }: Judging,
  report: Gated,
  searches: WorstGroup[],
): void {
  const stored = baseline?.lastingGroups(report.slicings?.map(({ by }) => by) ?? []) ?? []
  const lost = new Map<string, { group: (typeof stored)[number]; cause: string }>([
    ...stored.map((group) => [groupKey(group), { group, cause: VANISHED }] as const),
    ...droppedGroups.map((group) => [groupKey(group), { group, cause: DROPPED }] as const),
  ])
  for (const group of allGroups?.() ?? report.groups ?? []) {
    const key = lost.size > 0 ? groupKey(group) : ''
    // Rows without a label do not make up for labelled ones that were dropped.
    if (group.rows > 0 || lost.get(key)?.cause === VANISHED) lost.delete(key)
    for (const search of searches) search.add(group)
  }
  for (const { group, cause } of lost.values())
    for (const search of searches) search.addLost(group, cause)
}

function skipWarning({ metric, score, skipped }: Gate, isRelative: boolean): string[] {
  if (!skipped) return []
  const warning = `The gate on ${metric} skips ${counted(skipped, 'group')} whose labels leave the figure undefined${isRelative ? ', or that the baseline lacks' : ''}.`
  return [printable(score === undefined ? warning : `${score}: ${warning}`)]
}

export function judgeGates(
  gating: Gating,
  report: Gated,
  circumstances: Circumstances,
): { gates: Gate[]; warnings: string[] } {
  const judging = { ...gating, ...circumstances }
  const { plans, baseline } = gating
  for (const plan of plans) if (plan.isRelative) baseline?.checkAlike(plan, report)
  const entries = plans.map((plan) => entriesOf(judging, plan, report))
  const searches = entries.flat().filter((entry) => entry instanceof WorstGroup)
  if (searches.length > 0) searchGroups(judging, report, searches)
  const gates = entries.map((own) =>
    own.map((each) => (each instanceof WorstGroup ? each.gate() : each)),
  )
  const warnings = gates.flatMap((own, index) =>
    own.flatMap((gate) => skipWarning(gate, plans[index].isRelative)),
  )
  return { gates: gates.flat(), warnings: [...new Set(warnings)] }
}
