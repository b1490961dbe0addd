// Files that invite a plausible wrong answer. Each gives the right one, or is refused with the cause.
import { describe, expect, test } from 'vitest'
import { evaluateFile } from '../../src/node.js'
import { workspace } from '../support/cli.js'
import { seededRandom } from '../support/shapes.js'
import { csvOfRows } from '../support/study.js'

const { write } = workspace()
let files = 0
const csv = (rows) => write(`${files++}.csv`, csvOfRows(rows))
const jsonl = (rows) => write(`${files++}.jsonl`, rows.map((row) => JSON.stringify(row)).join('\n'))

function rowsOf(length, rowOf) {
  const random = seededRandom(length)
  return Array.from({ length }, (_, id) => {
    const score = random()
    const label = +(random() < score)
    return rowOf({ id, label, score }, random)
  })
}

test('a date alone is its whole day', async () => {
  const times = ['01-30T23:59:59', '01-31T00:00:00', '01-31T23:59:59', '02-01T00:00:00']
  const path = csv(times.map((time, row) => ({ label: row % 2, score: row, ts: `2026-${time}` })))
  const kept = { '<': 1, '<=': 3, '=': 2, '!=': 2, '>=': 3, '>': 1 }
  for (const [operator, rows] of Object.entries(kept))
    expect((await evaluateFile(path, { where: `ts${operator}2026-01-31` })).rows).toBe(rows)
})

test('a class that is never predicted has a precision of 0 in averages', async () => {
  const rows = ['a', 'a', 'a', 'b', 'c'].map((label) => ({ label, guess: 'a' }))
  const { multiclass } = await evaluateFile(csv(rows), { predicted: 'guess' })
  expect(multiclass.macro.precision).toBeCloseTo(0.6 / 3, 14)
  expect(multiclass.weighted.precision).toBeCloseTo(0.6 * 0.6, 14)
})

test('exact zeros and ones are left out of the calibration fits', async () => {
  const rows = rowsOf(3000, ({ label, score }) => ({ label, score: +score.toFixed(1) }))
  const inner = rows.filter(({ score }) => score % 1 !== 0)
  const [all, fitted] = await Promise.all(
    [rows, inner].map(async (each) => {
      const { models } = await evaluateFile(csv(each), { calibration: true })
      return models[0].calibration
    }),
  )
  expect(all.certainRows).toBe(rows.length - inner.length)
  expect(all.slope).toBeCloseTo(fitted.slope, 10)
  expect(all.intercept).toBeCloseTo(fitted.intercept, 10)
})

test('log-probabilities are not taken for logits', async () => {
  const path = csv(rowsOf(500, ({ label, score }) => ({ label, score: Math.log(score) })))
  await expect(evaluateFile(path, { logits: true, calibration: true })).rejects.toThrow(/log-prob/)
})

test('a figure that no row defines has no interval, whatever the weights', async () => {
  const rows = rowsOf(200, ({ label, score }, random) => ({ label, score, w: 0.1 + random() }))
  const path = csv([...rows, ...Array(30).fill({ label: 1, score: 0, w: 0.3 })])
  const options = { weight: 'w', ci: 'bootstrap', costFp: 1, costFn: 1e6, best: 'cost' }
  const { operatingPoint } = (await evaluateFile(path, options)).models[0]
  expect(operatingPoint).toMatchObject({ tn: 0, fn: 0, npv: NaN })
  expect(operatingPoint.intervals.npv).toMatchObject({ lower: NaN, upper: NaN })
})

