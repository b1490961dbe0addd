// Each feature's figures. One that holds more numbers than words is numeric.

import { joinStored } from '../../engine/store.js'
import type { Steps } from '../../engine/work.js'
import { meanAndDeviation } from '../../metrics/moments.js'
import type { Conclusion, Scanned } from '../analysis.js'
import { withoutUndefined } from '../report.js'
import { type Census, type Collected, placeAmong, sizeOf, tagsOf } from './collect.js'
import { type Shift, shiftOfCounts, shiftOfLevels, shiftsOfNumbers } from './drift.js'
import {
  type Counted,
  joinLevels,
  type LevelSummary,
  levelsPass,
  levelsShape,
  MAX_RARE_LISTED,
  RARE_SHARE,
  rowsOf,
  spellingPass,
} from './levels.js'
import { PATTERN_TAG } from './patterns.js'
import type { ByClass, Feature, Level } from './report.js'
import { figuresOfValues, type Ties, valueStore } from './values.js'

const MAX_COMMONEST = 20

export interface Table extends Collected {
  scanned: Scanned
  hasClasses: boolean
}

/** A feature's figures, with what its findings need besides. */
export interface Profile {
  /** Its place among the features. */
  index: number
  feature: Feature
  census: Census
  missing: ByClass
  levels: LevelSummary
  ties?: Ties
  shift?: Shift
}

const isNumeric = ({ numbers, words }: Census) => sizeOf(numbers) > sizeOf(words)
const presentIn = ({ numbers, words }: Census) => sizeOf(numbers) + sizeOf(words)

function columnsOf({ scanned, censuses }: Table, reference?: Table) {
  const tags = tagsOf(scanned.setup)
  return (scanned.setup.features ?? []).flatMap((name, index) => {
    if (censuses[index].isCompound) return []
    const place = placeAmong(reference?.scanned.setup.features, name)
    const earlier =
      reference && place >= 0
        ? { census: reference.censuses[place], stored: reference.scanned.stores[valueStore(place)] }
        : undefined
    const stored = scanned.stores[valueStore(index)]
    return { name, index, tag: tags[index], census: censuses[index], stored, earlier }
  })
}

type ProfiledColumn = ReturnType<typeof columnsOf>[number]

/** Counts all levels, and returns a function that gives the summary for a tag. */
function* countLevels(
  { run }: Conclusion,
  columns: ProfiledColumn[],
  table: Table,
  reference?: Table,
) {
  const inputs = columns
    .filter(({ census }) => !isNumeric(census))
    .flatMap(({ tag, stored, earlier }) => [
      { stored, plan: { tag } },
      ...(earlier ? [{ stored: earlier.stored, plan: { tag, isReference: true } }] : []),
    ])
  const spelt = yield* run(spellingPass, {
    inputs,
    shapes: { levels: levelsShape(table.scanned.stores.levels.cuts) },
  })
  const stored = joinStored(
    [spelt, table.scanned, reference?.scanned].flatMap((each) => each?.stores.levels ?? []),
  )
  const plan = { rows: sizeOf(table.rows), hasReference: !!reference }
  const { summaries } = yield* run(levelsPass, { inputs: [{ stored, plan }] })
  return (tag: number) => joinLevels(summaries[0].flatMap((span) => span.get(tag) ?? []))
}

function* shiftsOf(
  conclusion: Conclusion,
  numeric: ProfiledColumn[],
): Steps<Map<ProfiledColumn, Shift>> {
  const pairs = numeric.flatMap((column) => {
    const { stored, census, earlier } = column
    if (!earlier || sizeOf(earlier.census.numbers) === 0) return []
    const isNarrow = !!(census.isFloat32 || earlier.census.isFloat32)
    return { column, now: stored, earlier: earlier.stored, isNarrow }
  })
  const shifts = yield* shiftsOfNumbers(conclusion, pairs)
  return new Map(pairs.map(({ column }, pair) => [column, shifts[pair]]))
}

