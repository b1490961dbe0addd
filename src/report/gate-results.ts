// Sets a report's figures against the limits of its gates.

import { type GroupReport, withoutUndefined } from '../analyses/report.js'
import { isAbove, isBelow } from '../metrics/rounding.js'
import { counted, printable } from '../text.js'
import type { Baseline } from './baseline.js'
import { figureAt, type Gated, type GatePlan, modelsOf, nameOf, scoreOf } from './gate-plan.js'
import type { Gate } from './gates.js'

export interface Gating {
  plans: GatePlan[]
  baseline?: Baseline
}

type Subject = Pick<Gate, 'score' | 'group' | 'by' | 'a' | 'b' | 'skipped'>

const limitOf = ({ amount, isRelative }: GatePlan, stored = NaN) =>
  isRelative ? stored + amount : amount

function gateOf(plan: GatePlan, subject: Subject, value: number, baseline?: number): Gate {
  const { metric, bound } = plan
  const limit = limitOf(plan, baseline)
  const passed = !Number.isNaN(value) && !(bound === 'min' ? isBelow : isAbove)(value, limit)
  return withoutUndefined({ metric, [bound]: limit, ...subject, baseline, value, passed })
}

/** Keeps, for one gate and one model, the group that is furthest on the wrong side of its limit. */
class WorstGroup {
  private worst?: { group: GroupReport; value: number; stored?: number; margin: number }
  private skipped = 0

  constructor(
    private readonly plan: GatePlan,
    private readonly baseline: Baseline | undefined,
    private readonly model?: number,
    private readonly score?: string,
  ) {}

  add(group: GroupReport): void {
    const { plan, model, worst } = this
    if (plan.only !== undefined && nameOf(group) !== plan.only) return
    const value = figureAt(model === undefined ? group : group.models[model], plan.path)
    const stored = this.baseline?.ofGroup(plan, group, this.score)
    if (Number.isNaN(value) || Number.isNaN(stored)) {
      this.skipped++
      return
    }
    // Against one limit the values alone decide, which a subtraction could round into a tie.
    const excess = value === stored ? 0 : value - (stored ?? 0)
    const margin = plan.bound === 'min' ? excess : -excess
    if (!worst || margin < worst.margin) this.worst = { group, value, stored, margin }
  }

  gate(): Gate {
    const { plan, score, worst } = this
    const skipped = plan.only === undefined ? this.skipped : undefined
    if (!worst) return gateOf(plan, { score, group: plan.only, skipped }, NaN)
    const { group, by } = worst.group
    return gateOf(plan, { score, group, by, skipped }, worst.value, worst.stored)
  }
}

function entriesOf(plan: GatePlan, report: Gated, baseline?: Baseline): (Gate | WorstGroup)[] {
  const { path, only } = plan
  switch (plan.scope) {
    case 'report':
      return [gateOf(plan, {}, figureAt(report, path), baseline?.ofReport(plan))]
    case 'model':
      return modelsOf(report).map((model) => {
        const score = scoreOf(model)
        return gateOf(plan, { score }, figureAt(model, path), baseline?.ofModel(plan, score))
      })
    case 'comparison': {
      const chosen = report.comparisons?.filter((_, place) => only === undefined || place === +only)
      if (!chosen?.length) return [gateOf(plan, {}, NaN)]
      return chosen.map((each) =>
        gateOf(
          plan,
          { a: each.a, b: each.b },
          figureAt(each, path),
          baseline?.ofComparison(plan, each),
        ),
      )
    }
    case 'group':
      return [new WorstGroup(plan, baseline)]
    case 'groupModel':
      return report.models.map(
        (each, model) => new WorstGroup(plan, baseline, model, scoreOf(each)),
      )
  }
}

function skipWarning({ metric, score, skipped }: Gate, isRelative: boolean): string[] {
  if (!skipped) return []
  const warning = `The gate on ${metric} skips ${counted(skipped, 'group')} where the figure is undefined${isRelative ? ', here or in the baseline' : ''}.`
  return [printable(score === undefined ? warning : `${score}: ${warning}`)]
}

/** `allGroups` takes the place of the report's own, and is read once for all gates. */
export function judgeGates(
  { plans, baseline }: Gating,
  report: Gated,
  allGroups?: () => Iterable<GroupReport>,
): { gates: Gate[]; warnings: string[] } {
  const entries = plans.map((plan) =>
    entriesOf(plan, report, plan.isRelative ? baseline : undefined),
  )
  const searches = entries.flat().filter((entry) => entry instanceof WorstGroup)
  if (searches.length > 0) {
    for (const group of allGroups?.() ?? report.groups ?? [])
      for (const search of searches) search.add(group)
  }
  const gates = entries.map((own) =>
    own.map((each) => (each instanceof WorstGroup ? each.gate() : each)),
  )
  const warnings = gates.flatMap((own, index) =>
    own.flatMap((gate) => skipWarning(gate, plans[index].isRelative)),
  )
  return { gates: gates.flat(), warnings: [...new Set(warnings)] }
}
