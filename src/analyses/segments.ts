// Each segment's figures, at the threshold of the whole. Rows are partitioned by group, with every
// model's score riding along. Where all groups are wanted, their figures are stored by size.

import type { Sum } from '../backend/backend.js'
import { addTo, joinSums, sumOf, totalOf } from '../backend/sum.js'
import { rangesFor } from '../engine/cuts.js'
import { GroupSweeper } from '../engine/group-sweep.js'
import { type Groups, walkGroups } from '../engine/groups.js'
import { type Keys, keyCuts, nameAt } from '../engine/keys.js'
import { compareNames, walkByName } from '../engine/name-order.js'
import type { Pass } from '../engine/pass.js'
import type { Engine } from '../engine/ranges.js'
import { reusable } from '../engine/rows.js'
import type { Stored, StoreShape } from '../engine/store.js'
import { PAUSE, type Pause, type Steps } from '../engine/work.js'
import { RocsweepError } from '../errors.js'
import { hasBothClasses } from '../metrics/fold.js'
import { cutoffOf } from '../metrics/vertex.js'
import { counted } from '../text.js'
import type { Analysis, Conclusion } from './analysis.js'
import { costsOf, fieldsFor } from './frame.js'
import {
  FigureWriter,
  type GroupPlan,
  groupReportOf,
  KEY,
  modelColumns,
  NEGATIVE,
  POSITIVE,
  POSITIVES,
  ROWS,
  tableWidth,
} from './group-table.js'
import { type GroupReport, MAX_GROUPS_SHOWN } from './report.js'

/** About what a group takes as objects, besides its name, and what each model adds. */
const GROUP_BYTES = { own: 150, model: 450 }
const GROUPS_PER_PAUSE = 4096
/** Each small size has a range of its own, since those are the commonest. */
const SIZE_CUTS = new Float64Array(128).map((_, cut) => Math.max(cut + 2, Math.floor(1.2 ** cut)))

interface Segments {
  groups: number
  ranked: number
  /** The ranked groups' weight and, for each model, their weighted ROC AUC, average precision and KS. */
  sums: Sum[]
  /** The largest groups, and the largest that have both classes. */
  largest: GroupReport[]
  largestRanked: GroupReport[]
}

function bySize(left: GroupReport, right: GroupReport): number {
  return right.rows - left.rows || compareNames(left.group, right.group)
}

const largestOf = (groups: GroupReport[]) => groups.sort(bySize).slice(0, MAX_GROUPS_SHOWN)

function joinSegments(left: Segments, right: Segments): Segments {
  return {
    groups: left.groups + right.groups,
    ranked: left.ranked + right.ranked,
    sums: left.sums.map((sum, index) => joinSums(sum, right.sums[index])),
    largest: largestOf([...left.largest, ...right.largest]),
    largestRanked: largestOf([...left.largestRanked, ...right.largestRanked]),
  }
}

function offer(
  largest: GroupReport[],
  table: Float64Array[],
  group: number,
  names: Keys,
  plan: GroupPlan,
): void {
  const last = largest[MAX_GROUPS_SHOWN - 1]
  const rows = table[ROWS][group]
  if (last && rows < last.rows) return
  const name = nameAt(names, group)
  if (last && rows === last.rows && compareNames(name, last.group) > 0) return
  largest.push(groupReportOf(table, group, name, plan))
  largest.sort(bySize).length = Math.min(largest.length, MAX_GROUPS_SHOWN)
}

function summarise(
  table: Float64Array[],
  { count, names }: Groups,
  plan: GroupPlan,
  into: Segments,
): void {
  const averaged = plan.models.flatMap((_, model) => {
    const [rocAuc, averagePrecision, , ks] = modelColumns(table, model)
    return [rocAuc, averagePrecision, ks]
  })
  const [positive, negative] = [table[POSITIVE], table[NEGATIVE]]
  into.groups += count
  for (let group = 0; group < count; group++) {
    offer(into.largest, table, group, names, plan)
    if (positive[group] === 0 || negative[group] === 0) continue
    offer(into.largestRanked, table, group, names, plan)
    const weight = positive[group] + negative[group]
    into.ranked++
    addTo(into.sums[0], weight)
    for (let index = 0; index < averaged.length; index++)
      addTo(into.sums[index + 1], weight * averaged[index][group])
  }
}

const grouping: Pass<GroupPlan & { listsAll: boolean }, Segments> = {
  name: 'segments',
  stage: 'grouping',
  *run({ stored, span, plan, workspace }) {
    const sweeper = new GroupSweeper(workspace.engine)
    const columns = Array.from({ length: tableWidth(plan.models.length) }, () =>
      reusable(Float64Array),
    )
    const sums = Array.from({ length: 1 + 3 * plan.models.length }, () => sumOf(0))
    const found: Segments = { groups: 0, ranked: 0, sums, largest: [], largestRanked: [] }
    for (const groups of walkGroups(workspace.engine, stored, span)) {
      yield PAUSE
      if (!groups) continue
      const { count, names, negatives, positives } = groups
      const table = columns.map((take) => take(count))
      table[KEY].set(names.keys)
      table[POSITIVES].set(positives)
      for (let group = 0; group < count; group++)
        table[ROWS][group] = negatives[group] + positives[group]
      for (const model of plan.models.keys())
        yield* sweeper.sweep(groups, model, new FigureWriter(table, plan, model))
      summarise(table, groups, plan, found)
      if (!plan.listsAll) continue
      workspace.add('list', {
        classes: new Uint8Array(count),
        keys: table[ROWS],
        riders: table,
        texts: names.texts,
      })
    }
    return found
  },
}

