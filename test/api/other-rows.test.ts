import { expect, test } from 'vitest'
import { evaluate, evaluateMulticlass, evaluateTable } from '../../src/index.js'

const [labels, predicted, id] = [[...'abca'], [...'abaa'], [1, 2, 3, 4]]
const [label, score] = [
  [0, 0, 1, 1],
  [0.1, 0.4, 0.35, 0.8],
]

test('predicted classes take training rows and a reference, as a table does', () => {
  const table = { label: labels, predicted, id, x: score }
  const { ids, features } = evaluateTable(table, {
    predicted: 'predicted',
    id: 'id',
    features: 'x',
    train: table,
    reference: table,
  })
  const train = { labels, scores: predicted, id }
  expect(evaluateMulticlass(labels, predicted, { id, train }).ids).toEqual(ids)
  const reference = { scores: predicted, features: { x: score } }
  const own = evaluateMulticlass(labels, predicted, { features: { x: score }, reference })
  expect(own.features[0].drift).toMatchObject({ psi: features[0].drift.psi })
})

test("training ids are refused without the main rows' ids", () => {
  expect(() => evaluate(label, score, { train: { labels: label, scores: score, id } })).toThrow(
    'In train: id is given, but the main rows have none.',
  )
})

test('a row that lacks a column inherits no value for it', () => {
  const rows = label.map((label, row) => ({
    label,
    score: score[row],
    ...(row > 0 && { constructor: 'a' }),
  }))
  const { groups } = evaluateTable(rows, { by: 'constructor' })
  expect(groups.map(({ group }) => group)).toEqual(['a', null])
})

test('labels that run in opposite directions have no pooled ranking', () => {
  const table = { a: label, b: label, x: score, y: score.map((each) => 1 - each) }
  const options = { multilabel: ['a', 'b'], score: ['x', 'y'], lowerIsPositive: ['y'] }
  const { macro, micro } = evaluateTable(table, options).multilabel
  expect([macro.rocAuc, micro.rocAuc, micro.averagePrecision]).toEqual([0.75, NaN, NaN])
})

test('a map that was fitted on another scale draws a warning', () => {
  const [table, percents] = [1, 100].map((scale) => ({
    label,
    score: score.map((each) => scale * each),
  }))
  const warningsOf = (main, chooseOn) =>
    evaluateTable(main, { chooseOn, recalibrate: 'sigmoid' }).warnings.join()
  expect(warningsOf(table, percents)).toContain('one scale')
  expect(warningsOf(percents, table)).toContain('one scale')
  expect(warningsOf(table, table)).not.toContain('one scale')
})
