// What a gate's limit means, and the gates that are refused because they could only mislead.
import { spawnSync } from 'node:child_process'
import { existsSync, openSync } from 'node:fs'
import { expect, test } from 'vitest'
import { evaluateFile, toJson } from '../../src/node.js'
import { CLI, workspace } from '../support/cli.js'

const { write, refusal } = workspace()
// The ROC AUC is 0.75, and at 0.5 the FPR is 0.5.
const file = write('four.csv', 'label,score\n0,0.1\n1,0.4\n0,0.6\n1,0.9\n')
const stored = async (path, options = {}) =>
  write('stored.json', toJson(await evaluateFile(path, options)))

test('a percentage is a share of the baseline', async () => {
  const gate = ['rocAuc>=baseline-10%', 'fpr<=baseline+50%', 'rocAuc>=baseline-0.1']
  const { gates } = await evaluateFile(file, { baseline: await stored(file), gate })
  expect(gates.map(({ min, max }) => +(min ?? max).toFixed(12))).toEqual([0.675, 0.75, 0.65])
})

test('last digits meet a gate, and a real difference does not', async () => {
  const gate = ['rocAuc>=0.7500000000000002', 'rocAuc>=0.750000001']
  const { gates } = await evaluateFile(file, { gate })
  expect(gates.map(({ passed }) => passed)).toEqual([true, false])
})

test('a default threshold is not set against a baseline at another', async () => {
  const baseline = await stored(file, { threshold: 0.2 })
  const gate = 'fpr<=baseline'
  await expect(evaluateFile(file, { baseline, gate })).rejects.toThrow('Give --threshold 0.2')
  for (const options of [{ gate, threshold: 0.3 }, { gate: 'rocAuc>=baseline' }])
    expect((await evaluateFile(file, { baseline, ...options })).gates[0].passed).toBe(true)
})

test('a baseline with other costs, or another --max-fpr, is refused', async () => {
  const costs = { costFp: 1, costFn: 5, threshold: 0.5 }
  const baseline = await stored(file, { ...costs, maxFpr: 0.5 })
  const run = (options) => evaluateFile(file, { baseline, ...options })
  await expect(run({ ...costs, costFn: 1, gate: 'cost<=baseline' })).rejects.toThrow('--cost-fn')
  await expect(run({ maxFpr: 0.9, gate: 'partialAuc.raw>=baseline' })).rejects.toThrow('--max-fpr')
})

test.each([
  ['fBeta', { beta: 1 }, '--beta 3'],
  ['calibration.ece', { bins: 2 }, '--bins 10'],
  ['calibration.ece', { binning: 'uniform' }, '--binning quantile'],
])('%s is not set against a baseline with %o', async (metric, change, flag) => {
  const options = { beta: 3, calibration: true }
  const baseline = await stored(file, options)
  const run = (name) =>
    evaluateFile(file, { ...options, ...change, baseline, gate: `${name}>=baseline` })
  await expect(run(metric)).rejects.toThrow(flag)
  expect((await run('rocAuc')).passed).toBe(true)
})

test('weighted figures are not set against unweighted ones', async () => {
  const baseline = await stored(file)
  const run = (options) => evaluateFile(file, { baseline, gate: 'precision>=baseline', ...options })
  await expect(run({ weight: 'score' })).rejects.toThrow('--weight')
  await expect(run({ truePrevalence: 0.9 })).rejects.toThrow('--true-prevalence')
})

test('depths are matched by k', async () => {
  const path = write('run.csv', 'label,score,query\n0,0.1,q\n1,0.4,q\n0,0.6,q\n1,0.9,q\n')
  const baseline = await stored(path, { query: 'query', at: [1, 2] })
  const gate = 'queries.at.0.precision>=baseline'
  const { gates } = await evaluateFile(path, { query: 'query', at: [2], baseline, gate })
  expect(gates).toMatchObject([{ element: '2', baseline: 0.5, value: 0.5, passed: true }])
})

test('a number that could be a class or a place is refused', async () => {
  const path = write('classes.csv', 'label,guess\n1,1\n2,2\n3,2\n')
  const run = (gate) => evaluateFile(path, { predicted: 'guess', gate })
  await expect(run('perClass.2.recall>=1')).rejects.toThrow('Write class=2 or class=3')
  expect((await run('perClass.class=3.recall>=1')).gates).toMatchObject([{ value: 0 }])
})

test('a floor that any model would pass is refused', async () => {
  await expect(evaluateFile(file, { min: { rocAuc: NaN } })).rejects.toThrow('min')
  expect(refusal([file, '--min', 'fpr=0.1'])).toContain("--gate 'fpr<=0.1'")
  expect(refusal([file, '--title', '--gate=rocAuc>=0.9'])).toContain('--title')
})

test.runIf(existsSync('/dev/full'))('a failed write is not taken for a failed gate', () => {
  const stdio = ['ignore', 'ignore', openSync('/dev/full', 'w')]
  expect(spawnSync(process.execPath, [CLI, 'absent.csv'], { stdio }).status).toBe(2)
})
