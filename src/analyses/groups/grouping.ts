// The pass over a store of rows by group, and its plans.

import { inBatches, walkGroups } from '../../engine/groups.js'
import type { Pass } from '../../engine/pass.js'
import { PAUSE } from '../../engine/work.js'
import { layoutOf } from '../../estimate/estimate.js'
import { cutoffsOf } from '../alerts.js'
import type { Study } from '../analysis.js'
import { designOf, readingOf } from '../sample.js'
import { listRows, listStore } from './ordered.js'
import { slicingsOf } from './slicing.js'
import { LEAST_SHARE_JUDGED, PROFILED } from './standing.js'
import { tableOf } from './stored.js'
import type { Summary } from './summary.js'
import { emptySummary, leastShown, summarise } from './summary.js'
import type { SlicingPlan } from './table.js'
import { groupPlansOf } from './table.js'

/**
 * For each slicing, the fewest rows that a group needs to be shown, as far as this thread knows.
 */
const newLeasts = (): number[] => []

/** About how many numbers the estimator may hold for one batch of groups. */
const BATCH_VALUES = 1 << 20

const mostAtOnce = ({ layout, reading }: SlicingPlan) =>
  Math.ceil(BATCH_VALUES / (1 + 3 * layout.flat().length + 21 * reading.pairs.length))

export const grouping: Pass<
  { plan: SlicingPlan; firstRows: Float64Array; keepsAll: boolean },
  Summary
> = {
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

export function slicingPlansOf(study: Study): SlicingPlan[] {
  const { setup, rows } = study.table
  const { settings } = setup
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
      // Groups are judged by DeLong's variance, so under `wilson` they show DeLong's interval too.
      settings: settings.ci === 'wilson' ? { ...settings, ci: 'delong' as const } : settings,
      problems: whole.problems.map((problem, at) => ({ ...problem, plan: plans[at] })),
    },
    layout: settings.hasNoLabels ? [] : layoutOf(designOf(setup), plans),
    whole: (settings.hasNoLabels ? [] : study.models).map(({ rocAuc, averagePrecision, ks }) => ({
      rocAuc,
      averagePrecision,
      ks,
    })),
    cutoffs: cutoffsOf(study),
    strata: study.models.flatMap(({ strata }) => strata ?? []),
    leastJudged: LEAST_SHARE_JUDGED * rows,
    leastProfiled: settings.hasNoLabels
      ? Infinity
      : Math.max(PROFILED.leastRows, (rows * setup.scores) / PROFILED.most),
  }
  return slicingsOf(setup).map((slicing, place) => ({ ...shared, slicing, place }))
}
