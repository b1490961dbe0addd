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

/** With this many strata the scores are continuous, so a large tie among them is no accident. */
const MANY_STRATA = 24
/** A floor on the skew of a row's placement: about that of normal scores with an AUC of 0.8. */
const LEAST_STEP = 0.25

/** ROC AUC, with the scores in each stratum taken as tied. */
function rocAucOf(profile: Profile): number {
  let [pairs, negative, positive] = [0, 0, 0]
  for (let at = 0; at < 2 * strataIn(profile); at += 2) {
    pairs += profile[at + 1] * (negative + profile[at] / 2)
    negative += profile[at]
    positive += profile[at + 1]
  }
  return pairs / negative / positive
}

/** The second and third cumulants of ROC AUC, for samples of `sizes` rows from this profile. */
function cumulantsOf(profile: Profile, rocAuc: number, sizes: number[]): [number, number] {
  const [negative, positive] = [classTotal(profile, 0), classTotal(profile, 1)]
  let [second, third, below, above] = [0, 0, 0, 1]
  for (let at = 0; at < 2 * strataIn(profile); at += 2) {
    const fp = profile[at] / negative
    const tp = profile[at + 1] / positive
    // How far one row of each class would pull the AUC down.
    const ofNegative = (rocAuc - above + tp / 2) / sizes[0]
    const ofPositive = (rocAuc - below - fp / 2) / sizes[1]
    const squares = [
      sizes[0] * fp * ofNegative * ofNegative,
      sizes[1] * tp * ofPositive * ofPositive,
    ]
    second += squares[0] + squares[1]
    third += squares[0] * ofNegative + squares[1] * ofPositive
    below += fp
    above -= tp
  }
  return [second, third]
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
    this.rocAuc = rocAucOf(rest)
    this.expected = new Float64Array(rest.length)
    this.least = { ranking: leastZ('ranking', looks), scoring: leastZ('underScored', looks) }
  }

  evidenceOn(inside: Profile, others: Profile): Evidence | undefined {
    const units = unitsOf(inside, this.wholeUnits, this.designEffect)
    const ranking = this.rankingOn(inside, others, units)
    const isWorse = ranking && ranking.gap >= MATERIAL_GAP && ranking.sureZ > this.least.ranking
    return joinEvidence(
      isWorse
        ? { reasons: ['ranking'], othersRocAuc: ranking.othersRocAuc, z: ranking.z }
        : undefined,
      // Two sets of rows each differ from the other, so the larger one is taken as the standard.
      profileTotal(inside) > profileTotal(this.rest) / 2
        ? undefined
        : misScoring(inside, others, units, this.least.scoring),
    )
  }

  /** How far z² exceeds its threshold, which rises with the number of candidates. */
  strengthOf({ z }: Evidence): number {
    return z ** 2 - this.least.ranking ** 2
  }

  /** The largest design effect with which the evidence would still be beyond chance. */
  toleranceOf({ z }: Evidence): number {
    return this.designEffect * Math.max(1, (z / this.least.scoring) ** 2)
  }

  /**
   * About z times the effect size. By z alone, a slight fault in many rows would outrank a severe
   * one in few.
   */
  severityOf(evidence: Evidence, inside: Profile): number {
    const [negative, positive] = [classTotal(inside, 0), classTotal(inside, 1)]
    const expected = evidence.expectedPositives ?? positive
    const units = unitsOf(inside, this.wholeUnits, this.designEffect)
    const rarer = Math.min(
      Math.max(negative, negative + positive - expected) / units[0],
      Math.max(positive, expected) / units[1],
    )
    return this.strengthOf(evidence) / Math.sqrt(rarer)
  }

  /** How much these rows differ from the others, as a z-score that need not be significant. */
  promiseOf(inside: Profile, others: Profile): number {
    const units = unitsOf(inside, this.wholeUnits, this.designEffect)
    return Math.max(
      scoringZ(inside, others, units),
      this.rankingOn(inside, others, units)?.sureZ ?? 0,
    )
  }

  /**
   * A narrow range of scores has a low AUC even if the model is sound, as in a band of a column
   * that drives the score. So the rows must also rank worse than their scores would if each score
   * had the same positive rate as it does overall.
   */
  private rankingOn(inside: Profile, others: Profile, units: Units) {
    const [negatives, positives] = [
      classTotal(inside, 0) / units[0],
      classTotal(inside, 1) / units[1],
    ]
    if (Math.min(negatives, positives) < FEW_TO_JUDGE) return undefined
    const rocAuc = rocAucOf(inside)
    if (rocAuc >= this.rocAuc) return undefined
    const expected = this.expectedOf(inside)
    const [othersRocAuc, ofScores] = [rocAucOf(others), rocAucOf(expected)]
    const yardstick = this.isFallback(inside) ? othersRocAuc : Math.min(othersRocAuc, ofScores)
    const [second, third] = cumulantsOf(expected, ofScores, [negatives, positives])
    const variance =
      Math.max(second, hanleyMcNeilVariance(yardstick, positives, negatives)) +
      hanleyMcNeilVariance(
        yardstick,
        classTotal(others, 1) / units[1],
        classTotal(others, 0) / units[0],
      )
    const step = Math.max(third / second || 0, LEAST_STEP / Math.min(negatives, positives))
    const [z, sureZ] = [othersRocAuc, yardstick].map((against) =>
      skewedZ(against - rocAuc, variance, step),
    )
    return { gap: yardstick - rocAuc, othersRocAuc, z, sureZ }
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

  /** Whether nearly all the rows share one middling score, as when a model returns a default. */
  private isFallback(inside: Profile): boolean {
    const strata = strataIn(inside)
    const isMiddling = (tie: number) => strata >= MANY_STRATA && tie > 0 && tie < strata - 1
    return this.strata.ties.some(
      (tie) =>
        isMiddling(tie) && inside[2 * tie] + inside[2 * tie + 1] >= 0.99 * profileTotal(inside),
    )
  }
}
