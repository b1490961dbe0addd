// Deciles, gain and each class's distribution, from small samples to those that the engine cuts up.

import { describe, expect, test } from 'vitest'
import { backends } from '../support/backends.js'
import { pointsBySorting } from '../support/oracle.js'
import { makeSample, type ShapeName } from '../support/shapes.js'
import { expectFigures, roughAmounts, sum } from '../support/study.js'

const PERCENTS = { min: 0, p1: 1, p5: 5, p25: 25, median: 50, p75: 75, p95: 95, p99: 99, max: 100 }

const RECIPES: [ShapeName, rows: number, weighted: boolean][] = [
  ['standard', 200, false],
  ['standard', 300, true],
  ['all equal', 50, false],
  ['a few ulps apart', 200, false],
  ['infinities', 300, true],
  ['one far outlier', 300, false],
  ['separated classes', 70_000, true],
  ['100 distinct values', 70_000, false],
  ['heavy ties among distinct values', 270_000, true],
]

describe.each(RECIPES)('%s, %d rows, weighted %s', (shape, rows, weighted) => {
  const { labels, scores } = makeSample({ shape, rows })
  const weights = weighted ? roughAmounts(rows, 4) : undefined
  const points = pointsBySorting({ labels, scores, weights })
  const { tp: positive, fp: negative } = points[points.length - 1]
  const gains = points.map(({ threshold, tp, fp }) => {
    const [share, gain] = [(tp + fp) / (positive + negative), tp / positive]
    return { threshold, share, gain, lift: gain / share }
  })

  test.each(backends)('deciles and gain on $name', ({ api }) => {
    const deciles = []
    let start = { tp: 0, fp: 0 }
    for (let decile = 1; decile <= 10; decile++) {
      const index = gains.findIndex(({ share }) => share >= decile / 10)
      const end = points[index]
      if (end === start) continue
      const [positives, weight] = [end.tp - start.tp, end.tp + end.fp - start.tp - start.fp]
      deciles.push({ decile, ...gains[index], positives, weight, rate: positives / weight })
      start = end
    }
    const result = api.evaluate(labels, scores, { weights, deciles: true })
    expectFigures(result.deciles, deciles, 'deciles', 1e-9)

    const { thresholds, share, gain, lift } = api.gainCurve(labels, scores, { weights })
    const curve = Array.from(thresholds, (threshold, at) => ({
      threshold,
      share: share[at],
      gain: gain[at],
      lift: lift[at],
    }))
    expectFigures(curve, gains, 'gain', 1e-9)
  })

  test.each(backends)('quantiles, histogram and outliers on $name', ({ api }) => {
    const { distribution } = api.evaluate(labels, scores, { weights, checks: true })
    const edges = distribution?.edges ?? []
    expect(edges).toEqual(edges.toSorted((a, b) => a - b))
    for (const [side, name] of (['negative', 'positive'] as const).entries()) {
      const own = Array.from(scores, (score, row) => ({ score, weight: weights?.[row] ?? 1 }))
        .filter(({ weight }, row) => weight > 0 && labels[row] === side)
        .sort((a, b) => +(a.score > b.score) - +(a.score < b.score))
      const weightWhere = (holds: (score: number) => boolean) =>
        sum(own.filter(({ score }) => holds(score)).map(({ weight }) => weight))
      const total = weightWhere(() => true)
      const quantiles = Object.fromEntries(
        Object.entries(PERCENTS).map(([key, percent]) => {
          let below = 0
          const reached = own.find(({ weight }) => {
            below += weight
            return below / total >= percent / 100
          })
          return [key, reached?.score ?? NaN]
        }),
      )
      const histogram = Array(40).fill(0)
      for (const { score, weight } of own)
        histogram[
          Math.max(
            0,
            edges.findLastIndex((edge, at) => at < 40 && edge <= score),
          )
        ] += weight
      const reach = 1.5 * (quantiles.p75 - quantiles.p25)
      const outliers = {
        low: weightWhere((score) => score < quantiles.p25 - reach),
        high: weightWhere((score) => score > quantiles.p75 + reach),
      }
      expect(distribution?.[name].quantiles).toEqual(quantiles)
      expect(Math.min(...(distribution?.[name].histogram ?? []))).toBeGreaterThanOrEqual(0)
      expectFigures(distribution?.[name], { histogram, outliers }, name, 1e-9)
    }
  })
})
