// The rule for whether a model clearly fails on some rows: significantly, after correcting for
// multiple tests, and by enough to matter. Groups and weak spots are both judged by it.

import { criticalValue } from './normal.js'
import { classTotal, type Profile, strataIn } from './strata.js'

export type Reason = 'ranking' | 'underScored' | 'overScored'

/** These keys are public. */
export interface Weakness {
  reasons: Reason[]
  /** With `ranking`: the ROC AUC inside the other groups, or on the other rows. */
  othersRocAuc?: number
  /** For `underScored` or `overScored`: the positives' weight, and what the scores predict. */
  observedPositives?: number
  expectedPositives?: number
}

/** `z` is how far beyond chance it is, in standard errors. */
export type Evidence = Weakness & { z: number }

/** With fewer rows of a class than this, ranking is not judged. */
export const FEW_TO_JUDGE = 10
/** Smaller faults than these are not worth acting on, even if they are significant. */
export const MATERIAL_GAP = 0.05
const MATERIAL_ODDS = 1.5
const FALSE_MARK_RATE = 0.05
/** The rows used for comparison must weigh at least this share of the rows that are judged. */
const LEAST_OTHERS = 1 / 4

/**
 * The critical z for `looks` tests, by Bonferroni. Ranking gets half of the false alarm rate, and
 * the other two reasons a quarter each.
 */
export function leastZ(reason: Reason, looks: number): number {
  return criticalValue(1 - FALSE_MARK_RATE / Math.max(1, looks) / (reason === 'ranking' ? 1 : 2))
}

/** For the negatives and the positives: the weight that counts as one independent row. */
export type Units = [negative: number, positive: number]

/** `least` are the whole table's units. They are a floor, since a few rows' weights say little. */
export function unitsOf(profile: Profile, least: Units = [0, 0], designEffect = 1): Units {
  const unitOf = (side: number) =>
    designEffect *
    (Math.max(least[side], profile[profile.length - 3 + side] / classTotal(profile, side) || 0) ||
      1)
  return [unitOf(0), unitOf(1)]
}

/**
 * The z of a sum that exceeds its mean by `excess`, and grows in steps of about `step`. It uses
 * Bennett's bound, since with rare positives the normal approximation overstates the evidence.
 */
export function skewedZ(excess: number, variance: number, step: number): number {
  if (!(excess > 0 && variance > 0)) return 0
  const ratio = (excess * step) / variance
  return Math.sqrt(2 * variance * Math.max(0, (1 + ratio) * Math.log1p(ratio) - ratio)) / step
}

/**
 * Mantel and Haenszel's test of whether class `side` is commoner inside than among other rows with
 * the same scores. A stratum with too few other rows is merged with the next, in which that class
 * is likelier, so the excess can only be understated. The last stratum is left out.
 */
function excessOf(
  inside: Profile,
  others: Profile,
  side: number,
  units: Units,
  leastOthers = LEAST_OTHERS,
) {
  const strata = strataIn(inside)
  let [excess, variance, direct, opposite] = [0, 0, 0, 0]
  let [own, ownRest, other, otherRest] = [0, 0, 0, 0]
  for (let step = 0; step < strata - 1; step++) {
    const at = 2 * (side === 1 ? step : strata - 1 - step)
    own += inside[at + side]
    ownRest += inside[at + 1 - side]
    other += others[at + side]
    otherRest += others[at + 1 - side]
    const size = own + ownRest
    const otherSize = other + otherRest
    if (otherSize < leastOthers * size) continue
    if (size > 0) {
      const rate = (own + other) / (size + otherSize)
      const unit = (1 - rate) * units[side] + rate * units[1 - side]
      excess += own - rate * size
      variance += (unit * rate * (1 - rate) * size * otherSize) / (size + otherSize)
      direct += own - (size * other) / otherSize
      opposite += (1 - rate) * size
    }
    own = ownRest = other = otherRest = 0
  }
  if (!(excess > 0)) return { z: 0, excess: 0 }
  // An excess of one class is a lack of the other. If that is rare, Poisson's bound is tighter.
  const left = Math.max(0, opposite - excess)
  const deviance = 2 * (excess + (left > 0 ? left * Math.log(left / opposite) : 0))
  const ofLack = Math.sqrt(Math.max(0, deviance) / Math.max(units[1 - side], variance / opposite))
  return { z: Math.max(skewedZ(excess, variance, units[side]), ofLack), excess: direct }
}

export const scoringZ = (inside: Profile, others: Profile, units: Units) =>
  Math.max(excessOf(inside, others, 0, units).z, excessOf(inside, others, 1, units).z)

/** Evidence that the rows are under- or over-scored: z above `least`, and enough to matter. */
export function misScoring(
  inside: Profile,
  others: Profile,
  units: Units,
  least: number,
): Evidence | undefined {
  for (const side of [1, 0]) {
    const { z: sureZ, excess } = excessOf(inside, others, side, units)
    if (!(sureZ > least)) continue
    const [own, rest] = [classTotal(inside, side), classTotal(inside, 1 - side)]
    if (own * (rest + excess) < MATERIAL_ODDS * rest * (own - excess) || excess <= 0) continue
    // Wider comparisons may give a larger z where the scores have moved far.
    const z = Math.max(
      sureZ,
      ...[1, 2].map((ratio) => excessOf(inside, others, side, units, ratio).z),
    )
    return side === 1
      ? { z, reasons: ['underScored'], observedPositives: own, expectedPositives: own - excess }
      : { z, reasons: ['overScored'], observedPositives: rest, expectedPositives: rest + excess }
  }
  return undefined
}

/** Combines the reasons, and keeps the larger z. */
export function joinEvidence(ranking?: Evidence, scoring?: Evidence): Evidence | undefined {
  if (!ranking || !scoring) return ranking ?? scoring
  return {
    ...ranking,
    ...scoring,
    z: Math.max(ranking.z, scoring.z),
    reasons: [...ranking.reasons, ...scoring.reasons],
  }
}

export const weaknessOf = ({ z, ...weakness }: Evidence): Weakness => weakness
