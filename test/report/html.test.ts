import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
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
