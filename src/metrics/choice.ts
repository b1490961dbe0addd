// Chooses a threshold: the observed score that is best by some rule, and the highest of any that tie.

import type { Points } from '../backend/backend.js'
import { fBetaOf, mccOf } from './confusion.js'
import { type Costs, costOfNothing } from './costs.js'
import type { Fold, Totals } from './fold.js'
import { isAbove, isBelow, ROUNDING } from './rounding.js'
import { FLAG_NOTHING, type Vertex, vertexOf } from './vertex.js'

export type Best = `f${number}` | 'youden' | 'mcc' | 'cost' | 'recall' | 'precision' | 'specificity'

export interface ChoiceOptions {
  /** What to make best: `'f1'` or any other beta, `'youden'`, `'mcc'`, `'cost'`; or, within limits, `'recall'`, `'precision'` or `'specificity'`. */
  best?: Best
  /** Limits on the choice: the least precision, the most false positive rate, the least recall. */
  atPrecision?: number
  atFpr?: number
  atRecall?: number
  /** Flag at most this many rows, or this share of them. Alone, as many as that allows. */
  top?: number
  topShare?: number
}

const CHOICE_OPTIONS = ['best', 'atPrecision', 'atFpr', 'atRecall', 'top', 'topShare'] as const

type Merit = (tp: number, fp: number, tpCost: number, fpCost: number) => number

export function choiceIn(options: ChoiceOptions): ChoiceOptions | undefined {
  const given = CHOICE_OPTIONS.filter((name) => options[name] !== undefined)
  return given.length > 0
    ? Object.fromEntries(given.map((name) => [name, options[name]]))
    : undefined
}

/** What is made best, which limits alone imply. */
export function aimOf({ best, atRecall, top, topShare }: ChoiceOptions): Best | 'alerts' {
  if (best) return best
  if ((top ?? topShare) !== undefined) return 'alerts'
  return atRecall === undefined ? 'recall' : 'precision'
}

/** How good a point is, and the size of the terms that this is computed from. */
function meritOf(choice: ChoiceOptions, totals: Totals, costs?: Costs): [Merit, scale: number] {
  const { positive, negative } = totals
  const best = aimOf(choice)
  switch (best) {
    case 'alerts':
      return [(tp, fp) => tp + fp, 0]
    case 'recall':
      return [(tp) => tp, 0]
    case 'specificity':
      return [(_, fp) => -fp, 0]
    case 'precision':
      return [(tp, fp) => tp / (tp + fp) || 0, 1]
    case 'youden':
      return [(tp, fp) => tp * negative - fp * positive, positive * negative]
    case 'mcc':
      return [(tp, fp) => mccOf(tp, fp, negative - fp, positive - tp) || 0, 1]
    case 'cost': {
      const { miss, falseAlarm } = costs as Costs
      const saving: Merit = (tp, fp, tpCost, fpCost) =>
        (miss === null ? tpCost : miss * tp) - (falseAlarm === null ? fpCost : falseAlarm * fp)
      return [saving, costOfNothing(costs as Costs, totals)]
    }
    default: {
      const beta = Number(best.slice(1))
      return [(tp, fp) => fBetaOf(tp, fp, positive - tp, beta) || 0, 1]
    }
  }
}

function limitsOf(
  choice: ChoiceOptions,
  { positive, negative }: Totals,
): (tp: number, fp: number) => boolean {
  const { atPrecision = 0, atFpr = 1, atRecall = 0, top = Infinity, topShare = 1 } = choice
  if (Object.keys(choice).every((name) => name === 'best')) return () => true
  // Each is a quotient, so that a limit of 0.3 admits 3 in 10. An undefined one breaks no limit.
  return (tp, fp) =>
    !isBelow(tp / (tp + fp), atPrecision) &&
    !isAbove(fp / negative, atFpr) &&
    !isBelow(tp / positive, atRecall) &&
    !isAbove(tp + fp, top) &&
    !isAbove((tp + fp) / (positive + negative), topShare)
}

interface Candidate {
  merit: number
  vertex: Vertex
}

/** Gives FLAG_NOTHING where that is best, or where no threshold is within the limits. */
export function choiceFold(
  choice: ChoiceOptions,
  totals: Totals,
  costs?: Costs,
): Fold<Vertex, Candidate> {
  const [meritAt, scale] = meritOf(choice, totals, costs)
  const isAllowed = limitsOf(choice, totals)
  const margin = ROUNDING * scale
  const join = (upper: Candidate, lower: Candidate) =>
    lower.merit > upper.merit + margin ? lower : upper

  function bestIn(points: Points): Candidate {
    const { size, tp, fp, costs: own = points } = points
    let best = 0
    let bestMerit = -Infinity
    for (let point = 1; point <= size; point++) {
      const merit = meritAt(tp[point], fp[point], own.tp[point], own.fp[point])
      if (merit > bestMerit + margin && isAllowed(tp[point], fp[point])) {
        best = point
        bestMerit = merit
      }
    }
    return { merit: bestMerit, vertex: vertexOf(points, best) }
  }

  const nothing = { merit: isAllowed(0, 0) ? meritAt(0, 0, 0, 0) : -Infinity, vertex: FLAG_NOTHING }
  return { of: bestIn, join, finish: (best) => join(nothing, best).vertex }
}
