// --format csv and markdown, and the figures that --metrics chooses.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { evaluateTable, toJson } from '../../src/index.js'
import { workspace } from '../support/cli.js'
import { tableOf } from '../support/estimates.js'
import { csvOf } from '../support/study.js'

const { folder, write, run, report, refusal } = workspace()
const table = tableOf({ rows: 300 })
write('rows.csv', csvOf(table))
const argsOf = (flags: string) => ['rows.csv', ...flags.split(/\s+/)]

function printed(args: string[], format: string): string {
  const { status, stdout, stderr } = run([...args, '--format', format])
  expect(status, stderr).toBe(0)
  return stdout
}

/** By RFC 4180. */
function recordsOf(csv: string): Record<string, string>[] {
  const lines: string[][] = [[]]
  for (const [, quoted, plain, end] of csv.matchAll(/(?:"((?:[^"]|"")*)"|([^",\n]*))([,\n])/gy)) {
    lines.at(-1).push(plain ?? quoted.replaceAll('""', '"'))
    if (end === '\n') lines.push([])
  }
  const [head, ...rows] = lines
  expect(rows.pop()).toEqual([])
  expect(head.join()).toBe('metric,model,class,by,group,versus,value,lower,upper,p')
  expect(rows.filter(({ length }) => length !== head.length)).toEqual([])
  return rows.map((cells) => Object.fromEntries(head.map((name, at) => [name, cells[at]])))
}

const NAMES = [
  'a,b',
  'say "x"',
  '=1+1',
  'a|b',
  '`code`',
  '<b>x</b>',
  'two\nlines',
  '@all',
  '[a](b)',
]
const hostile = table.id.map((row) => ({
  label: row % 2,
  '=a|"<b>': (row % 7) / 7,
  g: NAMES[row % NAMES.length],
}))
const HOSTILE = [write('hostile.json', JSON.stringify(hostile)), '--score', '@2', '--by', 'g']

describe('--format csv', () => {
  test('a line has its subject, its value, and any interval and p', () => {
    const args = argsOf('--score a --score b --ci delong --by h')
    const { models, comparisons, groups } = report(args)
    const records = recordsOf(printed(args, 'csv'))
    const blank = { model: '', class: '', by: '', group: '', versus: '', p: '' }
    const lineOf = (subject, value, { lower = '', upper = '' } = {}) => ({
      ...blank,
      ...subject,
      value: `${value}`,
      lower: `${lower}`,
      upper: `${upper}`,
    })
    const [{ difference, interval, p }] = comparisons
    const { operatingPoint: point } = groups[1].models[1]
    for (const line of [
      lineOf({ metric: 'rows' }, 300),
      lineOf({ metric: 'ks', model: 'b' }, models[1].ks),
      lineOf({ metric: 'rocAuc', model: 'a' }, models[0].rocAuc, models[0].rocAucInterval),
      lineOf({ metric: 'rocAuc', model: 'a', versus: 'b', p: `${p}` }, difference, interval),
      lineOf(
        { metric: 'recall', model: 'b', by: 'h', group: 'app' },
        point.recall,
        point.intervals.recall,
      ),
    ])
      expect(records).toContainEqual(line)
  })

  test.each([
    `--score a --best cost --cost-fp 1 --cost-fn amount --expected-loss --calibration --bins 2 --max-fpr 0.2
      --net-benefit 0.2 --deciles --train rows.csv --reference rows.csv --id id --query fee --at 2
      --ci bootstrap --replicates 10 --by h --reference-group app`,
    '--score a --checks',
    '--score a --features amount,g --train rows.csv',
    '--label kind --classes x,y,z --calibration --bins 2 --by h',
    '--multilabel spam,scam --score a --score c --best f1 --by h',
  ])('each estimate comes once, and a gate on its metric finds its value: %#', (flags) => {
    const records = recordsOf(printed(argsOf(flags), 'csv'))
    const list = flags.includes('--classes') ? 'perClass' : 'perLabel'
    const paths = records.map(({ metric, group, class: name }) =>
      [group && `groups.${group}`, name && `${list}.${name}`, metric].filter(Boolean).join('.'),
    )
    expect(paths.length).toBeGreaterThan(50)
    expect(paths.filter((path, at) => paths.indexOf(path) !== at)).toEqual([])
    const { stdout, stderr } = run([
      ...argsOf(flags),
      '--json',
      ...paths.flatMap((path) => ['--gate', `${path}>=0`]),
    ])
    expect(stdout, stderr).not.toBe('')
    const found = JSON.parse(stdout).gates.map(({ metric, value }) => `${metric} ${value ?? ''}`)
    expect(
      records
        .map(({ value }, at) => `${paths[at]} ${value}`)
        .filter((line) => !found.includes(line)),
    ).toEqual([])
  })

  test('a mean over labels has its interval', () => {
    const args = argsOf('--multilabel spam,scam --score a --score c --ci bootstrap --replicates 10')
    const { lower, upper } = report(args).multilabel.intervals.macroF1
    expect(
      recordsOf(printed(args, 'csv')).find(({ metric }) => metric === 'macro.f1'),
    ).toMatchObject({
      lower: `${lower}`,
      upper: `${upper}`,
    })
  })

  test('names stay text, and none starts a formula', () => {
    const records = recordsOf(printed(HOSTILE, 'csv'))
    const namesIn = (column) => new Set(records.map((record) => record[column]))
    expect(namesIn('model')).toEqual(new Set(['', `'=a|"<b>`]))
    expect(namesIn('group')).toEqual(
      new Set(['', ...NAMES.map((name) => name.replace(/^[=@]/, "'$&").replace('\n', '\\u000a'))]),
    )
  })

  test.each([
    [null, '(missing)'],
    ['-5', '-5'],
    ['-0.5', '-0.5'],
    ['-5+1', "'-5+1"],
    ['\x1b[31mred', '\\u001b[31mred'],
  ])('the group %j is written %s', (g, written) => {
    const rows = [0, 1, 0, 1].map((label, row) => ({ label, score: row / 4, g: row ? 'a' : g }))
    const records = recordsOf(printed([write('g.json', JSON.stringify(rows)), '--by', 'g'], 'csv'))
    expect(new Set(records.map(({ group }) => group))).toEqual(new Set(['', 'a', written]))
  })
})

