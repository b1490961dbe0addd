// A file of labels is read as the same columns would be in one table.
import { tableFromArrays, tableToIPC } from 'apache-arrow'
import { expect, test } from 'vitest'
import { workspace } from '../support/cli.js'
import { noise } from '../support/noise.js'
import { csvOf } from '../support/study.js'

const { write, report, refusal } = workspace()
const id = [...Array(400).keys()]
const fraud = id.map((row) => +(noise(row) < 0.2))
const score = id.map((row) => Math.round(700 * noise(-row - 0.5) + 300 * fraud[row]) / 1000)
const kind = id.map((row) => ['card', 'bank'][row % 2])
write('scores.csv', csvOf({ id, score, amount: id, class: score.map((each) => +(each > 0.5)) }))
write('labels.csv', csvOf({ id, fraud }))
write('kinds.csv', csvOf({ id, fraud, kind }))
write('one.csv', csvOf({ label: fraud, score }))
write('four.csv', 'id,score\n1,0.1\n2,0.8\n3,0.3\n4,0.9\n')
const joined = (scores, labels, more = '') =>
  `${scores} --labels ${labels} --on id ${more}`.trim().split(' ')

test("other rows take the joined label, not the scores' own column of predicted classes", () => {
  const [expected] = report('one.csv --best f1'.split(' ')).models
  for (const other of ['scores.csv', 'one.csv']) {
    const scores = other === 'one.csv' ? write('bare.csv', csvOf({ id, score })) : 'scores.csv'
    const more = `--best f1 --choose-on ${other} --train ${other}`
    const [model] = report(joined(scores, 'labels.csv', more)).models
    expect(model.operatingPoint.threshold).toBe(expected.operatingPoint.threshold)
    expect(model.training.rocAuc).toBe(expected.rocAuc)
  }
})

test('a warning about other rows is given, with their option', () => {
  write('later.csv', csvOf({ id: id.map((row) => row + 300), score }))
  const { warnings } = report(joined('scores.csv', 'labels.csv', '--best f1 --choose-on later.csv'))
  expect(warnings).toContainEqual(expect.stringMatching(/^In --choose-on: 75.0% .* have no label/))
})

test('empty ids match nothing in a format that has nulls', () => {
  const linesOf = (rows) => rows.map((row) => JSON.stringify(row)).join('\n')
  write('s.jsonl', linesOf(['a', 'b', '', ' '].map((id, row) => ({ id, score: row / 4 }))))
  write('l.jsonl', linesOf(['a', 'b', '', ' '].map((id, row) => ({ id, label: +(row > 0) }))))
  expect(report(joined('s.jsonl', 'l.jsonl'))).toMatchObject({ rows: 2, unlabelled: 2 })
})

test('NA in a CSV of labels is missing, and not the negative class', () => {
  write('na.csv', 'id,label\n1,NA\n2,fraud\n3,NA\n4,fraud\n')
  expect(refusal(joined('four.csv', 'na.csv', '--positive fraud'))).toContain('"NA" is taken for')
})

test('a float32 column of the labels meets a bound that it equals', () => {
  const columns = {
    id: Int32Array.of(1, 2, 3, 4),
    label: Int32Array.of(0, 1, 0, 1),
    sure: Float32Array.of(0.7, 0.7, 0.6, 0.9),
  }
  write('sure.arrow', tableToIPC(tableFromArrays(columns)))
  expect(report(joined('four.csv', 'sure.arrow', '--where sure>=0.7')).rows).toBe(3)
})

test('a filter that cannot reach the relevant items that were never scored is refused', () => {
  write('ranked.csv', 'id,user,score\n1,u,0.9\n2,u,0.1\n5,v,0.5\n')
  write('items.csv', 'id,user,label,split\n1,u,1,test\n2,u,0,test\n3,u,1,train\n5,v,1,test\n')
  const argsWith = (where) =>
    joined('ranked.csv', 'items.csv', `--query user --at 2 --where ${where}`)
  expect(refusal(argsWith('split=test'))).toContain('Filter the file of labels beforehand')
  expect(report(argsWith('user=u')).rows).toBe(2)
})

test('all features go with bands of equal size, and with a column of the labels', () => {
  const more = '--label fraud --features all --by amount:q4 --by kind'
  const { groups, features } = report(joined('scores.csv', 'kinds.csv', more))
  expect(groups.map(({ rows }) => rows)).toEqual([100, 100, 100, 100, 200, 200])
  expect(features).toHaveLength(1)
})
