// Least values that figures must reach, for a build to pass.

import { invalidOption } from '../input/options.js'
import { SCALARS } from '../metrics/model.js'
import { isBelow } from '../metrics/rounding.js'
import { quoted } from '../text.js'

export interface Gate {
  metric: string
  min: number
  /** The model. Absent for multiclass. */
  score?: string
  value: number
  /** An undefined figure fails. */
  passed: boolean
}

/** Figures that a model without an operating point lacks, and so fails. */
const AT_THRESHOLD =
  'threshold tp fp tn fn accuracy balancedAccuracy precision recall specificity fpr fnr npv f1 f2 f05 fBeta mcc kappa cost costOfNothing valueCaught intervals'.split(
    ' ',
  )

const LOWER_IS_BETTER = [
  ...'cost fp fn fpr fnr logLoss brier ece certainMistakes gap'.split(' '),
  ...Object.entries(SCALARS).flatMap(([name, { isLowerBetter }]) => (isLowerBetter ? name : [])),
]

function valueAt(figures: unknown, path: readonly string[]): unknown {
  if (path.length === 0 || figures === null) return figures
  return Object.hasOwn(Object(figures), path[0])
    ? valueAt(Object(figures)[path[0]], path.slice(1))
    : undefined
}

/** A metric is a key of a model or of its operating point, or a path such as `rocAucInterval.lower`. */
function figureOf(model: { operatingPoint?: object | null }, metric: string): number {
  const path = metric.split('.')
  const [own, atThreshold] = [model, model.operatingPoint].map((figures) => valueAt(figures, path))
  const value =
    own === undefined && (atThreshold !== null || AT_THRESHOLD.includes(path[0]))
      ? atThreshold
      : own
  if (value === null || typeof value === 'number') return value ?? NaN
  const known = Object.entries({ ...model, ...model.operatingPoint }).filter(
    ([, each]) => typeof each === 'number',
  )
  throw invalidOption(
    `--min: this report has no figure ${quoted(metric)}. It has ${known.map(([name]) => name).join(', ')}.`,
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
        `--min ${metric} sets a floor, but a lower ${metric} is better, so the worst model passes. Gate on a figure that should be high, such as valueCaught, recall or specificity.`,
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
