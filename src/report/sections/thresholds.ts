// Each model's threshold as it is shown, and how it was set.

import type { ModelReport } from '../../analyses/report.js'
import { DEFAULT_THRESHOLD } from '../../metrics/model.js'
import { listed } from '../../text.js'
import { fileName, shortestThreshold } from '../format.js'
import type { Findings } from '../report.js'
import { present } from './section.js'
import { ruleText } from './wording.js'

/** Undefined for a model that has none. */
export function shownThreshold(
  { report, details }: Findings,
  model: ModelReport,
): number | undefined {
  // Labels have no details, so their thresholds stay as they are.
  const { flagged, floatWidth } = details[report.models.indexOf(model)] ?? {}
  if (!model.operatingPoint) return undefined
  const below = model.choice && flagged?.below
  return shortestThreshold({ threshold: model.operatingPoint.threshold, below }, floatWidth)
}

/** For a column of thresholds, which `reversedNotes` explains. */
export function thresholdCell(findings: Findings, model: ModelReport): string | undefined {
  if (!model.operatingPoint) return undefined
  if (model.choice?.flagsNothing) return 'flag nothing'
  return `${model.lowerIsPositive ? '<= ' : ''}${shownThreshold(findings, model)}`
}

export const reversedNotes = (models: readonly ModelReport[]): string[] =>
  present(
    models.some((model) => model.lowerIsPositive && model.operatingPoint) &&
      'A threshold marked <= flags the scores at or below it.',
  )

export type Origin = 'none' | 'default' | 'given' | 'chosen'

export function originOf({ report, details, plan }: Findings, model: ModelReport): Origin {
  if (!model.operatingPoint) return 'none'
  if (model.choice) return 'chosen'
  const isDefault =
    !details[report.models.indexOf(model)].isThresholdGiven &&
    model.operatingPoint.threshold === (plan.logits ? 0 : DEFAULT_THRESHOLD)
  return isDefault ? 'default' : 'given'
}

/** Such as "the default", or "chosen for the lowest cost, on the rows of june.csv". */
export function originText(findings: Findings, model: ModelReport): string {
  const { chooseOn } = findings.assumptions
  if (model.choice)
    return `chosen for ${ruleText(model.choice)}, on ${chooseOn ? `the rows of ${fileName(chooseOn)}` : 'these same rows'}`
  return originOf(findings, model) === 'given' ? 'given' : 'the default'
}

/** Under each way that a threshold was set, the names of its models. */
function modelsByOrigin(findings: Findings): Map<string, string[]> {
  const names = new Map<string, string[]>()
  for (const model of findings.report.models) {
    if (!model.operatingPoint) continue
    const origin = originText(findings, model)
    names.set(origin, [...(names.get(origin) ?? []), model.score])
  }
  return names
}

export const areSetAlike = (findings: Findings): boolean => modelsByOrigin(findings).size <= 1

/** Undefined where all were set alike. */
export function unlikeText(findings: Findings): string | undefined {
  if (areSetAlike(findings)) return undefined
  const ways = [...modelsByOrigin(findings)].map(([way, names]) => `${listed(names)}: ${way}`)
  return `The thresholds were set in unlike ways (${ways.join('; ')}), so the figures at them do not show which model is better.`
}
