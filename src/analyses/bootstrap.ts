// The Poisson bootstrap: each replicate counts each row, or each cluster, a random number of times.
// All models see the same draws, so differences are paired.

import { MAX_REPLICATES } from '../backend/resampler.js'
import type { Keys } from '../engine/keys.js'
import type { Steps } from '../engine/work.js'
import { RocsweepError } from '../errors.js'
import { type Decision, decisionOf } from '../metrics/decision.js'
import { hasBothClasses } from '../metrics/fold.js'
import { percentileInterval, percentileP } from '../metrics/interval.js'
import type { ModelPlan } from '../metrics/model.js'
import { cutoffOf } from '../metrics/vertex.js'
import type { Settings } from '../options/settings.js'
import { DEFAULT_LEVEL } from '../options/types.js'
import { counted } from '../text.js'
import type { Analysis, Conclusion } from './analysis.js'
import { comparisonOf, pairsOf, withAdjustedP, zOf } from './comparison.js'
import { rowMarker } from './frame.js'
import type { Comparison, Difference, ModelReport } from './report.js'
import {
  type Above,
  COST,
  type DrawnTotals,
  FLAGGED,
  summingAreas,
  totalling,
} from './resampling.js'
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

function sumOfAll(lists: readonly Float64Array[]): Float64Array {
  return lists.reduce((total, list) => total.map((value, replicate) => value + list[replicate]))
}

/** What one model's replicates have drawn in all, and above each span. */
class Drawn {
  readonly above: Above[] = []
  private readonly sums: Float64Array[]

  constructor(
    spans: DrawnTotals[],
    private readonly plan: ModelPlan,
    private readonly settings: Settings,
  ) {
    let sums = spans[0].sums.map((sum): Float64Array => new Float64Array(sum.length))
    for (const span of spans) {
      const [fp, tp] = [0, 1].map((side) => sumOfAll([sums[side], sums[side + FLAGGED]]))
      this.above.push({ fp, tp })
      sums = sums.map((sum, index) => sumOfAll([sum, span.sums[index]]))
    }
    this.sums = sums
  }

  /** What each replicate's negatives are multiplied by, relative to its positives. */
  get scales(): Float64Array {
    return this.sums[0].map((_, replicate) => {
      const [negative, positive] = this.scalesOf(replicate)
      return negative / positive
    })
  }

  figuresOf(replicate: number, lost: number, precise: number, hasThreshold: boolean): object[] {
    const [negative, positive] = [this.total(0, replicate), this.total(1, replicate)]
    const ranking = {
      rocAuc: 1 - lost / (2 * positive * negative),
      averagePrecision: negative > 0 ? precise / positive : NaN,
    }
    const [fpScale, tpScale] = this.scalesOf(replicate)
    if (!hasThreshold || !Number.isFinite(fpScale + tpScale)) return [ranking]
    const at = (total: number) => this.sums[total]?.[replicate] ?? 0
    const flagged = {
      fp: at(FLAGGED) * fpScale,
      tp: at(FLAGGED + 1) * tpScale,
      fpCost: at(COST + FLAGGED) * fpScale,
      tpCost: at(COST + FLAGGED + 1) * tpScale,
    }
    const totals = {
      positive: positive * tpScale,
      negative: negative * fpScale,
      positiveCost: (at(COST + 1) + at(COST + FLAGGED + 1)) * tpScale,
    }
    const { costs, beta, zeroDivision } = this.plan
    // On small samples, merging these objects would cost more than the resampling.
    return [ranking, decisionOf(flagged, { totals, costs, beta, zeroDivision })]
  }

  private total(side: number, replicate: number): number {
    return this.sums[side][replicate] + this.sums[side + FLAGGED][replicate]
  }

  /** A replicate weighs what the sample does. Stratified and reweighted ones do so in each class. */
  private scalesOf(replicate: number): [negative: number, positive: number] {
    const { sampled, totals } = this.plan
    const { stratified, truePrevalence } = this.settings
    const [negative, positive] = [this.total(0, replicate), this.total(1, replicate)]
    if ((stratified || truePrevalence) && hasBothClasses(sampled))
      return [totals.negative / negative, totals.positive / positive]
    const scale = (totals.negative + totals.positive) / (negative + positive)
    return [scale, scale]
  }
}

/** Also gives each model's count of positives caught. */
function* replicatesOf(
  conclusion: Conclusion<number[]>,
): Steps<{ results: Replicates[]; caught: number[] }> {
  const { study, settings, rider, run, resultBytes } = conclusion
  const { replicates: all = DEFAULT_REPLICATES, seed = 0 } = settings
  const { models, plans } = study
  if (all * models.length * REPLICATE_BYTES > resultBytes) {
    const message = `The figures of ${counted(all, 'replicate')} do not fit in memory. Lower --replicates, or raise --memory.`
    throw new RocsweepError('LIMIT_EXCEEDED', message, { options: ['replicates', 'memory'] })
  }
  const firstRows = settings.cluster ? undefined : study.table.firstRows
  const results = models.map((): Replicates => ({}))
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
    const middle = (start + end) / 2
    const totals = yield* run(totalling, {
      effort,
      share: [start, middle],
      inputs: study.stored.map((stored, model) => {
        const cutoff = cutoffOf(models[model].flagged?.threshold ?? NaN, plans[model].isFloat32)
        return { stored, plan: { ...draws, cutoff } }
      }),
    })
    caught = totals.summaries.map((spans) => spans.reduce((sum, span) => sum + span.caught, 0))
    const drawn = totals.summaries.map((spans, model) => new Drawn(spans, plans[model], settings))
    const areas = yield* run(summingAreas, {
      effort,
      share: [middle, end],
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
        )) {
          for (const name in figures) {
            result[name] ??= new Float64Array(all).fill(NaN)
            result[name][first + at] = figures[name as keyof typeof figures]
          }
        }
      }
    }
  }
  return { results, caught }
}

function comparisonsOf(
  models: ModelReport[],
  results: Replicates[],
  { level = DEFAULT_LEVEL, against }: Settings,
): Comparison[] {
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
      const gaps = results[a][name].map((value, replicate) => value - results[b][name][replicate])
      const difference = Number(figures[a][name]) - Number(figures[b][name])
      const interval = percentileInterval(gaps, level)
      return [
        name,
        { difference, interval, z: zOf(difference, interval), p: percentileP(gaps, level) },
      ]
    })
    const { rocAuc, ...others } = Object.fromEntries(differences)
    return { ...comparisonOf(models[a].score, models[b].score, rocAuc), others }
  })
}

export const bootstrap: Analysis<number[]> = {
  isWanted: ({ settings }) =>
    settings.ci === 'bootstrap' && !settings.hasNoLabels && !settings.multiclass,
  rider: ({ settings }) =>
    settings.cluster ? ({ cluster }) => (cluster as Keys).keys : rowMarker(),
  passes: [totalling, summingAreas],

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
    const { results, caught } = yield* replicatesOf(conclusion)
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
      if (!model.operatingPoint) continue
      model.operatingPoint.intervals = Object.fromEntries(
        Object.entries(decision).map(([name, values]) => [name, percentileInterval(values, level)]),
      )
      const missed = study.plans[index].sampled.positiveRows - caught[index]
      warn(
        Math.min(caught[index], missed) < FEW_FOR_RATIO &&
          'Very few positives are caught, or missed, at this threshold, so the bootstrap intervals at it are too narrow.',
        index,
      )
    }
    if (report.models.length > 1)
      report.comparisons = withAdjustedP(comparisonsOf(report.models, results, settings))
  },
}
