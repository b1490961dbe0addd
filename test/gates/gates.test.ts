import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import { evaluateFile, type FileOptions } from '../../src/node.js'
import { workspace } from '../support/cli.js'
import { csvOf } from '../support/study.js'

const { write, run } = workspace()
const EXAMPLE = 'examples/breast-cancer.csv'
const RELEASED = 'test/fixtures/reports/version-1.json'
const two = { score: ['logistic', 'forest'], ci: 'delong' } as const

// Forty groups rank perfectly. Of two smaller ones, v1.5 has a ROC AUC of 0.5, and `lone` has none.
const rows = [
  ...Array.from({ length: 160 }, (_, row) => [row % 2, row % 2 ? 0.9 : 0.1, `g${row >> 2}`]),
  [0, 0.4, 'v1.5'],
  [1, 0.4, 'v1.5'],
  [0, 0.2, 'lone'],
]
const [label, score, g] = [0, 1, 2].map((column) => rows.map((row) => row[column]))
const grouped = write('grouped.csv', csvOf({ label, score, g }))

const gatesOf = async (path: string, options: FileOptions) =>
  (await evaluateFile(path, options)).gates
const stored = (report: object) => write('stored.json', JSON.stringify({ rows: 1, ...report }))

test('gates follow those of min, and hold at their limit', async () => {
  const gate = ['fn <= 1', 'recall>=99%', 'rows>=163', 'dropped<=0']
  expect(await gatesOf(grouped, { gate, min: { tp: 80 } })).toStrictEqual([
    { metric: 'tp', min: 80, score: 'score', value: 80, passed: true },
    { metric: 'fn', max: 1, score: 'score', value: 1, passed: true },
    { metric: 'recall', min: 0.99, score: 'score', value: 80 / 81, passed: false },
    { metric: 'rows', min: 163, value: 163, passed: true },
    { metric: 'dropped', max: 0, value: 0, passed: true },
  ])
})

test('an undefined figure fails either bound', async () => {
  const gates = await gatesOf(grouped, { threshold: 2, gate: ['precision>=0', 'precision<=1'] })
  expect(gates?.map(({ passed }) => passed)).toEqual([false, false])
})

test('a gate on groups gives the worst, or the one that is named', async () => {
  const gate = ['*.rocAuc>=0.6', '*.rows<=3', 'v1.5.recall<=0', 'lone.rocAuc>=0', 'no.rocAuc>=0']
  expect(
    await gatesOf(grouped, { by: 'g', gate: gate.map((end) => `groups.${end}`) }),
  ).toMatchObject([
    { group: 'v1.5', value: 0.5, skipped: 1, passed: false },
    { value: 4, passed: false },
    { group: 'v1.5', value: 0, passed: true },
    { group: 'lone', value: NaN, passed: false },
    { group: 'no', value: NaN, passed: false },
  ])
  expect(
    await gatesOf(grouped, { by: 'score', gate: 'groups.*.precision>=0', threshold: 2 }),
  ).toMatchObject([{ value: NaN, skipped: 2, passed: false }])
})

test.each([[[]], [['--json']]])(
  'the command line gates groups that it does not show: %j',
  (flags) => {
    const { status, stderr } = run([
      grouped,
      '--by',
      'g',
      '--gate',
      'groups.*.rocAuc>=0.6',
      ...flags,
    ])
    expect(status).toBe(1)
    expect(stderr).toContain('of score in the group v1.5 is 0.5, and must be at least 0.6.')
    expect(stderr).toContain('The gate on groups.*.rocAuc skips 1 group')
  },
)

test('gates reach into comparisons', async () => {
  const gate = ['comparisons.*.interval.lower>=1', 'comparisons.0.p<=1']
  const { gates, comparisons: [{ a, b, p, interval }] = [] } = await evaluateFile(EXAMPLE, {
    ...two,
    gate,
  })
  expect(gates).toMatchObject([
    { a, b, value: interval.lower, passed: false },
    { a, b, value: p, passed: true },
  ])
})

