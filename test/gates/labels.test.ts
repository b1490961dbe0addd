// Gates that go through a label, a pair of models or a reference group.

import { expect, test } from 'vitest'
import { evaluateFile, toJson } from '../../src/node.js'
import { workspace } from '../support/cli.js'
import { csvOf } from '../support/study.js'

const { write } = workspace()

// In the group C, every row has the label x.
const column = (cellOf) => Array.from({ length: 120 }, (_, row) => cellOf(row))
const g = column((row) => 'ABC'[Math.floor(row / 40)])
const [x, y] = [column((row) => +(row % 2 === 1 || row >= 80)), column((row) => +(row % 4 < 2))]
const [a, b] = [x, y].map((labels) => column((row) => 0.3 * labels[row] + (row % 7) / 10))
const amount = b.map((score) => 100 * score)
const table = write('labels.csv', csvOf({ id: column((row) => row), g, x, y, a, b, amount }))
const labels = { multilabel: ['x', 'y'], score: ['a', 'b'] }

const gatesOf = async (options, ...gate) => (await evaluateFile(table, { ...options, gate })).gates
const baselineOf = async (options) =>
  write('stored.json', toJson(await evaluateFile(table, options)))

test('a label without a threshold or probabilities fails in groups, and is not skipped', async () => {
  const options = { ...labels, score: ['a', 'amount'], by: 'g', calibration: true }
  const gate = ['recall>=0', 'calibration.brier<=1'].map((end) => `groups.*.perLabel.*.${end}`)
  const failed = { passed: false, element: 'y', skipped: 0 }
  expect(await gatesOf(options, ...gate)).toMatchObject([failed, failed])
})

test.each(['fpr', 'rocAuc', 'rocAucInterval.lower', 'calibration.normalizedEntropy'])(
  "a label's %s skips the groups that a binary run skips",
  async (figure) => {
    const options = { by: 'g', ci: 'delong', calibration: true }
    const [binary] = await gatesOf({ ...options, label: 'x', score: 'a' }, `groups.*.${figure}>=0`)
    expect(binary).toMatchObject({ passed: true, skipped: 1 })
    expect(
      await gatesOf({ ...options, ...labels }, `groups.*.perLabel.x.${figure}>=0`),
    ).toMatchObject([{ passed: true, skipped: 1, value: binary.value }])
  },
)

test("a group's comparisons are matched to the baseline by their models", async () => {
  const options = { label: 'y', score: ['b', 'a'], by: 'g', ci: 'delong' }
  const baseline = await baselineOf(options)
  const gate = 'groups.*.comparisons.*.difference<=baseline'
  expect(await gatesOf({ ...options, baseline }, gate)).toMatchObject([{ passed: true }])
  expect(await gatesOf({ ...options, baseline, score: ['a', 'b'] }, gate)).toMatchObject([
    { passed: false, element: 'b against a' },
  ])
})

test("each label's threshold is held against its own in the baseline", async () => {
  const baseline = await baselineOf({ ...labels, threshold: { x: 0.4, y: 0.6 } })
  const options = { ...labels, baseline, threshold: { x: 0.4 } }
  for (const path of ['perLabel.y.recall', 'perLabel.y.fpr', 'macro.recall'])
    await expect(gatesOf(options, `${path}>=baseline`)).rejects.toThrow('y=0.6')
  for (const path of ['perLabel.x.recall', 'perLabel.y.gini', 'macro.ks'])
    expect(await gatesOf(options, `${path}>=baseline`)).toMatchObject([{ passed: true }])
})

test('a gate on every group against the reference leaves out the reference', async () => {
  const options = { label: 'y', score: 'b', by: 'g', referenceGroup: 'A' }
  const gate = [
    '*.versusReference.fprRatio>=0',
    '*.versusReference.fprRatio>=9',
    'A.versusReference.fprRatio>=0',
  ]
  const gates = await gatesOf(options, ...gate.map((end) => `groups.${end}`))
  expect(gates.map(({ passed }) => passed)).toEqual([true, false, false])
})

test('in a join, the ratio of flag rates is of all scored rows', async () => {
  const scores = write('scores.csv', csvOf({ id: column((row) => row), g, b }))
  const known = column((row) => row).filter((row) => row % 40 < 10)
  const late = write('late.csv', csvOf({ id: known, y: known.map((row) => y[row]) }))
  const { groups } = await evaluateFile(scores, {
    labels: late,
    on: 'id',
    label: 'y',
    score: 'b',
    by: 'g',
    referenceGroup: 'A',
  })
  const flagged = (group) => b.filter((score, row) => g[row] === group && score >= 0.5).length
  for (const { group, models } of groups.filter(({ group }) => group !== 'A'))
    expect(models[0].versusReference.flagRateRatio).toBeCloseTo(flagged(group) / flagged('A'), 12)
})

test('a refused path is not among those that are suggested', async () => {
  await expect(gatesOf(labels, 'micro.gini>=0')).rejects.toThrow(
    /It has (?!.*micro\.gini).*macro\.gini/,
  )
})
