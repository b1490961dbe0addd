// The Poisson bootstrap of one cell: each replicate counts each row, or each cluster, a random
// number of times. All problems see the same draws, so their differences and means are paired.

import { MAX_REPLICATES } from '../../backend/resampler.js'
import type { Runner } from '../../engine/pass.js'
import type { Steps } from '../../engine/work.js'
import { statisticsOf } from '../../metrics/model.js'
import { cutoffOf } from '../../metrics/vertex.js'
import type { Settings } from '../../options/settings.js'
import type { Problem } from '../cell.js'
import { figureNamesOf, joinedState } from '../cell-state.js'
import { countsClasses, hasClusters, isTask, problemStore, ridersOf } from '../design.js'
import { RATIOS } from '../report.js'
import type { Sample } from '../sample.js'
import { summingAreas, totalling } from './areas.js'
import { resampleClasses } from './classes.js'
import {
  type CurveFigures,
  type CurveSummary,
  DRIFT,
  followingCurves,
  type Replicate,
  statisticsIn,
} from './curves.js'
import { Drawn, sumOfAll } from './drawn.js'

export const DEFAULT_REPLICATES = 1000
/** Drawing this many replicates takes about as long as a sweep. */
const REPLICATES_PER_SWEEP = 16
/** The most classes, or labels, times replicates that are drawn at once. */
const MAX_TOTALS = 2 ** 14

/** Under each figure's name, its value in every replicate. */
export type Replicates = Record<string, Float64Array>

export interface ProblemReplicates {
  figures: Replicates
  /** The figures at the threshold that each replicate would choose. */
  chosen: Replicates
  /** The ROC curve's height at each requested false positive rate. */
  heights: Float64Array[]
  /** How many positives are flagged in the sample itself. */
  caught: number
}

export interface CellReplicates {
  problems: ProblemReplicates[]
  /** With more than two classes, the figures of the confusion matrix. */
  classes: Replicates
}

/** The kernel gives these for all replicates at once. Other figures need each replicate's curve. */
const FROM_KERNEL = ['rocAuc', 'averagePrecision', 'tp', 'fp', 'tpCost', 'fpCost', 'variance']

export const isNamed = ({ metrics = [] }: Settings, figure: string) =>
  metrics.includes('all') || metrics.includes(figure.split(' ')[0])

function curveFiguresOf(
  { plan, hasProbabilities }: Problem,
  settings: Settings,
  rates: number[],
  isExact: boolean,
): CurveFigures | undefined {
  const names = figureNamesOf(
    statisticsOf(hasProbabilities ? plan : { ...plan, losses: false, netBenefit: undefined }),
  ).filter(
    (name) => name === 'partialAuc' || (isNamed(settings, name) && !FROM_KERNEL.includes(name)),
  )
  const { choice, costs } = plan
  if (!choice && names.length === 0 && rates.length === 0) return undefined
  return { choice, costs, plan, names, rates, drift: isExact ? 0 : DRIFT }
}

function record(into: Replicates, figures: object, replicate: number, all: number): void {
  for (const name in figures) {
    into[name] ??= new Float64Array(all).fill(NaN)
    into[name][replicate] = figures[name as keyof typeof figures]
  }
}

function recordCurves(
  into: ProblemReplicates,
  wanted: CurveFigures,
  drawn: Drawn,
  each: (Replicate | undefined)[],
  spans: CurveSummary[],
  [first, all]: number[],
): void {
  const statistics = statisticsIn(wanted)
  const columns = joinedState(
    statistics,
    each.length,
    spans.map(({ state }) => state),
  ).finish(() => ({ moveTo: (at) => each[at]?.totals ?? wanted.plan.totals }))
  const names = figureNamesOf(statistics)
  for (const [at, own] of each.entries()) {
    if (!own) continue
    const found = wanted.names.map((name) => [name, columns[names.indexOf(name)][at]])
    record(into.figures, Object.fromEntries(found), first + at, all)
    if (wanted.choice) record(into.chosen, drawn.chosenIn(at, own, wanted, spans), first + at, all)
  }
  for (const { heights } of spans)
    for (let at = 0; at < heights.length; at += 3)
      into.heights[heights[at + 1]][first + heights[at]] = heights[at + 2]
}

