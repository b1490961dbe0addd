import { resolve } from 'node:path'
// Faults are planted in simulated scores. They must be found, with conditions that keep their rows.
import { describe, expect, test } from 'vitest'
import { evaluateTable } from '../../src/index.js'
import { evaluateTable as evaluateInJs } from '../../src/js.js'
import { evaluateFile } from '../../src/node.js'
import { workspace } from '../support/cli.js'
import { seededRandom } from '../support/shapes.js'

const { write, run, report, refusal } = workspace()
const sigmoid = (logit) => 1 / (1 + Math.exp(-logit))
const COUNTRIES = ['US', 'US', 'DE', 'NA', 'Korea, South', '>50K']

/** Unless `spoil` changes it, the score is the true probability. `risk` alone nearly decides it. */
function simulate(seed, length, { base = -2.5, spoil = (_row, logit, _normal) => logit } = {}) {
  const random = seededRandom(seed)
  const normal = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random())
  return Array.from({ length }, (_, id) => {
    const place = Math.floor(random() * COUNTRIES.length)
    const row = {
      id,
      note: `call ${Math.floor(random() * 1e9)}`,
      country: COUNTRIES[place],
      isNew: random() < 0.3,
      age: 18 + Math.floor(random() * 60),
      risk: normal(),
      tenure: random() < 0.1 ? null : Math.floor(random() * 120),
      ts: new Date(Date.UTC(2026, 2, 1) + (28 * 86_400_000 * id) / length).toISOString(),
    }
    const logit = base + 1.6 * row.risk + 0.3 * normal() + 0.4 * (place - 2.5)
    return {
      ...row,
      label: +(random() < sigmoid(logit)),
      score: sigmoid(spoil(row, logit, normal)),
    }
  })
}

const csvOf = (rows, missing = '') =>
  [Object.keys(rows[0]), ...rows.map(Object.values)]
    .map((cells) => cells.map((cell) => (cell === null ? missing : `"${cell}"`)).join())
    .join('\n')

const shifted = (isInside, by) => (row, logit) => (isInside(row) ? logit + by : logit)
const young = (row) => row.age < 30 && row.isNew

describe.each([
  ['two columns', shifted(young, -2.5), ['isNew=true', 'age<30'], 'underScored'],
  ['a missing value', shifted((row) => row.tenure === null, 2), ['tenure='], 'overScored'],
  [
    'a level with a comma',
    shifted((row) => row.country === 'Korea, South', -9),
    ['country="Korea, South"'],
    'underScored',
  ],
  [
    'a level like a comparison',
    shifted((row) => row.country === '>50K', 3),
    ['country=">50K"'],
    'overScored',
  ],
  [
    'one day',
    (row, logit, normal) => (row.ts.startsWith('2026-03-10') ? -2.5 + 1.7 * normal() : logit),
    ['ts>=2026-03-10', 'ts<2026-03-11'],
    'ranking',
  ],
  ['a default score', (row, logit) => (row.tenure === null ? -1.6 : logit), ['tenure='], 'ranking'],
])('a fault in %s', (_, spoil, where, reason) => {
  const rows = simulate(1, 30_000, { spoil })
  const options = { threshold: 0.2, costFp: 1, costFn: 'age', ci: 'delong' } as const

  test('is the first weak spot, and has the figures of its own rows', () => {
    const { models, search } = evaluateTable(rows, { ...options, find: 'all' })
    const [spot] = models[0].weakSpots
    expect(spot.where).toEqual(where)
    expect(spot.reasons).toContain(reason)
    expect(search.passedOver).toEqual(['id', 'note'])
    const inside = evaluateTable(rows, { ...options, where })
    expect(spot).toMatchObject({
      rows: inside.rows,
      positives: inside.positives,
      rocAuc: inside.models[0].rocAuc,
      operatingPoint: inside.models[0].operatingPoint,
    })
    expect(spot.rocAucInterval.lower).toBeCloseTo(inside.models[0].rocAucInterval.lower, 12)
  })
})

