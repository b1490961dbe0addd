import { expect, test } from 'vitest'
import { evaluateTable } from '../../src/index.js'
import { workspace } from '../support/cli.js'
import { noise } from '../support/noise.js'

const { write, run, report, refusal, spawn } = workspace()
const path = write(
  'rows.csv',
  `id,label,score,code,note
a,0,0.9,007,skip
b,0,0.8,1.50,
c,1,,3,no score
d,0,0.8,4,"<b>|x|\u001b[31m${'y'.repeat(500)}"
e,1,0.1,5,
f,1,0.1,6,
g,0,0.8,7,
h,1,0.7,8,
`,
)
const FLAGS = [path, '--mistakes', '2', '--drop-missing', '--where', 'note!=skip']

test('rows count from 1 before any filter, ties go to the earlier, and values are as written', () => {
  expect(report([...FLAGS, '--id', 'id', '--show', 'code']).models[0].mistakes).toEqual({
    falseAlarms: [
      { row: 2, score: 0.8, values: { id: 'b', code: '1.50' } },
      { row: 4, score: 0.8, values: { id: 'd', code: '4' } },
    ],
    misses: [
      { row: 5, score: 0.1, values: { id: 'e', code: '5' } },
      { row: 6, score: 0.1, values: { id: 'f', code: '6' } },
    ],
  })
})

test('where a lower score is positive, the worst false alarm is the lowest', () => {
  const { falseAlarms, misses } = report([...FLAGS, '--lower-is-positive', 'score']).models[0]
    .mistakes
  expect([falseAlarms[0], misses[0]]).toMatchObject([
    { row: 2, score: 0.8 },
    { row: 8, score: 0.7 },
  ])
})

test('tables cut long values, and keep them text', () => {
  const { stdout } = run([...FLAGS, '--show', 'note'])
  expect(stdout).toContain('<b>|x|\\u001b[31myyy')
  expect(stdout).not.toContain('y'.repeat(41))
  expect(run([...FLAGS, '--show', 'note', '--format', 'markdown']).stdout).toContain(
    '\\<b\\>\\|x\\|',
  )
})

test('columns to show need the list of mistakes', () => {
  expect(refusal([path, '--show', 'id'])).toBe('--show needs --mistakes.')
})

test('many parts and threads give what a sort gives', () => {
  const rows = Array.from({ length: 400_000 }, (_, id) => ({
    id,
    label: id % 7 === 0 ? 1 : 0,
    score: Math.round(5000 * noise(id)),
  }))
  const worst = (label, sign) =>
    rows
      .filter((row) => row.label === label)
      .sort((left, right) => sign * (left.score - right.score))
      .slice(0, 50)
      .map(({ id, score }) => ({ row: id + 1, score, values: { id: String(id) } }))
  const expected = { falseAlarms: worst(0, -1), misses: worst(1, 1) }
  const large = write(
    'large.csv',
    `id,label,score\n${rows.map((row) => Object.values(row).join()).join('\n')}\n`,
  )
  const { stdout } = spawn([large, '--mistakes', '50', '--show', 'id', '--threads', '2', '--json'])
  expect(JSON.parse(stdout).models[0].mistakes).toEqual(expected)
  expect(evaluateTable(rows, { mistakes: 50, show: 'id' }).models[0].mistakes).toEqual(expected)
})
