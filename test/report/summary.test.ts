// The report claims no more than its figures show.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { evaluateModels } from '../../dist/index.js'
import { plots } from '../../dist/plot.js'
import { inBrowser } from '../support/browser.js'
import { workspace } from '../support/cli.js'
import { noise } from '../support/noise.js'
import { csvOf } from '../support/study.js'

const { folder, write, run, report } = workspace()
const rows = Array.from({ length: 600 }, (_, row) => row)
const label = rows.map((row) => Number(row % 10 === 0))
const scoresOf = (seed: number, gap: number) =>
  rows.map((row) => 1 / (1 + Math.exp(7 - gap * label[row] - 6 * noise(row + seed))))
const LONG = Array.from({ length: 9 }, (_, at) => `${'long_name_'.repeat(7)}${at}_final`)
const columns = {
  good: scoresOf(0.1, 4),
  twin: scoresOf(0.2, 4),
  poor: scoresOf(0.3, 0.5),
  ...Object.fromEntries(LONG.map((name, at) => [name, scoresOf(at / 11, at / 2)])),
}
write('rows.csv', csvOf({ label, amount: rows.map((row) => (row % 7 ? 2 : 3000)), ...columns }))
const COSTS = '--cost-fp 1 --cost-fn 9'
const BOOTSTRAP = '--ci bootstrap --replicates 200'

function outputsOf(models: string[], flags: string) {
  const scores = models.flatMap((name) => ['--score', name])
  const args = ['rows.csv', ...scores, ...flags.split(' '), '--html', 'report.html']
  const { status, stdout, stderr } = run(args)
  expect(status, stderr).toBe(0)
  const html = readFileSync(join(folder, 'report.html'), 'utf8')
  return { html, text: stdout.replace(/\s+/g, ' ') }
}

test('no model is called the cheapest where thresholds were set in unlike ways', () => {
  const { html, text } = outputsOf(['good', 'poor'], `${COSTS} --threshold poor=0.3`)
  expect(html).not.toContain('costs least')
  expect(html).toContain('compared by ROC AUC, and not by cost')
  expect(html).toContain('For "poor", flag every row that scores 0.3 or more (given)')
  expect(html).toContain('For "good", flag every row that scores 0.5 or more (the default)')
  expect(html).toContain('<small>at 0.3 (given)</small>')
  expect(text).toContain('unlike ways ("good": the default; "poor": given)')
})

test('a lead in cost comes with its own certainty', () => {
  const flags = `${COSTS} --best cost`
  expect(outputsOf(['good', 'twin'], flags).html).toContain(
    'The gap in cost between the models was not tested',
  )
  expect(outputsOf(['good', 'twin'], `${flags} ${BOOTSTRAP}`).html).toContain(
    'No model is clearly cheaper.',
  )
  const json = report(`rows.csv --score good --score poor ${flags} ${BOOTSTRAP}`.split(' '))
  const { difference, interval } = json.comparisons[0].others.cost
  for (const models of [
    ['good', 'poor'],
    ['poor', 'good'],
  ]) {
    const { html } = outputsOf(models, `${flags} ${BOOTSTRAP}`)
    expect(html).toContain('and its lead is clear')
    const told = /"good" saves (\S+) \(95% interval (\S+) to (\S+)\)/.exec(html) ?? []
    for (const [at, value] of [difference, interval.upper, interval.lower].entries())
      expect(Number(told[at + 1])).toBeCloseTo(-value, 1)
  }
})

test('a cheaper rule of expected loss is told', () => {
  const { html } = outputsOf(['poor'], '--cost-fp 1 --cost-fn amount --expected-loss')
  expect(html).toMatch(/by its expected loss, with "poor", costs [^<]*% less/)
})

test('the title heads each kind of report, as text, and the JSON has the costs', () => {
  const { html, text } = outputsOf(['good'], '--title </title>&')
  expect(html).toContain('<title>&lt;/title&gt;&amp;</title>')
  expect(html).toContain('<h1>&lt;/title&gt;&amp;</h1>')
  expect(text).toMatch(/^<\/title>& rows.csv/)
  write('kinds.csv', 'label,a,b,x,y\na,0.9,0.1,1,0\nb,0.2,0.8,0,1\n')
  for (const flags of [
    '--classes a,b',
    '--multilabel x,y --score a --score b',
    '--features x --positive a',
  ]) {
    const args = ['kinds.csv', ...flags.split(' '), '--title', 'June']
    expect(report(args).title).toBe('June')
    expect(run(args).stdout).toMatch(/^June\n/)
  }
  const { costs } = report('rows.csv --score good --cost-fp 5 --cost-fn amount'.split(' '))
  expect(costs).toEqual({ falseAlarm: 5, miss: 'amount' })
})

test('a cost off the scale is marked with its value, and crowded scores get a log axis', () => {
  const { html } = outputsOf(['good'], '--cost-fp 1 --cost-fn 1 --threshold 0')
  expect(html).toContain('off the scale: 540')
  expect(html).toContain('Score, log axis')
  const { distribution } = report('rows.csv --score good --checks'.split(' ')).models[0]
  expect(Object.keys(distribution)).toEqual(['edges', 'positive', 'negative'])
  expect(distribution.edges[1]).toBe(0.025)
})

