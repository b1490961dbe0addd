// Finds where in a report the path of a gate leads.

import type { Comparison, GroupReport } from '../analyses/report.js'
import { invalidOption } from '../input/options.js'
import { quoted } from '../text.js'
import type { GateRule } from './gate-syntax.js'
import { figureNames, modelValueAt } from './gates.js'

/** What gates read of a report, new or stored. */
export interface Gated {
  models: readonly object[]
  multiclass?: object
  multilabel?: object
  comparisons?: readonly Comparison[]
  groups?: readonly GroupReport[]
}

export interface GatePlan extends GateRule {
  /** What holds the figure, and the keys that lead to it from there. */
  scope: 'model' | 'report' | 'comparison' | 'group' | 'groupModel'
  path: string[]
  /** The name of one group, or the place of one comparison. Absent for `*`. */
  only?: string
}

export function modelsOf({ models, multiclass, multilabel }: Gated): readonly object[] {
  const whole = multiclass ?? multilabel
  return whole ? [whole] : models
}

export const scoreOf = (model: object) => (model as { score?: string }).score
export const nameOf = ({ group }: Pick<GroupReport, 'group'>) => group ?? '(missing)'

/** NaN where the figure is undefined or absent. A stored report spells an infinity as a string. */
export function figureAt(holder: object | undefined, path: readonly string[]): number {
  const value = holder && modelValueAt(holder, path)
  return typeof value === 'number' || value === 'Infinity' || value === '-Infinity'
    ? Number(value)
    : NaN
}

function hasFigure(holders: readonly object[], path: readonly string[]): boolean {
  // How long a list is depends on the rows.
  const first = path.map((step) => (/^\d+$/.test(step) ? '0' : step))
  return holders.some((holder) => {
    const value = modelValueAt(holder, first)
    return value === null || typeof value === 'number'
  })
}

/** `sample` is a report with the same options as the real one. */
export function planGate(rule: GateRule, sample: Gated): GatePlan {
  const steps = rule.metric.split('.')
  const { groups, comparisons = [] } = sample
  const refuse = (remedy: string, ...options: string[]) =>
    invalidOption(
      `--gate: this report has no figure ${quoted(rule.metric)}. ${remedy}`,
      'gate',
      ...options,
    )
  const namesIn = (...holders: object[]) => holders.flatMap(figureNames).join(', ')
  const selected = (name: string) => (name === '*' ? undefined : name)

  if (steps[0] === 'groups') {
    if (!groups) throw refuse('Groups need --by.', 'by')
    const models = groups.flatMap(({ models }) => models)
    // A group's name may hold dots, so it ends where a figure starts.
    for (let start = 2; start < (steps[1] === '*' ? 3 : steps.length); start++) {
      const [only, path] = [selected(steps.slice(1, start).join('.')), steps.slice(start)]
      if (hasFigure(models, path)) return { ...rule, scope: 'groupModel', path, only }
      if ((path.length === 1 || path[0] === 'multiclass') && hasFigure(groups, path))
        return { ...rule, scope: 'group', path, only }
    }
    throw refuse(
      `Write groups.*.FIGURE or groups.NAME.FIGURE, with one of ${namesIn(...models.slice(0, 1), groups[0])}.`,
    )
  }

  if (steps[0] === 'comparisons') {
    if (comparisons.length === 0)
      throw refuse(
        'Comparisons need --ci delong or bootstrap, and two or more --score.',
        'ci',
        'score',
      )
    const [only, path] = [selected(steps[1] ?? ''), steps.slice(2)]
    if (only !== undefined && !(/^\d+$/.test(only) && +only < comparisons.length))
      throw refuse(`After "comparisons" comes * or a number from 0 to ${comparisons.length - 1}.`)
    if (hasFigure(comparisons, path)) return { ...rule, scope: 'comparison', path, only }
    throw refuse(`A comparison has ${namesIn(comparisons[0])}, interval.lower, interval.upper.`)
  }

  if (hasFigure(modelsOf(sample), steps)) return { ...rule, scope: 'model', path: steps }
  if (steps[0] !== 'models' && hasFigure([sample], steps))
    return { ...rule, scope: 'report', path: steps }
  if (steps[0] === 'drift' && !hasFigure(sample.models, ['drift', 'psi']))
    throw refuse('Drift needs --reference.', 'reference')
  throw refuse(`It has ${namesIn(modelsOf(sample)[0], sample as object)}.`)
}
