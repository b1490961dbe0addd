import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished, test } from 'vitest'
import { evaluateFile } from '../../src/node.js'
import { openTable } from '../../src/read/open.js'
import { contextOf, pipeOf, readColumns } from '../support/tables.js'

const fault = (name: string) =>
  fileURLToPath(new URL(`../fixtures/faults/${name}`, import.meta.url))

test.each([
  ['question-mark.csv', { dropMissing: true }, 0.8594117647058823],
  ['full-stop.csv', { score: 'P_1', dropMissing: true }, 0.8594117647058823],
  ['one-element.csv', {}, 0.8634285714285714],
])('%s', async (file, options, rocAuc) => {
  const { models } = await evaluateFile(fault(file), options)
  expect(models[0].rocAuc).toBeCloseTo(rocAuc, 12)
})

test('amounts as Excel saves them', async () => {
  const { models } = await evaluateFile(fault('thousands.csv'), { costFp: 10, costFn: 'amount' })
  expect(models[0].operatingPoint?.cost).toBeCloseTo(15921.34, 8)
})

test.each([
  'label,score,amount\n0,0.1,950\n1,0.2,"1,050"\n1,0.9,"2,000"\n',
  'label;score;amount\n0;0,1;950\n1;0,2;1.050\n1;0,9;2.000\n',
])('the scores show the mark for whole amounts: %j', async (text) => {
  const folder = mkdtempSync(join(tmpdir(), 'rocsweep-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  writeFileSync(join(folder, 'a.csv'), text)
  const options = { threshold: 0.5, costFp: 1, costFn: 'amount' }
  const { models } = await evaluateFile(join(folder, 'a.csv'), options)
  expect(models[0].operatingPoint?.cost).toBe(1050)
})

test.each(['?', '.'])('a first row with %s is no header', async (word) => {
  const reading = { label: '@1', score: '@2' }
  expect((await readColumns(`0,${word}\n1,0.5\n0,0.2\n`, reading)).scores).toEqual([NaN, 0.5, 0.2])
  const lone = await readColumns(`${word}\n0.5\n0.2\n`, { label: '@1', score: '@1' })
  expect(lone.scores).toEqual([NaN, 0.5, 0.2])
})

test('a first row with a given missing word is no header', async () => {
  const context = contextOf({})
  const options = { ...context.options, missing: ['gone'] }
  expect((await openTable(pipeOf('gone\n0.5\n0.2\n'), { ...context, options })).columns).toEqual([
    '@1',
  ])
})

test('delimited text has no null of its own', async () => {
  const table = await openTable(pipeOf('label,score\nNone,0.5\n'), contextOf({}))
  for await (const { load } of table.pieces([{ index: 0 }]))
    expect((await load()).texts({ index: 0 })).not.toHaveProperty('hasNulls')
})

test('a space before three digits may divide columns', async () => {
  expect((await readColumns('id score\n1 720\n2 650\n')).error).toContain('--delimiter space')
  expect((await readColumns('1 720\n2 650\n')).error).toContain('--delimiter space')
  expect((await readColumns('score\n1 720\n2 650\n', { label: 'score' })).scores).toEqual([
    1720, 2650,
  ])
})

test('ragged libsvm lines are refused by name', async () => {
  const options = { labels: fault('svm-test.txt'), score: '@2', label: '@1' }
  await expect(evaluateFile(fault('svm.out'), options)).rejects.toThrow(/libsvm.*awk/)
  const even = '1 1:0.5 2:1\n-1 1:0.2 2:3\n'.repeat(100)
  const reading = { label: '@1', score: '@1' }
  expect((await readColumns(even, reading)).labels).toHaveLength(200)
  expect((await readColumns(`${even}1 2:1\n`, reading)).error).toMatch(/^line 201.*libsvm/)
})
