// Each group's figures, at the thresholds of the whole table. The groups that were listed before the
// scan are swept with it, and the others from a store of their own. Both give the same table.

import { inBatches, walkGroups } from '../../engine/groups.js'
import type { Pass } from '../../engine/pass.js'
import { gather, indicesWhere, pickRows } from '../../engine/rows.js'
import { joinStored } from '../../engine/store.js'
import { PAUSE, type Pause, type Steps } from '../../engine/work.js'
import { Workspace } from '../../engine/workspace.js'
import { RocsweepError } from '../../errors.js'
import { isResampled, isTask } from '../../estimate/design.js'
import { type Asked, type Estimates, estimate, layoutOf } from '../../estimate/estimate.js'
import type { Frame } from '../../estimate/frame.js'
import { sum } from '../../estimate/means.js'
import type { ModelPlan } from '../../metrics/model.js'
import { listed as listedNames, quoted } from '../../text.js'
import type { Analysis, Conclusion, Setup } from '../analysis.js'
import type { GroupReport } from '../report.js'
import { designOf, readingOf, sampleOf } from '../sample.js'
import { countColumns, countRows, emptyCounts, type GroupCounts, joinCounts } from './counts.js'
import { checkLimits } from './limits.js'
import { keysOfListed, type Listed } from './listed.js'
import { allOf, listOf, listRows, listShape, listStore, shownOf } from './ordered.js'
import { countingGroups } from './reference-bins.js'
import { estimatedIn, type Reporting } from './report.js'
import { slicingsOf } from './slicing.js'
import { type Judged, LEAST_SHARE_JUDGED, worseGroups } from './standing.js'
import { objectsOf, rowMaker, rowShape, rowStore, tableOf } from './stored.js'
import {
  acrossGroupsOf,
  emptySummary,
  joinSummaries,
  leastShown,
  type Summary,
  summarise,
} from './summary.js'
import {
  type GroupTable,
  groupPlansOf,
  isJudged,
  placesOf,
  ROWS,
  type SlicingPlan,
} from './table.js'
import { type Sliced, shownName, warnOfGroups } from './warnings.js'

const EXAMPLES_PER_SLICING = 8

/** For each slicing, of its listed groups. */
type Collected = (GroupCounts | undefined)[]

/** For each slicing, its place among the divisions, which is 0 without listed groups. */
function divisionsOf(setup: Setup): number[] {
  let division = 0
  return slicingsOf(setup).map((_, place) => (setup.listed?.[place] ? ++division : 0))
}

/** What the estimator is asked for the listed groups. */
export const askedForListed = (setup: Setup, plans: ModelPlan[]): Asked[] =>
  divisionsOf(setup).flatMap((division) => (division > 0 ? { division, plans } : []))

/** For each slicing, what this thread knows of the least rows that a group needs to be shown. */
const newLeasts = (): number[] => []

/** About how many numbers the estimator may hold for one batch of groups. */
const BATCH_VALUES = 1 << 20

const mostAtOnce = ({ layout, reading }: SlicingPlan) =>
  Math.ceil(BATCH_VALUES / (1 + 3 * layout.flat().length + 21 * reading.pairs.length))

const grouping: Pass<{ plan: SlicingPlan; firstRows: Float64Array; keepsAll: boolean }, Summary> = {
  name: 'groups',
  stage: 'grouping',
  *run({ stored, span, plan: { plan, firstRows, keepsAll }, workspace }) {
    const summary = emptySummary(plan)
    const leasts = workspace.shared(newLeasts)
    for (const groups of walkGroups(workspace, stored, span)) {
      yield PAUSE
      for (const batch of groups ? inBatches(groups, mostAtOnce(plan)) : []) {
        const table = yield* tableOf(workspace, batch, plan, firstRows, leasts[plan.place] ?? 0)
        summarise(table, plan, summary)
        if (!keepsAll)
          leasts[plan.place] = Math.max(leasts[plan.place] ?? 0, leastShown(summary, plan))
        if (keepsAll) workspace.add(listStore(plan.place), listRows(table, plan))
      }
    }
    return summary
  },
}

