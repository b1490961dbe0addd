// Judges one candidate for a weak spot, from its profile and that of the other rows.

import { hanleyMcNeilVariance } from '../../metrics/delong.js'
import {
  classTotal,
  type Profile,
  profileTotal,
  type Strata,
  strataIn,
} from '../../metrics/strata.js'
import {
  type Evidence,
  FEW_TO_JUDGE,
  joinEvidence,
  leastZ,
  MATERIAL_GAP,
  misScoring,
  scoringZ,
  skewedZ,
  type Units,
  unitsOf,
} from '../../metrics/weakness.js'

/** Scores that make this many strata are continuous, so that a large tie among them is no accident. */
const MANY_STRATA = 24

/** ROC AUC, with each stratum taken as a tie, and the variance of each class's placements. */
function rankingOf(profile: Profile): { rocAuc: number; spreads: [number, number] } {
  const [negative, positive] = [classTotal(profile, 0), classTotal(profile, 1)]
  let [rocAuc, ofNegatives, ofPositives, below, above] = [0, 0, 0, 0, 1]
  for (let at = 0; at < 2 * strataIn(profile); at += 2) {
    const fp = profile[at] / negative
    const tp = profile[at + 1] / positive
    rocAuc += tp * (below + fp / 2)
    ofPositives += tp * (below + fp / 2) ** 2
    ofNegatives += fp * (above - tp / 2) ** 2
    below += fp
    above -= tp
  }
  return { rocAuc, spreads: [ofNegatives - rocAuc ** 2, ofPositives - rocAuc ** 2] }
}

export class Judge {
  private readonly rocAuc: number
  private readonly expected: Profile
  private readonly least: Record<'ranking' | 'scoring', number>

  /** `rest` are the rows that have not been set aside. `looks` counts the candidates. */
  constructor(
    private readonly strata: Strata,
    private readonly rest: Profile,
    private readonly wholeUnits: Units,
    private readonly designEffect: number,
    looks: number,
  ) {
    this.rocAuc = rankingOf(rest).rocAuc
    this.expected = new Float64Array(rest.length)
    this.least = { ranking: leastZ('ranking', looks), scoring: leastZ('underScored', looks) }
  }

  evidenceOn(inside: Profile, others: Profile): Evidence | undefined {
    const units = unitsOf(inside, this.wholeUnits, this.designEffect)
    const ranking = this.rankingOn(inside, others, units)
    const isWorse = ranking && ranking.gap >= MATERIAL_GAP && ranking.z > this.least.ranking
    return joinEvidence(
      isWorse
        ? { reasons: ['ranking'], othersRocAuc: ranking.othersRocAuc, z: ranking.z }
        : undefined,
      misScoring(inside, others, units, this.least.scoring),
    )
  }

  /** What is left of the evidence once the number of candidates is paid for. A pair must gain on a single condition. */
  meritOf({ z }: Evidence): number {
    return z ** 2 - this.least.ranking ** 2
  }

  /** How unlike the others these rows are, whether or not that is enough to matter. */
  promiseOf(inside: Profile, others: Profile): number {
    const units = unitsOf(inside, this.wholeUnits, this.designEffect)
    return Math.max(scoringZ(inside, others, units), this.rankingOn(inside, others, units)?.z ?? 0)
  }

  /**
   * A narrow range of scores ranks badly however sound they are, as in a band of a column that drives the
   * score. So the rows must also rank worse than their own scores would if they meant what they do overall.
   */
  private rankingOn(inside: Profile, others: Profile, units: Units) {
    const [negatives, positives] = [
      classTotal(inside, 0) / units[0],
      classTotal(inside, 1) / units[1],
    ]
    if (Math.min(negatives, positives) < FEW_TO_JUDGE) return undefined
    const { rocAuc } = rankingOf(inside)
    if (rocAuc >= this.rocAuc) return undefined
    const [other, expected] = [rankingOf(others), rankingOf(this.expectedOf(inside))]
    const yardstick = this.isFallback(inside)
      ? other.rocAuc
      : Math.min(other.rocAuc, expected.rocAuc)
    const variance =
      Math.max(
        hanleyMcNeilVariance(yardstick, positives, negatives),
        expected.spreads[0] / negatives + expected.spreads[1] / positives,
      ) +
      hanleyMcNeilVariance(
        yardstick,
        classTotal(others, 1) / units[1],
        classTotal(others, 0) / units[0],
      )
    const gap = yardstick - rocAuc
    return {
      gap,
      othersRocAuc: other.rocAuc,
      z: skewedZ(gap, variance, yardstick / Math.min(negatives, positives)),
    }
  }

  private expectedOf(inside: Profile): Profile {
    const { rest, expected } = this
    for (let at = 0; at < 2 * strataIn(inside); at += 2) {
      const share = (inside[at] + inside[at + 1]) / (rest[at] + rest[at + 1] || Infinity)
      expected[at] = share * rest[at]
      expected[at + 1] = share * rest[at + 1]
    }
    return expected
  }

  /** Whether the rows all have one middling score, as when a model that cannot score them returns a default. */
  private isFallback(inside: Profile): boolean {
    const strata = strataIn(inside)
    const isMiddling = (tie: number) => strata >= MANY_STRATA && tie > 0 && tie < strata - 1
    return this.strata.ties.some(
      (tie) =>
        isMiddling(tie) && inside[2 * tie] + inside[2 * tie + 1] >= 0.99 * profileTotal(inside),
    )
  }
}
