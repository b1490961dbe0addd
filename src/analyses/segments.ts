// Each segment's figures, at the threshold of the whole. For each slicing, rows are partitioned by
// group, with every model's score riding along. Where all groups are wanted, their figures are
// stored in the order in which they are listed.

import type { Field } from '../backend/backend.js'
import { rangesFor } from '../engine/cuts.js'
import { GroupSweeper } from '../engine/group-sweep.js'
import { walkGroups } from '../engine/groups.js'
import { type Keys, keyCuts, nameAt } from '../engine/keys.js'
import { walkByName } from '../engine/name-order.js'
import type { Pass } from '../engine/pass.js'
import type { Engine } from '../engine/ranges.js'
import { type Rows, reusable } from '../engine/rows.js'
import type { Stored, StoreShape } from '../engine/store.js'
import { PAUSE, type Pause, type Steps } from '../engine/work.js'
import { RocsweepError } from '../errors.js'
import { cutoffOf } from '../metrics/vertex.js'
import type { Settings } from '../options/settings.js'
import { DEFAULT_LEVEL } from '../options/types.js'
import { counted, listed, quoted } from '../text.js'
import type { Analysis, Conclusion, Setup } from './analysis.js'
import { costsOf, type Frame, fieldsFor } from './frame.js'
import { groupReportOf, type Reporting } from './group-report.js'
import { LABELLED, writeRowFigures } from './group-rows.js'
import { FEW_TO_JUDGE, type Judged, LEAST_SHARE_JUDGED, worseGroups } from './group-standing.js'
import {
  acrossGroupsOf,
  byMerit,
  emptySummary,
  joinSummaries,
  type Kept,
  lastFirst,
  mostShown,
  type SlicingPlan,
  type Summary,
  summarise,
} from './group-summary.js'
import {
  type GroupPlan,
  KEY,
  POSITIVES,
  ROC_AUC,
  ROWS,
  tableWidth,
  usedColumns,
  VARIANCE,
  writeFigures,
} from './group-table.js'
import { type Sliced, shownName, warnOfGroups } from './group-warnings.js'
import type { GroupReport } from './report.js'
import { isOrdered, PLAIN_SLICING, type Slicing } from './slicing.js'

/** About what a group takes as objects, besides its name, and what each model and its extras add. */
const GROUP_BYTES = { own: 150, keys: 80, model: 480, intervals: 2000, reference: 350, drift: 60 }
const GROUPS_PER_PAUSE = 4096
const EXAMPLES_PER_SLICING = 8
/** Each small size has a range of its own, since those are the commonest. */
const SIZE_CUTS = new Float64Array(128).map((_, cut) => Math.max(cut + 2, Math.floor(1.2 ** cut)))

export const rowStore = (slicing: number) => `groups ${slicing}`
const listStore = (slicing: number) => `list ${slicing}`
const slicingsOf = ({ slicings = [PLAIN_SLICING] }: Setup) => slicings

function toolsOf(engine: Engine) {
  const scratch = [reusable(Float64Array), reusable(Float64Array)]
  return { sweeper: new GroupSweeper(engine), columns: [] as typeof scratch, scratch }
}

/** A list descends by key, and then goes by name. These keys leave it to the names, with the missing one last. */
const keysByName = (names: Keys) => names.keys.map((_, group) => +(nameAt(names, group) !== null))

/** `list` names the store for every group's figures, if they are wanted. */
const grouping: Pass<SlicingPlan & { list?: string }, Summary> = {
  name: 'segments',
  stage: 'grouping',
  *run({ stored, span, plan, workspace }) {
    const { sweeper, columns, scratch } = workspace.shared(toolsOf)
    while (columns.length < tableWidth(plan.models.length)) columns.push(reusable(Float64Array))
    const used = usedColumns(plan)
    const summary = emptySummary(plan)
    for (const groups of walkGroups(workspace, stored, span)) {
      yield PAUSE
      if (!groups) continue
      const { count, names, positives } = groups
      const table = columns.map((take) => take(count))
      table[KEY].set(names.keys)
      table[POSITIVES].set(positives)
      yield* writeRowFigures(groups, table, plan)
      for (const model of plan.hasLabels ? plan.models.keys() : [])
        yield* writeFigures(sweeper, groups, table, plan, model)
      summarise(
        table,
        names,
        plan,
        summary,
        scratch.map((take) => take(count)),
      )
      if (!plan.list) continue
      workspace.add(plan.list, {
        classes: new Uint8Array(count),
        keys: isOrdered(plan.slicing) ? keysByName(names) : table[ROWS],
        riders: used.map((column) => table[column]),
        texts: names.texts,
      })
    }
    return summary
  },
}