/** A flag may be written as 0 and 1 in one table, and as false and true in the other. */
function shiftOfFlags({ census, earlier }: ProfiledColumn): Shift | undefined {
  const isFlag = (each: Census) =>
    presentIn(each) > 0 && each.flags[0] + each.flags[1] === presentIn(each)
  if (!earlier || !isFlag(census) || !isFlag(earlier.census)) return undefined
  const [then, now] = [earlier.census, census].map((each) => each.flags[1] / presentIn(each))
  return { ...shiftOfCounts(earlier.census.flags, census.flags), ks: Math.abs(now - then) }
}

export function* profilesOf(conclusion: Conclusion, table: Table, reference?: Table) {
  const { rows, hasClasses, moments } = table
  const columns = columnsOf(table, reference)
  const numeric = columns.filter(({ census }) => isNumeric(census))
  const swept = yield* figuresOfValues(
    conclusion,
    numeric.map(({ stored }) => stored),
  )
  const shifts = yield* shiftsOf(conclusion, numeric)
  const levelsAt = yield* countLevels(conclusion, columns, table, reference)

  const levelOf = (counted: Counted): Level => ({
    level: counted.level,
    rows: rowsOf(counted),
    ...(hasClasses && { positiveRate: counted.positive / rowsOf(counted) }),
  })

  function ofNumbers(column: ProfiledColumn, commonest: Level[]) {
    const { ties, rocAuc, ...spread } = swept[numeric.indexOf(column)]
    const words = sizeOf(column.census.words)
    const figures = {
      kind: 'numeric' as const,
      distinct: ties.distinct,
      ...meanAndDeviation(moments, column.index),
      ...spread,
      rocAuc: hasClasses ? rocAuc : undefined,
      words: words > 0 ? { rows: words, commonest } : undefined,
    }
    return { figures, ties, shift: shifts.get(column) }
  }

  function ofLevels(
    { census, earlier }: ProfiledColumn,
    commonest: Level[],
    summary: LevelSummary,
  ) {
    const rareLevels = summary.commonest
      .filter((counted) => rowsOf(counted) / sizeOf(rows) < RARE_SHARE)
      .slice(0, MAX_RARE_LISTED)
      .map(({ level }) => level)
    const { levels, rare } = summary
    const [now, then] = [presentIn(census), earlier ? presentIn(earlier.census) : 0]
    return {
      figures: { kind: 'categorical' as const, levels, commonest, rareLevels, rare },
      shift: now > 0 && then > 0 ? shiftOfLevels(summary, now, then) : undefined,
    }
  }

  const profiles: Profile[] = []
  for (const column of columns) {
    const { name, index, tag, census, earlier } = column
    const levels = levelsAt(tag)
    const commonest = levels.commonest.slice(0, MAX_COMMONEST).map(levelOf)
    const { figures, ...details } = (isNumeric(census) ? ofNumbers : ofLevels)(
      column,
      commonest,
      levels,
    )
    details.shift = shiftOfFlags(column) ?? details.shift
    const lacking = (side: keyof ByClass) => rows[side] - census.numbers[side] - census.words[side]
    const missing = { positive: lacking('positive'), negative: lacking('negative') }
    const feature = withoutUndefined({
      column: name,
      ...{ kind: figures.kind },
      missing: sizeOf(missing),
      missingRate: hasClasses
        ? { positive: missing.positive / rows.positive, negative: missing.negative / rows.negative }
        : undefined,
      ...figures,
      drift:
        reference &&
        earlier &&
        withoutUndefined({
          psi: details.shift?.psi ?? NaN,
          psiByChance: details.shift?.psiByChance ?? NaN,
          ks: figures.kind === 'numeric' ? (details.shift?.ks ?? NaN) : undefined,
          missingRate:
            (sizeOf(reference.rows) - presentIn(earlier.census)) / sizeOf(reference.rows),
        }),
    })
    profiles.push({ index, feature, census, missing, levels, ...details })
    yield* conclusion.pause('grouping', profiles.length / columns.length)
  }
  return { profiles, patterns: levelsAt(PATTERN_TAG) }
}
