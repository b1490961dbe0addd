// The Poisson bootstrap: each replicate counts each row, or each cluster, a random number of times.
// All models see the same draws, so differences are paired.

import { MAX_REPLICATES } from '../backend/resampler.js'
import type { Keys } from '../engine/keys.js'
import type { Steps } from '../engine/work.js'
import { RocsweepError } from '../errors.js'
import type { Decision } from '../metrics/decision.js'
import { hasBothClasses } from '../metrics/fold.js'
import { percentileInterval, percentileP } from '../metrics/interval.js'
import { bandRatesFor, rocBandOf } from '../metrics/roc-band.js'
import { cutoffOf } from '../metrics/vertex.js'
import type { Settings } from '../options/settings.js'
import { DEFAULT_LEVEL } from '../options/types.js'
import { counted } from '../text.js'
import type { Analysis, Conclusion } from './analysis.js'
import { concluded, gapOf, pairsOf, type Tested, zOf } from './comparison.js'
import { Drawn, sumOfAll } from './drawn.js'
import { rowMarker } from './frame.js'
import {
  type CurveFigures,
  type CurveSummary,
  DRIFT,
  followingCurves,
  type Replicate,
} from './replicate-curves.js'
import type { Difference, ModelReport } from './report.js'
import { summingAreas, totalling } from './resampling.js'
import { FEW_FOR_INTERVAL, NO_WIDTH, TOO_SMALL } from './warnings.js'

export const DEFAULT_REPLICATES = 1000
/** With fewer positives than this caught, or missed, the intervals at a threshold are too narrow. */
const FEW_FOR_RATIO = 5
/** About what one model's figures take in one replicate. */
const REPLICATE_BYTES = 200
/** Drawing this many replicates takes about as long as a sweep. */
const REPLICATES_PER_SWEEP = 16

/** Under each figure's name, its value in every replicate. */
type Replicates = Record<string, Float64Array>

/** In every replicate: the figures at its own threshold, its partial area, and its height at each rate. */
interface CurveReplicates {
  figures: CurveFigures
  chosen: Replicates
  areas: Float64Array
  heights: Float64Array[]
}

/** Undefined where nothing is wanted that needs the replicates' curves. */
function curveFiguresOf(
  { study, settings }: Conclusion<number[]>,
  model: number,
): CurveFigures | undefined {
  const { costs, maxFpr, sampled, choice: planned } = study.plans[model]
  const { choice = planned } = study.models[model]
  const hasBand = (settings.plotPoints || settings.plots === 'all') && hasBothClasses(sampled)
  const rates = hasBand ? bandRatesFor(sampled.negativeRows) : []
  if (!choice && maxFpr === undefined && rates.length === 0) return undefined
  const isExact = study.stored[model].fields.length === 1
  return { choice, costs, maxFpr, rates, drift: isExact ? 0 : DRIFT }
}

function record(into: Replicates, figures: object, replicate: number, all: number): void {
  for (const name in figures) {
    into[name] ??= new Float64Array(all).fill(NaN)
    into[name][replicate] = figures[name as keyof typeof figures]
  }
}

function recordCurves(
  { figures, chosen, areas, heights }: CurveReplicates,
  drawn: Drawn,
  each: (Replicate | undefined)[],
  spans: CurveSummary[],
  first: number,
): void {
  const area = sumOfAll(spans.map(({ areas }) => areas))
  for (const [at, own] of each.entries()) {
    if (!own) continue
    if (hasBothClasses(own.totals)) areas[first + at] = area[at]
    if (figures.choice)
      record(chosen, drawn.chosenIn(at, own, figures, spans), first + at, areas.length)
  }
  for (const { heights: found } of spans)
    for (let at = 0; at < found.length; at += 3)
      heights[found[at + 1]][first + found[at]] = found[at + 2]
}

function intervalsOf(replicates: Replicates, level: number) {
  return Object.fromEntries(
    Object.entries(replicates).map(([name, values]) => [name, percentileInterval(values, level)]),
  )
}

