// Each segment's figures, at the threshold of the whole. Rows are partitioned by group, with every
// model's score riding along. Where all groups are wanted, their figures are stored by size.

import type { Sum } from '../backend/backend.js'
import { addAll, joinSums, sumOf, totalOf } from '../backend/sum.js'
import { rangesFor } from '../engine/cuts.js'
import { GroupSweeper } from '../engine/group-sweep.js'
import { walkGroups } from '../engine/groups.js'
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
  type GroupPlan,
  groupReportOf,
  KEY,
  modelColumns,
  NEGATIVE,
  POSITIVE,
  POSITIVES,
  ROWS,
  tableWidth,
  writeFigures,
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

function writeSums(left: ArrayLike<number>, right: ArrayLike<number>, into: Float64Array): void {
  for (let group = 0; group < into.length; group++) into[group] = left[group] + right[group]
}

/** Adds to `largest` the groups that belong in it. With `weights`, only those that have any. */
function addLargest(
  largest: GroupReport[],
  table: Float64Array[],
  names: Keys,
  plan: GroupPlan,
  weights?: Float64Array,
): void {
  const rows = table[ROWS]
  let least = largest[MAX_GROUPS_SHOWN - 1]?.rows ?? 0
  for (let group = 0; group < rows.length; group++) {
    if (rows[group] < least || weights?.[group] === 0) continue
    const name = nameAt(names, group)
    if (rows[group] === least && compareNames(name, largest[MAX_GROUPS_SHOWN - 1].group) > 0)
      continue
    largest.push(groupReportOf(table, group, name, plan))
    largest.sort(bySize).splice(MAX_GROUPS_SHOWN)
    least = largest[MAX_GROUPS_SHOWN - 1]?.rows ?? 0
  }
}

/** Writes each group's weight in the means, which is 0 without both classes. Returns how many have any. */
function writeWeights(positive: Float64Array, negative: Float64Array, into: Float64Array): number {
  let ranked = 0
  for (let group = 0; group < into.length; group++) {
    const isRanked = +(positive[group] > 0) & +(negative[group] > 0)
    into[group] = isRanked * (positive[group] + negative[group])
    ranked += isRanked
  }
  return ranked
}

function writeTerms(weights: Float64Array, figures: Float64Array, into: Float64Array): void {
  for (let group = 0; group < into.length; group++)
    into[group] = weights[group] * figures[group] || 0
}

/** `weights` and `terms` are scratch, with a place for each group. */
function summarise(
  table: Float64Array[],
  names: Keys,
  plan: GroupPlan,
  into: Segments,
  [weights, terms]: Float64Array[],
): void {
  const count = weights.length
  into.groups += count
  into.ranked += writeWeights(table[POSITIVE], table[NEGATIVE], weights)
  addAll(into.sums[0], weights, 0, count)
  for (const model of plan.models.keys()) {
    const [rocAuc, averagePrecision, , ks] = modelColumns(table, model)
    for (const [index, figures] of [rocAuc, averagePrecision, ks].entries()) {
      writeTerms(weights, figures, terms)
      addAll(into.sums[1 + 3 * model + index], terms, 0, count)
    }
  }
  addLargest(into.largest, table, names, plan)
  addLargest(into.largestRanked, table, names, plan, weights)
}

function toolsOf(engine: Engine) {
  const scratch = [reusable(Float64Array), reusable(Float64Array)]
  return { sweeper: new GroupSweeper(engine), columns: [] as typeof scratch, scratch }
}

const grouping: Pass<GroupPlan & { listsAll: boolean }, Segments> = {
  name: 'segments',
  stage: 'grouping',
  *run({ stored, span, plan, workspace }) {
    const { sweeper, columns, scratch } = workspace.shared(toolsOf)
    while (columns.length < tableWidth(plan.models.length)) columns.push(reusable(Float64Array))
    const sums = Array.from({ length: 1 + 3 * plan.models.length }, () => sumOf(0))
    const found: Segments = { groups: 0, ranked: 0, sums, largest: [], largestRanked: [] }
    for (const groups of walkGroups(workspace, stored, span)) {
      yield PAUSE
      if (!groups) continue
      const { count, names, negatives, positives } = groups
      const table = columns.map((take) => take(count))
      table[KEY].set(names.keys)
      table[POSITIVES].set(positives)
      writeSums(negatives, positives, table[ROWS])
      for (const model of plan.models.keys())
        yield* writeFigures(sweeper, groups, table, plan, model)
      summarise(
        table,
        names,
        plan,
        found,
        scratch.map((take) => take(count)),
      )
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
      const message = `The figures of ${counted(count, 'group')} do not fit in memory as one result. Allow more memory, or use the command line, whose --json writes them as they come.`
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
  const [{ costs, zeroDivision, totals }] = plans
  return {
    costs,
    zeroDivision,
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
          { ...(by as Keys[])[0], classes, weights, costs: costsOf(frame, take), riders: scores },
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
