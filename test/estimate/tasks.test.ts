// A label, and a class against the rest, are binary models: each has the figures of a run of its own.

import { describe, expect, test } from 'vitest'
import { backends } from '../support/backends.js'
import { workspace } from '../support/cli.js'
import { CLASSES, expectSame, pick, TASKS, tableOf, without } from '../support/estimates.js'
import { csvOf } from '../support/study.js'

const { write, report } = workspace()
const [table, other] = [1, 2].map((seed) => tableOf({ rows: 400, seed, levels: 200 }))
const LABELS = [
  { label: 'spam', score: 'a' },
  { label: 'scam', score: 'c' },
]
const SECTIONS = { calibration: true, maxFpr: 0.2, netBenefit: [0.3], deciles: true, checks: true }
const DRAWN = { ci: 'bootstrap', replicates: 20, seed: 4 } as const

/** Beside a model's keys, a label has its name and support, and repeats three ratios. */
function expectLabel(found, binary, label: string): void {
  const [model] = binary.models
  const { tp, fn, precision, recall, f1 } = model.operatingPoint
  expectSame(found, { ...model, label, support: tp + fn, precision, recall, f1 }, label)
}

/** A class's ratios come from the likeliest class, and it has no threshold. */
function expectClass(found, model, name: string): void {
  const { class: own, support, precision, recall, f1, ...figures } = found
  expect(own).toBe(name)
  expectSame(figures, without({ ...model, score: name }, ['operatingPoint']), name)
}

const againstRest = (rows, name: string) => ({
  ...rows,
  label: rows.kind.map((kind) => +(kind === name)),
})