describe('in a join', () => {
  const rows = rowsOf(300, (row) => row)
  const scored = rows.map(({ id, score }) => ({ id, score }))
  const labelled = rows.map(({ id, label }) => ({ id, label }))
  const join = { labels: csv(labelled), on: 'id' }

  test('predictions that were logged four times do not halve the interval', async () => {
    const repeated = csv(scored.flatMap((row) => Array(4).fill(row)))
    const errorOf = async (path, ci) =>
      (await evaluateFile(path, { ...join, ci })).models[0].rocAucInterval.standardError
    const ratio = (await errorOf(repeated, 'bootstrap')) / (await errorOf(csv(scored), 'delong'))
    expect(Math.abs(ratio - 1)).toBeLessThan(0.1)
    await expect(errorOf(repeated, 'delong')).rejects.toThrow('--ci bootstrap')
  })

  test('NULL is no id', async () => {
    const path = csv([...scored, ...Array(40).fill({ id: 'NULL', score: 0 })])
    const labels = csv([...labelled, { id: 'NULL', label: 1 }])
    const { rows, models } = await evaluateFile(path, { ...join, labels, dropMissing: true })
    expect(rows).toBe(300)
    expect(models[0].rocAuc).toBe((await evaluateFile(csv(scored), join)).models[0].rocAuc)
  })

  test('recall at k counts the relevant items that were never scored', async () => {
    const path = write('run.csv', 'id,query,score\na,q,0.9\nb,q,0.1\n')
    const labels = write('judged.csv', 'id,query,label\na,q,1\nb,q,0\nc,q,1\nd,q,1\ne,q,1\n')
    const { models } = await evaluateFile(path, { labels, on: 'id', query: 'query', at: [2] })
    expect(models[0].queries.at[0].recall).toBe(0.25)
    expect(models[0].queries.at[0].ndcg).toBeCloseTo(1 / (1 + 1 / Math.log2(3)), 14)
  })
})

describe('features', () => {
  const rows = rowsOf(200, (row, random) => ({ ...row, x: random(), y: random(), z: random() }))
  const narrowed = (row) => ({ ...row, x: Math.fround(row.x), z: Math.fround(row.z) })

  test.each([
    ['as float32', narrowed],
    ['under new ids', (row) => ({ ...row, id: row.id + 1000 })],
  ])('copies of training rows are found %s', async (_, change) => {
    const train = csv(rows.slice(50).map(change))
    const { duplicates } = await evaluateFile(csv(rows), { features: 'all', train })
    expect(duplicates.inTraining).toBe(150)
  })

  test('a leak is found in a code of digits', async () => {
    const coded = rows.map((row) => ({ ...row, status: 1 + 2 * (row.id % 3) + row.label }))
    const { featureFindings } = await evaluateFile(csv(coded), { features: ['status', 'x'] })
    expect(featureFindings).toContainEqual(
      expect.objectContaining({ kind: 'leak', columns: ['status'] }),
    )
  })

  test('booleans have not drifted from 0 and 1, but a flag that falls has', async () => {
    const flagged = (flagOf) => csv(rows.map((row) => ({ ...row, flag: flagOf(row.id % 20) })))
    const reference = flagged((place) => +(place < 19))
    const psiOf = async (path) =>
      (await evaluateFile(path, { features: 'flag', reference })).features[0].drift.psi
    expect(await psiOf(flagged((place) => place < 19))).toBe(0)
    const expected = 0.55 * Math.log(0.95 / 0.4) + 0.55 * Math.log(0.6 / 0.05)
    expect(await psiOf(flagged((place) => +(place < 8)))).toBeCloseTo(expected, 12)
  })
})

describe('scores of several classes or labels', () => {
  const names = ['spam', 'abuse', 'scam']
  const rows = rowsOf(90, ({ id }, random) => ({
    label: names[id % 3],
    scores: names.map((_, place) => random() / 4 + (place === id % 3 ? 0.5 : 0)),
  }))

  test('are paired by their names, in any order', async () => {
    const columns = ({ label, scores }) =>
      names.flatMap((name, place) => [
        [name, +(name === label)],
        [`p_${name}`, scores[place]],
      ])
    const path = csv(rows.map((row) => Object.fromEntries([['label', row.label], ...columns(row)])))
    const score = ['p_abuse', 'p_scam', 'p_spam']
    expect((await evaluateFile(path, { multilabel: names, score })).multilabel.macro.rocAuc).toBe(1)
    expect((await evaluateFile(path, { classes: names, score })).multiclass.rocAucOvr).toBe(1)
  })

  test('are not read by place when each row has them sorted', async () => {
    const path = jsonl(rows.map((row) => ({ ...row, scores: row.scores.toSorted().reverse() })))
    await expect(evaluateFile(path, { classes: names, score: 'scores' })).rejects.toThrow(
      /sorted|highest/,
    )
  })
})
