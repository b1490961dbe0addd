// A group has the report of its own rows, whether it is swept with the table or from a store of its own.

import { describe, expect, test } from 'vitest'
import { evaluateTable, toJson } from '../../src/index.js'
import { backends } from '../support/backends.js'
import { workspace } from '../support/cli.js'
import { expectSame, pick, TASKS, tableOf, without } from '../support/estimates.js'
import { seededRandom } from '../support/shapes.js'
import { csvOfRows } from '../support/study.js'

const { write, report } = workspace()

/** Tables and iterated fits stay with the whole, and only a group is set against the others. */
const ONE_SIDED = [
  'reliability',
  'ece',
  'slope',
  'intercept',
  'certainRows',
  'standing',
  'reasons',
  'observedPositives',
  'expectedPositives',
  'othersRocAuc',
]

function figuresOf(cell) {
  const own = pick(cell, 'rows', 'models', 'comparisons', 'multiclass', 'multilabel')
  return without({ ...own, positives: cell.positives, negatives: cell.negatives }, ONE_SIDED)
}

const SUMS = { maxFpr: 0.3, calibration: true, netBenefit: [0.2, 0.5] }
const COSTS = { costFp: 'fee', costFn: 'amount', expectedLoss: true }
// Clusters are drawn by their ids, and so alike in any table.
const DRAWN = { ci: 'bootstrap', replicates: 16, cluster: 'id' }

const STUDIES = {
  'weights and costs': { ...TASKS.binary, ...SUMS, ...COSTS, weight: 'w', beta: 3 },
  "DeLong's comparisons": { ...TASKS.binary, ...SUMS, ci: 'delong', level: 0.9 },
  'weighted classes': { ...TASKS.multiclass, ...SUMS, weight: 'w' },
  'labels with intervals': { ...TASKS.multilabel, ...SUMS, ...COSTS, ci: 'delong' },
}

const FEW = tableOf({ rows: 600 })
const TIED = tableOf({ rows: 600, levels: 4 })
const MANY = tableOf({
  rows: 1400,
  levels: 50,
  groupOf: (row) => (row % 5 ? `g${row % 1300}` : 'large'),
})
const LATE = tableOf({
  rows: 16_600,
  groupOf: (row) => (row > 16_400 && row % 2 ? 'late' : row % 50 ? 'most' : 'early'),
})

describe.each(backends)('$name', ({ name: backend, api }) => {
  function expectOwnRows(table, options, names: readonly string[]) {
    const { groups } = api.evaluateTable(table, { ...options, by: 'g' })
    expect(groups.map(({ group }) => group).sort()).toEqual([...new Set(table.g)].sort())
    for (const name of names)
      expectSame(
        figuresOf(groups.find(({ group }) => group === name)),
        figuresOf(api.evaluateTable(table, { ...options, where: `g=${name}` })),
        name,
      )
  }

  const studies = Object.entries(STUDIES)
  /** On the slower tables, the backends take turns. */
  const turnOf = (turn: number) =>
    studies.filter((_, at) => (at + turn) % 2 === +(backend === 'js'))

  // Only up to 1,024 groups, of the first 16,384 rows, are swept with the table.
  describe.each([
    ['few groups', FEW, ['g0', 'g2'], studies],
    ['heavy ties', TIED, ['g0', 'g2'], turnOf(0)],
    ['over 1,024 groups', MANY, ['large', 'g1', 'g1299'], turnOf(0)],
    ['a group that first appears late', LATE, ['early', 'late'], turnOf(1)],
  ])('with %s', (_, table, names, own) => {
    test.each(own)('a group has the report of its rows: %s', (_, options) =>
      expectOwnRows(table, options, names),
    )
  })

  test.each([
    ['models', { ...STUDIES['weights and costs'], metrics: ['all'] }],
    ['classes', TASKS.multiclass],
    ['labels', TASKS.multilabel],
  ])('a group has the bootstrap intervals of its rows: %s', (_, options) => {
    expectOwnRows(FEW, { ...options, ...DRAWN }, ['g0', 'g2'])
  })

  test('so has each group of several slicings', () => {
    const options = STUDIES["DeLong's comparisons"]
    const { groups } = api.evaluateTable(FEW, { ...options, by: ['h', 'g+h', 'amount:3'] })
    const BANDS = { 'under 3': 'amount<3', '3 and over': 'amount>=3' }
    expect(groups).toHaveLength(2 + 6 + 2)
    for (const group of groups) {
      const where = group.by.split('+').map((column, at) => {
        const key = group.keys[at]
        return BANDS[key] ?? `${column}=${key}`
      })
      const alone = api.evaluateTable(FEW, { ...options, where })
      expectSame(figuresOf(group), figuresOf(alone), String(where))
    }
  })

  test('a group keeps the threshold that each model chose on the whole table', () => {
    const { models, groups } = api.evaluateTable(FEW, { ...TASKS.binary, best: 'f1', by: 'g' })
    const [a, b] = models.map(({ operatingPoint }) => operatingPoint.threshold)
    expect(new Set([a, b, 0.5]).size).toBe(3)
    for (const group of groups) {
      const options = { ...TASKS.binary, threshold: { a, b }, where: `g=${group.group}` }
      expectSame(figuresOf(group), figuresOf(api.evaluateTable(FEW, options)))
    }
  })
})

test('on two threads and past its memory, a group has the report of its rows', () => {
  const random = seededRandom(1)
  const rows = Array.from({ length: 280_000 }, (_, row) => {
    const label = +(random() < 0.3)
    const [a, b] = [1e4, 20].map(
      (levels) => Math.ceil(levels * (0.7 * random() + 0.2 * label)) / levels,
    )
    const g = row % 9 ? 'most' : row > 200_000 && row % 2 ? 'late' : 'early'
    return { label, a, b, g, shop: `${row % 1100}` }
  })
  write('rows.csv', csvOfRows(rows))
  const { groups } = report(
    `rows.csv --score a --score b --by g --by shop --ci delong --level 0.9 --max-fpr 0.3 --calibration
    --net-benefit 0.2,0.5 --threads 2 --memory 1M`.split(/\s+/),
  )
  expect(groups).toHaveLength(3 + 1100)
  for (const name of ['early', 'late', '7']) {
    const own = rows.filter(({ g, shop }) => g === name || shop === name)
    const alone = JSON.parse(toJson(evaluateTable(own, STUDIES["DeLong's comparisons"])))
    expectSame(figuresOf(groups.find(({ group }) => group === name)), figuresOf(alone), name)
  }
})