/** A filter may have left a listed group with no rows. */
function listedTable(names: Listed, counts: GroupCounts, estimates: Estimates): GroupTable {
  const kept = indicesWhere(
    names.length,
    (group) => counts.rows[group] + counts.unlabelled[group] > 0,
  )
  const keys = keysOfListed(Array.from(kept, (group) => names[group]))
  const columns = [...countColumns(counts), ...estimates.columns].map((column) =>
    gather(column, kept, new Float64Array(kept.length)),
  )
  return { names: keys, columns: [keys.keys, ...columns], objects: objectsOf(estimates, kept) }
}

function* listedTables(
  { study, collected, run }: Conclusion<Collected>,
  { reading }: SlicingPlan,
): Steps<(GroupTable | undefined)[]> {
  const { setup } = study.table
  const asked = askedForListed(
    setup,
    reading.problems.map(({ plan }) => plan),
  )
  if (asked.length === 0) return []
  const estimates =
    study.listed ?? (yield* estimate(run, sampleOf(study.table), asked, reading.pairs)).estimates
  return divisionsOf(setup).map((division, place) => {
    const names = setup.listed?.[place]
    const counts = collected.flatMap((own) => own[place] ?? [])
    return names && listedTable(names, counts.reduce(joinCounts), estimates[division - 1])
  })
}

function plansOf({ study, settings }: Conclusion): SlicingPlan[] {
  const { setup, rows } = study.table
  const whole = readingOf(study)
  const plans = groupPlansOf(
    settings,
    study.plans,
    whole.problems.map(({ threshold }, at) => threshold ?? study.plans[at].threshold),
  )
  const shared = {
    setup,
    reading: {
      ...whole,
      // Groups are judged by DeLong's variance, so with Wilson's intervals they also show that one.
      settings: settings.ci === 'wilson' ? { ...settings, ci: 'delong' as const } : settings,
      problems: whole.problems.map((problem, at) => ({ ...problem, plan: plans[at] })),
    },
    layout: settings.hasNoLabels ? [] : layoutOf(designOf(setup), plans),
    whole: (settings.hasNoLabels ? [] : study.models).map(({ rocAuc, averagePrecision, ks }) => ({
      rocAuc,
      averagePrecision,
      ks,
    })),
    leastJudged: LEAST_SHARE_JUDGED * rows,
  }
  return slicingsOf(setup).map((slicing, place) => ({ ...shared, slicing, place }))
}

function judgedOf({ judged }: Summary, plan: SlicingPlan, designEffect: number): Judged[][] {
  return placesOf(plan)
    .slice(0, plan.whole.length)
    .map(({ rocAuc, variance, positiveSize, negativeSize }) =>
      judged
        .filter(({ line }) => isJudged(line[ROWS], line[positiveSize], line[negativeSize], plan))
        .map(({ name, line }) => ({
          name,
          rocAuc: line[rocAuc],
          variance: designEffect * line[variance],
          positives: line[positiveSize],
          negatives: line[negativeSize],
        })),
    )
}

/** Each slicing's first reference is then the group that `wanted` names in it, if any. */
function checkReference(wanted: string, plans: SlicingPlan[], summaries: Summary[]): void {
  function fail(problem: string): never {
    throw new RocsweepError('INVALID_OPTION', `The reference group ${quoted(wanted)} ${problem}`, {
      options: ['referenceGroup'],
    })
  }
  for (const [
    place,
    {
      references: [best, next],
    },
  ] of summaries.entries()) {
    if (!next || next.merit !== best.merit) continue
    const names = [best, next].map(({ name }) => shownName(plans[place].slicing, name))
    fail(
      `could be either of ${listedNames(names)}. Join its keys with a character that they do not hold: a comma or +.`,
    )
  }
  if (summaries.some(({ references }) => references.length > 0)) return
  const examples = summaries.flatMap(({ shown }, place) =>
    shown.slice(0, EXAMPLES_PER_SLICING).map(({ name }) => shownName(plans[place].slicing, name)),
  )
  fail(`matches no group. Name one, such as ${listedNames(examples)}.`)
}

