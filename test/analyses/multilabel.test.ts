import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { plots } from '../../src/plot.js'
import { backends } from '../support/backends.js'
import { workspace } from '../support/cli.js'
import { csvOf, expectFigures, referenceOf } from '../support/study.js'

const { plain, weighted, weights, ...rows } = referenceOf('multilabel')
const { labels, scores } = rows as Record<'labels' | 'scores', number[][]>
const columnsOf = (matrix: number[][], names: string) =>
  Object.fromEntries([...names].map((name, at) => [name, matrix.map((row) => row[at])]))
const table = csvOf({ ...columnsOf(labels, 'abc'), ...columnsOf(scores, 'xyz'), w: weights })
const FLAGS = '--multilabel a,b,c --score x --score y --score z'.split(' ')
const TWO = '--multilabel a,b --score x --score y'.split(' ')
const { folder, write, run, report, refusal } = workspace()
const file = write('tags.csv', table)

describe.each(backends)('$name', ({ name, api: { evaluateMultilabel } }) => {
  test('rows, and columns paired by name, give scikit-learn’s figures', () => {
    expectFigures(evaluateMultilabel(labels, scores), plain)
    const { a, b, c } = columnsOf(scores, 'abc')
    const options = { weights, threshold: 0.4 }
    expectFigures(evaluateMultilabel(columnsOf(labels, 'abc'), { c, a, b }, options), weighted)
  })

  test('logits are cut at 0, and other scores have no default threshold', () => {
    const logits = scores.map((row) => row.map((score) => score - 0.5))
    expectFigures(evaluateMultilabel(labels, logits, { logits: true }), { ...plain, threshold: 0 })
    const { micro, warnings } = evaluateMultilabel(labels, logits, { zeroDivision: 0 })
    expect(micro.f1).toBeNaN()
    expect(micro.rocAuc).toBeCloseTo(plain.micro.rocAuc, 12)
    expect(warnings).toEqual([expect.stringContaining('not probabilities')])
  })

  test('a label with one class is left out of the means of areas', () => {
    const result = evaluateMultilabel(
      labels.map((row) => [...row, 1]),
      scores.map((row) => [...row, 0.9]),
    )
    const { rocAuc, averagePrecision, f1 } = plain.macro
    expectFigures(result.macro, { rocAuc, averagePrecision, f1: (3 * f1 + 1) / 4 })
    expectFigures(result.weighted, { rocAuc: plain.weighted.rocAuc })
    expect(result.perLabel[3]).toMatchObject({ support: 80, rocAuc: NaN, f1: 1 })
    expect(result.warnings).toEqual([expect.stringContaining('only one class')])
  })

  test('a file of many ranges gives the same figures on threads', () => {
    const start = table.indexOf('\n') + 1
    const large = write('large.csv', table.slice(0, start) + table.slice(start).repeat(3300))
    const flags = `--weight w --threshold 0.4 --threads 2 --backend ${name}`.split(' ')
    const { models, multilabel } = report([large, ...FLAGS, ...flags])
    const { macro, micro } = weighted
    expectFigures(multilabel, { macro, micro, weighted: weighted.weighted })
    expect(models).toEqual([])
  })
})

test('bad arrays are refused by name', () => {
  const { evaluateMultilabel } = backends[0].api
  const two = { a: [0, 1], b: [1, 0] }
  expect(() => evaluateMultilabel(two, { a: [0, 1], c: [0, 1] })).toThrow('the same names')
  expect(() => evaluateMultilabel({ ...two, b: [1] }, two)).toThrow('labels of "b"')
  expect(() => evaluateMultilabel({ ...two, b: [1, 2] }, two)).toThrow('labels of "b": found')
  expect(() => evaluateMultilabel(two, { ...two, b: [1, NaN] })).toThrow('"b" at index 1')
  expect(() => evaluateMultilabel([[0, 1], [1]], two)).toThrow('labels at index 1')
})

test('rows are filtered and dropped, and each column is checked at its place', () => {
  const csv = 'a,b,x,y,g\non,off,.9,.6,1\noff,on,.2,.4,1\non,,.1,.1,1\noff,odd,.5,.5,2\n'
  const flags = ['-', ...TWO, '--positive', 'on']
  expect(report([...flags, '--drop-missing', '--where', 'g=1'], csv)).toMatchObject({
    rows: 3,
    dropped: 0,
    filtered: 1,
    multilabel: { perLabel: [{ label: 'a', score: 'x', rocAuc: 0.5 }, { rocAuc: 0 }] },
  })
  expect(refusal(flags, csv)).toContain('line 4, column "b": the value is missing')
  expect(refusal([...flags, '--drop-missing'], csv)).toContain('line 5, column "b": found a third')
  expect(refusal(['-', ...TWO], 'a,b,x,y\n0,u,1,1\n1,v,1,1\n')).toContain('column "b": found')
})

test.each([
  ['--label a', 'both name the labels'],
  ['--score w', 'once for each label'],
  ['--min rocAuc=0.5', 'macro.rocAuc'],
])('%s is refused', (flags, message) => {
  expect(refusal([file, ...FLAGS, ...flags.split(' ')])).toContain(message)
})

test('gates, the text and the page show the report, which has no plots', () => {
  const stored = report([file, ...FLAGS, '--min', 'macro.rocAuc=0.5'])
  expect(plots(stored)).toEqual({})
  write('stored.json', JSON.stringify(stored))
  const flags = '--baseline stored.json --gate micro.f1>=baseline+0.01 --html tags.html'
  const { status, stdout, stderr } = run([file, ...FLAGS, ...flags.split(' ')])
  expect(status, stderr).toBe(1)
  expect(stdout).toMatch(new RegExp(`Micro average +${plain.micro.rocAuc.toFixed(4)}`))
  expect(readFileSync(join(folder, 'tags.html'), 'utf8')).toContain('Micro average')
})
