// Verdicts are given on sound data, and the false alarms are counted. Then on unsound data.
import { describe, expect, test } from 'vitest'
import { evaluate, evaluateModels, evaluateTable } from '../../src/index.js'
import { seededRandom } from '../support/shapes.js'

const TRIALS = 100
const normalOf = (random) => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random())
const sigmoid = (logit) => 1 / (1 + Math.exp(-logit))

function countOf(trials, isAlarm) {
  return Array.from({ length: trials }, (_, seed) => isAlarm(seededRandom(seed + 1))).filter(
    Boolean,
  ).length
}

describe.each([
  { name: 'common', rows: 2000, logit: -1 },
  { name: 'rare', rows: 12_000, logit: -6.5 },
])('with $name positives', ({ rows, logit }) => {
  /** The scores are the true probabilities, and the groups' risks differ widely. */
  function worseGroups(random, spoiled?: number) {
    const by = Array.from({ length: rows }, (_, row) => row % 5)
    const riskOf = (group) => sigmoid(logit + 0.7 * (group - 2) + 1.5 * normalOf(random))
    const truth = by.map(riskOf)
    const labels = truth.map((probability) => +(random() < probability))
    const scores = truth.map((each, row) => (by[row] === spoiled ? riskOf(spoiled) : each))
    const { groups } = evaluate(labels, scores, { by })
    return groups.filter(({ models }) => models[0].standing === 'worse').map(({ group }) => group)
  }

  test('a group of a true model is seldom called worse', () => {
    expect(countOf(TRIALS, (random) => worseGroups(random).length > 0)).toBeLessThan(0.05 * TRIALS)
  })

  test('a group whose scores say nothing is', () => {
    expect(countOf(10, (random) => worseGroups(random, 4).includes('4'))).toBeGreaterThan(8)
  })
})

describe.each([
  ['smooth', (random) => random()],
  ['tied', (random) => Math.min(1, Math.round(12 * random()) / 4)],
])('on %s scores', (_, scoreOf) => {
  function isShifted(random, rows, change = (score) => score) {
    const draw = (length) => Array.from({ length }, () => scoreOf(random))
    const scores = draw(rows).map(change)
    const labels = scores.map((_, row) => row % 2)
    const { warnings } = evaluate(labels, scores, { reference: { scores: draw(1000) } })
    return warnings.some((warning) => /moved (far|somewhat)/.test(warning))
  }

  test.each([15, 50, 200])('%i rows like the reference are seldom said to have moved', (rows) => {
    expect(countOf(TRIALS, (random) => isShifted(random, rows))).toBeLessThan(0.05 * TRIALS)
  })

  test('halved scores are', () => {
    expect(countOf(20, (random) => isShifted(random, 50, (score) => score / 2))).toBe(20)
  })
})

describe.each([{ ci: 'delong' }, { ci: 'bootstrap', replicates: 200 }])(
  '66 pairs of models, by $ci',
  (options) => {
    function isAnyClear(random, rows, positives, lead) {
      const labels = Array.from({ length: rows }, (_, row) => +(row < positives))
      const modelOf = (gap) => labels.map((label) => gap * label + normalOf(random))
      const models = [...Array(12).keys()].map((model) => [
        `m${model}`,
        modelOf(model ? 1 : 1 + lead),
      ])
      const { comparisons } = evaluateModels(labels, Object.fromEntries(models), options)
      return comparisons.some(({ conclusion }) => conclusion !== 'no clear difference')
    }

    test.each([
      [400, 100],
      [1500, 15],
    ])('seldom tells equal models apart, on %i rows with %i positives', (rows, positives) => {
      expect(countOf(TRIALS, (random) => isAnyClear(random, rows, positives, 0))).toBeLessThan(10)
    })

    test('finds a large lead', () => {
      expect(countOf(10, (random) => isAnyClear(random, 400, 100, 2))).toBe(10)
    })
  },
)

describe('clusters of copies, from a true model', () => {
  /** Each part is a number of users, the copies of each, and their group. */
  function rowsOf(random, parts) {
    let user = 0
    return parts.flatMap(([users, copies, group]) =>
      Array.from({ length: users }, () => {
        const score = sigmoid(2 * normalOf(random) - 0.5)
        return Array(copies).fill({ label: +(random() < score), score, group, user: user++ })
      }).flat(),
    )
  }
  const reportOf = (rows, options) =>
    evaluateTable(rows, { cluster: 'user', ci: 'bootstrap', replicates: 50, ...options })
  const isMarked = ({ groups = [], models }) =>
    groups.some((each) => each.models[0].standing === 'worse') || models[0].weakSpots?.length > 0
  const uneven = [
    [600, 1, 'a'],
    [600, 1, 'b'],
    [6, 15, 'heavy'],
  ]

  test.each([
    ['groups of a few users', [...Array(20).keys()].map((at) => [8, 10, at]), { by: 'group' }],
    ['a group of heavy users', uneven, { by: 'group' }],
    ['a spot of heavy users', uneven, { find: ['group'] }],
  ])('seldom mark %s', (_, parts, options) => {
    const marks = countOf(40, (random) => isMarked(reportOf(rowsOf(random, parts), options)))
    expect(marks).toBeLessThanOrEqual(2)
  })

  test('give a group of one cluster no interval and no p', () => {
    const rows = rowsOf(seededRandom(1), [
      [50, 1, 'a'],
      [50, 1, 'b'],
    ])
    const options = { by: 'group', cluster: 'group', referenceGroup: 'a' }
    const { groups, warnings } = reportOf(rows, options)
    const { rocAucInterval, versusReference } = groups[1].models[0]
    expect([rocAucInterval.lower, versusReference.p]).toEqual([NaN, NaN])
    expect(warnings.join()).toContain('In 2 groups, the rows form fewer than 30 clusters')
  })
})
