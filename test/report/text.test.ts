import { expect, test } from 'vitest'
import { concluded } from '../../src/estimate/comparison.js'
import { shortNames, widthOf } from '../../src/report/names.js'
import { warningsOnce } from '../../src/report/sections/warnings.js'
import { PLAIN, sectionLines } from '../../src/report/text/layout.js'
import { workspace } from '../support/cli.js'
import { noise } from '../support/noise.js'
import { csvOf } from '../support/study.js'

const { write, run } = workspace()
const rows = Array.from({ length: 1200 }, (_, row) => row)
const widest = (lines: string[]) => Math.max(...lines.map(widthOf))

/** Later models are better, and all are blind in the small group "broken". */
function textOf(names: string[], flags: string) {
  const scores = names.map((name, model) => [
    name,
    rows.map((row) => noise(row + model / 50) + (row < 200 ? 0 : (row % 2) * (0.3 + model / 8))),
  ])
  const g = rows.map((row) => (row < 200 ? 'broken' : row < 204 ? 'tiny' : 'sound'))
  write('rows.csv', csvOf({ ...Object.fromEntries(scores), label: rows.map((row) => row % 2), g }))
  const chosen = names.flatMap((name) => ['--score', name])
  const { status, stdout, stderr } = run(['rows.csv', ...chosen, ...flags.split(' ')])
  expect(status, stderr).toBe(0)
  return { lines: stdout.split('\n'), stderr }
}

test('five models get a leaderboard, one table of comparisons, and a shared warning once', () => {
  const { lines, stderr } = textOf([...'abcde'], '--ci delong --threshold 9')
  const top = lines.findIndex((line) => line.startsWith('Leaderboard'))
  expect(lines.slice(top + 1, top + 6).map((line) => line[0])).toEqual([...'edcba'])
  expect(lines.filter((line) => /^\w minus \w /.test(line))).toHaveLength(10)
  expect(lines.find((line) => line.startsWith('a minus e'))).toMatch(/worse$/)
  expect(stderr.match(/.*No row is flagged/g)).toEqual([
    'rocsweep: warning: All 5 models: No row is flagged',
  ])
})

test.each([3, 5])('%i long names with intervals and every section fit 100 columns', (count) => {
  const names = Array.from(
    { length: count },
    (_, model) => `${'模'.repeat(40)}${model}${'x'.repeat(80)}`,
  )
  const { lines } = textOf(
    names,
    '--ci delong --best cost --cost-fp 1 --cost-fn 3 --deciles --checks --by g --min ks=0',
  )
  expect(widest(lines)).toBeLessThanOrEqual(100)
  expect(lines.join('\n')).toContain(`#${count}`)
})

test('a group that is clearly worse comes first, and one too small to judge is marked', () => {
  const { lines } = textOf(['a', 'b'], '--ci delong --by g --threshold 0.8')
  const top = lines.findIndex((line) => line.startsWith('By g'))
  const names = (line: string) => line.split(/ {2,}/).filter((cell) => !/^\d|undefined/.test(cell))
  expect(lines.slice(top + 1, top + 7).map(names)).toEqual([
    ['broken', 'a (ranks badly, under-scored)'],
    ['', 'b (ranks badly, under-scored)'],
    ['sound', 'a'],
    ['', 'b'],
    ['tiny', 'a (few)'],
    ['', 'b (few)'],
  ])
})

test('three models with groups and intervals are short, and open with the answer', () => {
  const { lines } = textOf([...'abc'], '--ci delong --by g --threshold 0.8')
  expect(lines.length).toBeLessThanOrEqual(75)
  expect(lines.slice(0, 10).join(' ')).toMatch(
    /"c" ranks best on these rows, and its lead is clear/,
  )
})

test('the rarer figures are shown on request', () => {
  const [usual, all] = ['', ' --metrics all'].map(
    (flags) => textOf(['a'], `--ci delong --threshold 0.8${flags}`).lines,
  )
  for (const name of ['PR AUC', 'Equal error', 'Likelihood ratio', 'ROC AUC, logit']) {
    const isNamed = (line: string) => line.startsWith(name)
    expect([usual.some(isNamed), all.some(isNamed)], name).toEqual([false, true])
  }
  expect(textOf(['a'], '--best f2').lines.join('\n')).toMatch(/^F2 /m)
})

test('a table too wide for the page is split, and loses no figure', () => {
  const figures = Array.from({ length: 20 }, (_, column) => `figure-${column}.`)
  const lines = sectionLines({ head: ['Title', ...figures], rows: [['row', ...figures]] }, PLAIN)
  expect(widest(lines)).toBeLessThanOrEqual(100)
  const cells = lines
    .filter((line) => line.startsWith('row'))
    .flatMap((line) => line.split(/ +/).slice(1))
  expect(cells).toEqual(figures)
})

test('shortened names keep the part that tells them apart', () => {
  expect(shortNames(['boosted_trees_v1_final', 'boosted_trees_v2_final'], 11)).toEqual([
    'bo…v1_final',
    'bo…v2_final',
  ])
})

test('a verdict claims no more than the adjusted p shows', () => {
  const interval = { method: 'delong', level: 0.95, lower: 0.001, upper: 0.02 }
  const verdict = (p, fewest) =>
    concluded(Array(2).fill({ a: 'x', b: 'y', interval, p }), fewest)[0].conclusion
  expect(verdict(0.02, 100)).toBe('x ranks better than y')
  expect(verdict(0.03, 100)).toBe('no clear difference')
  // With 9 degrees of freedom, t passes 2.685 with a chance of 0.025. The normal's is 0.00725.
  expect(verdict(0.007, 10)).toBe('x ranks better than y')
  expect(verdict(0.0076, 10)).toBe('no clear difference')
})

test('a warning is not credited to a model whose name only starts like its own', () => {
  const models = [{ score: 'a' }, { score: 'a: b' }]
  expect(warningsOnce({ models, warnings: ['Few rows.', 'a: Ties.', 'a: b: Ties.'] })).toEqual([
    'Few rows.',
    '"a", "a: b": Ties.',
  ])
})
