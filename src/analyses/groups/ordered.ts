// Gives a slicing's groups in order: the few that a page shows, or all of them. To list them all,
// their figures go to a store keyed by size, so that any number of groups fits.

import { type Keys, nameAt } from '../../engine/keys.js'
import { walkByName } from '../../engine/name-order.js'
import type { Engine } from '../../engine/ranges.js'
import type { Rows } from '../../engine/rows.js'
import type { Stored, StoreShape } from '../../engine/store.js'
import { PAUSE, type Pause, type Steps } from '../../engine/work.js'
import { RocsweepError } from '../../errors.js'
import { isPaired } from '../../estimate/design.js'
import { spell } from '../../option-names.js'
import { counted } from '../../text.js'
import type { Conclusion } from '../analysis.js'
import type { GroupReport } from '../report.js'
import { groupReportOf, type Reporting } from './report.js'
import { isOrdered } from './slicing.js'
import { byMerit, type Kept, lastFirst, mostShown } from './summary.js'
import { firstFigure, type GroupTable, KEY, ROWS, type SlicingPlan } from './table.js'
import type { Sliced } from './warnings.js'

/** About how many bytes a group's report takes, besides its name, and what each extra adds. */
const GROUP_BYTES = {
  own: 150,
  keys: 80,
  problem: 720,
  intervals: 2000,
  pair: 400,
  reference: 350,
  drift: 60,
}
const GROUPS_PER_PAUSE = 4096
/** Each small size has a range of its own, since those are the commonest. */
const SIZE_CUTS = new Float64Array(128).map((_, cut) => Math.max(cut + 2, Math.floor(1.2 ** cut)))

export const listStore = (slicing: number) => `list ${slicing}`

export function listShape(plan: SlicingPlan): StoreShape {
  const pairs = isPaired(plan.setup) ? plan.reading.pairs.length : 0
  const riders = firstFigure(plan) + plan.layout.flat().length + pairs
  return { fields: ['keys'], riders, namedBy: 1 + KEY, cuts: SIZE_CUTS, isResult: true }
}

/** Lists sort by descending key, then by name. These keys give name order, with missing last. */
const keysByName = (names: Keys) => names.keys.map((_, group) => +(nameAt(names, group) !== null))

export function listRows({ names, columns }: GroupTable, { slicing }: SlicingPlan): Rows {
  return {
    classes: new Uint8Array(names.keys.length),
    keys: isOrdered(slicing) ? keysByName(names) : columns[ROWS],
    riders: columns,
    texts: names.texts,
  }
}

export function* listOf(
  engine: Engine,
  list: Stored,
  plan: Reporting,
): Generator<GroupReport | Pause> {
  const line = Array.from({ length: list.riders ?? 0 }, () => NaN)
  for (const ordered of walkByName(engine, list)) {
    if (!ordered) {
      yield PAUSE
      continue
    }
    const { riders = [] } = ordered.rows
    for (const row of ordered.order) {
      for (let column = 0; column < line.length; column++) line[column] = riders[column][row]
      yield groupReportOf(line, ordered.names[row], plan)
    }
  }
}

/** The few groups of a slicing that text and HTML show, in order. */
export function shownOf({ plan, summary }: Sliced): GroupReport[] {
  const { slicing, worse } = plan
  const distinct = (kept: Omit<Kept, 'merit'>[]) => [
    ...new Map(kept.map((each) => [each.name, each])).values(),
  ]
  const marked = summary.judged
    .map((kept) => ({
      ...kept,
      merit: Math.max(...worse.map((each) => each.get(kept.name)?.z ?? 0)),
    }))
    .filter(({ merit }) => merit > 0)
    .sort(byMerit)
    .slice(0, mostShown(slicing))
  return distinct([
    ...summary.shown,
    ...summary.largestRanked,
    ...marked,
    ...summary.references.slice(0, 1),
  ])
    .map(({ name, line }) => ({ name, line, merit: line[ROWS] }))
    .sort(isOrdered(slicing) ? (left, right) => lastFirst(right, left) : byMerit)
    .map(({ name, line }) => groupReportOf(line, name, plan))
}

function bytesOf({ plan, summary }: Sliced): number {
  const { own, keys, problem, intervals, pair, reference, drift } = GROUP_BYTES
  const { settings, problems, pairs, classNames } = plan.reading
  const extras =
    (settings.ci ? intervals : 0) +
    (plan.reference ? reference : 0) +
    (settings.referenceBins ? drift : 0)
  const matrix = settings.multiclass ? 8 * classNames.length ** 2 : 0
  return (
    summary.groups *
    (own +
      (plan.slicing.by ? keys : 0) +
      problems.length * (problem + extras) +
      pairs.length * pair +
      matrix)
  )
}

export function* allOf(
  list: Iterable<GroupReport | Pause>,
  all: Sliced[],
  { resultBytes, pause }: Conclusion,
): Steps<GroupReport[]> {
  const count = all.reduce((sum, { summary }) => sum + summary.groups, 0)
  let bytes = all.reduce((sum, sliced) => sum + bytesOf(sliced), 0)
  const groups: GroupReport[] = []
  for (const group of list) {
    if (bytes > resultBytes) {
      const message = `The figures of ${counted(count, 'group')} do not fit in memory as one result. Raise ${spell('memory')}, or use the command line, which writes them to JSON as they come.`
      throw new RocsweepError('LIMIT_EXCEEDED', message, { options: ['memory'] })
    }
    if (group) groups.push(group)
    bytes += 2 * (group?.group?.length ?? 0)
    if (!group || groups.length % GROUPS_PER_PAUSE === 0)
      yield* pause('listing', groups.length / count)
  }
  return groups
}