function slicedOf(
  { study: { table }, settings }: Conclusion,
  plans: SlicingPlan[],
  summaries: Summary[],
): Sliced[] {
  if (settings.referenceGroup !== undefined)
    checkReference(settings.referenceGroup, plans, summaries)
  const effects = settings.cluster && !isResampled(table.setup) ? table.designEffects : undefined
  const designEffect = Math.max(1, ...Object.values(effects ?? {}))
  // Rival models are each judged on their own, but labels or classes are one model's.
  const looks =
    sum(summaries.map(({ judged }) => judged.length)) * (isTask(settings) ? table.setup.scores : 1)
  return summaries.map((summary, place) => {
    const plan: Reporting = {
      ...plans[place],
      objects: new Map(summary.objects),
      designEffect,
      worse: judgedOf(summary, plans[place], designEffect).map((judged) =>
        worseGroups(judged, looks),
      ),
    }
    const [reference] = summary.references
    if (reference)
      plan.reference = {
        name: reference.name,
        ...estimatedIn(reference.line, reference.name, plan),
      }
    return { plan, summary }
  })
}

export const groups: Analysis<Collected> = {
  isWanted: ({ settings }) => !!settings.by,
  passes: [grouping, countingGroups],

  scanStores: (setup) =>
    Object.fromEntries(slicingsOf(setup).map((_, place) => [rowStore(place), rowShape(setup)])),

  collect(setup, workspace) {
    const [divisions, rowsOf] = [divisionsOf(setup), rowMaker(setup)]
    const counts = divisions.map((_, place) => {
      const names = setup.listed?.[place]
      return names && emptyCounts(setup, place, names.length + 1, (group) => names[group])
    })
    function add(frame: Frame, areLabelled: boolean): void {
      let columns: ReturnType<typeof rowsOf> | undefined
      for (const [place, names] of frame.by?.entries() ?? []) {
        const [own, cells] = [counts[place], frame.cells?.[divisions[place]]]
        const unlisted = (own?.rows.length ?? 0) - 1
        if (own) countRows(setup, frame, cells, areLabelled, own)
        if (own && own.rows[unlisted] + own.unlabelled[unlisted] === 0) continue
        columns ??= rowsOf(frame, areLabelled)
        const rows = { ...names, ...columns }
        workspace.add(
          rowStore(place),
          cells
            ? pickRows(
                rows,
                indicesWhere(cells.length, (row) => cells[row] === unlisted),
              )
            : rows,
          frame.isAll && !setup.settings.isJoined,
        )
      }
    }
    return {
      add: (frame) => add(frame, true),
      addUnlabelled: (frame) => add(frame, false),
      finish: () => counts,
    }
  },

  check: checkLimits,

  *conclude(conclusion) {
    const { study, settings, engine, report, run } = conclusion
    const { stores, firstRows } = study.table
    const { groups: wanted = 'all' } = settings
    const keepsAll = wanted !== 'largest'
    const plans = plansOf(conclusion)
    const shapes = Object.fromEntries(
      plans.flatMap((plan) => (keepsAll ? [[listStore(plan.place), listShape(plan)]] : [])),
    )
    const tables = yield* listedTables(conclusion, plans[0])
    const outcome = yield* run(grouping, {
      inputs: plans.map((plan) => ({
        stored: stores[rowStore(plan.place)],
        plan: { plan, firstRows, keepsAll },
      })),
      shapes,
      effort: isResampled(conclusion) ? 64 : 1 + study.models.length,
    })

    const own = conclusion.hold(new Workspace(engine, shapes))
    const summaries = plans.map((plan, place) => {
      const [summary, table] = [emptySummary(plan), tables[place]]
      if (table) summarise(table, plan, summary)
      if (table && keepsAll) own.add(listStore(place), listRows(table, plan))
      return outcome.summaries[place].reduce(
        (left, right) => joinSummaries(left, right, plan.slicing),
        summary,
      )
    })
    const lists = Object.entries(own.finish()).map(([name, stored]) =>
      joinStored([outcome.stores[name], stored]),
    )
    const all = slicedOf(conclusion, plans, summaries)
    function* everyGroup(): Generator<GroupReport | Pause> {
      for (const [place, list] of lists.entries()) yield* listOf(engine, list, all[place].plan)
    }

    if (plans[0].slicing.by)
      report.slicings = plans.map(({ slicing: { by } }, place) => ({
        by,
        groups: summaries[place].groups,
      }))
    report.groups =
      wanted === 'all' ? yield* allOf(everyGroup(), all, conclusion) : all.flatMap(shownOf)
    if (wanted === 'streamed') {
      conclusion.listGroups(function* () {
        for (const group of everyGroup()) if (group) yield group
      })
    }
    for (const problem of summaries[0].means.keys())
      report.models[problem].acrossGroups = acrossGroupsOf(summaries[0], problem)
    warnOfGroups(conclusion, all)
  },
}