describe('one planted table', () => {
  const rows = simulate(2, 20_000, { spoil: shifted(young, -2.5) })
  const find = ['country', 'isNew', 'age', 'tenure']
  const path = write('rows.csv', csvOf(rows))
  const spotsIn = ({ models }) => models[0].weakSpots.map(({ where, rows }) => [where, rows])
  const expected = [[['isNew=true', 'age<30'], rows.filter(young).length]]

  test('gives the same on both backends, from a file, and in little memory', async () => {
    expect(spotsIn(evaluateTable(rows, { find }))).toEqual(expected)
    expect(spotsIn(evaluateInJs(rows, { find }))).toEqual(expected)
    expect(spotsIn(await evaluateFile(path, { find, memory: '1M' }))).toEqual(expected)
  })

  test('a filter is part of the conditions', () => {
    expect(evaluateTable(rows, { find, where: 'age>=20' }).models[0].weakSpots[0].where[0]).toBe(
      'age>=20',
    )
  })

  test('weights count, and the bootstrap gives intervals', () => {
    const kept = rows
      .filter(({ id, label }) => label || id % 3 === 0)
      .map((row) => ({ ...row, w: row.label ? 1 : 3 }))
    const options = { weight: 'w', ci: 'bootstrap', replicates: 50 } as const
    const [spot] = evaluateTable(kept, { ...options, find }).models[0].weakSpots
    expect(spot.rocAuc).toBeCloseTo(
      evaluateTable(kept, { weight: 'w', where: spot.where }).models[0].rocAuc,
      12,
    )
    expect(spot.where).toContain('isNew=true')
    expect(spot.rocAucInterval.method).toBe('bootstrap')
  })

  test('each label and each class is searched', () => {
    const sound = simulate(2, 20_000)
    const wide = rows.map((row, at) => ({
      ...row,
      other: row.label,
      sound: sound[at].score,
      no: 1 - row.score,
      kind: row.label ? 'score' : 'no',
    }))
    const { perLabel } = evaluateTable(wide, {
      multilabel: ['label', 'other'],
      score: ['score', 'sound'],
      find,
    }).multilabel
    expect(perLabel.map(({ weakSpots }) => weakSpots.length)).toEqual([1, 0])
    const { perClass } = evaluateTable(wide, {
      label: 'kind',
      classes: ['no', 'score'],
      find,
    }).multiclass
    expect(perClass.map(({ weakSpots: [spot] }) => [spot.rows, spot.reasons])).toEqual([
      [expected[0][1], ['overScored']],
      [expected[0][1], ['underScored']],
    ])
  })

  test('a gate can require that there is none, and fails where the rows are too few to tell', () => {
    const status = (file) => run([file, '--find', find.join(), '--gate', 'weakSpots<=0']).status
    expect(status(path)).toBe(1)
    expect(status(write('sound.csv', csvOf(simulate(3, 5000))))).toBe(0)
    expect(status(write('few.csv', csvOf(simulate(3, 60))))).toBe(1)
  })

  test('the summary says which rows, what goes wrong, and what it costs', async () => {
    const { stdout } = run([path, '--find', find.join(), '--cost-fp', '1', '--cost-fn', 'age'])
    expect(stdout).toMatch(/isNew=true and age<30 +under-scored/)
  })

  test('a label, a score or an unknown column is refused, and free text is not passed over in silence', () => {
    expect(refusal([path, '--find', 'age,label'])).toContain('"label" is a label or a score')
    expect(refusal([path, '--find', 'ages'])).toContain('no column "ages" for --find')
    expect(report([path, '--find', 'note,age']).warnings.join()).toContain(
      'could not search "note"',
    )
  })
})

test('a missing value is named as the file spells it', () => {
  const rows = simulate(4, 20_000, { spoil: shifted((row) => row.tenure === null, 2) })
  const path = write('na.csv', csvOf(rows, 'NA'))
  const [spot] = report([path, '--find', 'tenure']).models[0].weakSpots
  expect(spot.where).toEqual(['tenure=NA'])
  expect(report([path, '--where', 'tenure=NA']).rows).toBe(spot.rows)
})

