// The limits that figures must keep for a build to pass, and those of them that `min` sets.

import { invalidOption } from '../input/options.js'
import { SCALARS } from '../metrics/model.js'
import { isBelow } from '../metrics/rounding.js'
import { printable, quoted } from '../text.js'

export interface Gate {
  metric: string
  /** The limit. A gate has one of the two. */
  min?: number
  max?: number
  /** The model. Absent for multiclass, and for a figure that is no model's. */
  score?: string
  /** The group that was named, or else the worst, with its slicing. */
  group?: string | null
  by?: string
  /** The models of a comparison. */
  a?: string
  b?: string
  /** The stored figure that the limit was taken from. */
  baseline?: number
  /** With `groups.*`: the groups that lack the figure, here or in the baseline. */
  skipped?: number
  value: number
  /** An undefined figure fails. */
  passed: boolean
}

/** Figures that a model without an operating point lacks, and so fails. */
const AT_THRESHOLD =
  'threshold tp fp tn fn accuracy balancedAccuracy precision recall specificity fpr fnr flagRate positiveLikelihoodRatio negativeLikelihoodRatio npv f1 f2 f05 fBeta mcc kappa cost costOfNothing valueCaught intervals'.split(
    ' ',
  )

const LOWER_IS_BETTER = [
  ...'cost fp fn fpr fnr logLoss brier ece normalizedEntropy negativeLikelihoodRatio certainMistakes gap drift'.split(
    ' ',
  ),
  ...Object.entries(SCALARS).flatMap(([name, { isLowerBetter }]) => (isLowerBetter ? name : [])),
]

export function valueAt(figures: unknown, path: readonly string[]): unknown {
  if (path.length === 0 || figures === null) return figures
  return Object.hasOwn(Object(figures), path[0])
    ? valueAt(Object(figures)[path[0]], path.slice(1))
    : undefined
}

/**
 * A path starts at a key of a model or of its operating point. Null is a figure that is undefined,
 * and undefined one that the model does not have.
 */
export function modelValueAt(
  model: { operatingPoint?: object | null },
  path: readonly string[],
): unknown {
  const own = valueAt(model, path)
  if (own !== undefined) return own
  const atThreshold = valueAt(model.operatingPoint, path)
  return atThreshold !== null || AT_THRESHOLD.includes(path[0]) ? atThreshold : undefined
}

export function figureNames(figures: { operatingPoint?: object | null }): string[] {
  if ('perLabel' in figures) {
    const names = figureNames(Object(figures).macro)
    return ['macro', 'micro', 'weighted', 'perLabel.0'].flatMap((part) =>
      names.map((name) => `${part}.${name}`),
    )
  }
  return Object.entries({ ...figures, ...figures.operatingPoint }).flatMap(([name, each]) =>
    typeof each === 'number' ? name : [],
  )
}

function figureOf(model: object, metric: string): number {
  const value = modelValueAt(model, metric.split('.'))
  if (value === null || typeof value === 'number') return value ?? NaN
  throw invalidOption(
    `--min: this report has no figure ${quoted(metric)}. It has ${figureNames(model).join(', ')}.`,
    'min',
  )
}

/** Throws for a metric that `figures`, from a report with the same options, lacks. */
export function checkGateNames(least: Readonly<Record<string, number>>, figures: object): void {
  // How long a list is depends on the rows.
  for (const metric of Object.keys(least)) figureOf(figures, metric.replace(/\.\d+\b/g, '.0'))
}

export function gateWarnings(least: Readonly<Record<string, number>> = {}): string[] {
  return Object.keys(least)
    .filter((metric) => metric.split('.').some((step) => LOWER_IS_BETTER.includes(step)))
    .map(
      (metric) =>
        `--min ${metric} sets a floor, but a lower ${metric} is better, so the worst model passes. Set a ceiling with --gate '${metric}<=VALUE'.`,
    )
}

export function gatesOf(
  least: Readonly<Record<string, number>>,
  models: readonly object[],
): Gate[] {
  return Object.entries(least).flatMap(([metric, min]) =>
    models.map((model) => {
      const value = figureOf(model, metric)
      return {
        metric,
        min,
        ...('score' in model && { score: String(model.score) }),
        value,
        passed: !Number.isNaN(value) && !isBelow(value, min),
      }
    }),
  )
}

/** Why a gate failed, as one sentence. */
export function failureOf(gate: Gate): string {
  const { metric, score, group, a, b, value, min, max, baseline } = gate
  const subject = [
    metric,
    score !== undefined && `of ${score}`,
    a !== undefined && `of ${a} against ${b}`,
    group !== undefined && `in the group ${group ?? '(missing)'}`,
  ]
  const limit = min ?? max
  const demand = Number.isNaN(limit)
    ? 'cannot be set against the baseline'
    : `must be at ${min === undefined ? 'most' : 'least'} ${limit}`
  const stored = baseline === undefined ? '' : ` The baseline has ${baseline}.`
  return `${printable(subject.filter(Boolean).join(' '))} is ${Number.isNaN(value) ? 'undefined' : value}, and ${demand}.${stored}`
}