describe('--format markdown', () => {
  const cellsOf = (line: string) =>
    Array.from(line.matchAll(/((?:\\.|[^\\|])*)\|/g), ([, cell]) => cell.trim()).slice(1)

  test('it has a heading, the verdict of the gates, and tables of figures', () => {
    const args = argsOf('--score a --title Nightly --format markdown --gate rocAuc>=0.5')
    const { status, stdout } = run(args)
    expect([status, stdout]).toEqual([
      0,
      expect.stringMatching(/^## Nightly\n\n\*\*No gate failed/),
    ])
    const { rocAuc } = evaluateTable(table, { score: 'a' }).models[0]
    expect(stdout.split('\n').map(cellsOf)).toContainEqual([
      'ROC AUC',
      rocAuc.toFixed(4),
      'chance scores 0.5000',
    ])
    expect(run([...args, '--gate', 'ks>=1'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('**1 of 2 gates failed.**'),
    })
  })

  test('no name becomes an emoji or a link to an issue', () => {
    const text = printed(argsOf('--score a --title :+1:,:100:,:e-mail:,GH-12'), 'markdown')
    expect(text).not.toMatch(/:[\w+-]+:|GH-12/)
    expect(text.replaceAll('&#8288;', '')).toContain(':+1:,:100:,:e-mail:,GH-12')
  })

  test('names stay text, each in its own cell', () => {
    const text = printed([...HOSTILE, '--title', '<b>T</b>\n# `x`'], 'markdown')
    const tables = text.split('\n\n').filter((block) => block.startsWith('|'))
    const rows = tables.map((block) => block.trimEnd().split('\n').map(cellsOf))
    for (const own of rows) expect(new Set(own.map(({ length }) => length)).size).toBe(1)
    const shown = rows.flat(2).map((cell) => cell.replace(/\\(\W)|&#8288;/g, '$1'))
    expect(shown).toEqual(
      expect.arrayContaining(NAMES.map((name) => name.replace('\n', '\\u000a'))),
    )
    expect(text.replace(/\\./g, '')).not.toMatch(/[<>`[\]]|@all|^# /m)
  })
})

test.each([
  '--score a',
  '--score a --score b --score c --score x',
  '--multilabel spam,scam --score a --score c',
])('with %s, the intervals of CSV and text allow for choosing the threshold', (flags) => {
  const args = argsOf(`${flags} --best f1 --metrics mcc --ci bootstrap --replicates 20`)
  const { models, multilabel } = report(args)
  const { lower, upper } = (multilabel?.perLabel ?? models)[0].choice.intervals.mcc
  expect(recordsOf(printed(args, 'csv')).find(({ metric }) => metric === 'mcc')).toMatchObject({
    lower: `${lower}`,
    upper: `${upper}`,
  })
  const text = printed(args, 'text')
  expect(text).toContain(`(${lower.toFixed(4)} to ${upper.toFixed(4)})`)
  expect(text).toContain('the threshold is chosen anew in each replicate')
})

test('Markdown and HTML cut a long table, but keep its marked rows and its averages', () => {
  const label = Array.from({ length: 1000 }, (_, row) => `class${row}`)
  write('many.csv', csvOf({ label, guess: label.with(500, 'class0') }))
  const flags = '--predicted guess --gate perClass.*.recall>=0.9 --format markdown --html many.html'
  const { stdout } = run(['many.csv', ...flags.split(' ')])
  const html = readFileSync(join(folder, 'many.html'), 'utf8')
  expect(stdout.length).toBeLessThan(65_000)
  expect(stdout).toMatch(/^\| \*\*.*class500.*FAILED \|$/m)
  expect(html).toMatch(/<tr class="marked"><th[^>]*>[^<]*class500/)
  for (const text of [stdout, html]) {
    expect(text).toContain(
      "These are 100 of the table's 1,000 rows, including all that are marked.",
    )
    expect(text).toContain('Macro average')
  }
})

test('--format json is --json, and text is the default', () => {
  const args = argsOf('--score a')
  expect(JSON.parse(printed(args, 'json'))).toEqual(
    JSON.parse(toJson(evaluateTable(table, { score: 'a' }))),
  )
  expect(printed(args, 'text')).toBe(run(args).stdout)
  expect(refusal([...args, '--format', 'xml'])).toMatch(/--format .*markdown/)
  expect(refusal([...args, '--format', 'csv', '--json'])).toMatch(/--json/)
})

describe('--metrics', () => {
  test.each(['text', 'markdown'])('chooses the figures that %s shows', (format) => {
    const titlesIn = (flags: string) => {
      const text = printed(argsOf(flags), format)
      return ['KS', 'Average precision', 'Recall', "Cohen's kappa", 'Flag rate'].filter((title) =>
        new RegExp(`^\\W*${title}\\W+\\d`, 'm').test(text),
      )
    }
    expect(titlesIn('--score a')).toEqual(expect.arrayContaining(['Average precision', 'Recall']))
    expect(titlesIn('--score a --metrics ks,flagRate')).toEqual(['KS', 'Flag rate'])
    expect(titlesIn('--score a --metrics all')).toHaveLength(5)
  })

  test('leaves every figure in the JSON', () => {
    expect(report(argsOf('--score a --metrics ks'))).toEqual(report(argsOf('--score a')))
  })

  test('gives each figure that it names a bootstrap interval', () => {
    const flags = '--score a --score b --ci bootstrap --replicates 20'
    const [plain, asked] = [flags, `${flags} --metrics ks,gini,flagRate`].map((each) =>
      report(argsOf(each)),
    )
    const intervalsIn = ({ models: [model], comparisons }) => [
      model.ksInterval?.method,
      model.giniInterval?.method,
      model.operatingPoint.intervals.flagRate?.method,
      comparisons[0].others.ks?.interval.method,
    ]
    expect(intervalsIn(plain)).toEqual(Array(4).fill(undefined))
    expect(intervalsIn(asked)).toEqual(Array(4).fill('bootstrap'))
    expect(asked.models[0].giniInterval.lower).toBeCloseTo(
      2 * plain.models[0].rocAucInterval.lower - 1,
      12,
    )
  })

  test.each([
    ['--score a --metrics auk', /--metrics .*rocAuc/],
    ['--score a --metrics brier', /--metrics brier needs --calibration/],
    ['--label kind --classes x,y,z --metrics fpr', /needs a threshold/],
  ])('%s is refused', (flags, message) => expect(refusal(argsOf(flags))).toMatch(message))
})
