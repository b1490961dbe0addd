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
