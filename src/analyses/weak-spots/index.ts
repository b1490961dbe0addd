// Finds the rows on which a model clearly fails, as conditions on one or two columns.

import { evenSpans } from '../../engine/ranges.js'
import type { Steps } from '../../engine/work.js'
import { RocsweepError } from '../../errors.js'
import { isTask } from '../../estimate/design.js'
import { sum } from '../../estimate/means.js'
import type { Strata } from '../../metrics/strata.js'
import { FEW_TO_JUDGE } from '../../metrics/weakness.js'
import { spell } from '../../option-names.js'
import { listed } from '../../text.js'
import type { Analysis, Conclusion } from '../analysis.js'
import { designEffectOf, unitsOfWhole } from '../sample.js'
import { type Axis, axisOf, MAX_LEVELS } from './axes.js'
import { withFigures } from './figures.js'
import { type CountingPlan, counting, picking, sampling, tableSizes } from './passes.js'
import { mayBeProbabilities, rivalScoresIn } from './rival-scores.js'
import { candidatesIn, type Search, weakSpotsIn } from './search.js'
import {
  layoutOf,
  problemColumnsOf,
  SEARCHED,
  type Seen,
  searchedCollector,
  searchedShape,
} from './store.js'

const SAMPLE_ROWS = 1 << 14
const MAX_PROBLEMS = 100
/** Of the progress, what is done before the first search. */
const SETUP_SHARE = 0.1
/** Each span's tables are held until all are done. */
const SPANS = { least: 2, most: 256, spare: 8 }

function* axesOf({
  study: { table },
  collected,
  run,
}: Conclusion<Seen[]>): Steps<(Axis | undefined)[]> {
  const { setup, stores, firstRows, rows, rowsRead = rows } = table
  const { marks, values: columns } = layoutOf(setup)
  const plan = { marks: marks[0], columns, firstRows, share: SAMPLE_ROWS / rows }
  const { summaries } = yield* run(sampling, {
    inputs: [{ stored: stores[SEARCHED], plan }],
    effort: 0.25,
    share: [0, SETUP_SHARE],
  })
  return (setup.searched ?? []).map((searched, at) =>
    axisOf(
      searched,
      columns[at],
      collected.map((seen) => seen[at]),
      Float64Array.from(summaries[0].flatMap((samples) => samples[at])),
      rowsRead,
    ),
  )
}

function addTables(into: Float64Array[], more: Float64Array[]): Float64Array[] {
  for (const [place, table] of into.entries())
    for (let at = 0, own = more[place]; at < table.length; at++) table[at] += own[at]
  return into
}

function searchOf(
  { study, settings, run, pause, resultBytes }: Conclusion,
  axes: Axis[],
  problem: number,
  share: [number, number],
): Search {
  const { table, models } = study
  const [stored, strata] = [table.stores[SEARCHED], models[problem].strata as Strata]
  return {
    axes,
    strata,
    units: unitsOfWhole(study, problem),
    designEffect: designEffectOf(table),
    // Rival models each get their own false alarm rate. One model's labels or classes share one.
    problems: isTask(settings) ? models.length : 1,
    *count(pairs, regions) {
      const plan: CountingPlan = {
        problem: problemColumnsOf(table.setup, problem, table.classNames),
        strata,
        axes: axes.map(({ column, binning, bins }) => ({ column, binning, bins })),
        pairs,
        regions,
      }
      const fitting = resultBytes / SPANS.spare / (8 * sum(tableSizes(plan)))
      const spans = evenSpans(
        stored,
        Math.max(SPANS.least, Math.min(SPANS.most, Math.floor(fitting))),
      )
      const { summaries } = yield* run(counting, {
        inputs: [{ stored, plan, spans }],
        share: regions ? [share[1], share[1]] : share,
      })
      return summaries[0].reduce(addTables)
    },
    pause: () => pause('searching', share[1]),
  }
}

export const weakSpots: Analysis<Seen[]> = {
  isWanted: ({ searched }) => !!searched,
  passes: [sampling, counting, picking],

  scanStores(setup) {
    if (setup.scores <= MAX_PROBLEMS) return { [SEARCHED]: searchedShape(setup) }
    const message = `${spell('find')} takes at most ${MAX_PROBLEMS} models, labels or classes, and these are ${setup.scores}. Search some at a time.`
    throw new RocsweepError('LIMIT_EXCEEDED', message, { options: ['find'] })
  },

  collect: searchedCollector,

  *conclude(conclusion) {
    const { study, report, warn } = conclusion
    const { searched = [] } = study.table.setup
    const cut = yield* axesOf(conclusion)
    const suspects = cut.flatMap((axis, at) =>
      axis && searched[at].isOptional && mayBeProbabilities(axis) ? axis : [],
    )
    const rivals = yield* rivalScoresIn(
      searchOf(conclusion, suspects, 0, [SETUP_SHARE, SETUP_SHARE]),
    )
    const axes = cut.flatMap((axis) => (axis && !rivals.includes(axis) ? axis : []))
    const passedOver = searched.filter((_, at) => !axes.includes(cut[at] as Axis))
    const shareAt = (done: number) =>
      SETUP_SHARE + ((1 - SETUP_SHARE) * done) / report.models.length
    const search = {
      columns: axes.map(({ name }) => name),
      passedOver: passedOver.map(({ name }) => name),
      candidates: sum(candidatesIn(axes)),
      hasAllPairs: true,
    }
    report.search = search

    for (const [problem, model] of report.models.entries()) {
      const { negativeSize, positiveSize } = study.whole.figures[problem]
      const isTooFew = !(Math.min(negativeSize, positiveSize) >= 2 * FEW_TO_JUDGE)
      warn(
        isTooFew &&
          `Weak spots were not looked for, since a class has fewer than ${2 * FEW_TO_JUDGE} rows.`,
        problem,
      )
      model.weakSpots = null
      if (isTooFew || axes.length === 0) continue
      const { spots, hasAllPairs } = yield* weakSpotsIn(
        searchOf(conclusion, axes, problem, [shareAt(problem), shareAt(problem + 1)]),
      )
      search.hasAllPairs &&= hasAllPairs
      model.weakSpots = yield* withFigures(conclusion, problem, spots)
    }

    const unusable = searched
      .filter(({ isOptional }, at) => !cut[at] && (!isOptional || axes.length === 0))
      .map(({ name }) => name)
    const crowded = axes.filter(({ isCut }) => isCut).map(({ name }) => name)
    warn(
      unusable.length > 0 &&
        `${spell('find')} could not search ${listed(unusable)}: a column needs numbers, times, or a few levels that many rows share.`,
    )
    warn(
      crowded.length > 0 &&
        `${spell('find')} looked at only the ${MAX_LEVELS} commonest levels of ${listed(crowded)}. ${spell('by')} judges them all.`,
    )
  },
}