/** Also gives each model's count of positives caught. */
function* replicatesOf(
  conclusion: Conclusion<number[]>,
): Steps<{ results: Replicates[]; caught: number[]; curves: (CurveReplicates | undefined)[] }> {
  const { study, settings, rider, run, resultBytes } = conclusion
  const { replicates: all = DEFAULT_REPLICATES, seed = 0 } = settings
  const { models, plans } = study
  const wanted = models.map((_, model) => curveFiguresOf(conclusion, model))
  const bytes = wanted.reduce(
    (sum, own) => sum + REPLICATE_BYTES * (own?.choice ? 2 : 1) + 8 * (own?.rates.length ?? 0),
    0,
  )
  if (all * bytes > resultBytes) {
    const message = `The figures of ${counted(all, 'replicate')} do not fit in memory. Lower --replicates, or raise --memory.`
    throw new RocsweepError('LIMIT_EXCEEDED', message, { options: ['replicates', 'memory'] })
  }
  const firstRows = settings.cluster || settings.sharesIds ? undefined : study.table.firstRows
  const results = models.map((): Replicates => ({}))
  const unknown = () => new Float64Array(all).fill(NaN)
  const curves = wanted.map(
    (figures) =>
      figures && { figures, chosen: {}, areas: unknown(), heights: figures.rates.map(unknown) },
  )
  const followed = curves.flatMap((own, model) => (own ? [{ own, model }] : []))
  let caught: number[] = []

  for (let first = 0; first < all; first += MAX_REPLICATES) {
    const draws = {
      seed,
      first,
      replicates: Math.min(MAX_REPLICATES, all - first),
      rider,
      firstRows,
    }
    const effort = Math.max(1, draws.replicates / REPLICATES_PER_SWEEP)
    const [start, end] = [first / all, (first + draws.replicates) / all]
    const middle = start + (end - start) / (followed.length > 0 ? 4 : 2)
    const late = followed.length > 0 ? (start + end) / 2 : end
    const totals = yield* run(totalling, {
      effort,
      share: [start, middle],
      inputs: study.stored.map((stored, model) => {
        const cutoff = cutoffOf(models[model].flagged?.threshold ?? NaN, plans[model].floatWidth)
        return { stored, plan: { ...draws, cutoff } }
      }),
    })
    caught = totals.summaries.map((spans) => spans.reduce((sum, span) => sum + span.caught, 0))
    const drawn = totals.summaries.map((spans, model) => new Drawn(spans, plans[model], settings))
    const areas = yield* run(summingAreas, {
      effort,
      share: [middle, late],
      inputs: study.stored.map((stored, model) => ({
        stored,
        plan: { ...draws, scales: drawn[model].scales },
        given: drawn[model].above,
      })),
    })
    for (const [model, spans] of areas.summaries.entries()) {
      const [lost, precise] = [
        spans.map(({ lost }) => lost),
        spans.map(({ precise }) => precise),
      ].map(sumOfAll)
      const result = results[model]
      for (let at = 0; at < draws.replicates; at++) {
        for (const figures of drawn[model].figuresOf(
          at,
          lost[at],
          precise[at],
          !!models[model].flagged,
        ))
          record(result, figures, first + at, all)
      }
    }
    if (followed.length === 0) continue
    const inputs = followed.map(({ own: { figures }, model }) => ({
      stored: study.stored[model],
      plan: { ...draws, figures, each: drawn[model].replicatesFor(figures) },
      given: drawn[model].sumsAbove,
    }))
    const { summaries } = yield* run(followingCurves, { effort, share: [late, end], inputs })
    for (const [input, { own, model }] of followed.entries())
      recordCurves(own, drawn[model], inputs[input].plan.each, summaries[input], first)
  }
  return { results, caught, curves }
}