describe.each(backends)('$name', ({ name: backend, api }) => {
  test.each<[string, object]>([
    ['a chosen threshold and DeLong', { best: 'f1', ci: 'delong' }],
    ['a limit and the bootstrap', { atRecall: 0.8, ...DRAWN, metrics: ['ks'], plotPoints: true }],
    ['weights and clusters', { weight: 'w', ...DRAWN, cluster: 'amount' }],
    ['costs', { best: 'cost', costFp: 'fee', costFn: 'amount', expectedLoss: true }],
    ['calibration and deciles', SECTIONS],
    ['drift and training', { reference: other, train: other }],
    ['a threshold chosen on other rows', { best: 'mcc', chooseOn: other }],
    ['groups', { by: 'h' }],
    ['queries', { query: 'fee', at: [3] }],
  ])('a label has the figures of its binary run, with %s', (_, options) => {
    const { perLabel } = api.evaluateTable(table, { ...TASKS.multilabel, ...options }).multilabel
    for (const [at, columns] of LABELS.entries())
      expectLabel(perLabel[at], api.evaluateTable(table, { ...columns, ...options }), columns.label)
  })

  const labelFlags = `--multilabel spam,scam --score a --score c --backend ${backend}`
  const reportOf = (flags: string) => report(flags.split(' '))
  const binaryOf = ({ label, score }, flags: string) =>
    reportOf(`${flags} --label ${label} --score ${score} --backend ${backend}`)

  test('--threshold LABEL=T sets that of one label', () => {
    write('rows.csv', csvOf(table))
    const { multilabel } = reportOf(`rows.csv ${labelFlags} --threshold scam=0.7 --threshold 0.3`)
    expect(multilabel.threshold).toBeNull()
    for (const [at, columns] of LABELS.entries()) {
      const binary = binaryOf(columns, `rows.csv --threshold ${[0.3, 0.7][at]}`)
      expectLabel(multilabel.perLabel[at], binary, columns.label)
    }
  })

  test('a row that lacks one label still counts for the other', () => {
    const blanked = (values, step) => values.map((value, row) => (row % step ? value : ''))
    write(
      'gaps.csv',
      csvOf({ ...table, spam: blanked(table.spam, 5), scam: blanked(table.scam, 8) }),
    )
    const flags = 'gaps.csv --drop-missing --best f1 --ci delong --calibration'
    const { perLabel } = reportOf(`${flags} ${labelFlags}`).multilabel
    for (const [at, columns] of LABELS.entries()) {
      const binary = binaryOf(columns, flags)
      expect(binary.rows).toBe([320, 350][at])
      expectLabel(perLabel[at], binary, columns.label)
    }
  })

  test('labels and classes are joined by id', () => {
    write('scores.csv', csvOf(pick(table, 'id', 'a', 'c', 'x', 'y', 'z')))
    const late = Object.entries(pick(table, 'id', 'spam', 'scam', 'kind'))
    write(
      'late.csv',
      csvOf(Object.fromEntries(late.map(([key, all]) => [key, all.slice(50).reverse()]))),
    )
    const flags = 'scores.csv --labels late.csv --on id --ci delong'
    const { rows, multilabel } = reportOf(`${flags} ${labelFlags}`)
    expect(rows).toBe(350)
    for (const [at, columns] of LABELS.entries())
      expectLabel(multilabel.perLabel[at], binaryOf(columns, flags), columns.label)
    const { multiclass } = reportOf(`${flags} --label kind --classes x,y,z --backend ${backend}`)
    const known = api.evaluateTable(table, { ...TASKS.multiclass, ci: 'delong', where: 'id>=50' })
    expectSame(multiclass, known.multiclass)
  })

  test.each<[string, object]>([
    ['DeLong', { ci: 'delong' }],
    ['the weighted bootstrap', { weight: 'w', ...DRAWN, maxFpr: 0.2, metrics: ['ks'] }],
    ['calibration and deciles', SECTIONS],
    ['drift and training', { reference: other, train: other }],
    ['queries', { query: 'fee', at: [3] }],
  ])('a class has the figures of its run against the rest, with %s', (_, options) => {
    const { perClass } = api.evaluateTable(table, { ...TASKS.multiclass, ...options }).multiclass
    for (const [at, name] of CLASSES.entries()) {
      const train = 'train' in options ? againstRest(other, name) : undefined
      const asked = { ...options, label: 'label', score: name, train }
      expectClass(perClass[at], api.evaluateTable(againstRest(table, name), asked).models[0], name)
    }
  })

  describe('from arrays, with groups, ids, clusters and other rows', () => {
    const asked = { ...DRAWN, train: other, reference: other }
    const columns = { by: 'g', id: 'amount', cluster: 'fee' }
    function arraysOf(rowsOf) {
      const { labels, scores } = rowsOf(table)
      const train = { ...rowsOf(other), id: other.amount }
      const reference = { scores: train.scores, by: other.g }
      const options = { ...DRAWN, by: table.g, id: table.amount, cluster: table.fee }
      return [labels, scores, { ...options, train, reference }] as const
    }
    /** An array has no column's name to report. */
    const unnamed = (value) => without(value, ['by', 'keys', 'score', 'column'])

    test('evaluateMulticlass gives the report of the table', () => {
      const { warnings, ...found } = api.evaluateMulticlass(
        ...arraysOf((rows) => ({ labels: rows.kind, scores: pick(rows, 'x', 'y', 'z') })),
      )
      const whole = api.evaluateTable(table, { ...TASKS.multiclass, ...asked, ...columns })
      expect(whole.ids.inTraining).toBeGreaterThan(0)
      const expected = { ...whole.multiclass, ...pick(whole, 'rows', 'groups', 'ids') }
      expectSame(unnamed(found), unnamed(expected))
    })

    test('evaluateMultilabel gives the report of the table', () => {
      const { warnings, ...found } = api.evaluateMultilabel(
        ...arraysOf((rows) => ({
          labels: pick(rows, 'spam', 'scam'),
          scores: { scam: rows.c, spam: rows.a },
        })),
      )
      const whole = api.evaluateTable(table, { ...TASKS.multilabel, ...asked, ...columns })
      const expected = { ...whole.multilabel, ...pick(whole, 'rows', 'groups', 'ids') }
      expectSame(unnamed(found), unnamed(expected))
    })
  })
})
