// Finds the groups that are clearly worse than the others. A group's ROC AUC is compared with the
// other groups', not the whole table's: that also counts pairs across groups, so every group can
// lie below it.

import { compareNames } from '../../engine/name-order.js'
import { hanleyMcNeilVariance } from '../../metrics/delong.js'
import type { Profile } from '../../metrics/strata.js'
import { profileTotal, withoutProfile } from '../../metrics/strata.js'
import type { Evidence, Units } from '../../metrics/weakness.js'
import { joinEvidence, leastZ, MATERIAL_GAP, misScoring, unitsOf } from '../../metrics/weakness.js'

/** A group with less than this share of the rows is not judged, which bounds how many are held. */
export const LEAST_SHARE_JUDGED = 1e-5
/** Profiles take more memory, so their number, over all problems, is limited too. */
export const PROFILED = { most: 10_000, leastRows: 10 }
/** The most rounds of setting aside the worst group and judging the rest again. */
const MAX_ROUNDS = 10

type Name = string | null

export interface Judged {
  name: Name
  rocAuc: number
  /** DeLong's or the bootstrap's. */
  variance: number
  /** Each class's effective number of rows, after allowing for weights and clusters. */
  positives: number
  negatives: number
}

/** Roughly proportional to 1 over the variance of the group's ROC AUC. */
const sizeOf = ({ positives, negatives }: Judged) =>
  (positives * negatives) / (positives + negatives)

function belowOthers(groups: readonly Judged[], looks: number): Map<Name, Evidence> {
  const least = leastZ('ranking', looks)
  const sumOver = (term: (group: Judged) => number) =>
    groups.reduce((sum, group) => sum + term(group), 0)
  const size = sumOver(sizeOf)
  const area = sumOver((group) => sizeOf(group) * group.rocAuc)
  // DeLong's variance collapses near 0 and 1, so Hanley and McNeil's at the mean is its floor.
  const varianceOf = ({ variance, positives, negatives }: Judged) =>
    Math.max(variance || 0, hanleyMcNeilVariance(area / size, positives, negatives))
  const spread = sumOver((group) => sizeOf(group) ** 2 * varianceOf(group))
  const worse = new Map<Name, Evidence>()
  for (const group of groups.length > 1 ? groups : []) {
    const [own, variance] = [sizeOf(group), varianceOf(group)]
    const others = (area - own * group.rocAuc) / (size - own)
    const gap = others - group.rocAuc
    const z =
      gap / Math.sqrt(variance + Math.max(0, spread - own ** 2 * variance) / (size - own) ** 2)
    if (gap >= MATERIAL_GAP && z > least)
      worse.set(group.name, { reasons: ['ranking'], othersRocAuc: others, z })
  }
  return worse
}

/** A bad group lowers the mean that the rest are set against, so they are judged again without it. */
function rankingWorse(groups: readonly Judged[], looks: number): Map<Name, Evidence> {
  const worse = new Map<Name, Evidence>()
  for (let round = 1; round <= MAX_ROUNDS; round++) {
    const found = belowOthers(
      groups.filter(({ name }) => !worse.has(name)),
      looks,
    )
    if (found.size === 0) break
    for (const [name, evidence] of found) worse.set(name, evidence)
  }
  return worse
}

/** One problem's evidence on one slicing. */
interface Standings {
  judged: Judged[]
  profiles: Map<Name, Profile>
  whole: Profile
  units: Units
  designEffectIn(name: Name): number
  /** How many groups are tested in all slicings, for the correction for multiple tests. */
  looks: number
}

/**
 * Finds groups whose scores are too high or too low. One such group distorts the comparison for the
 * others, so the worst is set aside and the rest are judged again.
 */
function misScored({
  profiles,
  whole,
  units,
  designEffectIn,
  looks,
}: Standings): Map<Name, Evidence> {
  const least = leastZ('underScored', looks)
  const [left, worse] = [new Map(profiles), new Map<Name, Evidence>()]
  const [rest, others] = [whole.slice(), whole.slice()]
  for (let round = 1; round <= MAX_ROUNDS; round++) {
    const found = [...left]
      .flatMap(([name, profile]) => {
        // Two groups each differ from the other, so the larger one is taken as the standard.
        if (left.size <= 2 && profileTotal(profile) > profileTotal(rest) / 2) return []
        withoutProfile(rest, profile, others)
        const evidence = misScoring(
          profile,
          others,
          unitsOf(profile, units, designEffectIn(name)),
          least,
        )
        return evidence ? { name, profile, evidence } : []
      })
      .sort(
        (first, second) =>
          second.evidence.z - first.evidence.z || compareNames(first.name, second.name),
      )
    if (found.length === 0) break
    for (const { name, profile, evidence } of round < MAX_ROUNDS ? found.slice(0, 1) : found) {
      worse.set(name, evidence)
      left.delete(name)
      withoutProfile(rest, profile, rest)
    }
  }
  return worse
}

export function worseGroups(standings: Standings): Map<Name, Evidence> {
  const worse = rankingWorse(standings.judged, standings.looks)
  for (const [name, evidence] of misScored(standings))
    worse.set(name, joinEvidence(worse.get(name), evidence) as Evidence)
  return worse
}