/** Every group of one slicing, in order. */
function* listOf(engine: Engine, list: Stored, plan: Reporting): Generator<GroupReport | Pause> {
  const used = usedColumns(plan)
  const line = Array.from({ length: tableWidth(plan.models.length) }, () => 0)
  for (const ordered of walkByName(engine, list)) {
    if (!ordered) {
      yield PAUSE
      continue
    }
    const { riders = [] } = ordered.rows
    for (const row of ordered.order) {
      for (let rider = 0; rider < used.length; rider++) line[used[rider]] = riders[rider][row]
      yield groupReportOf(line, ordered.names[row], plan)
    }
  }
}

/** The few groups of a slicing that text and HTML show, in order. */
function shownOf({ plan, summary }: Sliced): GroupReport[] {
  const { slicing, worse, reference } = plan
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
    ...(reference ? [reference] : []),
  ])
    .map(({ name, line }) => ({ name, line, merit: line[ROWS] }))
    .sort(isOrdered(slicing) ? (left, right) => lastFirst(right, left) : byMerit)
    .map(({ name, line }) => groupReportOf(line, name, plan))
}

function bytesOf({ plan, summary }: Sliced): number {
  const { own, keys, model, intervals, reference, drift } = GROUP_BYTES
  const extras =
    (plan.isFull ? intervals : 0) +
    (plan.reference ? reference : 0) +
    (plan.models[0].bins ? drift : 0)
  return (
    summary.groups * (own + (plan.slicing.by ? keys : 0) + plan.models.length * (model + extras))
  )
}

function* allOf(
  list: Iterable<GroupReport | Pause>,
  all: Sliced[],
  { resultBytes, pause }: Conclusion,
): Steps<GroupReport[]> {
  const count = all.reduce((sum, { summary }) => sum + summary.groups, 0)
  let bytes = all.reduce((sum, sliced) => sum + bytesOf(sliced), 0)
  const groups: GroupReport[] = []
  for (const group of list) {
    if (bytes > resultBytes) {
      const message = `The figures of ${counted(count, 'group')} do not fit in memory as one result. Allow more memory, or use the command line, which writes them to JSON as they come.`
      throw new RocsweepError('LIMIT_EXCEEDED', message, { options: ['memory'] })
    }
    if (group) groups.push(group)
    bytes += 2 * (group?.group?.length ?? 0)
    if (!group || groups.length % GROUPS_PER_PAUSE === 0)
      yield* pause('listing', groups.length / count)
  }
  return groups
}

/** DeLong's variance and Wilson's interval hold only for independent rows of equal weight. */
const hasVariance = ({ weight, cluster }: Settings) => !weight && !cluster

function judgedOf({ judged }: Summary, model: number): Judged[] {
  return judged.map(({ name, line }) => ({
    name,
    rocAuc: line[tableWidth(model) + ROC_AUC],
    variance: line[tableWidth(model) + VARIANCE],
    positives: line[POSITIVES],
    negatives: line[ROWS] - line[POSITIVES],
  }))
}

function planOf({ study: { models, plans, table }, settings }: Conclusion): GroupPlan {
  const [{ costs, zeroDivision, beta, totals }] = plans
  const isEachTested = settings.ci || settings.referenceGroup !== undefined
  return {
    costs,
    zeroDivision,
    beta,
    negativeScale: totals.negativeScale,
    hasLabels: !settings.hasNoLabels,
    isJoined: !!settings.isJoined,
    hasRowCosts: fieldsFor(settings).includes('costs'),
    leastForVariance: hasVariance(settings) ? (isEachTested ? 2 : FEW_TO_JUDGE) : Infinity,
    leastJudged: LEAST_SHARE_JUDGED * table.rows,
    models: models.map(({ score, flagged, isReversed, rocAuc, averagePrecision, ks }, model) => ({
      score,
      whole: { rocAuc, averagePrecision, ks },
      threshold: flagged && (isReversed ? 0 - flagged.threshold : flagged.threshold),
      cutoff: cutoffOf(flagged?.threshold ?? NaN, plans[model].floatWidth),
      bins: settings.referenceBins?.[model],
      isReversed,
    })),
  }
}

/** For each slicing, the group that `wanted` names in it, if any. */
function referencesOf(
  wanted: string,
  slicings: Slicing[],
  summaries: Summary[],
): (Kept | undefined)[] {
  function fail(problem: string): never {
    throw new RocsweepError('INVALID_OPTION', `The reference group ${quoted(wanted)} ${problem}`, {
      options: ['referenceGroup'],
    })
  }
  const found = summaries.map(({ references: [best, next] }, index) => {
    if (next && next.merit === best.merit) {
      const names = [best, next].map(({ name }) => shownName(slicings[index], name))
      fail(
        `could be either of ${listed(names)}. Join its keys with a character that they do not hold: a comma or +.`,
      )
    }
    return best
  })
  if (found.some(Boolean)) return found
  const examples = summaries.flatMap(({ shown }, index) =>
    shown.slice(0, EXAMPLES_PER_SLICING).map(({ name }) => shownName(slicings[index], name)),
  )
  return fail(`matches no group. Name one, such as ${listed(examples)}.`)
}

