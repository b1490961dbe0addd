import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { backends } from '../support/backends.js'
import { workspace } from '../support/cli.js'

const { folder, write, report, refusal } = workspace()
const labels = [1, 1, 0, 1, 0, 0, 1, 0, 0, 0]
const clearance = [40, 55, 60, 60, 70, 95, 95, 100, 110, 130]
const negated = clearance.map((value) => -value)
const by = labels.map((_, row) => row % 2)

describe.each(backends)('$name', ({ api }) => {
  const reversed = (options, scores = clearance) =>
    api.evaluate(labels, scores, { ...options, lowerIsPositive: true })

  test('flags at or below the threshold, in groups too', () => {
    const { operatingPoint, groups, rocAuc } = reversed({ threshold: 60, by })
    expect(operatingPoint).toMatchObject({ threshold: 60, tp: 3, fp: 1 })
    expect(groups.map(({ models }) => models[0].operatingPoint)).toMatchObject([
      { threshold: 60, tp: 1, fp: 1 },
      { threshold: 60, tp: 2, fp: 0 },
    ])
    expect(rocAuc).toBe(api.rocAuc(labels, negated))
  })

  test('every threshold is on the score’s own scale', () => {
    const options = {
      best: 'youden',
      deciles: true,
      plotPoints: true,
      checks: true,
      ci: 'bootstrap',
      replicates: 20,
    }
    const other = (scores) => ({ chooseOn: { labels, scores }, train: { labels, scores } })
    const own = reversed({ ...options, ...other(clearance) })
    const plain = api.evaluate(labels, negated, { ...options, ...other(negated) })
    expect(own.operatingPoint).toEqual({ ...plain.operatingPoint, threshold: 60 })
    expect(own.choice.chosenOn.threshold).toBe(60)
    expect(own.training).toEqual(plain.training)
    expect(own.curves.thresholds).toEqual([...new Set(clearance)])
    expect(own.deciles.map(({ threshold }) => -threshold)).toEqual(
      plain.deciles.map(({ threshold }) => threshold),
    )
    expect(own.distribution.positive.quantiles).toMatchObject({ min: 40, max: 95 })
    expect(own.distribution.edges[0]).toBe(40)
    expect(own.distribution.positive.histogram[0]).toBe(1)
  })

  test('only probabilities have a default threshold, and a float32 0.3 is 0.3', () => {
    expect(reversed({}).operatingPoint).toBeNull()
    expect(
      reversed(
        {},
        clearance.map((value) => -value / 200),
      ).operatingPoint,
    ).toBeNull()
    const shares = Float32Array.from(clearance, (value) => value / 200)
    expect(reversed({}, shares).operatingPoint).toMatchObject({ threshold: 0.5, tp: 4, fp: 4 })
    expect(reversed({ threshold: 0.3 }, shares).operatingPoint).toMatchObject({ tp: 3, fp: 1 })
  })

  test('drift is that of the scores as they are', () => {
    const options = { reference: { scores: [40, 60, 60, 60, 70, 95, 130] }, by }
    const drifts = ({ drift, groups }) => [drift, groups.map(({ models }) => models[0].drift)]
    expect(drifts(reversed(options))).toEqual(drifts(api.evaluate(labels, clearance, options)))
  })
})

test('the command line reverses only the model that is named', () => {
  const rows = labels.map((label, row) => `${label},${clearance[row]},${negated[row]}\n`)
  write('rows.csv', `label,low,high\n${rows.join('')}`)
  const args = ['rows.csv', '--score', 'low', '--score', 'high', '--lower-is-positive']
  const { models, comparisons } = report([...args, 'low', '--ci', 'delong', '--curves', 'curves'])
  expect(models.map(({ lowerIsPositive }) => lowerIsPositive)).toEqual([true, undefined])
  expect(comparisons[0].difference).toBe(0)
  expect(readFileSync(join(folder, 'curves/confusion.csv'), 'utf8')).toMatch(/^low,60,3,1,/m)
  expect(refusal([...args, 'lo'])).toMatch(/"lo", which is not a model/)
  expect(refusal([...args, 'low', '--calibration'])).toMatch(/cannot go with --lower-is-positive/)
})