/** Every group, largest first. */
function* listOf(engine: Engine, list: Stored, plan: GroupPlan): Generator<GroupReport | Pause> {
  for (const ordered of walkByName(engine, list)) {
    if (!ordered) yield PAUSE
    else
      for (const row of ordered.order)
        yield groupReportOf(ordered.rows.riders ?? [], row, ordered.names[row], plan)
  }
}

function* allOf(
  list: Iterable<GroupReport | Pause>,
  count: number,
  { report, resultBytes, pause }: Conclusion,
): Steps<GroupReport[]> {
  let bytes = count * (GROUP_BYTES.own + GROUP_BYTES.model * report.models.length)
  const groups: GroupReport[] = []
  for (const group of list) {
    if (bytes > resultBytes) {
      const message = `The figures of ${counted(count, 'group')} do not fit in memory as one result. Raise the memory option, or use the command line, whose --json writes them as they come.`
      throw new RocsweepError('LIMIT_EXCEEDED', message, { options: ['memory'] })
    }
    if (group) groups.push(group)
    bytes += 2 * (group?.group?.length ?? 0)
    if (!group || groups.length % GROUPS_PER_PAUSE === 0)
      yield* pause('listing', groups.length / count)
  }
  return groups
}

function planOf({ study: { models, plans } }: Conclusion): GroupPlan {
  const [{ costs, zeroDivision, sampled, totals }] = plans
  return {
    costs,
    zeroDivision,
    weighted: sampled.weighted,
    negativeScale: totals.negativeScale,
    models: models.map(({ score, flagged }, model) => ({
      score,
      threshold: flagged?.threshold,
      cutoff: cutoffOf(flagged?.threshold ?? NaN, plans[model].isFloat32),
    })),
  }
}

export const segments: Analysis = {
  isWanted: ({ settings }) => !!settings.by,
  passes: [grouping],

  scanStores({ settings, scores, rows }) {
    const fields = fieldsFor(settings)
    return {
      groups: { fields, riders: scores, cuts: keyCuts(rangesFor(rows, fields.length + scores)) },
    }
  },

  collect(_, workspace) {
    const take = reusable(Float64Array)
    return {
      add(frame) {
        const { by, classes, weights, scores, isAll } = frame
        workspace.add(
          'groups',
          { ...(by as Keys), classes, weights, costs: costsOf(frame, take), riders: scores },
          isAll,
        )
      },
    }
  },

  *conclude(conclusion) {
    const { study, settings, engine, report, warn, run } = conclusion
    const plan = planOf(conclusion)
    const { groups: wanted = 'all' } = settings
    const listsAll = wanted !== 'largest'
    const list: StoreShape = {
      fields: ['keys'],
      riders: tableWidth(plan.models.length),
      namedBy: 1 + KEY,
      cuts: SIZE_CUTS,
    }
    const outcome = yield* run(grouping, {
      inputs: [{ stored: study.stores.groups, plan: { ...plan, listsAll } }],
      shapes: listsAll ? { list } : {},
    })
    const { groups, ranked, sums, largest, largestRanked } =
      outcome.summaries[0].reduce(joinSegments)
    const shown = new Map([...largest, ...largestRanked].map((each) => [each.group, each]))
    const listed = () => listOf(engine, outcome.stores.list, plan)
    report.groups =
      wanted === 'all'
        ? yield* allOf(listed(), groups, conclusion)
        : [...shown.values()].sort(bySize)
    if (wanted === 'listed') {
      conclusion.listGroups(function* () {
        for (const group of listed()) if (group) yield group
      })
    }

    const [weight, ...totals] = sums.map(totalOf)
    const skipped = groups - ranked
    for (const [index, model] of report.models.entries()) {
      const [rocAuc, averagePrecision, ks] = totals.slice(3 * index).map((total) => total / weight)
      model.acrossGroups = { groups: ranked, skipped, rocAuc, averagePrecision, ks }
      warn(
        skipped > 0 &&
          `The mean over groups skips ${counted(skipped, 'group')} without both classes.`,
        index,
      )
    }
    warn(
      groups === 1 &&
        largest[0].group === null &&
        'No row has a group, so all are in the same one. Check the column of groups.',
    )
    warn(
      ranked === 0 &&
        hasBothClasses(study.plans[0].sampled) &&
        'No group has both classes, so none can be ranked. Check that the column holds groups, and not ids or scores.',
    )
  },
}
