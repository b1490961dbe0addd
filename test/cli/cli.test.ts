import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { describe, expect, test } from 'vitest'
import { evaluate, prCurve, rocCurve } from '../../src/index.js'
import { evaluateFile, toJson } from '../../src/node.js'
import { CLI, workspace } from '../support/cli.js'

const { folder, write, run, report, refusal } = workspace()
const SMALL = 'label,score\n0,0.1\n0,0.4\n1,0.35\n1,0.8\n'
const EXAMPLE = resolve('examples/breast-cancer.csv')
write('small.csv', SMALL)

describe.each(['wasm', 'js'])('on %s', (backend) => {
  test('a file gives the figures of the array API', () => {
    const rows = readFileSync(EXAMPLE, 'utf8')
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(',').map(Number))
    const found = report([
      EXAMPLE,
      '--score',
      'logistic',
      '--score',
      'forest',
      '--backend',
      backend,
    ])
    expect(found).toMatchObject({
      rows: 569,
      positives: 212,
      negatives: 357,
      positiveLabel: '1',
      backend,
    })
    for (const [index, model] of found.models.entries()) {
      const { rocAuc, averagePrecision, ks, operatingPoint } = evaluate(
        rows.map((row) => row[0]),
        rows.map((row) => row[index + 1]),
      )
      expect(model).toMatchObject({ rocAuc, ks, operatingPoint })
      expect(model.averagePrecision).toBeCloseTo(averagePrecision, 13)
    }
  })

  test('standard input, quotes, CRLF and a missing last line break change nothing', () => {
    const text =
      '"note","label","score"\r\n"a,""b""\r\nc",0,0.1\r\n5" disk,"0","0.4"\r\n,1.0, 3.5e-1\r\nx,1,.8'
    expect(report(['-', '--backend', backend], text)).toEqual(
      report(['small.csv', '--backend', backend]),
    )
  })

  test.each([
    ['0,0.1\n1,0x1F\n', 'standard input, line 3, column "score": "0x1F" is not a number.'],
    [
      '0,0.1\n1,NA\n',
      'line 3, column "score": the value is missing. Fill it in, or leave such rows out with --drop-missing.',
    ],
    [
      '0,0.1\n\n1,0.2\n2,0.3\n',
      'line 5, column "label": found a third label, "2", after "0", "1".',
    ],
    ['0,0.1\n1,0,2\n', 'line 3: found 3 fields, but the file has 2 columns.'],
    ['0,0.1\n1,"0.2\n0,0.3\n', 'line 3: a quote opens here and is not closed.'],
    ['1,0.1\n2,0.2\n', 'found "1", "2". Say which class is positive with --positive.'],
    ['', 'there are no rows'],
  ])('refuses %j', (body, message) => {
    expect(refusal(['-', '--backend', backend], `label,score\n${body}`)).toContain(message)
  })

  test('an error far into a file has the right line', () => {
    const text = `note,label,score\n${'"two\nlines",0,0.123456789\n'.repeat(100_000)}x,1,oops\n`
    expect(refusal(['-', '--backend', backend], text)).toContain('line 200002,')
  })
})

test.each([
  [['absent.csv'], 'Cannot read absent.csv: there is no such file'],
  [['small.csv', '--score', 'p'], 'no column "p" for --score. The columns are "label", "score".'],
  [[EXAMPLE], 'no column has a usual name for the score. Choose one with --score.'],
  [
    [write('units.csv', 'label,score\n0 or 1,share\n0,0.2\n1,0.7\n')],
    'These names are from line 2. If it holds units or notes, and line 1 the names, remove line 2.',
  ],
  [['small.csv', '--threshold', 'high'], 'It must be a number.'],
  [['small.csv', '--max-fpr', '2'], '--max-fpr must be above 0 and at most 1, but is 2.'],
  [['small.csv', '--lable', 'x'], "unknown option '--lable'"],
  [['small.csv', '--positive', 'fraud'], 'the positive class "fraud" is not among the values'],
  [[write('empty.csv', '')], 'empty.csv: the file is empty.'],
  [['--json'], 'Name a file'],
  [['small.csv', '--ci'], 'argument missing. See --help.'],
  [['small.csv', '--id', 'a', '--id', 'b'], 'The flag can be given only once.'],
  [['small.csv', '--skip', '9'], 'empty after the lines that --skip passes over'],
  [['small.csv', '--classes', '0,1', '--score', '@2', '--score', '@2'], '"score" is chosen twice'],
  [['small.csv', '--html', '--json'], "option '--html <FILE>' argument '--json' is invalid"],
  [['small.csv', '--html', '-'], 'It must be a path to write to.'],
  [['small.csv', '--curves', ''], '--curves must be a name, but is "".'],
  [['small.csv', '--plot-points'], '--plot-points needs --json.'],
])('refuses the arguments %j', (args, message) => {
  expect(refusal(args)).toContain(message)
})

test('the text report sets each figure beside its baseline', () => {
  const { stdout, stderr } = run(
    ['-'],
    `label,score\n${'0,0.1\n'.repeat(995)}${'1,0.2\n'.repeat(5)}`,
  )
  expect(stdout).toContain('label = "1", in 5 rows (0.50%, 1 in 200)')
  expect(stdout).toMatch(/Accuracy +0\.9950 +always guessing negative scores 0\.9950/)
  expect(stdout).toMatch(/Average precision +1\.0000 +chance scores the prevalence, 0\.0050/)
  expect(stdout).toMatch(/Precision +undefined/)
  expect(stdout).toMatch(/[\u2801-\u28ff]/)
  expect(stderr).toContain('No row is flagged')
})

