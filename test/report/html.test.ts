import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { inBrowser } from '../support/browser.js'
import { workspace } from '../support/cli.js'
import { noise } from '../support/noise.js'
import { csvOf } from '../support/study.js'

const { folder, write, run } = workspace()
const SMALL = 'label,score\n0,0.1\n0,0.4\n1,0.35\n1,0.8\n0,0.2\n1,0.9\n'

function htmlOf(text: string, flags: string): string {
  write('rows.csv', text)
  const { status, stderr } = run(['rows.csv', '--html', 'report.html', ...flags.split(/\s+/)])
  expect(status, stderr).toBe(0)
  return readFileSync(join(folder, 'report.html'), 'utf8')
}

test('the summary gives all its intervals at the level that was asked for', () => {
  const sentence = (ci: string) => /With [^<]*/.exec(htmlOf(SMALL, `--ci ${ci} --level 0.5`))?.[0]
  const wilson = sentence('wilson')
  expect(wilson).toContain('With 50% confidence, ROC AUC is between')
  expect(wilson).toBe(sentence('delong'))
})

test('a model is called the cheapest only where every model has a cost', () => {
  const text = 'label,p,logit\n0,0.1,3\n1,0.9,-3\n'
  expect(htmlOf(text, '--score p --score logit --cost-fp 1 --cost-fn 1')).toContain(
    '"p" ranks best',
  )
})

test('shifted probabilities are called so, and a shift that is undefined is explained', () => {
  const flags = '--calibration --train-prevalence 0.2'
  expect(htmlOf(SMALL, flags)).toContain('once it is shifted back to the true prior')
  const oneClass = htmlOf('label,score\n1,0.2\n1,0.7\n', flags)
  expect(oneClass).toContain('one class gives no prevalence to shift')
  expect(oneClass).not.toContain('not probabilities')
})

test('50 models with long names and every section stay under 1 MB', () => {
  const rows = Array.from({ length: 4000 }, (_, row) => row)
  const names = Array.from({ length: 50 }, (_, model) => `${model}${'&'.repeat(3000)}`)
  const scores = names.map((name, model) => [
    name,
    rows.map((row) => noise(row + model / 50) ** (row % 2 ? 0.7 : 1.5)),
  ])
  const text = csvOf({
    ...Object.fromEntries(scores),
    label: rows.map((row) => row % 2),
    g: rows.map((row) => `${row % 41}${'<'.repeat(200)}`),
  })
  const html = htmlOf(
    text,
    `${names.map((_, model) => `--score @${model + 1}`).join(' ')} --best cost --cost-fp 1 --cost-fn 1
      --expected-loss --ci delong --calibration --bins 1000 --deciles --checks --by g --id g
      --train rows.csv --min ks=-1`,
  )
  expect(Buffer.byteLength(html)).toBeLessThan(1e6)
  expect(html).toContain('38 more tables of this kind')
  expect(html).toContain('Average precision')
  expect(html).toContain('adjusted for 1,225 comparisons')
})

test('2,000 classes stay under 1 MB, and keep their averages', () => {
  const label = Array.from({ length: 2000 }, (_, row) => `${'é'.repeat(500)}${row}`)
  const html = htmlOf(csvOf({ label, guess: label }), '--header --predicted guess')
  expect(Buffer.byteLength(html)).toBeLessThan(1e6)
  expect(html).toContain('Macro average')
})

test.each([
  ['--threshold 0.38', 'It raises 3 alerts, with 1 false alarm,'],
  ['--threshold 0.85', 'It raises 1 alert, with 0 false alarms,'],
  ['--threshold Infinity', 'Flag nothing.'],
  ['--threshold=-Infinity', 'Flag every row.'],
  ['--cost-fp 1 --cost-fn 0', 'for doing nothing.'],
])('with %s, the summary is a sentence', (flags, sentence) => {
  const summary = /<dl class="card summary">.*?<\/dl>/.exec(htmlOf(SMALL, flags))?.[0]
  expect(summary).toContain(sentence)
  expect(summary).not.toMatch(/undefined|Infinity|NaN/)
})

