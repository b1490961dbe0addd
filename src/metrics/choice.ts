// Chooses a threshold: the observed score that is best by some rule, and the highest of any that
// tie.

import type { Points } from '../backend/points.js'
import { fBetaOf, mccOf } from './confusion.js'
import { type Costs, costOfNothing } from './costs.js'
import type { Fold, Totals } from './fold.js'
import { isAbove, isBelow, ROUNDING } from './rounding.js'
import { FLAG_NOTHING, type Flagged, type Vertex, vertexWithBelow } from './vertex.js'

type Best = `f${number}` | 'youden' | 'mcc' | 'cost' | 'recall' | 'precision' | 'specificity'

export interface ChoiceOptions {
  /**
   * What to optimise: `'f1'` or any other beta, `'youden'`, `'mcc'` or `'cost'`; or, within limits,
   * `'recall'`, `'precision'` or `'specificity'`.
   */
  best?: Best
  /** Limits on the choice: a minimum precision, a maximum FPR and a minimum recall. */
  atPrecision?: number
  atFpr?: number
  atRecall?: number
  /** Flag at most this many rows, or this share. Without `best`, flag as many as that allows. */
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

/** What to optimise. Without `best`, the limits imply it. */
export function aimOf({ best, atRecall, top, topShare }: ChoiceOptions): Best | 'alerts' {
  if (best) return best
  if ((top ?? topShare) !== undefined) return 'alerts'
  return atRecall === undefined ? 'recall' : 'precision'
}

/** The function to maximise, and the size of its terms, which bounds its rounding error. */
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
  drift: number,
): (tp: number, fp: number, mostTp?: number) => boolean {
  const [atPrecision, atRecall] = [choice.atPrecision, choice.atRecall].map(
    (least = 0) => least * (1 - drift),
  )
  const [atFpr, top, topShare] = [
    choice.atFpr ?? 1,
    choice.top ?? Infinity,
    choice.topShare ?? 1,
  ].map((most) => most * (1 + drift))
  if (Object.keys(choice).every((name) => name === 'best')) return () => true
  // Each limit is tested on a quotient, so that 0.3 admits 3 in 10. NaN breaks no limit. With
  // `mostTp`, it tells whether any point with positives from `tp` to `mostTp` could pass.
  return (tp, fp, mostTp = tp) =>
    !isBelow(mostTp / (mostTp + fp), atPrecision) &&
    !isAbove(fp / negative, atFpr) &&
    !isBelow(mostTp / positive, atRecall) &&
    !isAbove(tp + fp, top) &&
    !isAbove((tp + fp) / (positive + negative), topShare)
}

/** Merits that are closer than this are tied. */
function marginOf(
  choice: ChoiceOptions,
  { positive, negative }: Totals,
  scale: number,
  drift: number,
): number {
  const aim = aimOf(choice)
  const weight =
    aim === 'recall' ? positive : aim === 'specificity' ? negative : positive + negative
  return ROUNDING * scale + drift * (scale || weight)
}

/** Rules out stretches of a curve from their two ends, without visiting the points between. */
export function choiceScreen(choice: ChoiceOptions, totals: Totals, costs?: Costs, drift = 0) {
  const [meritAt, scale] = meritOf(choice, totals, costs)
  const isAllowed = limitsOf(choice, totals, drift)
  const margin = 4 * marginOf(choice, totals, scale, drift)
  const gainsByFp = aimOf(choice) === 'alerts'
  return {
    meritAt: ({ tp, fp, tpCost, fpCost }: Flagged) =>
      isAllowed(tp, fp) ? meritAt(tp, fp, tpCost, fpCost) : -Infinity,
    /** Whether a point between the two could reach `merit`, with the best of both ends. */
    mayReach: (above: Flagged, through: Flagged, merit: number) =>
      isAllowed(above.tp, above.fp, through.tp) &&
      meritAt(through.tp, gainsByFp ? through.fp : above.fp, through.tpCost, above.fpCost) >=
        merit - margin,
  }
}

export interface Candidate {
  merit: number
  vertex: Vertex
  /** The highest score in the stretch that this candidate won. */
  highest?: number
}

/**
 * Gives FLAG_NOTHING where that is best, or where no threshold is within the limits. `drift` is the
 * relative rounding error of the points, if they are uncompensated sums.
 */
export function choiceFold(
  choice: ChoiceOptions,
  totals: Totals,
  costs?: Costs,
  drift = 0,
): Fold<Vertex, Candidate> {
  const [meritAt, scale] = meritOf(choice, totals, costs)
  const isAllowed = limitsOf(choice, totals, drift)
  const margin = marginOf(choice, totals, scale, drift)

  function join(upper: Candidate, lower: Candidate): Candidate {
    if (lower.merit > upper.merit + margin) return { ...lower, highest: upper.highest }
    if (upper.vertex.below !== undefined) return upper
    return { ...upper, vertex: { ...upper.vertex, below: lower.highest } }
  }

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
    return {
      merit: bestMerit,
      vertex: vertexWithBelow(points, best),
      highest: points.thresholds[1],
    }
  }

  const nothing = { merit: isAllowed(0, 0) ? meritAt(0, 0, 0, 0) : -Infinity, vertex: FLAG_NOTHING }
  const finish = ({ merit, vertex }: Candidate) =>
    merit > nothing.merit + margin ? { ...vertex, below: vertex.below ?? -Infinity } : FLAG_NOTHING
  return { of: bestIn, join, finish }
}
