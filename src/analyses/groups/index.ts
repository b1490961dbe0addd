// Each group's figures, at the thresholds of the whole table. The groups that were listed before
// the scan are swept with it, and the others from a store of their own. Both give the same table.

import { gather, indicesWhere, pickRows } from '../../engine/rows.js'
import { joinStored } from '../../engine/store.js'
import type { Pause, Steps } from '../../engine/work.js'
import { Workspace } from '../../engine/workspace.js'
import { RocsweepError } from '../../errors.js'
import { isResampled, isTask } from '../../estimate/design.js'
import { type Asked, type Estimates, estimate } from '../../estimate/estimate.js'
import type { Frame } from '../../estimate/frame.js'
import { sum } from '../../estimate/means.js'
import type { ModelPlan } from '../../metrics/model.js'
import { listed as listedNames, quoted } from '../../text.js'
import type { Analysis, Conclusion, Setup } from '../analysis.js'
import type { GroupReport } from '../report.js'
import { designEffectOf, sampleOf, unitsOfWhole } from '../sample.js'
import { countColumns, countRows, emptyCounts, type GroupCounts, joinCounts } from './counts.js'
import { grouping, slicingPlansOf } from './grouping.js'
import { checkLimits } from './limits.js'
import { keysOfListed, type Listed } from './listed.js'
import { allOf, listOf, listRows, listShape, listStore, shownOf } from './ordered.js'
import { listedProfiles, profilesAt, profiling } from './profiles.js'
import { countingGroups } from './reference-bins.js'
import { type Effects, estimatedIn, type Reporting } from './report.js'
import { slicingsOf } from './slicing.js'
import { type Judged, worseGroups } from './standing.js'
import { objectsOf, rowMaker, rowShape, rowStore } from './stored.js'
import { acrossGroupsOf, emptySummary, joinSummaries, type Summary, summarise } from './summary.js'
import type { GroupProfiles } from './table.js'
import { type GroupTable, isJudged, placesOf, ROWS, type SlicingPlan } from './table.js'
import { type Sliced, shownName, warnOfGroups } from './warnings.js'

const EXAMPLES_PER_SLICING = 8

/** For each slicing, the counts of its listed groups. */
type Collected = (GroupCounts | undefined)[]

/** Each slicing's index among the divisions, or 0 if it has no listed groups. */
function divisionsOf(setup: Setup): number[] {
  let division = 0
  return slicingsOf(setup).map((_, place) => (setup.listed?.[place] ? ++division : 0))
}

/** The estimator's requests: one for each slicing that has listed groups. */
export const askedForListed = (setup: Setup, plans: ModelPlan[]): Asked[] =>
  divisionsOf(setup).flatMap((division) => (division > 0 ? { division, plans } : []))

/** The table of the listed groups, without any that a filter has left empty. */
function listedTable(
  names: Listed,
  counts: GroupCounts,
  estimates: Estimates,
  tables: Float64Array[],
  { strata, leastProfiled }: SlicingPlan,
): GroupTable {
  const kept = indicesWhere(
    names.length,
    (group) => counts.rows[group] + counts.unlabelled[group] > 0,
  )
  const keys = keysOfListed(Array.from(kept, (group) => names[group]))
  const columns = [...countColumns(counts), ...estimates.columns].map((column) =>
    gather(column, kept, new Float64Array(kept.length)),
  )
  const profiles: GroupProfiles = new Map()
  for (const [place, group] of kept.entries())
    if (counts.rows[group] + counts.unlabelled[group] >= leastProfiled)
      profiles.set(place, profilesAt(tables, strata, group))
  return {
    names: keys,
    columns: [keys.keys, ...columns],
    objects: objectsOf(estimates, kept),
    profiles,
  }
}

function* listedTables(
  { study, collected, run }: Conclusion<Collected>,
  plan: SlicingPlan,
): Steps<(GroupTable | undefined)[]> {
  const { reading, strata } = plan
  const { setup } = study.table
  const asked = askedForListed(
    setup,
    reading.problems.map(({ plan }) => plan),
  )
  if (asked.length === 0) return []
  const estimates =
    study.listed ?? (yield* estimate(run, sampleOf(study.table), asked, reading.pairs)).estimates
  const profiles = yield* listedProfiles(run, study, strata)
  return divisionsOf(setup).map((division, place) => {
    const names = setup.listed?.[place]
    const counts = collected.flatMap((own) => own[place] ?? [])
    return (
      names &&
      listedTable(
        names,
        counts.reduce(joinCounts),
        estimates[division - 1],
        profiles[division - 1],
        plan,
      )
    )
  })
}

function judgedOf({ judged }: Summary, plan: SlicingPlan, effects: Effects): Judged[][] {
  return placesOf(plan)
    .slice(0, plan.whole.length)
    .map(({ rocAuc, variance, positiveSize, negativeSize }) =>
      judged.flatMap(({ name, line }) => {
        const designEffect = effects.designEffectIn(name)
        const positives = line[positiveSize] / designEffect
        const negatives = line[negativeSize] / designEffect
        if (!isJudged(line[ROWS], positives, negatives, plan)) return []
        const own = effects.varianceScale * line[variance]
        return { name, rocAuc: line[rocAuc], variance: own, positives, negatives }
      }),
    )
}

/** Throws if `wanted` matches no group, or two groups of one slicing equally well. */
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
  { study, settings }: Conclusion,
  plans: SlicingPlan[],
  summaries: Summary[],
): Sliced[] {
  const { table } = study
  if (settings.referenceGroup !== undefined)
    checkReference(settings.referenceGroup, plans, summaries)
  const designEffect = designEffectOf(table)
  // Rival models each get their own false alarm rate. One model's labels or classes share one.
  const looks =
    sum(summaries.map(({ judged }) => judged.length)) * (isTask(settings) ? table.setup.scores : 1)
  return summaries.map((summary, place) => {
    const objects = new Map(summary.objects)
    const effects: Effects = {
      designEffectIn: (name) =>
        Math.max(designEffect, objects.get(name)?.clustering?.designEffect ?? 1),
      varianceScale: isResampled(table.setup) ? 1 : designEffect,
    }
    const plan: Reporting = {
      ...plans[place],
      objects,
      ...effects,
      worse: judgedOf(summary, plans[place], effects).map((judged, problem) =>
        worseGroups({
          judged,
          profiles: new Map(
            summary.judged.flatMap(({ name, profiles }) =>
              profiles ? [[name, profiles[problem]]] : [],
            ),
          ),
          whole: plans[place].strata[problem].whole,
          units: unitsOfWhole(study, problem),
          designEffectIn: effects.designEffectIn,
          looks,
        }),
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
  passes: [grouping, countingGroups, profiling],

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
    const plans = slicingPlansOf(study)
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
