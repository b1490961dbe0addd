import { spawnSync } from 'node:child_process'
import { resolve } from 'node:path'
import { describe, expect, it } from 'vitest'
import * as wasm from '../../src/index.js'
import * as js from '../../src/js.js'
import { CLI, workspace } from '../support/cli.js'

const { folder, write, run, report, refusal } = workspace()
const fixture = (name) => resolve('test/fixtures/faults', name)
const AUC = 0.8634285714285714
const OVR = 0.9626491614264513
const jsonLines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n')

describe.each([
  ['wasm', wasm],
  ['js', js],
])('arrays on %s', (_, api) => {
  const labels = Array.from({ length: 40 }, (_, row) => +(row % 4 !== 1 && row % 7 !== 3))
  const scores = labels.map((_, row) => (40 - row) / 41)

  it.each([0.1, 0.3, 0.7, 1 / 3, 1.1, 1e-7])('a constant weight of %d moves nothing', (weight) => {
    const weights = labels.map(() => weight)
    const rules = [0.1, 0.2, 0.3, 0.5, 0.6, 0.75, 0.9].flatMap((limit) =>
      ['atRecall', 'atFpr', 'atPrecision', 'topShare'].map((name) => ({ [name]: limit })),
    )
    for (const rule of [...rules, { best: 'f1' }, { best: 'youden' }, { best: 'mcc' }]) {
      const [plain, weighted] = [undefined, weights].map((each) => {
        const all = { deciles: true, checks: true, calibration: true, bins: 16 }
        const result = api.evaluate(labels, scores, { ...rule, ...all, weights: each })
        return [
          result.operatingPoint.threshold,
          result.deciles.map(({ threshold }) => threshold),
          result.distribution.positive.quantiles,
          result.distribution.negative.quantiles,
          result.calibration.reliability.map(({ lower }) => lower),
        ]
      })
      expect(weighted, JSON.stringify(rule)).toEqual(plain)
    }
  })

  it('flags a float32 score at the threshold that it was typed as', () => {
    const narrow = Float32Array.of(0.7, 0.1)
    expect(api.confusionAt([1, 0], narrow, 0.7).tp).toBe(1)
    const result = api.evaluate([1, 0], narrow, { threshold: 0.7, by: ['a', 'a'] })
    expect(result.operatingPoint).toMatchObject({ threshold: 0.7, tp: 1 })
    expect(result.groups[0].models[0].operatingPoint.tp).toBe(1)
    const batches = api.createAccumulator().add([1, 0], narrow)
    expect(batches.evaluate({ threshold: 0.7 }).operatingPoint.tp).toBe(1)
    const widened = api.evaluate([1, 0], [...narrow], { threshold: 0.7 })
    expect(widened.warnings.join()).toMatch(/rounded to float32/)
  })

  it('takes None for a class only where it is named, or the only other label', () => {
    expect(api.rocAuc(['None', 'ill'], [0, 1], { positive: 'ill' })).toBe(1)
    expect(api.rocAuc(['None', 'ill'], [0, 1], { positive: 'None' })).toBe(0)
    expect(() => api.rocAuc(['None', 'ill', 'well'], [0, 1, 2], { positive: 'ill' })).toThrow(
      /index 0: "None" is taken for a missing value/,
    )
    expect(api.evaluateMulticlass(['None', 'a'], { None: [1, 0], a: [0, 1] }).accuracy).toBe(1)
  })

  it('refuses scores in place of predicted classes', () => {
    expect(() => api.evaluateMulticlass([0, 1, 2], [0.2, 0.9, 0.4])).toThrow(
      /0.2, which is a score/,
    )
    expect(api.evaluateMulticlass([0.5, 1, 1.5], [0.5, 1, 0.5]).accuracy).toBe(2 / 3)
  })
})

describe('labels in another file', () => {
  const flags = ['--score', 'target', '--label', 'target']
  it('stops where the ids disagree', () => {
    expect(
      refusal([fixture('submission.csv'), '--labels', fixture('solution.csv'), ...flags]),
    ).toMatch(/line 2, column "id": the id is "1001", but .* has "1020".*--on/)
  })

  it('goes on where they agree', () => {
    write('p.csv', 'id,target\n1,0.9\n2,0.1\n')
    write('t.csv', 'ID,target\n1.0,1\n2.0,0\n')
    expect(report(['p.csv', '--labels', 't.csv', ...flags]).models[0].rocAuc).toBe(1)
  })
})

it('does not guess that hard predictions are the score', () => {
  expect(refusal([fixture('hard-predictions.csv')])).toMatch(
    /"prediction" .* hard predictions.*"prob_1"/,
  )
})

it.each([
  [['confidence.csv', '--score', 'prediction_score'], /prediction_score: .*confidence/],
  [['w-limit.csv', '--threshold', '0.2', '--threshold', '0.6'], /--threshold 0.2 is not used/],
  [
    ['prefixed-classes.csv', '--classes', 'dog,cat,fox'].concat(
      ['cat', 'dog', 'fox'].flatMap((name) => ['--score', `.pred_${name}`]),
    ),
    /".pred_cat" is named after "cat".*paired by their names/,
  ],
])('warns of %j', ([file, ...flags], warning) => {
  expect(report([fixture(file), ...flags]).warnings.join('\n')).toMatch(warning)
})

