import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { workspace } from '../support/cli.js'
import { noise } from '../support/noise.js'
import { csvOf } from '../support/study.js'

const { folder, write, run } = workspace()

// Three days. The model is blind in "broken", and the last day's scores rise while half its labels are late.
const id = Array.from({ length: 1800 }, (_, row) => row)
const isBroken = (row: number) => row % 600 < 100
const scoreOf = (row: number) => noise(row) + (isBroken(row) ? 0 : (row % 2) * 0.6)
const labelled = id.filter((row) => row < 1500)
write('reference.csv', csvOf({ score: id.map(scoreOf) }))
write('labels.csv', csvOf({ id: labelled, label: labelled.map((row) => row % 2) }))
write(
  'scores.csv',
  csvOf({
    id,
    score: id.map((row) => scoreOf(row) + (row >= 1200 ? 0.3 : 0)),
    g: id.map((row) => (isBroken(row) ? 'broken' : 'sound')),
    ts: id.map((row) => `2026-03-0${1 + Math.floor(row / 600)}`),
  }),
)

function reportsOf(flags: string) {
  const all = `scores.csv --score score --by ts:day --reference reference.csv --html out.html ${flags}`
  const { status, stdout, stderr } = run(all.split(' '))
  expect(status, stderr).toBe(0)
  return { text: stdout, html: readFileSync(join(folder, 'out.html'), 'utf8') }
}

test('the summary names the broken segment, the growing drift and the late labels', () => {
  const { text, html } = reportsOf('--labels labels.csv --on id --by g --ci delong')
  const summary = /<dl class="card summary">.*?<\/dl>/.exec(html)?.[0]
  expect(summary).toMatch(/In "broken" \(g\), "\w+" ranks badly/)
  expect(summary).toMatch(/PSI grows from \S+ \(2026-03-01, small\) to \S+ \(2026-03-03, large\)/)
  expect(summary).toContain('only 50.0% of the last period')
  for (const plot of ['segments', 'periods-roc-auc', 'periods-psi', 'periods-labelled'])
    expect(html).toContain(`id="plot-${plot}"`)
  expect(text).toContain('Left out: 300 rows with no label')
  expect(text).toMatch(/Share labelled +100.0% +█{6}▅{3} +50.0%/)
})

test('without labels, the reports hold drift and gates alone', () => {
  const { text, html } = reportsOf('--gate drift.psi<=5')
  expect(text).toMatch(/At most +Result\ndrift.psi of score +\S+ +5 +passed/)
  expect(html).toContain('id="plot-periods-psi"')
  expect(text + html).not.toMatch(/ROC AUC|undefined|NaN/)
})

const textOf = (flags: string) => run(flags.split(' ')).stdout.replace(/\s+/g, ' ')

test('past 400 periods, each sentence on periods says which it speaks of', () => {
  // 450 days of 20 rows. The day before the last is empty, and the last lacks half its labels.
  const id = Array.from({ length: 9000 }, (_, row) => row)
  const dayOf = (row: number) => Math.floor(row / 20) + Number(row >= 8980)
  const ts = id.map((row) => new Date(Date.UTC(2024, 0, 1 + dayOf(row))).toISOString().slice(0, 10))
  const score = id.map((row) => (row % 20) / 20)
  const known = id.slice(0, -10)
  write('days.csv', csvOf({ id, ts, score: score.with(0, 0.5) }))
  write('undated.csv', csvOf({ id, ts: ts.with(0, ''), score }))
  write('steady.csv', csvOf({ score }))
  write('known.csv', csvOf({ id: known, label: known.map((row) => row % 2) }))
  const flags = '--score score --by ts:day --reference steady.csv --labels known.csv --on id'
  const text = textOf(`days.csv ${flags}`)
  for (const claim of [
    'that goes from 50.0% (2024-02-20)',
    'it does not grow beyond small',
    'there are no rows for 2025-03-25.',
    'labels cover only 50.0% of the last period',
  ])
    expect(text).toContain(`In the last 400 of 450 periods, ${claim}`)
  expect(textOf(`undated.csv ${flags}`)).toContain('In the last 399 of 450 periods, that goes')
})

test('labels and classes are told of missing labels and empty periods, as models are', () => {
  const ts = ['01', '01', '03', '03'].map((day) => `2026-03-${day}`)
  write('xy.csv', csvOf({ id: [1, 2, 3, 4], ts, x: [0.9, 0.2, 0.6, 0.3], y: [0.1, 0.8, 0.4, 0.7] }))
  write('some.csv', 'id,label,lx,ly\n1,x,1,0\n2,y,0,1\n3,x,1,0\n')
  const join = 'xy.csv --labels some.csv --on id --by ts:day'
  const labels = textOf(`${join} --multilabel lx,ly --score x --score y --unlabelled negative`)
  const classes = textOf(`${join} --classes x,y`)
  expect(labels).toContain('1 scored row had no label')
  expect(classes).toContain('There is no label for 1 scored row (25.0%).')
  for (const text of [labels, classes]) expect(text).toContain('There are no rows for 2026-03-02.')
})