test('among many columns, the pair with the fault is still searched', () => {
  const random = seededRandom(5)
  const rows = simulate(5, 12_000, { spoil: shifted(young, -3) }).map((row) => ({
    ...Object.fromEntries(Array.from({ length: 16 }, (_, at) => [`x${at}`, random()])),
    ...row,
  }))
  const { models, search } = evaluateTable(rows, { find: 'all' })
  expect(search.hasAllPairs).toBe(false)
  expect(models[0].weakSpots[0].where).toEqual(['isNew=true', 'age<30'])
})

describe.each([
  { name: 'common positives', length: 4000, base: -1.5, keep: 1 },
  { name: 'rare positives', length: 12_000, base: -6.5, keep: 1 },
  { name: 'sampled negatives', length: 12_000, base: -4, keep: 10 },
])('on sound rows with $name', ({ length, base, keep }) => {
  const TRIALS = 40
  test('few tables have a weak spot or a mis-scored group', () => {
    const blamed = Array.from({ length: TRIALS }, (_, seed) => {
      const rows = simulate(100 + seed, length, { base })
        .filter(({ id, label }) => label || id % keep === 0)
        .map((row) => ({ ...row, w: row.label ? 1 : keep }))
      const { models, groups } = evaluateTable(rows, {
        find: ['country', 'risk', 'tenure'],
        by: ['country', 'risk:q10'],
        weight: keep > 1 ? 'w' : undefined,
      })
      return (
        models[0].weakSpots.length > 0 ||
        groups.some((group) => group.models[0].reasons?.some((reason) => reason !== 'ranking'))
      )
    })
    expect(blamed.filter(Boolean).length).toBeLessThanOrEqual(0.05 * TRIALS)
  })
})

describe.each([
  ['collapsed', (logit) => logit - 6, 'underScored'],
  ['all 0', () => -Infinity, 'underScored'],
  ['inflated', (logit) => logit + 3, 'overScored'],
])('a group whose scores are %s', (_, change, reason) => {
  const rows = simulate(6, 8000, {
    spoil: (row, logit) => (row.country === 'DE' ? change(logit) : logit),
  })
  const worseIn = (data, options = {}) =>
    evaluateTable(data, { by: 'country', ...options }).groups.filter(
      ({ models }) => models[0].standing === 'worse',
    )

  test('is the only worse one, whether its rows are listed or stored, and on any scale', () => {
    const sorted = rows.toSorted((left, right) => left.country.localeCompare(right.country))
    const cubed = rows.map((row) => ({ ...row, score: 100 * row.score ** 3 }))
    for (const worse of [
      worseIn(rows),
      worseIn(sorted, { ci: 'bootstrap', replicates: 20 }),
      worseIn(cubed),
    ]) {
      expect(worse.map(({ group }) => group)).toEqual(['DE'])
      expect(worse[0].models[0].reasons).toContain(reason)
      expect(worse[0].models[0].observedPositives).toBe(worse[0].positives)
    }
  })
})

test('bands of equal size have round edges, whatever the order of the rows', () => {
  const rows = simulate(7, 30_000).map((row) => ({
    ...row,
    amount: Math.round(100 * Math.exp(4 + row.risk)) / 100,
  }))
  const path = write(
    'sorted.csv',
    csvOf(rows.toSorted((left, right) => left.amount - right.amount)),
  )
  const { groups } = report([path, '--by', 'amount:q5', '--where', 'age>=30'])
  expect(groups.map(({ by, group }) => `${by} ${group}`)).toEqual(
    evaluateTable(rows, { by: 'amount:q5', where: 'age>=30' }).groups.map(
      ({ by, group }) => `${by} ${group}`,
    ),
  )
  expect(groups).toHaveLength(5)
  const total = rows.filter(({ age }) => age >= 30).length
  for (const { group, rows } of groups) {
    expect(group).not.toMatch(/\./)
    expect(Math.abs(rows / total - 0.2)).toBeLessThan(0.021)
  }
  expect(refusal(['-', '--by', 'amount:q5'], 'label,score,amount\n1,1,1\n')).toContain(
    'cannot be a pipe',
  )
  expect(refusal([path, '--by', 'amount:q1'])).toContain('q2 to q100')
})