test('a saved plot shows the best eight models, each with its AUC and threshold', () => {
  const scores = Object.fromEntries(LONG.map((name, at) => [name, scoresOf(at / 11, at / 2)]))
  const result = evaluateModels(label, scores, { plotPoints: true, threshold: 0.25 })
  const { gain } = plots(result)
  expect(gain).toContain('The best 8 of 9 models are shown.')
  expect(gain).not.toContain('0_final')
  expect(gain).toContain(`8_final: AUC ${result.models[8].rocAuc.toFixed(3)}, threshold 0.25`)
})

const textOf = (flags: string) => run(flags.split(' ')).stdout.replace(/\s+/g, ' ')

// The same scores hide far more positives in one group, and far fewer in another.
const many = Array.from({ length: 6000 }, (_, row) => row)
const risk = many.map((row) => (Math.floor(row / 3) % 100) / 250)
write(
  'risks.csv',
  csvOf({
    label: many.map((row) => Number(noise(row) < risk[row] + (row % 3) * 0.2)),
    risk,
    credit: risk.map((each) => 1 - each),
    g: many.map((row) => ['safe', 'usual', 'hidden'][row % 3]),
  }),
)

test.each([
  ['risk', 'low', 'under'],
  ['credit --lower-is-positive credit', 'high', 'over'],
])('where --score %s misses positives, it scores too %s', (flags, direction, prefix) => {
  const text = textOf(`risks.csv --score ${flags} --by g --find g`)
  expect(text).toMatch(new RegExp(`In "hidden" \\(g\\), "\\w+" [^"]*scores too ${direction}`))
  expect(text).toMatch(new RegExp(`Where g=hidden \\S+ rows, \\S+ "\\w+" scores too ${direction}`))
  expect(text).toMatch(new RegExp(`hidden \\([a-z, ]*${prefix}-scored\\)`))
  expect(text).toContain(`g=hidden ${prefix}-scored`)
})

test('a group without false alarms is given no share of them', () => {
  expect(textOf('risks.csv --score risk --by g')).toContain('There it raises no false alarms.')
})

test('a share of weight is called weighted', () => {
  write('weights.csv', 'label,guess,w\na,a,3\nb,a,1\n')
  expect(textOf('weights.csv --predicted guess --weight w')).toContain(
    'in 75.0% of 2 rows, weighted by "w".',
  )
})

test.each([
  ['both,also', "The labels' mean ROC AUC is 1.0000."],
  ['both,none', 'The mean ROC AUC is 1.0000, over the 1 of 2 labels with both classes.'],
  ['all,none', 'No label can be ranked, because each has only one class.'],
])('the mean over the labels %s says which it covers', (labels, sentence) => {
  write('tags.csv', 'both,also,all,none,x,y\n1,1,1,0,0.9,0.8\n0,0,1,0,0.1,0.2\n')
  expect(textOf(`tags.csv --multilabel ${labels} --score x --score y`)).toContain(sentence)
})

test('a warning that labels share comes once', () => {
  write('pair.csv', 'lx,ly,x,y\n1,0,0.9,0.1\n0,1,0.1,0.9\n')
  const { stderr } = run('pair.csv --multilabel lx,ly --score x --score y --best f1'.split(' '))
  expect(stderr.match(/.*: The threshold was chosen/g)).toEqual([
    'rocsweep: warning: "x", "y": The threshold was chosen',
  ])
})

inBrowser('on a phone', (browser) => {
  test('long names stay distinct and in view, and leave room for figures', async () => {
    const { html } = outputsOf(LONG, '--best f1')
    expect(html).not.toContain('The threshold was chosen on these same rows')
    const page = await browser().newPage({ viewport: { width: 390, height: 800 } })
    await page.setContent(html)
    const names = await page.getByRole('region', { name: 'Leaderboard' }).evaluate((table) => {
      table.scrollLeft = 150
      return [...table.querySelectorAll('tbody th')].map((name) => {
        const { left, right } = name.getBoundingClientRect()
        return {
          text: name.textContent,
          isInView: left >= 0 && right < 195 && table.scrollLeft > 0,
        }
      })
    })
    expect(new Set(names.map(({ text }) => text)).size).toBe(9)
    expect(names.filter(({ isInView }) => !isInView)).toEqual([])
  })
})

test.each([1e-311, 1e-299, 1e300])('scores of about %d can be plotted', (scale) => {
  const lines = Array.from({ length: 60 }, (_, row) => `${+(row % 3 === 0)},${scale * row}\n`)
  write('scale.csv', `label,score\n${lines.join('')}`)
  const { status } = run(
    'scale.csv --html scale.html --cost-fp 1 --cost-fn 5 --best cost'.split(' '),
  )
  expect(status).toBe(0)
  expect(readFileSync(join(folder, 'scale.html'), 'utf8')).toContain('Cost against threshold')
})
