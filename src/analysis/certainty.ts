// How sure the figures are: intervals on each model, and paired tests between models.

import type { Backend } from '../backend/backend.js'
import type { Decision } from '../metrics/decision.js'
import { delongInterval, percentileInterval, wilsonIntervals } from '../metrics/interval.js'
import { cutoffOf } from '../metrics/vertex.js'
import { printable } from '../text.js'
import { bootstrap } from './bootstrap.js'
import type { Examined } from './examined.js'
import { DEFAULT_LEVEL, type StudyOptions } from './options.js'
import { type Difference, differenceOf, pairedVariance, placementsOf } from './paired.js'
import type { Comparison, ModelReport } from './report.js'
import { type Sample, weightySample } from './sample.js'

const DEFAULT_REPLICATES = 1000

function pairsOf(count: number): [number, number][] {
  const indices = Array.from({ length: count }, (_, index) => index)
  return indices.flatMap((first) =>
    indices.slice(first + 1).map((second): [number, number] => [first, second]),
  )
}

function comparisonOf(a: string, b: string, difference: Difference): Comparison {
  const { lower, upper } = difference.interval
  const [better, worse] = (lower > 0 ? [a, b] : [b, a]).map(printable)
  const conclusion =
    lower > 0 || upper < 0 ? `${better} ranks better than ${worse}` : 'no clear difference'
  return { a, b, ...difference, conclusion }
}

function addDelong(
  backend: Backend,
  reports: ModelReport[],
  { models, sample }: Examined,
  level: number,
): Comparison[] {
  for (const [index, report] of reports.entries()) {
    report.rocAucInterval = delongInterval(report.rocAuc, models[index].variance ?? NaN, level, 0)
  }
  if (!sample || reports.length < 2) return []
  const placements = sample.scores.map((scores) => placementsOf(backend, sample.classes, scores))
  return pairsOf(reports.length).map(([a, b]) => {
    const gap = reports[a].rocAuc - reports[b].rocAuc
    const interval = delongInterval(
      gap,
      pairedVariance(sample.classes, placements[a], placements[b]),
      level,
      -1,
    )
    return comparisonOf(reports[a].score, reports[b].score, differenceOf(gap, interval))
  })
}

function addBootstrap(
  backend: Backend,
  reports: ModelReport[],
  examined: Examined,
  options: StudyOptions,
): Comparison[] {
  const { level = DEFAULT_LEVEL, replicates = DEFAULT_REPLICATES, seed = 0 } = options
  const thresholds = examined.models.map(
    ({ flagged, isFloat32 }) => flagged && cutoffOf(flagged.threshold, isFloat32),
  )
  const results = bootstrap(backend, weightySample(examined.sample as Sample), {
    replicates,
    seed,
    plan: examined.plan,
    thresholds,
  })

  for (const [index, report] of reports.entries()) {
    const { rocAuc, averagePrecision, ...decision } = results[index]
    report.rocAucInterval = percentileInterval(rocAuc, level)
    report.averagePrecisionInterval = percentileInterval(averagePrecision, level)
    if (!report.operatingPoint) continue
    const intervals = Object.entries(decision).map(([name, values]) => [
      name,
      percentileInterval(values, level),
    ])
    report.operatingPoint.intervals = Object.fromEntries(intervals)
  }

  return pairsOf(reports.length).map(([a, b]) => {
    const [first, second] = [reports[a], reports[b]].map(
      ({ rocAuc, averagePrecision, operatingPoint }) => ({
        rocAuc,
        averagePrecision,
        ...(operatingPoint as Decision),
      }),
    )
    const names = (Object.keys(results[a]) as (keyof typeof first)[]).filter(
      (name) => name in results[b],
    )
    const differences = names.map((name) => {
      const gaps = results[a][name].map((value, replicate) => value - results[b][name][replicate])
      return [
        name,
        differenceOf(Number(first[name]) - Number(second[name]), percentileInterval(gaps, level)),
      ]
    })
    const { rocAuc, ...others } = Object.fromEntries(differences)
    return { ...comparisonOf(reports[a].score, reports[b].score, rocAuc), others }
  })
}

/** Adds the intervals that `ci` asks for to `reports`, and returns the comparisons. */
export function addIntervals(
  backend: Backend,
  reports: ModelReport[],
  examined: Examined,
  options: StudyOptions,
): Comparison[] {
  const { ci, level = DEFAULT_LEVEL } = options
  if (!ci) return []
  if (ci === 'bootstrap') return addBootstrap(backend, reports, examined, options)
  for (const { operatingPoint: point } of reports) {
    if (point) point.intervals = wilsonIntervals(point, level, examined.plan.totals.negativeScale)
  }
  return ci === 'delong' ? addDelong(backend, reports, examined, level) : []
}