const ROWS = Array.from({ length: 600 }, (_, row) => row)
const STUDY = csvOf({
  label: ROWS.map((row) => row % 2),
  champion: ROWS.map((row) => (noise(row) + (row % 2) / 3) / 1.4),
  challenger: ROWS.map((row) => (noise(row + 0.5) + (row % 2) / 3) / 1.4),
  region: ROWS.map((row) => ['North America', 'Western Europe', 'Asia'][row % 3]),
})
const PAIR = '--score champion --score challenger --by region --cost-fp 1 --cost-fn 500'

test('a warning is not listed where the summary has said it', () => {
  const shifted = STUDY.replace(/^(\d),0\.\d/gm, '$1,0.9')
  write('shifted.csv', shifted)
  const flags = '--score champion --reference shifted.csv --best f1'
  const html = htmlOf(STUDY, flags)
  expect(run(['rows.csv', ...flags.split(' ')]).stderr).toMatch(/optimistic.*moved far/s)
  expect(html).toMatch(/a large shift.*Check the model's inputs.*optimistic/s)
  expect(html).not.toContain('class="warnings"')
})

inBrowser('the layout', (browser) => {
  async function pageOf(flags: string, width: number) {
    const page = await browser().newPage({ viewport: { width, height: 720 } })
    await page.setContent(htmlOf(STUDY, `${PAIR} ${flags}`))
    return page
  }
  const unfold = (page) =>
    page.evaluate(() => {
      for (const each of document.querySelectorAll('details')) each.open = true
    })

  test('the first screen has the summary and a plot, and the tables open on a click and in print', async () => {
    const page = await pageOf('--ci delong', 900)
    for (const part of ['.summary dt', '#plot-roc'])
      expect((await page.locator(part).first().boundingBox())?.y).toBeLessThan(200)
    const shown = () => page.locator('table:visible').count()
    expect(await shown()).toBe(0)
    await page.getByRole('heading', { name: 'Groups' }).click()
    expect(await shown()).toBe(1)
    await page.emulateMedia({ media: 'print' })
    expect(await shown()).toBe(await page.locator('table').count())
  })

  test('on a desktop, no table hides a column', async () => {
    const page = await pageOf('--ci delong', 1024)
    await unfold(page)
    const hidden = await page
      .locator('.scroll')
      .evaluateAll((all) => all.map((each) => each.scrollWidth - each.clientWidth))
    expect(new Set(hidden)).toEqual(new Set([0]))
  })

  test.each([360, 375])('at %i px, a verdict is whole once its table is swiped', async (width) => {
    const page = await pageOf('--ci bootstrap --replicates 200', width)
    await unfold(page)
    const verdicts = await page.locator('tbody td.remark').evaluateAll((cells) =>
      cells.map((cell) => {
        cell.closest('.scroll').scrollLeft = 1e4
        const name = cell.parentElement.firstElementChild.getBoundingClientRect()
        return [cell.textContent, cell.getBoundingClientRect().left >= name.right - 1]
      }),
    )
    expect(verdicts).toContainEqual(['no clear difference', true])
    expect(verdicts.filter(([, isWhole]) => !isWhole)).toEqual([])
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width)
  })
})

test('the hour that the clocks skip is not called empty', () => {
  const ts = ['00', '00', '01', '01', '03', '03'].map((hour) => `2026-03-29T${hour}:30:00Z`)
  const text = csvOf({ label: [0, 1, 0, 1, 0, 1], score: [0.1, 0.7, 0.2, 0.6, 0.3, 0.9], ts })
  expect(htmlOf(text, '--by ts:hour --time-zone Europe/Berlin')).toContain(
    'There are no rows for 2026-03-29T04:00.',
  )
})

test('days without rows are named', () => {
  const days = ['01', '01', '02', '02', '05', '05'].map((day) => `2026-03-${day}`)
  const text = csvOf({ label: [0, 1, 0, 1, 0, 1], score: [0.1, 0.7, 0.2, 0.6, 0.3, 0.9], ts: days })
  expect(htmlOf(text, '--by ts:day')).toContain('There are no rows for 2026-03-03, 2026-03-04.')
  expect(htmlOf(text, '--by ts:week')).not.toContain('Empty periods')
})
