// What only the command line has: gates, missing counts and the memory budget.

import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import { workspace } from '../support/cli.js'
import { makeSample } from '../support/shapes.js'
import { csvOf, expectFigures } from '../support/study.js'

const { write, run, report, refusal } = workspace()
const SMALL = 'label,score\n0,0.1\n0,0.4\n1,0.35\n1,0.8\n'
const LOGITS = 'label,score\n0,-1\n1,2\n'

test.each([
  ['--min rocAuc=0.75', SMALL, 0],
  ['--min rocAuc=0.76', SMALL, 1],
  ['--min rocAuc=0.7 --min recall=0.6', SMALL, 1],
  ['--min rocAuc=0.8 --min rocAuc=0.7', SMALL, 1],
  ['--min rocAucInterval.lower=0.7 --ci delong', SMALL, 1],
  ['--min precision=0 --threshold 1', SMALL, 1],
  ['--min rocAuc=0', 'label,score\n1,0.1\n1,0.9\n', 1],
  ['--min recall=0', LOGITS, 1],
  ['--min intervals.recall.lower=0 --ci wilson', LOGITS, 1],
  ['--min operatingPoint.recall=0', LOGITS, 1],
  ['--min auc=0.5', SMALL, 2],
  ['--min auc=0.5', LOGITS, 2],
  ['--min rocAucInterval.lower=0', SMALL, 2],
  ['--min rocAuc', SMALL, 2],
])('gate %#: %s', (flags, text, status) => {
  expect(run(['-', ...flags.split(' ')], text).status).toBe(status)
})

test('a failed gate names its model, and the report is still printed', () => {
  const flags = '--score logistic --score forest --json --min rocAuc=0.978'.split(' ')
  const { status, stdout, stderr } = run([resolve('examples/breast-cancer.csv'), ...flags])
  expect(status).toBe(1)
  expect(JSON.parse(stdout).gates).toMatchObject([{ passed: true }, { passed: false }])
  expect(stderr).toContain('gate failed: rocAuc of forest')
})

test('missing values are counted by column and class', () => {
  const text = 'label,score,w\n1,,1\n1,NA,\n0,,1\n,,1\n0,0.2,1\n1,0.7,1\n'
  expect(report(['-', '--weight', 'w', '--drop-missing', '--checks'], text)).toMatchObject({
    rows: 2,
    dropped: 4,
    missing: expect.arrayContaining([
      { column: 'label', rows: 1, positives: 0, negatives: 0, noLabel: 1 },
      { column: 'score', rows: 4, positives: 2, negatives: 1, noLabel: 1 },
      { column: 'w', rows: 1, positives: 1, negatives: 0, noLabel: 0 },
    ]),
  })
})

test.each([
  ['--threshold 0.5 --at-fpr 0.1', '--threshold and --at-fpr both set'],
  ['--ci delong --weight score', '--ci delong cannot take weights'],
  ['--top-k 2', '--top-k needs --classes'],
  ['--classes 0,1 --best f1', '--best cannot go with several classes'],
  ['--predicted label --top-k 2', 'needs scores'],
])('conflicts are named by their flags: %s', (flags, message) => {
  expect(refusal(['-', ...flags.split(' ')], SMALL)).toContain(message)
})

test.each([
  '--ci bootstrap',
  '--ci delong --score score --score id',
  '--by id',
  '--id id',
  '--expected-loss --cost-fp 1 --cost-fn 1',
  '--classes 0,1 --score score --score id',
  '--predicted label',
])('%s gives the same answer past --memory', (flags) => {
  const { labels, scores } = makeSample({ shape: 'standard', rows: 5000 })
  write('rows.csv', csvOf({ label: labels, score: scores, id: [...labels.keys()] }))
  const args = ['rows.csv', ...flags.split(' ')]
  expectFigures(report([...args, '--memory', '64K']), report(args))
})

const INDEXED = ',label,score,empty\n0,0,0.1,\n1,0,0.4,\n2,1,0.35,\n3,1,0.8,\n'

test.each([
  [['--score', ''], '--score must be a name'],
  [['--by', ''], '--by must be a name'],
  [['--by', 'label'], '"label" is the label. Give --by another.'],
  [['--ci', 'bootstrap', '--cluster', '@2'], '"label" is the label. Give --cluster another.'],
  [['--id', 'empty'], 'line 2, column "empty": the value is missing.'],
  [['--id', 'empty', '--drop-missing'], 'every one of 4 rows lacks a value in column "empty"'],
])('an empty or wrong column is refused: %j', (flags, message) => {
  expect(refusal(['-', ...flags], INDEXED)).toContain(message)
})

test.each([
  ['empty', 'No row has a group'],
  ['@1', 'No group has both classes'],
])('--by %s warns of the column', (column, warning) => {
  expect(report(['-', '--by', column], INDEXED).warnings.join()).toContain(warning)
})

test("a group's infinite threshold is spelt out in JSON", () => {
  const { groups } = report(['-', '--by', 'empty', '--threshold', 'inf'], INDEXED)
  expect(groups[0].models[0].operatingPoint).toMatchObject({
    threshold: 'Infinity',
    precision: null,
  })
})

test('thousands of groups make one JSON document, with a line for each', () => {
  const names = Array.from({ length: 2500 }, (_, group) => `,{"group":${group}`)
  const rows = names.map((name, row) => JSON.stringify({ label: row % 2, score: 0.5, name }))
  const { stdout } = run(['-', '--by', 'name', '--json'], rows.join('\n'))
  expect(JSON.parse(stdout).groups.map(({ group }) => group)).toEqual(names.toSorted())
  expect(stdout.match(/^ {4}\{"group":/gm)).toHaveLength(2500)
})
