// A gate's result: a figure, and the limit that it must meet for a build to pass.

import { printable } from '../text.js'

export interface Gate {
  metric: string
  /** The limit. A gate has one of the two. */
  min?: number
  max?: number
  /** The model's name. Absent for multiclass, and for a figure of the whole report. */
  score?: string
  /** What the path chose from a list: a class, a label, a depth or a feature. */
  element?: string
  /** The group that was named, or else the worst, with its slicing. */
  group?: string | null
  by?: string
  /** The models of a comparison. */
  a?: string
  b?: string
  /** The stored figure that the limit was taken from. */
  baseline?: number
  /** With `groups.*`: how many groups had an undefined figure by their labels, or no baseline. */
  skipped?: number
  /** Why there is no value, where the group or class itself has gone. */
  cause?: string
  value: number
  /** An undefined figure fails. */
  passed: boolean
}

/** Whose figure a gate tests. */
export type Subject = Pick<Gate, 'score' | 'element' | 'group' | 'by' | 'a' | 'b' | 'cause'>

/** Such as "recall of champion in BR". */
export function gateName({ metric, score, element, group, a, b }: Gate): string {
  return [
    metric,
    element !== undefined && !metric.includes(`.${element}.`) && `(${element})`,
    score !== undefined && `of ${score}`,
    a !== undefined && `of ${a} against ${b}`,
    group !== undefined && `in the group ${group ?? '(missing)'}`,
  ]
    .filter(Boolean)
    .join(' ')
}

/** Why a gate failed, as one sentence. */
export function failureOf(gate: Gate): string {
  const { value, min, max, baseline, cause } = gate
  const name = printable(gateName(gate))
  if (cause) return `${name} cannot be tested: ${cause}.`
  const limit = min ?? max
  const demand = Number.isNaN(limit)
    ? 'cannot be set against the baseline'
    : `must be at ${min === undefined ? 'most' : 'least'} ${limit}`
  const stored = baseline === undefined ? '' : ` The baseline has ${baseline}.`
  return `${name} is ${Number.isNaN(value) ? 'undefined' : value}, and ${demand}.${stored}`
}
