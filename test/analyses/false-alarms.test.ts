// Verdicts are given on sound data, and the false alarms are counted. Then on unsound data.
import { describe, expect, test } from 'vitest'
import { evaluate } from '../../src/index.js'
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