/** The plans of `problems` must have this cell's totals. `rates` are each one's FPRs for a band. */
export function* resample(
  run: Runner,
  sample: Sample,
  problems: Problem[],
  rates: number[][] = [],
): Steps<CellReplicates> {
  const { design } = sample
  const { settings } = design
  const { replicates: all = DEFAULT_REPLICATES, seed = 0 } = settings
  const result: CellReplicates = {
    problems: problems.map((_, problem) => ({
      figures: {},
      chosen: {},
      heights: (rates[problem] ?? []).map(() => new Float64Array(all).fill(NaN)),
      caught: 0,
    })),
    classes: {},
  }
  const drawing = problems
    .map((problem, at) => {
      const stored = sample.stores[problemStore(at)]
      const wanted = curveFiguresOf(problem, settings, rates[at] ?? [], stored.fields.length === 1)
      return { ...problem, stored, wanted, into: result.problems[at] }
    })
    .filter(({ plan }) => plan.sampled.positive + plan.sampled.negative > 0)
  const isFollowed = drawing.some(({ wanted }) => wanted)
  const steps = 2 + +isFollowed + +countsClasses(design)
  const atOnce = isTask(settings)
    ? Math.min(MAX_REPLICATES, 2 * Math.ceil(MAX_TOTALS / sample.classNames.length / 2))
    : MAX_REPLICATES

  for (let first = 0; first < all; first += atOnce) {
    const replicates = Math.min(atOnce, all - first)
    const firstRows = hasClusters(settings) ? undefined : sample.firstRows
    const draws = { seed, first, replicates, rider: ridersOf(design).unit, firstRows }
    let step = 0
    const progress = (done: number) => (first + (replicates * done) / steps) / all
    const nextJob = () => ({
      effort: Math.max(1, replicates / REPLICATES_PER_SWEEP),
      share: [progress(step), progress(++step)] as [number, number],
    })

    if (countsClasses(design)) {
      const ratios = RATIOS.filter((name) => isNamed(settings, name))
      const outcomes = yield* resampleClasses(run, sample, draws, ratios, nextJob())
      for (const [at, figures] of outcomes.entries())
        record(result.classes, figures, first + at, all)
    }

    const totals = yield* run(totalling, {
      ...nextJob(),
      inputs: drawing.map(({ stored, threshold = NaN, plan }) => ({
        stored,
        plan: { ...draws, cutoff: cutoffOf(threshold, plan.floatWidth) },
      })),
    })
    const drawn = totals.summaries.map((spans, at) => new Drawn(spans, drawing[at].plan, settings))
    const areas = yield* run(summingAreas, {
      ...nextJob(),
      inputs: drawing.map(({ stored }, at) => ({
        stored,
        plan: { ...draws, scales: drawn[at].scales },
        given: drawn[at].above,
      })),
    })
    for (const [at, { into, threshold }] of drawing.entries()) {
      const spans = areas.summaries[at]
      const [lost, precise] = [
        spans.map(({ lost }) => lost),
        spans.map(({ precise }) => precise),
      ].map(sumOfAll)
      into.caught = totals.summaries[at].reduce((sum, { caught }) => sum + caught, 0)
      for (let own = 0; own < replicates; own++)
        for (const figures of drawn[at].figuresOf(
          own,
          lost[own],
          precise[own],
          threshold !== undefined,
          !!settings.metrics,
        ))
          record(into.figures, figures, first + own, all)
    }

    if (!isFollowed) continue
    const followed = drawing.flatMap(({ stored, wanted, into }, at) => {
      if (!wanted) return []
      const plan = { ...draws, figures: wanted, each: drawn[at].replicatesFor(wanted) }
      return { input: { stored, plan, given: drawn[at].sumsAbove }, into, drawn: drawn[at] }
    })
    const { summaries } = yield* run(followingCurves, {
      ...nextJob(),
      inputs: followed.map(({ input }) => input),
    })
    for (const [at, { input, into, drawn }] of followed.entries())
      recordCurves(into, input.plan.figures, drawn, input.plan.each, summaries[at], [first, all])
  }
  return result
}