test('--drop-missing drops a row for every model, and weights are summed', () => {
  const text = 'label,a,b,w\n0,0.1,0.1,2\n1,0.9,,1\nNA,0.5,0.5,1\n1,0.7,0.05,3\n0,0.9,0.9,0\n'
  const found = report(
    ['-', '--score', 'a', '--score', '@3', '--weight', 'w', '--drop-missing'],
    text,
  )
  expect(found).toMatchObject({ rows: 3, dropped: 2, positives: 1, prevalence: 0.6 })
  expect(found.models).toMatchObject([
    { score: 'a', rocAuc: 1, operatingPoint: { tp: 3, tn: 2, fp: 0, fn: 0 } },
    { score: 'b', rocAuc: 0 },
  ])
})

test('JSON spells infinity, and has null for what is undefined', () => {
  expect(report(['-'], 'label,score\n0,-inf\n1,2\n').models[0]).toMatchObject({
    rocAuc: 1,
    operatingPoint: null,
  })
  expect(report(['-', '--threshold', 'inf'], 'label,score\n1,2\n')).toMatchObject({
    models: [{ rocAuc: null, operatingPoint: { threshold: 'Infinity', precision: null } }],
    warnings: expect.arrayContaining([expect.stringContaining('no negative rows')]),
  })
})

test('--curves writes the curves of the array API', () => {
  report(['small.csv', '--curves', 'curves'])
  const columnOf = (name, column) =>
    readFileSync(join(folder, 'curves', name), 'utf8')
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(',')[column])
  const rows = [
    [0, 0, 1, 1],
    [0.1, 0.4, 0.35, 0.8],
  ]
  expect(columnOf('roc.csv', 3)).toEqual(Array.from(rocCurve(...rows).tpr, String))
  expect(columnOf('pr.csv', 1)).toEqual([...Array.from(prCurve(...rows).thresholds, String), ''])
})

test('names stay text in the terminal and in CSV', () => {
  const { stdout } = run(
    ['-', '--score', '@2', '--curves', 'names'],
    'label,=1+\x1b[2J\n0,0.1\n1,0.9\n',
  )
  expect(stdout).toContain('=1+\\u001b[2J')
  expect(stdout).not.toContain('\x1b')
  expect(readFileSync(join(folder, 'names/roc.csv'), 'utf8')).toContain("\n'=1+")
})

test('JavaScript takes over where WebAssembly cannot start', () => {
  const withoutWasm = write('no-wasm.cjs', 'delete globalThis.WebAssembly')
  const args = ['--require', withoutWasm, CLI, '-', '--json']
  const { stdout } = spawnSync(process.execPath, args, { input: SMALL, encoding: 'utf8' })
  expect(JSON.parse(stdout)).toMatchObject({ backend: 'js', models: [{ rocAuc: 0.75 }] })
})

test('a file that is named twice is read once', () => {
  expect(report(['small.csv', './small.csv'])).toEqual(report(['small.csv']))
})

test('a file that chooses the threshold and is evaluated gets a warning', () => {
  expect(report(['small.csv', '--choose-on', 'small.csv', '--best', 'f1']).warnings).toEqual([
    expect.stringContaining('which is also evaluated'),
  ])
})

test('with no arguments, it shows the first steps', () => {
  expect(run([])).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('rocsweep scores.csv'),
  })
})

test('npm start reads a file from where the user stands, and notices a flag that npm kept', () => {
  const start = (env: object) =>
    spawnSync(process.execPath, ['scripts/start.js', 'small.csv'], {
      env: { ...process.env, INIT_CWD: folder, ...env },
      encoding: 'utf8',
    })
  expect(start({}).stdout).toMatch(/ROC AUC +0\.7500/)
  expect(start({ npm_config_weight: 'w' })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('npm start -- FILE --weight'),
  })
})

test('--help opens with the most used flags, and fits 100 columns', () => {
  const { stdout } = run(['--help'])
  expect(stdout).toMatch(/standard input\n\nMost used:\n {2}--label .*\n {2}--score /)
  expect(stdout.split('\n').filter((line) => line.length > 100)).toEqual([])
})

test('--help has examples, and --version the version', () => {
  expect(run(['--help'])).toMatchObject({ status: 0, stdout: expect.stringContaining('Examples:') })
  expect(run(['--version']).stdout.trim()).toBe(
    JSON.parse(readFileSync('package.json', 'utf8')).version,
  )
})

test('evaluateFile gives what --json prints, reports progress and can be aborted', async () => {
  const path = join(folder, 'small.csv')
  const seen = []
  const found = await evaluateFile(path, { onProgress: (progress) => seen.push(progress) })
  expect(JSON.parse(toJson(found))).toEqual(report([path]))
  expect(seen).toContainEqual({ stage: 'reading', rows: 4, fraction: 1 })
  await expect(evaluateFile(path, { signal: AbortSignal.abort() })).rejects.toMatchObject({
    name: 'AbortError',
  })
})

test('rows of weight zero still count as rows of their class', () => {
  const text = 'label,score,w\n1,0.9,0\n1,0.8,2\n1,0.7,0\n0,0.6,0\n0,0.1,1\n'
  expect(report(['-', '--weight', 'w'], text)).toMatchObject({
    rows: 5,
    positives: 3,
    negatives: 2,
  })
})
