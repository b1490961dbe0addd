import * as flechette from '@uwdata/flechette'
import * as arrow from 'apache-arrow'
import { describe, expect, test } from 'vitest'
import { evaluateFile, toJson } from '../../src/node.js'
import { backends, errorOf } from '../support/backends.js'
import { workspace } from '../support/cli.js'
import { expectSame, TASKS, tableOf } from '../support/estimates.js'
import { csvOf } from '../support/study.js'

const { write } = workspace()
const [table, other] = [1, 2].map((seed) => tableOf({ rows: 300, seed }))
const [path, otherPath] = [write('rows.csv', csvOf(table)), write('other.csv', csvOf(other))]
const rowsOf = (columns) =>
  columns.id.map((_, row) =>
    Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values[row]])),
  )

describe.each(backends)('$name', ({ name: backend, api }) => {
  test.each(Object.entries(TASKS))('a %s table gives the report of its file', async (_, task) => {
    const options = { ...task, weight: 'w', by: 'g+amount:3', where: 'h=web', id: 'fee' }
    expectSame(api.evaluateTable(table, options), await evaluateFile(path, { ...options, backend }))
  })

  test('row objects, typed columns and Arrow tables give what columns give', () => {
    const options = { ...TASKS.binary, weight: 'w', where: 'h=web', calibration: true }
    const expected = api.evaluateTable(table, options)
    const forms = {
      typed: { ...table, a: Float64Array.from(table.a), label: Uint8Array.from(table.label) },
      rows: rowsOf(table),
      arrow: arrow.tableFromArrays(table),
      flechette: flechette.tableFromArrays(table),
    }
    for (const [form, data] of Object.entries(forms))
      expectSame(api.evaluateTable(data, options), expected, form)
  })

  test('other rows are tables too', async () => {
    const options = { ...TASKS.binary, best: 'f1', id: 'amount', features: ['fee', 'h'] } as const
    const paths = { train: otherPath, reference: otherPath, chooseOn: otherPath }
    const tables = {
      train: other,
      reference: rowsOf(other),
      chooseOn: arrow.tableFromArrays(other),
    }
    const found = api.evaluateTable(table, { ...options, ...tables })
    expect(Object.keys(found.models[0])).toEqual(
      expect.arrayContaining(['training', 'drift', 'choice']),
    )
    expectSame(found, await evaluateFile(path, { ...options, ...paths, backend }))
  })

  test('a baseline is a report, as it was returned or as it was stored', () => {
    const baseline = api.evaluateTable(table, { score: 'a' })
    for (const each of [baseline, JSON.parse(toJson(baseline))]) {
      const options = { score: 'a', baseline: each, gate: 'rocAuc>=baseline' }
      expect(api.evaluateTable(table, options).passed).toBe(true)
      expect(api.evaluateTable({ ...table, a: table.b }, options)).toMatchObject({
        passed: false,
        gates: [{ baseline: baseline.models[0].rocAuc }],
      })
    }
  })

  test('`passed` tells whether every gate did, and is absent without gates', () => {
    const withGates = (options) => api.evaluateTable(table, { ...TASKS.binary, ...options })
    expect(withGates({})).not.toHaveProperty('passed')
    expect(withGates({ gate: ['rocAuc>=0.6', 'fpr<=1'] }).passed).toBe(true)
    expect(withGates({ min: { rocAuc: 0.6 }, gate: 'fpr<=0' }).passed).toBe(false)
    const { gates, passed } = withGates({ min: { rocAuc: 0.78 } })
    expect([passed, gates.map((gate) => gate.passed)]).toEqual([false, [true, false]])
  })

  test('rows may hold booleans, dates, nested fields and gaps', () => {
    const rowOf = (label, p, day) => ({
      label,
      out: { p: [1 - p, p] },
      at: new Date(Date.UTC(2026, day, 9)),
    })
    const rows = [
      rowOf(false, 0.1, 0),
      rowOf(true, 0.8, 0),
      rowOf(false, 0.6, 1),
      rowOf(true, 0.4, 1),
    ]
    const options = { score: 'out.p[1]', by: 'at:month', dropMissing: true }
    expect(
      api.evaluateTable([...rows, { label: true }, rowOf(null, 0.5, 0)], options),
    ).toMatchObject({
      rows: 4,
      models: [{ rocAuc: 0.75 }],
      groups: [
        { group: '2026-01-01', models: [{ rocAuc: 1 }] },
        { group: '2026-02-01', models: [{ rocAuc: 0 }] },
      ],
    })
  })

  const good = { label: [0, 1], score: [0.1, 0.9] }
  test.each<[unknown, object, RegExp]>([
    ['rows.csv', {}, /The table is .*Give an array of row objects/],
    [null, {}, /The table is null/],
    [[], {}, /no rows|empty/],
    [{ label: [], score: [] }, {}, /no rows|empty/],
    [[{ label: 0, score: 1 }, [1, 2]], {}, /row at index 1/],
    [{ ...good, score: 0.5 }, {}, /column "score" is/],
    [{ ...good, score: [0.5] }, {}, /"label" has 2 values, but "score" has 1/],
    [{ ...good, score: [0.5, 'high'] }, {}, /row 2.*"score".*"high"/],
    [{ ...good, score: [0.5, NaN] }, {}, /row 2.*"score"/],
    [good, { score: 'absent' }, /no column "absent"/],
    [good, { calibraton: true }, /calibraton/],
    [good, { html: 'report.html' }, /html/],
    [good, { train: 'train.csv' }, /train/],
    [good, { train: { label: [0, 1] } }, /^train: .*score/],
  ])('%j with %j is refused', (data, options, message) => {
    const error = errorOf(() => api.evaluateTable(data as never, options))
    expect(error).toBeInstanceOf(api.RocsweepError)
    expect((error as Error).message).toMatch(message)
  })
})