/** With a join, rows always have weights, since those without labels get 0. */
function storedFields(settings: Settings): Field[] {
  return fieldsFor(settings.isJoined ? { ...settings, weight: true } : settings)
}

export const segments: Analysis = {
  isWanted: ({ settings }) => !!settings.by && !settings.multiclass,
  passes: [grouping],

  scanStores(setup) {
    const { settings, scores, rows } = setup
    const fields = storedFields(settings)
    const riders = scores + (settings.isJoined ? 1 : 0)
    const shape = { fields, riders, cuts: keyCuts(rangesFor(rows, fields.length + riders)) }
    return Object.fromEntries(slicingsOf(setup).map((_, index) => [rowStore(index), shape]))
  },

  collect({ settings }, workspace) {
    const [takeCosts, takeWeights, takeMarks] = [0, 1, 2].map(() => reusable(Float64Array))
    const hasCosts = fieldsFor(settings).includes('costs')
    function store(
      { by = [], classes, isAll }: Frame,
      columns: Pick<Rows, 'weights' | 'costs' | 'riders'>,
    ): void {
      for (const [index, names] of by.entries())
        workspace.add(
          rowStore(index),
          { ...names, classes, ...columns },
          isAll && !settings.isJoined,
        )
    }
    return {
      add(frame) {
        const {
          weights,
          scores,
          classes: { length },
        } = frame
        const costs = costsOf(frame, takeCosts)
        if (!settings.isJoined) return store(frame, { weights, costs, riders: scores })
        const riders = [...scores, takeMarks(length).fill(LABELLED)]
        store(frame, { weights: weights ?? takeWeights(length).fill(1), costs, riders })
      },
      addUnlabelled(frame) {
        const {
          weights,
          scores,
          classes: { length },
        } = frame
        const zeros = takeWeights(length).fill(0)
        const riders = [...scores, weights ?? takeMarks(length).fill(1)]
        store(frame, { weights: zeros, costs: hasCosts ? zeros : undefined, riders })
      },
    }
  },

  *conclude(conclusion) {
    const { study, settings, engine, report, run } = conclusion
    const { groups: wanted = 'all', ci, level = DEFAULT_LEVEL, referenceGroup } = settings
    const plan = planOf(conclusion)
    if (referenceGroup !== undefined && !plan.hasLabels) {
      const message =
        'Groups are compared with a reference group by their labels, and these rows have none. Give labels, or name no reference group.'
      throw new RocsweepError('INVALID_OPTION', message, { options: ['referenceGroup'] })
    }
    const slicings = slicingsOf(study.table.setup)
    const lists = wanted === 'largest' ? [] : slicings.map((_, index) => listStore(index))
    const list: StoreShape = {
      fields: ['keys'],
      riders: usedColumns(plan).length,
      namedBy: 1 + KEY,
      cuts: SIZE_CUTS,
      isResult: true,
    }
    const outcome = yield* run(grouping, {
      inputs: slicings.map((slicing, index) => ({
        stored: study.stores[rowStore(index)],
        plan: {
          ...plan,
          slicing,
          referenceGroup,
          list: lists[index],
          segmentBins: settings.segmentBins?.[index],
        },
      })),
      shapes: Object.fromEntries(lists.map((name) => [name, list])),
    })
    const summaries = outcome.summaries.map((spans, index) =>
      spans.reduce((left, right) => joinSummaries(left, right, slicings[index])),
    )
    const references =
      referenceGroup === undefined ? [] : referencesOf(referenceGroup, slicings, summaries)
    const shared = {
      ...plan,
      level,
      isFull: !!ci,
      hasIntervals: !!ci && hasVariance(settings),
    }
    const looks = summaries.reduce((sum, { judged }) => sum + judged.length, 0)
    const all = summaries.map(
      (summary, index): Sliced => ({
        plan: {
          ...shared,
          slicing: slicings[index],
          reference: references[index],
          worse: plan.models.map((_, model) => worseGroups(judgedOf(summary, model), looks)),
        },
        summary,
      }),
    )

    function* everyGroup(): Generator<GroupReport | Pause> {
      for (const [index, name] of lists.entries())
        yield* listOf(engine, outcome.stores[name], all[index].plan)
    }
    if (slicings[0].by)
      report.slicings = slicings.map(({ by }, index) => ({ by, groups: summaries[index].groups }))
    report.groups =
      wanted === 'all' ? yield* allOf(everyGroup(), all, conclusion) : all.flatMap(shownOf)
    if (wanted === 'listed') {
      conclusion.listGroups(function* () {
        for (const group of everyGroup()) if (group) yield group
      })
    }
    for (const [index, model] of plan.hasLabels ? report.models.entries() : [])
      model.acrossGroups = acrossGroupsOf(summaries[0], index)
    warnOfGroups(conclusion, all)
  },
}