function comparisonsOf(
  models: ModelReport[],
  results: Replicates[],
  { level = DEFAULT_LEVEL, against }: Settings,
): Tested[] {
  const figures = models.map(({ rocAuc, averagePrecision, operatingPoint }) => ({
    rocAuc,
    averagePrecision,
    ...(operatingPoint as Decision),
  }))
  return pairsOf(models, against).map(([a, b]) => {
    const names = (Object.keys(results[a]) as (keyof (typeof figures)[0])[]).filter(
      (name) => name in results[b],
    )
    const differences = names.map((name): [string, Difference] => {
      const gaps = results[a][name].map((value, replicate) =>
        gapOf(value, results[b][name][replicate]),
      )
      const difference = gapOf(Number(figures[a][name]), Number(figures[b][name]))
      const interval = percentileInterval(gaps, level)
      return [
        name,
        { difference, interval, z: zOf(difference, interval), p: percentileP(gaps, level) },
      ]
    })
    const { rocAuc, ...others } = Object.fromEntries(differences)
    return { a: models[a].score, b: models[b].score, ...rocAuc, others }
  })
}

function addCurveIntervals(
  { study, settings, report, warn }: Conclusion<number[]>,
  index: number,
  { figures: { choice, maxFpr, rates }, chosen, areas, heights }: CurveReplicates,
): void {
  const { level = DEFAULT_LEVEL } = settings
  const model = report.models[index]
  const { positiveRows, negativeRows } = study.plans[index].sampled
  if (choice && model.choice) model.choice.intervals = intervalsOf(chosen, level)
  if (model.partialAuc)
    model.partialAuc = { ...model.partialAuc, interval: percentileInterval(areas, level) }
  warn(
    maxFpr !== undefined &&
      Math.min(positiveRows, maxFpr * negativeRows) < FEW_FOR_RATIO &&
      'Very few positives, or negatives within the partial area, so its bootstrap interval is too narrow.',
    index,
  )
  if (rates.length === 0) return
  const band = rocBandOf(rates, heights, level, positiveRows)
  study.models[index].rocBand = band
  if (settings.plotPoints) model.rocBand = band
}

export const bootstrap: Analysis<number[]> = {
  isWanted: ({ settings }) =>
    settings.ci === 'bootstrap' && !settings.hasNoLabels && !settings.multiclass,
  rider: ({ settings }) =>
    settings.cluster || settings.sharesIds ? ({ cluster }) => (cluster as Keys).keys : rowMarker(),
  passes: [totalling, summingAreas, followingCurves],

  /** The first few clusters, which is all that the warning needs. */
  collect() {
    const clusters = new Set<number>()
    return {
      add({ cluster: { keys } = { keys: new Float64Array(0) } }) {
        for (let row = 0; row < keys.length && clusters.size < FEW_FOR_INTERVAL; row++)
          clusters.add(keys[row])
      },
      finish: () => [...clusters],
    }
  },

  *conclude(conclusion) {
    const { study, settings, collected, report, warn } = conclusion
    const { level = DEFAULT_LEVEL } = settings
    const { results, caught, curves } = yield* replicatesOf(conclusion)
    const clusters = new Set(collected.flat()).size
    warn(
      settings.cluster &&
        clusters < FEW_FOR_INTERVAL &&
        `The rows form only ${counted(clusters, 'cluster')}, ${TOO_SMALL}`,
    )

    for (const [index, model] of report.models.entries()) {
      const { rocAuc, averagePrecision, ...decision } = results[index]
      model.rocAucInterval = percentileInterval(rocAuc, level)
      model.averagePrecisionInterval = percentileInterval(averagePrecision, level)
      warn(model.rocAucInterval.standardError === 0 && NO_WIDTH, index)
      const own = curves[index]
      if (own) addCurveIntervals(conclusion, index, own)
      if (!model.operatingPoint) continue
      model.operatingPoint.intervals = intervalsOf(decision, level)
      const missed = study.plans[index].sampled.positiveRows - caught[index]
      warn(
        Math.min(caught[index], missed) < FEW_FOR_RATIO &&
          'Very few positives are caught, or missed, at this threshold, so the bootstrap intervals at it are too narrow.',
        index,
      )
    }
    if (report.models.length > 1)
      report.comparisons = concluded(comparisonsOf(report.models, results, settings))
  },
}
