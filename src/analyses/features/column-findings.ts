// Findings about one column, or a pair, that need no labels.

import { readIsoTime } from '../../input/iso-time.js'
import { independenceP } from '../../metrics/association.js'
import { SHIFT_LIMITS, shiftOf } from '../../metrics/psi.js'
import { spell } from '../../option-names.js'
import { counted, grouped, listed, percent, quoted } from '../../text.js'
import { sizeOf } from './collect.js'
import { type Evidence, FALSE_ALARMS } from './evidence.js'
import type { Profile } from './profile.js'
import type { FeatureFinding, NumericFeature } from './report.js'
import { hasUnits, some, spellingFindings } from './spelling-findings.js'

const NEAR_COPY = 0.95
/** With fewer rows, a strong correlation or a column of distinct values is no surprise. */
const MIN_ROWS = 20
/** With fewer, the 99th percentile is little more than the maximum. */
const MIN_TAIL_ROWS = 200
/**
 * Limits in interquartile ranges from the median. The 99th percentile of a normal distribution is
 * at 1.7, and that of an exponential at 3.6.
 */
const TAIL_REACH = { percentile: 5, extreme: 50 }
const DISTINCT_SHARE = 0.95
const MISSING_SHIFT = 0.05
export const ID_NAME =
  /(?:^|[\s_.-])(?:id|ID|Id|uuid|key|index)$|[a-z](?:Id|ID)$|^(?:user|customer|account|patient)$/

const short = (value: number) => grouped(Number(value.toPrecision(4)))

function finding(
  kind: FeatureFinding['kind'],
  columns: string[],
  problem: string,
  remedy: string,
  serious = false,
): FeatureFinding {
  return { kind, serious, columns, problem, remedy }
}

function isConstant({ feature }: Profile): boolean {
  return feature.kind === 'numeric' ? feature.distinct === 1 && !feature.words : feature.levels <= 1
}

function isTime({ feature }: Profile): boolean {
  return (
    feature.kind === 'categorical' &&
    feature.levels > 1 &&
    feature.commonest.every(({ level }) => readIsoTime(level.trim()))
  )
}

/**
 * Amounts can be whole and distinct too, so numbers must also be dense, very long or named as ids.
 */
function isId({ feature, ties }: Profile, rows: number): boolean {
  const present = rows - feature.missing
  const distinct = feature.kind === 'numeric' ? feature.distinct : feature.levels
  if (distinct < MIN_ROWS || (ties && !ties.areWhole)) return false
  if (ID_NAME.test(feature.column)) return true
  if (distinct < DISTINCT_SHARE * present) return false
  if (feature.kind === 'categorical') return true
  const { min, max } = feature.quantiles
  return max - min < 2 * distinct || min >= 1e9
}

function tailOf({ column, quantiles }: NumericFeature, rows: number): FeatureFinding[] {
  const { min, p1, p25, median, p75, p99, max } = quantiles
  const beyond = (reach: number, ...values: number[]) =>
    p75 > p25 && values.some((value) => Math.abs(value - median) > reach * (p75 - p25))
  const isHeavy =
    (rows >= MIN_TAIL_ROWS && beyond(TAIL_REACH.percentile, p1, p99)) ||
    (rows >= MIN_ROWS && beyond(TAIL_REACH.extreme, min, max))
  const problem = `${quoted(column)} has a heavy tail: half of its values lie from ${short(p25)} to ${short(p75)}, but they run from ${short(min)} to ${short(max)}.`
  const remedy =
    'Check that the extremes are no errors or codes for missing. For a linear model, take logarithms or clip them.'
  // Shares and probabilities are bounded, however skewed.
  return isHeavy && (min < 0 || max > 1) ? [finding('heavyTail', [column], problem, remedy)] : []
}

function rareOf({ feature }: Profile, rows: number): FeatureFinding[] {
  if (feature.kind !== 'categorical' || feature.rare.levels === 0) return []
  const { column, rare, rareLevels } = feature
  const problem = `${quoted(column)} has ${counted(rare.levels, 'rare level')}, under 1% of the rows each and ${percent(rare.rows / rows)} in all: ${some(rareLevels.map(quoted), rare.levels)}.`
  const remedy =
    rare.rows > rows / 2
      ? 'Merge them into broader groups, or encode them by frequency.'
      : 'Merge rare levels into one, unless they have enough positives to learn from.'
  return [finding('rareLevels', [column], problem, remedy)]
}

