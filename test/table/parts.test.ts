// Tables in several files, and labels in a file of their own.
import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import { workspace } from '../support/cli.js'

const { write, report, refusal } = workspace()
const fixture = (name) => resolve('test/fixtures/parts', name)

test.each(JSON.parse(readFileSync(fixture('expected.json'), 'utf8')))(
  'reads what $writtenBy writes',
  ({ args, expect: expected }) => {
    const found = report(args.map((arg) => (/^(spark|numpy)_/.test(arg) ? fixture(arg) : arg)))
    expect(found).toMatchObject({ rows: expected.rows, positives: expected.positives })
    expect(found.models[0].rocAuc).toBeCloseTo(expected.rocAuc, 12)
    expect(found.models[0].averagePrecision).toBeCloseTo(expected.averagePrecision, 12)
  },
)

test('parts are matched by column name, and an error names its part', () => {
  write('a.csv', 'label,score\n0,0.1\n1,0.35\n')
  write('b.csv', 'score,label\n0.4,0\n0.8,1\n')
  write('c.csv', 'label,p\n0,0.1\n')
  write('d.csv', 'label,score\n0,0.1\nyes,0.2\n')
  expect(report(['a.csv', 'b.csv'])).toMatchObject({ rows: 4, models: [{ rocAuc: 0.75 }] })
  expect(refusal(['a.csv', 'c.csv'])).toContain(
    'c.csv has the columns "label", "p", but a.csv has "label", "score".',
  )
  expect(refusal(['a.csv', 'd.csv'])).toContain(
    'd.csv, line 3, column "label": found a third label',
  )
})

test('a folder without data is refused', () => {
  write('nothing/_SUCCESS', '')
  expect(refusal(['nothing'])).toContain('the folder is empty')
})

test('labels join row for row, across batches of different lengths', () => {
  const rows = Array.from({ length: 200_000 }, (_, row) => [
    row % 3 ? 'no' : 'yes',
    row / 7 + (row % 3 ? 0 : 9000),
  ])
  write('long-labels.txt', rows.map(([label]) => label).join('\n'))
  write('long-scores.txt', rows.map(([, score]) => score).join('\n'))
  const together = report(['-'], `label,score\n${rows.join('\n')}`)
  const apart = report(['long-scores.txt', '--labels', 'long-labels.txt', '--no-header'])
  expect(apart).toMatchObject({ rows: 200_000, models: [{ rocAuc: together.models[0].rocAuc }] })
})

test('missing values are dropped after the join, and are placed in their own file', () => {
  write('scores.txt', '0.1\nNaN\n0.4\n0.35\n0.5\n0.8\n')
  write('labels.txt', 'label\n0\n1\n0\n1\nNA\n1\n')
  const found = report(['scores.txt', '--labels', 'labels.txt', '--drop-missing'])
  expect(found).toMatchObject({ rows: 4, dropped: 2, models: [{ rocAuc: 0.75 }] })
  expect(refusal(['-', '--labels', 'labels.txt'], '0.5\n'.repeat(6))).toContain(
    'labels.txt, line 6: "NA" is taken for a missing value',
  )
})

test.each([2, 4])('3 labels for %i scores is an error', (count) => {
  write('three.txt', '0\n1\n0\n')
  expect(refusal(['-', '--labels', 'three.txt'], '0.5\n'.repeat(count))).toContain(
    `has ${count} rows, but three.txt has 3 labels`,
  )
})

test('parts that are out of their order by number are warned of, where labels go row for row', () => {
  const parts = [10, 2].map((part) => write(`loose-${part}.csv`, `id,score\n${part},0.${part}\n`))
  const labels = ['--labels', write('loose-labels.csv', 'case,label\n2,1\n10,0\n')]
  const warningsOf = (...words: string[]) => report([...words, ...labels]).warnings.join()
  expect(warningsOf(...parts)).toMatch(/order given, which has \S*loose-10.csv before \S*loose-2/)
  expect(warningsOf(...parts.toReversed())).not.toContain('order given')
  expect(warningsOf(...parts, '--on', 'id=case')).not.toContain('order given')
})
