import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { evaluateFile } from '../../src/node.js'
import { workspace } from '../support/cli.js'
import { csvOfRows } from '../support/study.js'

const FOLDER = 'test/fixtures/nested'
const { write, report } = workspace()
const lines = readFileSync(`${FOLDER}/table.jsonl`, 'utf8').trim().split('\n')
const rows = lines.map((line) => JSON.parse(line))
const files = [
  ...['table.jsonl', 'v1.parquet', 'v2.parquet', 'table.arrows'].map((name) => `${FOLDER}/${name}`),
  write('table.json', `[${lines.join(',\n')}]`),
]
const valueAt = (row, path) => path.match(/\w+/g).reduce((value, step) => value?.[step], row) ?? ''

const score = [
  'results[0].scores.hate',
  'results[2].scores.hate',
  'results[1].pair[1]',
  'results[1].tokens[1].logprob',
  'matrix[1][0]',
]
const by = 'results[0].tokens[0].text'
const flatRow = (row) =>
  Object.fromEntries(['label', by, ...score].map((path) => [path, valueAt(row, path)]))
const flat = write('flat.csv', csvOfRows(rows.map(flatRow)))

test.each(files)('fields and elements can be named in any order, in %s', async (file) => {
  for (const each of score) {
    const options = { score: each, by, dropMissing: true, calibration: true, memory: '1M' }
    const found = await evaluateFile(file, options)
    expect(found.rows).toBeGreaterThan(5)
    expect(found).toEqual(await evaluateFile(flat, options))
  }
})

test('two elements of one list can be read from a pipe', () => {
  const flags = ['--score', score[0], '--score', score[1], '--drop-missing']
  expect(report(['-', ...flags], readFileSync(files[3]))).toEqual(report([flat, ...flags]))
})

test.each(files)('a field that no element has is refused, in %s', async (file) => {
  await expect(evaluateFile(file, { score: 'results[0].scores.hat' })).rejects.toThrow(
    'there is no column "results[0].scores.hat"',
  )
})
