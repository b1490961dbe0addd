// Finds where in a report the path of a gate leads.

import type { GroupReport } from '../analyses/report.js'
import type { Comparison } from '../estimate/report.js'
import { plainName } from '../input/dictionary.js'
import { invalidOption } from '../input/options.js'
import { METRICS } from '../metrics/catalogue.js'
import { spell } from '../option-names.js'
import { printable, quoted } from '../text.js'
import { figureNames, type Step, stepsTo } from './path.js'
import type { GateRule } from './syntax.js'

/** What gates read of a report, new or stored. */
export interface Gated {
  models: readonly object[]
  multiclass?: object
  multilabel?: object
  comparisons?: readonly Comparison[]
  groups?: readonly GroupReport[]
  slicings?: readonly { by: string }[]
  positiveLabel?: string
  costs?: object
  weight?: string
  beta?: number
  bins?: number
  binning?: string
  prevalence?: number
  negativeScale?: number
}

export interface GatePlan extends GateRule {
  /** What holds the figure, and the keys that lead to it from there. */
  scope: 'model' | 'report' | 'comparison' | 'group' | 'groupModel'
  path: Step[]
  /** The name of one group, or the place of one comparison. Absent for `*`. */
  only?: string
}

export function gatedModels({ models, multiclass, multilabel }: Gated): readonly object[] {
  const whole = multiclass ?? multilabel
  return whole ? [whole] : models
}

export const scoreOf = (model: object) => (model as { score?: string }).score
/** Without a name, every group is meant. */
export const isNamed = ({ group }: Pick<GroupReport, 'group'>, name?: string) =>
  name === undefined || plainName(group ?? '(missing)') === plainName(name)

export const LOWER_IS_BETTER = [
  ...'fp fn ece certainMistakes gap drift duplicates repeated inTraining dropped weakSpots'.split(
    ' ',
  ),
  ...Object.entries(METRICS).flatMap(([name, { isLowerBetter }]) => (isLowerBetter ? name : [])),
]

function stepsIn(holders: readonly object[], words: readonly string[]): Step[] | undefined {
  return holders.map((holder) => stepsTo(holder, words)).find(Boolean)
}

/** `sample` is a report with the same options as the real one. */
export function planGate(rule: GateRule, sample: Gated): GatePlan {
  const plan = located(rule, sample)
  if (rule.option === 'gate' || !plan.path.some((step) => LOWER_IS_BETTER.includes(`${step}`)))
    return plan
  const metric = printable(rule.metric)
  throw invalidOption(
    `${spell('min', metric)} sets a floor, but a lower ${metric} is better, so the worst model would pass. Set a ceiling with ${spell('gate')} '${metric}<=${rule.amount}'.`,
    'min',
    'gate',
  )
}

function located(rule: GateRule, sample: Gated): GatePlan {
  const steps = rule.metric.split('.')
  const { groups, comparisons = [] } = sample
  const refuse = (remedy: string, ...options: string[]) =>
    invalidOption(
      `${spell(rule.option)}: this report has no figure ${quoted(rule.metric)}. ${remedy}`,
      rule.option,
      ...options,
    )
  const namesIn = (...holders: object[]) => holders.flatMap(figureNames).join(', ')
  const selected = (name: string) => (name === '*' ? undefined : name)

  if (steps[0] === 'groups') {
    if (!groups) throw refuse(`Groups need ${spell('by')}.`, 'by')
    const models = groups.flatMap(gatedModels)
    // A group's name may hold dots, so it ends where a figure starts.
    for (let start = 2; start < (steps[1] === '*' ? 3 : steps.length); start++) {
      const [only, words] = [selected(steps.slice(1, start).join('.')), steps.slice(start)]
      const ofModel = stepsIn(models, words)
      if (ofModel) return { ...rule, scope: 'groupModel', path: ofModel, only }
      const path = words[0] === 'models' ? undefined : stepsIn(groups, words)
      if (path) return { ...rule, scope: 'group', path, only }
    }
    throw refuse(
      `Write groups.*.FIGURE or groups.NAME.FIGURE, with one of ${namesIn(...models.slice(0, 1), groups[0])}.`,
    )
  }

  if (steps[0] === 'comparisons') {
    if (comparisons.length === 0)
      throw refuse(
        `Comparisons need ${spell('ci', 'delong')} or bootstrap, and two or more ${spell('score')}.`,
        'ci',
        'score',
      )
    const [only, path] = [selected(steps[1] ?? ''), stepsIn(comparisons, steps.slice(2))]
    if (only !== undefined && !(/^\d+$/.test(only) && +only < comparisons.length))
      throw refuse(`After "comparisons" comes * or a number from 0 to ${comparisons.length - 1}.`)
    if (path) return { ...rule, scope: 'comparison', path, only }
    throw refuse(`A comparison has ${namesIn(comparisons[0])}, interval.lower, interval.upper.`)
  }

  const ofModel = stepsIn(gatedModels(sample), steps)
  if (ofModel) return { ...rule, scope: 'model', path: ofModel }
  const path = steps[0] === 'models' ? undefined : stepsTo(sample, steps)
  if (path) return { ...rule, scope: 'report', path }
  if (steps[0] === 'drift' && !stepsIn(sample.models, ['drift', 'psi']))
    throw refuse(`Drift needs ${spell('reference')}.`, 'reference')
  if (steps[0] === 'weakSpots') throw refuse(`Write weakSpots<=0, with ${spell('find')}.`, 'find')
  throw refuse(`It has ${namesIn(gatedModels(sample)[0], sample as object)}.`)
}
