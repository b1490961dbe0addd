import { describe, expect, test } from 'vitest'
import { backends, errorOf } from '../support/backends.js'
import { workspace } from '../support/cli.js'
import { csvOf, expectFigures, referenceOf } from '../support/study.js'

const { plain, weighted, ...rows } = referenceOf('studies').multiclass
const { labels, scores, weights } = rows as Record<'labels' | 'weights', number[]> & {
  scores: number[][]
}
const classes = [0, 1, 2, 3]
const NAMES = ['VF', 'F', 'M', 'L']
const named = labels.map((label) => NAMES[label])
const columns = Object.fromEntries(NAMES.map((name, at) => [name, scores.map((row) => row[at])]))
const predictions = scores.map((row) => row.indexOf(Math.max(...row)))
const { write, run, report, refusal } = workspace()

describe.each(backends)('$name', ({ name, api }) => {
  test('scores, by row or by class, give scikit-learn’s figures', () => {
    expectFigures(api.evaluateMulticlass(labels, scores, { classes, beta: 3 }), plain)
    expectFigures(api.evaluateMulticlass(named, columns, { beta: 3, weights }), weighted)
  })

  test('predictions give the figures that need no scores', () => {
    const result = api.evaluateMulticlass(labels, predictions, { weights, beta: 3 })
    const { confusion, accuracy, micro, macro } = weighted
    expectFigures(result, {
      confusion,
      accuracy,
      micro,
      macro: { f1: macro.f1, rocAuc: undefined },
    })
  })

  test('whole weights equal repeated rows, one versus one too', () => {
    const counts = labels.map((_, row) => row % 3)
    const repeated = <Row>(all: Row[]) => all.flatMap((row, at) => Array<Row>(counts[at]).fill(row))
    const { rows: _, ...expected } = api.evaluateMulticlass(repeated(labels), repeated(scores), {
      classes,
    })
    expectFigures(api.evaluateMulticlass(labels, scores, { classes, weights: counts }), expected)
  })

  test('a class with no rows is undefined, and spoils no other', () => {
    const result = api.evaluateMulticlass(
      named,
      { ...columns, none: labels.map(() => 0) },
      { beta: 3 },
    )
    const perClass = [...plain.perClass, { support: 0, recall: NaN, rocAuc: NaN }]
    const { macro, rocAucOvo } = plain
    expectFigures(result, { perClass, macro, rocAucOvo, rocAucOvr: macro.rocAuc })
    expect(result.warnings[0]).toContain('No row has the class')
  })

  test('tied classes rank in their order, and scores that do not add up have no log loss', () => {
    const result = api.evaluateMulticlass([0, 1, 2], Array(3).fill([1, 1, 1]), {
      classes: [0, 1, 2],
    })
    expectFigures(result, { perClass: [{ recall: 1 }, {}, {}], topKAccuracy: 2 / 3, logLoss: NaN })
  })

  test.each([
    ['TOO_MANY_CLASSES', [0, 5], [0, 1], { classes }],
    ['INVALID_OPTION', labels, scores, {}],
    ['INVALID_OPTION', labels, predictions, { topK: 2 }],
    ['INVALID_INPUT', labels, {}, {}],
    ['LENGTH_MISMATCH', labels, scores, { classes: [0, 1, 2] }],
    ['MISSING_VALUE', [0, 1], { 0: [1, NaN], 1: [0, 1] }, {}],
    ['INVALID_WEIGHT', [0, 1], [0, 1], { weights: [0, 0] }],
  ])('bad input %# is refused as %s', (code, truths, outputs, options) => {
    expect(errorOf(() => api.evaluateMulticlass(truths, outputs, options))).toMatchObject({ code })
  })

  test('files: named columns, vectors, predictions and labels of their own', () => {
    const predicted = predictions.map((index) => NAMES[index])
    write('wide.csv', csvOf({ label: named, ...columns, predicted, weights }))
    write(
      'vectors.jsonl',
      scores.map((p, row) => JSON.stringify({ label: named[row], p })).join('\n'),
    )
    write('matrix.txt', scores.map((row) => row.join(' ')).join('\n'))
    write('labels.csv', csvOf({ label: named }))
    const figuresOf = (flags: string) =>
      report([...flags.split(' '), '--classes', NAMES.join(), '--beta', '3', '--backend', name])
        .multiclass
    expectFigures(figuresOf('wide.csv --weight weights'), weighted)
    expectFigures(figuresOf('vectors.jsonl --score p'), plain)
    expectFigures(figuresOf('matrix.txt --labels labels.csv'), plain)
    expectFigures(figuresOf('wide.csv --predicted predicted'), { confusion: plain.confusion })
  })
})

test('a file’s missing values are refused, or dropped and counted', () => {
  const text = 'label,a,b\na,0.9,0.1\nb,,0.5\n,0.5,0.5\nb,0.2,0.8\n'
  expect(refusal(['-', '--classes', 'a,b'], text)).toContain('line 3')
  expect(report(['-', '--classes', 'a,b', '--drop-missing'], text)).toMatchObject({
    rows: 2,
    dropped: 2,
    multiclass: { accuracy: 1 },
  })
})

test('a gate reads the multiclass figures', () => {
  const text = 'label,guess\na,a\nb,a\n'
  const statusOf = (gate: string) => run(['-', '--predicted', 'guess', '--min', gate], text).status
  expect(['accuracy=0.5', 'macro.f1=0.5', 'rocAucOvr=0.5'].map(statusOf)).toEqual([0, 1, 2])
})
