// Samples are drawn from a binormal model whose true figures are known. To count coverage, each
// sample is a group of one table. Other tests show that both backends give the same intervals.

import { describe, expect, test } from 'vitest'
import { evaluate, evaluateMultilabel } from '../../src/index.js'
import { upperTail } from '../../src/metrics/normal.js'
import { normalOf } from '../support/estimates.js'
import { seededRandom } from '../support/shapes.js'

/** How far the positives lie above the negatives, in standard deviations. */
const SHIFT = 1.2
const THRESHOLD = 0.6
const below = (z: number) => (z < 0 ? upperTail(z) : 1 - upperTail(z))
const aucAt = (shift: number) => below(shift / Math.SQRT2)

interface Design {
  groups: number
  rows: number
  prevalence: number
  shift?: number
  weigh?: (score: number, noise: number) => number
}

function draw(random: () => number, { groups, rows, prevalence, shift = SHIFT, weigh }: Design) {
  const labels = new Uint8Array(groups * rows).map(() => +(random() < prevalence))
  const scores = new Float64Array(labels).map((label) => shift * label + normalOf(random))
  const by = new Int32Array(labels.length).map((_, row) => row / rows)
  const weights = weigh && scores.map((score) => weigh(score, normalOf(random)))
  return { labels, scores, by, weights }
}

const shareOf = (outcomes: boolean[]) => outcomes.filter(Boolean).length / outcomes.length

/** Percentile intervals of small samples cover about 0.94. This allows three standard errors below that. */
function expectCoverage(
  intervals: { lower: number; upper: number }[],
  truth: number,
  name: string,
) {
  const share = shareOf(intervals.map(({ lower, upper }) => lower <= truth && truth <= upper))
  expect.soft(share, name).toBeGreaterThan(0.94 - 3 * Math.sqrt((0.95 * 0.05) / intervals.length))
  expect.soft(share, name).toBeLessThan(0.99)
}

const DRAWN = { ci: 'bootstrap', replicates: 200, threshold: THRESHOLD } as const

const COMMON = { groups: 300, rows: 150, prevalence: 0.35 }
const RARE = { groups: 300, rows: 800, prevalence: 0.04 }

describe('95% intervals cover the truth', () => {
  // Weights of exp(tilt × score) move both classes up by the tilt.
  test.each([
    ['common positives', COMMON, 0],
    ['rare positives', RARE, 0],
    ['rare positives and weights', RARE, 0.4],
  ])("a group's, with %s", (_, design, tilt) => {
    const weigh = tilt ? (score) => Math.exp(tilt * score) : undefined
    const { labels, scores, ...rows } = draw(seededRandom(1), { ...design, weigh })
    const models = evaluate(labels, scores, { ...DRAWN, ...rows }).groups.map(
      ({ models }) => models[0],
    )
    const ofPoint = (name) => models.map(({ operatingPoint }) => operatingPoint.intervals[name])
    const recall = below(SHIFT + tilt - THRESHOLD)
    const tp = design.prevalence * Math.exp(tilt * SHIFT) * recall
    const fp = (1 - design.prevalence) * below(tilt - THRESHOLD)
    expectCoverage(
      models.map(({ rocAucInterval }) => rocAucInterval),
      aucAt(SHIFT),
      'rocAuc',
    )
    expectCoverage(ofPoint('recall'), recall, 'recall')
    expectCoverage(ofPoint('precision'), tp / (tp + fp), 'precision')
  })

  test.each([
    ['common', { ...COMMON, groups: 100 }],
    ['rare', { ...RARE, groups: 60 }],
  ])('that of KS, which `metrics` asks for, with %s positives', (_, design) => {
    const { labels, scores, by } = draw(seededRandom(2), design)
    const { groups } = evaluate(labels, scores, { ...DRAWN, by, metrics: ['ks'] })
    const intervals = groups.map(({ models }) => models[0].ksInterval)
    expectCoverage(intervals, 2 * below(SHIFT / 2) - 1, 'ks')
  })

  test('those of the means over a rare label and a common one', () => {
    const random = seededRandom(3)
    const rare = { ...RARE, groups: 120 }
    const labels = [rare, { ...rare, prevalence: 0.2, shift: 0.8 }]
    const [first, second] = labels.map((each) => draw(random, each))
    const { groups } = evaluateMultilabel(
      { first: first.labels, second: second.labels },
      { first: first.scores, second: second.scores },
      { ...DRAWN, by: first.by },
    )
    const truths = labels.map(({ prevalence, shift = SHIFT }: Design) => {
      const tp = prevalence * below(shift - THRESHOLD)
      const fp = (1 - prevalence) * below(-THRESHOLD)
      return { macroRocAuc: aucAt(shift), macroF1: (2 * tp) / (tp + fp + prevalence) }
    })
    for (const name of ['macroRocAuc', 'macroF1']) {
      const intervals = groups.map(({ multilabel }) => multilabel.intervals[name])
      expectCoverage(intervals, (truths[0][name] + truths[1][name]) / 2, name)
    }
  })
})

describe('with heavy-tailed weights that grow with the score', () => {
  const weigh = (score, noise) => Math.exp(score + 0.7 * noise)
  const design = { groups: 6, rows: 400, prevalence: 0.3, weigh }

  /** Each study's groups, which are all alike. */
  function studiesOf(count: number, options: object) {
    const random = seededRandom(4)
    return Array.from({ length: count }, () => {
      const { labels, scores, ...rows } = draw(random, design)
      const { groups } = evaluate(labels, scores, { ...rows, ...options, referenceGroup: '0' })
      return groups.map(({ models }) => models[0])
    })
  }

  // The bounds leave room for the chance in so few studies.
  function expectFewBelow5Percent(studies) {
    const ps = studies.flat().flatMap(({ versusReference }) => versusReference?.p ?? [])
    expect(ps.filter((p) => p > 0)).toHaveLength(5 * studies.length)
    expect(shareOf(ps.map((p) => p < 0.05))).toBeLessThan(0.13)
  }

  test('groups that are alike are seldom called worse, or unlike the reference', () => {
    const studies = studiesOf(50, {})
    const marking = studies.map((models) => models.some(({ standing }) => standing === 'worse'))
    expect(shareOf(studies.flat().map(({ standing }) => standing === 'few'))).toBeLessThan(0.1)
    expect(shareOf(marking)).toBeLessThanOrEqual(0.1)
    expectFewBelow5Percent(studies)
  })

  test('the bootstrap seldom finds them unlike the reference', () =>
    expectFewBelow5Percent(studiesOf(20, { ...DRAWN, replicates: 100 })))

  test('a group whose scores are reversed is found', () => {
    const { labels, scores, by, weights } = draw(seededRandom(5), design)
    const spoiled = scores.map((score, row) => (by[row] === 3 ? -score : score))
    const { groups } = evaluate(labels, spoiled, { by, weights, referenceGroup: '0' })
    const worse = groups.filter(({ models }) => models[0].standing === 'worse')
    expect(worse.map(({ group }) => group)).toEqual(['3'])
    expect(worse[0].models[0].versusReference.p).toBeLessThan(0.01)
  })
})
