import { expect, test } from 'vitest'
import { workspace } from '../support/cli.js'

const { write, report, refusal } = workspace()
const join = (scores, labels, ...args) => [scores, '--labels', labels, '--on', 'id', ...args]
const csv = (head, lines) => `${[head, ...lines].join('\n')}\n`

write(
  'scores.csv',
  csv('id,score,team', [
    'a,0.9,x',
    '7.0,0.2,x',
    '007,0.8,y',
    'a,0.1,y',
    ',0.5,y',
    'late,0.6,z',
    'blank,0.6,z',
  ]),
)
write('labels.csv', csv('id,fraud', ['007,0', '7,0', 'a,1', 'a,1.0', 'gone,1', 'blank,']))

test('ids meet as text, repeats share a label, and the rest are counted', () => {
  const found = report(join('scores.csv', 'labels.csv', '--score', 'score', '--by', 'team'))
  expect(found).toMatchObject({
    rows: 4,
    positives: 2,
    unlabelled: 3,
    unusedLabels: 1,
    label: 'fraud',
  })
  expect(found.models[0].rocAuc).toBe(0.5)
  expect(
    found.groups.map(({ group, rows, unlabelled }) => [group, rows, unlabelled]).sort(),
  ).toEqual([
    ['x', 2, 0],
    ['y', 2, 1],
    ['z', 0, 2],
  ])
  expect(found.warnings.join()).toMatch(/42.9% of the scored rows have no label/)
})

test('a filter comes before the labels are checked', () => {
  write('three.csv', csv('id,label', ['a,1', '7,0', '007,disputed']))
  expect(refusal(join('scores.csv', 'three.csv'))).toMatch(/three.csv: found a third label/)
  expect(report(join('scores.csv', 'three.csv', '--where', 'team=x'))).toMatchObject({
    rows: 2,
    filtered: 5,
    unlabelled: 0,
    unusedLabels: 0,
  })
})

test('the labels may be piped, and may have more than two classes', () => {
  write('predicted.csv', csv('id,guess', ['1,cat', '2,a long-haired dog', '3,cat']))
  const labels = csv('id,label', ['3,fox', '2,a long-haired dog', '1,cat'])
  expect(
    report(join('predicted.csv', '-', '--predicted', 'guess'), labels).multiclass.accuracy,
  ).toBeCloseTo(2 / 3)
})

test.each([
  [['id,label', 'a,1', 'a,0'], /the id "a" has two labels, "0" and "1"/],
  [['id,label', 'b,1'], /No id in column "id" of scores.csv has a label/],
  [['key,label', 'a,1'], /bad.csv: there is no column "id" for --on/],
])('%j is refused', ([head, ...lines], message) => {
  write('bad.csv', csv(head, lines))
  expect(refusal(join('scores.csv', 'bad.csv'))).toMatch(message)
})

test('a label without an id matches no row, and is counted', () => {
  write('some.csv', csv('id,score', ['a,0.9', 'b,0.1', ',0.5']))
  write('blank.csv', csv('id,label', ['a,1', 'b,0', ',1']))
  expect(report(join('some.csv', 'blank.csv'))).toMatchObject({
    rows: 2,
    unlabelled: 1,
    unusedLabels: 1,
  })
})

test('what a join cannot do is refused', () => {
  expect(refusal(['scores.csv', '--on', 'id'])).toMatch(/--on needs --labels/)
  expect(refusal(join('-', 'labels.csv'), 'id,score\na,0.5\n')).toMatch(/cannot come from a pipe/)
})

test('a large join gives what the joined table gives, on threads and past its memory', () => {
  const rows = Array.from({ length: 400_000 }, (_, row) => {
    // One id is too common to be loaded at once, and every third is too long for a key.
    const own = row % 10 < 7 && row > 10_000 ? 1 : row
    const label = +((own * 7919) % 13 < 3)
    return {
      id: own % 3 ? own : `transaction-${own}`,
      own,
      label,
      score: ((row * 104_729) % 1000) + 200 * label,
    }
  })
  const labelled = rows.filter(({ own }) => own % 11 !== 5)
  const labels = new Set(labelled.map(({ id, label }) => `${id},${label}`))
  write(
    'large.csv',
    csv(
      'id,score',
      rows.map(({ id, score }) => `${id},${score}`),
    ),
  )
  write('large-labels.csv', csv('id,label', [...labels].reverse()))
  write(
    'joined.csv',
    csv(
      'id,label,score',
      labelled.map(({ id, label, score }) => `${id},${label},${score}`),
    ),
  )
  const asked = ['--ci', 'bootstrap', '--replicates', '8']
  const { models } = report(['joined.csv', '--cluster', 'id', ...asked])
  for (const running of [
    ['--threads', '2'],
    ['--memory', '2M', '--backend', 'js'],
  ]) {
    const found = report(join('large.csv', 'large-labels.csv', ...asked, ...running))
    expect(found.unlabelled).toBe(rows.length - labelled.length)
    expect(found.models[0].rocAuc).toBe(models[0].rocAuc)
    expect(found.models[0].rocAucInterval.lower).toBeCloseTo(models[0].rocAucInterval.lower, 12)
  }
})