function driftOf({ feature, shift }: Profile, { table, reference, profiles }: Evidence) {
  const { column, drift, missing } = feature
  if (!drift || !reference) return []
  const remedy = 'Check how it is collected, and how the model does on recent rows.'
  const limit = FALSE_ALARMS / profiles.length
  const found: FeatureFinding[] = []
  const size = shift && shift.p < limit && shiftOf(shift)
  if (size === 'moderate' || size === 'large') {
    const problem = `${quoted(column)} has drifted ${size === 'large' ? 'far' : 'somewhat'} from the reference: PSI is ${drift.psi.toFixed(3)}, above the usual limit of ${SHIFT_LIMITS[size]} and more than chance gives.`
    found.push(finding('drift', [column], problem, remedy, size === 'large'))
  }
  const [now, then] = [sizeOf(table.rows), sizeOf(reference.rows)]
  const groups = [
    { positive: missing, negative: now - missing },
    { positive: drift.missingRate * then, negative: (1 - drift.missingRate) * then },
  ]
  const isMaterial = Math.abs(missing / now - drift.missingRate) >= MISSING_SHIFT
  if (isMaterial && independenceP(groups) < limit) {
    const problem = `${quoted(column)} is missing in ${percent(missing / now)} of these rows, and in ${percent(drift.missingRate)} of the reference's.`
    found.push(finding('drift', [column], problem, remedy, true))
  }
  return found
}

export function columnFindings(evidence: Evidence): FeatureFinding[] {
  const { table, reference, profiles, pairs } = evidence
  const rows = sizeOf(table.rows)
  const names = (list: Profile[]) => list.map(({ feature }) => feature.column)
  /** Makes one finding that names all the columns, rather than one for each. */
  const shared = (kind: FeatureFinding['kind'], columns: string[], lead: string, remedy: string) =>
    columns.length > 0 ? [finding(kind, columns, `${lead} ${listed(columns)}.`, remedy)] : []

  const empty = profiles.filter(({ feature }) => feature.missing === rows)
  const constant = profiles.filter((each) => isConstant(each) && !empty.includes(each))
  const times = profiles.filter(isTime)
  const ids = profiles.filter(
    (each) => !times.includes(each) && !hasUnits(each) && isId(each, rows),
  )
  const ordinary = profiles.filter((each) => !times.includes(each) && !ids.includes(each))
  const spelt = profiles.filter(
    ({ feature, census }) => feature.kind === 'categorical' && census.missingWords.size > 0,
  )
  const missingWords = [...new Set(spelt.flatMap(({ census }) => [...census.missingWords]))].sort()
  const { features = [], compoundFeatures = [] } = table.scanned.setup
  const compound = features.filter((_, index) => table.censuses[index].isCompound)

  return [
    ...ordinary.flatMap((profile) => driftOf(profile, evidence)),
    ...profiles
      .filter((each) => !ids.includes(each) || each.feature.kind === 'numeric')
      .flatMap(spellingFindings),
    ...shared(
      'words',
      names(spelt),
      `${listed(missingWords)} ${missingWords.length > 1 ? 'count' : 'counts'} as missing in`,
      `If that is a level, list the words that do mean missing with ${spell('missing')}.`,
    ),
    ...pairs
      .filter((pair) => Math.abs(pair.r) > NEAR_COPY && pair.rows >= MIN_ROWS)
      .map(({ a, b, r }) =>
        finding(
          'nearCopy',
          [a, b],
          `${quoted(a)} and ${quoted(b)} are near copies: their correlation is ${r.toFixed(4)}.`,
          "Keep one. Together they add little, and make a linear model's coefficients unstable.",
        ),
      ),
    ...shared(
      'constant',
      names(empty),
      'No row has a value in',
      'Check the export, or leave such columns out.',
    ),
    ...shared(
      'constant',
      names(constant),
      'The value is constant in',
      'Leave such columns out, unless a missing value there tells something.',
    ),
    ...shared(
      'id',
      names(ids),
      'The values look like ids in',
      `A model can only memorise ids. Leave them out, or give one to ${spell('id')}.`,
    ),
    ...shared(
      'time',
      names(times),
      'The values are dates or times in',
      `Train on the hour, the weekday or an age instead. To see figures over time, use ${spell('by', 'COL:week')}.`,
    ),
    ...ordinary.flatMap((profile) => (hasUnits(profile) ? [] : rareOf(profile, rows))),
    ...ordinary.flatMap(({ feature, census }) =>
      feature.kind === 'numeric' ? tailOf(feature, sizeOf(census.numbers)) : [],
    ),
    ...shared(
      'unchecked',
      reference
        ? names(profiles.filter(({ feature }) => Number.isNaN(feature.drift?.psi ?? NaN)))
        : [],
      'The reference, or this table, lacks the values to measure drift in',
      'Check that the reference has the same columns, with the same kind of values.',
    ),
    ...shared(
      'unchecked',
      [...compoundFeatures, ...compound],
      'Lists and other compound values are not checked, as in',
      'Name an element, such as COL[0], to check it.',
    ),
  ]
}
