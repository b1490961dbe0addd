// Least values that figures must reach, for a build to pass.

import { invalidOption } from '../input/options.js'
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
        passed: value >= min,
      }
    }),
  )
}