test('a value that most rows have gets a band to itself', () => {
  const rows = simulate(8, 1000).map((row) => ({ ...row, debt: row.id % 10 < 7 ? 0 : row.id }))
  const [first, ...others] = evaluateTable(rows, { by: 'debt:q5' }).groups
  expect(first.rows).toBe(700)
  expect(others).toHaveLength(2)
})

test("all passes over another model's scores, but not a share that is a feature", () => {
  const rows = simulate(5, 20_000, { spoil: (_, logit, normal) => logit + normal() }).map(
    ({ label, score, risk, age }) => ({
      label,
      score,
      rival: sigmoid(1.6 * risk),
      share: age / 80,
    }),
  )
  const path = write('rival.csv', csvOf(rows))
  expect(report([path, '--find', 'all'])).toMatchObject({
    search: { columns: ['share'], passedOver: ['rival'] },
    models: [{ weakSpots: [] }],
  })
  expect(report([path, '--find', 'rival']).models[0].weakSpots).not.toEqual([])
})

test("the manual's example finds the fault that was planted in it", () => {
  const [scores, labels] = ['predictions', 'labels'].map((name) =>
    resolve(`examples/monitoring/${name}.csv`),
  )
  const { models } = report([
    scores,
    '--labels',
    labels,
    ...'--on id --score champion --find all'.split(' '),
  ])
  expect(models[0].weakSpots.map(({ where }) => where)).toEqual([['country=BR', 'channel=app']])
})

describe('a fault that could stay hidden', () => {
  const spotsIn = ({ models }) => models[0].weakSpots.map(({ where }) => where)
  const blindWhere = (isBlind) => ({
    spoil: (row, logit, normal) => (isBlind(row) ? 1.6 * normal() - 2.5 : logit),
  })

  test('is found in a level that holds most of the rows', () => {
    const rows = simulate(
      1,
      8000,
      blindWhere(({ id }) => id % 5 < 3),
    )
    const table = rows.map((row) => ({ ...row, plan: row.id % 5 < 3 ? 'free' : 'paid' }))
    expect(spotsIn(evaluateTable(table, { find: ['plan'] }))).toEqual([['plan=free']])
  })

  test('is found among codes, though a word comes only in a later part', () => {
    const rows = simulate(
      2,
      8000,
      blindWhere(({ id }) => id % 4 === 0),
    ).map(({ id, label, score }) => ({
      label,
      score,
      code: id > 7000 && id % 4 === 1 ? 'X' : 2 + (id % 4),
    }))
    write('codes/1.csv', csvOf(rows.slice(0, 6000)))
    write('codes/2.csv', csvOf(rows.slice(6000)))
    expect(spotsIn(report(['codes', '--find', 'code']))).toEqual([['code=2']])
  })

  test('is not passed over for one word among amounts', () => {
    const rows = simulate(3, 2000).map((row) => ({ ...row, risk: row.id ? row.risk : 'unknown' }))
    write('word.csv', csvOf(rows))
    expect(refusal(['word.csv', '--find', 'risk,age'])).toMatch(/"risk".*--missing/)
    const { search } = report(['word.csv', '--find', 'risk,age', '--missing', 'unknown'])
    expect(search.columns).toEqual(['risk', 'age'])
  })

  test('is not masked by a worse group', () => {
    const spoil = ({ id }, logit, normal) => logit + [0, 0, 2.2, 50][id % 4] * normal()
    const rows = simulate(4, 40_000, { spoil }).map((row) => ({ ...row, part: row.id % 4 }))
    const { groups } = evaluateTable(rows, { by: 'part' })
    const ranking = groups.filter(({ models }) => models[0].reasons?.includes('ranking'))
    expect(ranking.map(({ group }) => group)).toEqual(['2', '3'])
  })
})