it.each([
  ['none-class.csv', 'None,Mild,Severe'],
  ['none-class.parquet', 'None,Mild,Severe'],
  ['prefixed-classes.csv', 'dog,cat,fox'],
  ['catboost.tsv', '0,1,2'],
])('finds the classes of %s', (file, classes) => {
  expect(report([fixture(file), '--classes', classes]).multiclass.rocAucOvr).toBeCloseTo(OVR, 12)
})

describe('missing words', () => {
  const rows = ['ill', 'None', 'ill', 'None'].map((label, row) => ({ label, score: row }))
  it('are a class where typed and the only other label', () => {
    write('typed.jsonl', jsonLines(rows))
    for (const drop of [[], ['--drop-missing']])
      expect(report(['typed.jsonl', '--positive', 'ill', ...drop]).negatives).toBe(2)
    write('three.jsonl', jsonLines([...rows, { label: 'well', score: 0 }]))
    expect(refusal(['three.jsonl', '--positive', 'ill'])).toMatch(/line 2.*"None".*--missing/)
    expect(report(['three.jsonl', '--positive', 'ill', '--drop-missing']).dropped).toBe(2)
  })

  it('can be listed', () => {
    write('words.csv', 'label,score\nill,0.9\nNone,0.1\nill,-999\n')
    expect(refusal(['words.csv', '--positive', 'ill'])).toMatch(/line 3.*"None".*--missing/)
    expect(
      report(['words.csv', '--positive', 'ill', '--missing', '-999', '--drop-missing']),
    ).toMatchObject({ rows: 2, dropped: 1, negatives: 1 })
  })
})

describe('tables with a log', () => {
  it.each([
    ['iceberg/data', /Iceberg/],
    ['iceberg', /Iceberg/],
  ])('refuses %s, which holds replaced files', (path, format) => {
    expect(refusal([fixture(path)])).toMatch(format)
  })

  it("reads only the files that a stream's log lists", () => {
    expect(report([fixture('spark-stream')]).rows).toBe(40)
  })
})

it.each([
  [['runs/score=0.93/p.csv'], { models: [{ rocAuc: 1 }] }],
  [['runs/target=churn/p.csv'], { models: [{ rocAuc: 1 }] }],
  [['spark-json'], { rows: 40 }],
  [['mixed-spellings.csv'], { models: [{ rocAuc: expect.closeTo(AUC, 12) }] }],
  [['f32.parquet', '--threshold', '0.7'], { models: [{ operatingPoint: { tp: 4, fp: 1 } }] }],
  [['ids.csv', '--id', 'id', '--train', fixture('float-ids.csv')], { ids: { inTraining: 60 } }],
  [
    ['w-recall.csv', '--at-recall', '0.9', '--weight', 'w', '--min', 'recall=0.9'],
    { gates: [{ passed: true }] },
  ],
  [
    ['rounded-thirds.csv', '--classes', 'cat,dog,fox'],
    { multiclass: { logLoss: expect.closeTo(0.6073, 3) } },
  ],
])('reads %j', ([file, ...flags], expected) => {
  expect(report([fixture(file), ...flags])).toMatchObject(expected)
})

it('finds a named key that the first part of JSON leaves out', () => {
  write(
    'json/a.json',
    jsonLines([
      { label: 0, score: 0.1 },
      { label: 0, score: 0.2 },
    ]),
  )
  write(
    'json/b.json',
    jsonLines([
      { label: 1, score: 0.9, city: 'Oslo' },
      { label: 1, score: 0.8 },
    ]),
  )
  expect(report(['json', '--by', 'city']).groups.map(({ group }) => group)).toEqual([null, 'Oslo'])
})

describe('before any work', () => {
  const broken = write('broken.csv', 'label,score\n1,oops\n')
  it("checks a gate's name", () => {
    expect(refusal([broken, '--min', 'rocAcu=0.5'])).toMatch(/no figure "rocAcu"/)
    expect(refusal([broken, '--min', 'calibration.ece=0'])).toMatch(/no figure/)
    expect(refusal([broken, '--classes', 'a,b', '--min', 'macro.f2=0'])).toMatch(/no figure/)
  })

  it('checks that outputs can be written', () => {
    expect(refusal([broken, '--html', 'broken.csv/report.html'])).toMatch(/^Cannot write/)
    expect(run([broken, '--curves', 'new/folder']).stderr).toMatch(/oops/)
  })
})

it.skipIf(process.platform === 'win32')('never takes a lack of file handles for a bug', () => {
  const outcomes = Array.from({ length: 10 }, (_, step) => {
    const command = `ulimit -n ${17 + step}; exec "$0" "$@"`
    const args = [process.execPath, CLI, fixture('f32.parquet'), '--html', 'few.html']
    return spawnSync('sh', ['-c', command, ...args], { cwd: folder, encoding: 'utf8' }).stderr
  })
  expect(outcomes.join('\n')).toMatch(/rocsweep: Cannot \w+ .*too many files are open/)
  expect(outcomes.join('\n')).not.toMatch(/a bug in rocsweep/)
})