test.each<[string, FileOptions?]>([
  ['unquoted >', { gate: 'rocAuc' }],
  ['PATH>=VALUE', { gate: 'rocAuc>0.5' }],
  ['must be a number', { gate: 'rocAuc>=' }],
  ['must be a number', { gate: 'rocAuc>=1+1' }],
  ['no figure "auc"', { gate: 'auc>=0.5' }],
  ['no figure "constructor.length"', { gate: 'constructor.length>=0' }],
  ['need --by', { gate: 'groups.*.recall>=0.5' }],
  ['groups.*.FIGURE', { gate: 'groups.*.recal>=0.5', by: 'g' }],
  ['need --ci', { gate: 'comparisons.*.p<=0.5' }],
  ['from 0 to 0', { gate: 'comparisons.1.p<=0.5', ...two }],
  ['needs --reference', { gate: 'drift.psi<=0.1' }],
  ['needs --baseline', { gate: 'rocAuc>=baseline' }],
  ['No gate uses --baseline', { gate: 'rocAuc>=0.5', baseline: RELEASED }],
  ['is not JSON', { gate: 'rocAuc>=baseline', baseline: EXAMPLE }],
  ['is not a report', { gate: 'rocAuc>=baseline', baseline: 'package.json' }],
  ['no model "third"', { gate: 'rocAuc>=baseline', baseline: RELEASED, score: 'third' }],
  [
    'absent or null',
    { gate: 'calibration.brier<=baseline', baseline: RELEASED, calibration: true },
  ],
  [
    'absent or null',
    { gate: 'ks>=baseline', baseline: write('null.json', '{"rows":1,"models":[{"ks":null}]}') },
  ],
])('before any row is read: %s', async (words, options) => {
  await expect(evaluateFile(write('empty.csv', ''), options)).rejects.toThrow(words)
})

test('a report of version 1 serves as a baseline, whose models are matched by name', async () => {
  const gate = ['rocAuc>=baseline', 'fpr<=baseline-0.001', 'rows>=baseline+1']
  const options = { score: ['forest', 'LOGISTIC'], gate, baseline: resolve(RELEASED) }
  const gates = (await gatesOf(EXAMPLE, options)) ?? []
  expect(gates.map(({ passed }) => passed)).toEqual([true, true, false, false, false])
  for (const { value, baseline } of gates) expect(baseline).toBeCloseTo(value, 14)
  expect(gates[2].max).toBeCloseTo(gates[2].value - 0.001, 14)
  expect(
    await gatesOf(EXAMPLE, { ...two, gate: 'comparisons.*.p<=baseline', baseline: RELEASED }),
  ).toMatchObject([{ passed: true }])
})

test("a baseline's only model serves every model", async () => {
  const baseline = stored({ models: [{ score: 'champion', rocAuc: 0.75 }] })
  expect(
    await gatesOf(EXAMPLE, { ...two, baseline, gate: 'rocAuc>=baseline+0.125' }),
  ).toMatchObject(two.score.map((score) => ({ score, baseline: 0.75, min: 0.875, passed: true })))
})

test('each group is set against its own stored figure', async () => {
  const models = (rocAuc: number) => [{ score: 'score', rocAuc }]
  const groups = Object.entries({ 'v1.5': 0.25, g7: 0.875 }).map(([group, rocAuc]) => ({
    group,
    models: models(rocAuc),
  }))
  const options = { by: 'g', baseline: stored({ models: models(1), groups }) }
  expect(
    await gatesOf(grouped, { ...options, gate: 'groups.*.rocAuc>=baseline+0.25' }),
  ).toMatchObject([
    { group: 'g7', baseline: 0.875, min: 1.125, value: 1, skipped: 40, passed: false },
  ])
  await expect(
    gatesOf(grouped, { ...options, gate: 'groups.g8.rocAuc>=baseline' }),
  ).rejects.toThrow('absent or null')
})
