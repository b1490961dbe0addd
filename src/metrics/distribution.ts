// How each class's scores are spread. The quantiles come from the sweep, and then say where to
// count for the histogram and the outliers.

import { nextAbove } from '../engine/cuts.js'
import { type Counting, type Fold, mapped, type Totals, together } from './fold.js'
import { isAbove } from './rounding.js'
import { areProbabilities } from './spread.js'
import { crossingsFold, type Flagged, flaggedIn } from './vertex.js'

const PERCENTS = { min: 0, p1: 1, p5: 5, p25: 25, median: 50, p75: 75, p95: 95, p99: 99, max: 100 }
const BINS = 40
/** Tukey's rule: an outlier lies this many interquartile ranges outside the quartiles. */
const FENCE_REACH = 1.5
/** Scores are crowded when three quarters of a class lie within this share of the axis. */
const CROWDED = 0.15
const MAX_DECADES = 8

/** Each is the lowest score with at least that share of the class at or below it. */
export type Quantiles = Record<keyof typeof PERCENTS, number>
export type ClassQuantiles = Record<'positive' | 'negative', Quantiles>

export interface ClassDistribution {
  quantiles: Quantiles
  /** The weight in each bin. The end bins also hold what lies beyond the edges. */
  histogram: number[]
  outliers: { low: number; high: number }
}

export interface Distribution {
  edges: number[]
  positive: ClassDistribution
  negative: ClassDistribution
}

interface Histograms {
  edges: number[]
  positive: Pick<ClassDistribution, 'histogram'>
  negative: Pick<ClassDistribution, 'histogram'>
}

export interface PlottedDistribution extends Distribution {
  /** For the plot alone, where most scores would fall in the first few even bins. */
  onLogAxis?: Histograms
}

/** The quantiles of the rows that `weightOf` picks, whose total weight is `total`. */
function quantilesAmong(
  weightOf: (tp: number, fp: number) => number,
  total: number,
): Fold<Quantiles> {
  const tests = Object.values(PERCENTS).map((percent) => (tp: number, fp: number) => {
    const flagged = weightOf(tp, fp)
    return total > 0 && (flagged >= total || isAbove(flagged / total, (100 - percent) / 100))
  })
  return mapped(
    crossingsFold(tests),
    (vertices) =>
      Object.fromEntries(
        Object.keys(PERCENTS).map((name, index) => [name, vertices[index]?.threshold ?? NaN]),
      ) as Quantiles,
  )
}

export function quantilesFold({ positive, negative }: Totals): Fold<ClassQuantiles> {
  return together({
    positive: quantilesAmong((tp) => tp, positive),
    negative: quantilesAmong((_, fp) => fp, negative),
  })
}

/** The quantiles of both classes together. */
export function pooledQuantilesFold({ positive, negative }: Totals): Fold<Quantiles> {
  return quantilesAmong((tp, fp) => tp + fp, positive + negative)
}

function edgesOf(quantiles: ClassQuantiles): number[] {
  const finite = Object.values(quantiles).flatMap(Object.values).filter(Number.isFinite)
  const [lowest, highest] = [Math.min(...finite), Math.max(...finite)]
  const [low, high] =
    lowest < highest && !areProbabilities({ lowest, highest }) ? [lowest, highest] : [0, 1]
  return Array.from(
    { length: BINS + 1 },
    (_, edge) => low * (1 - edge / BINS) + high * (edge / BINS),
  )
}

/** The lowest score that is not a low outlier, and the lowest that is a high outlier. */
function fencesOf({ p25, p75 }: Quantiles): number[] {
  const reach = FENCE_REACH * (p75 - p25)
  return Number.isFinite(p75 + reach) ? [p25 - reach, nextAbove(p75 + reach)] : [-Infinity, NaN]
}

/** The shortest axis that can have round ticks. On a shorter one, 1 / step overflows. */
export const LEAST_SPAN = 1e-300

/** Edges for a log axis. Undefined if even bins are good enough, or a log axis is impossible. */
function logEdgesOf(quantiles: ClassQuantiles): number[] | undefined {
  const classes = Object.values(quantiles).filter(({ min }) => !Number.isNaN(min))
  const top = edgesOf(quantiles)[BINS]
  const isCrowded = classes.some(({ p75 }) => p75 > 0 && p75 < CROWDED * top)
  if (!isCrowded || classes.some(({ min, max }) => min < 0 || max === Infinity)) return undefined
  const bulk = classes
    .flatMap(({ min, ...rest }) => Object.values(rest))
    .filter((score) => score > 0)
  const high = Math.ceil(Math.log10(Math.max(...bulk)))
  const low = Math.max(
    high - MAX_DECADES,
    Math.min(high - 1, Math.floor(Math.log10(Math.min(...bulk)))),
  )
  const edges = Array.from(
    { length: BINS + 1 },
    (_, edge) => 10 ** (low + ((high - low) * edge) / BINS),
  )
  return edges[0] > LEAST_SPAN && edges[BINS] < Infinity ? edges : undefined
}

function counting<Result>(
  edges: number[],
  quantiles: ClassQuantiles,
  totals: Totals,
  finish: (flagged: Map<number, Flagged>) => Result,
): Counting<Result> {
  const wanted = [...edges, ...Object.values(quantiles).flatMap(fencesOf)]
  const scores = Float64Array.from(new Set(wanted.filter((score) => !Number.isNaN(score)))).sort()
  return {
    scores,
    finish: (tallies) =>
      finish(new Map(tallies.map((tally, index) => [scores[index], flaggedIn(tally, totals)]))),
  }
}

export function distributionOf(
  quantiles: ClassQuantiles,
  totals: Totals,
): Counting<PlottedDistribution> {
  const [edges, logEdges] = [edgesOf(quantiles), logEdgesOf(quantiles)]
  return counting([...edges, ...(logEdges ?? [])], quantiles, totals, (flagged) => ({
    ...binned(edges, quantiles, flagged, totals),
    ...(logEdges && { onLogAxis: binned(logEdges, quantiles, flagged, totals) }),
  }))
}

function binned(
  edges: number[],
  quantiles: ClassQuantiles,
  flagged: Map<number, Flagged>,
  totals: Totals,
): Distribution {
  function ofClass(name: 'positive' | 'negative', side: 'tp' | 'fp'): ClassDistribution {
    const from = (score: number) => flagged.get(score)?.[side] ?? 0
    const above = [totals[name], ...edges.slice(1, -1).map(from), 0]
    const [low, high] = fencesOf(quantiles[name])
    return {
      quantiles: quantiles[name],
      histogram: above.slice(1).map((weight, bin) => above[bin] - weight),
      outliers: { low: totals[name] - from(low), high: from(high) },
    }
  }
  return { edges, positive: ofClass('positive', 'tp'), negative: ofClass('negative', 'fp') }
}

/** The distribution of both classes together, with low and high outliers in one count. */
export function pooledDistributionOf(quantiles: Quantiles, totals: Totals) {
  const both = { positive: quantiles, negative: quantiles }
  const edges = edgesOf(both)
  return counting(edges, both, totals, (flagged) => {
    const { positive, negative } = binned(edges, both, flagged, totals)
    return {
      quantiles,
      histogram: positive.histogram.map((weight, bin) => weight + negative.histogram[bin]),
      edges,
      outliers: [positive, negative].reduce(
        (sum, { outliers }) => sum + outliers.low + outliers.high,
        0,
      ),
    }
  })
}
