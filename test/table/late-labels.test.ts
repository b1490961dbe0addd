// Each join is set against the same rows in one file.
import { expect, test } from 'vitest'
import { workspace } from '../support/cli.js'
import { noise } from '../support/noise.js'

const { write, run, report, refusal } = workspace()
const rows = Array.from({ length: 900 }, (_, id) => {
  const label = +(noise(id) < 0.15)
  return {
    id,
    account: `a+${Math.floor(id / 10)}`,
    seq: id % 10,
    day: `2026-03-0${1 + Math.floor(id / 300)}`,
    score: Math.round(60 * noise(-id - 0.5) + 30 * label) / 100,
    label,
    amount: Math.round(1e7 * noise(id + 0.25)) / 100,
    w: 1 + (id % 3),
    reason: ['a stolen card, reported', 'other'][id % 2],
    reported: `2026-04-${10 + (id % 9)}T10:00:00Z`,
  }
})

function save(name, kept, ...columns) {
  const header = columns.map((column) => column.split('>').at(-1))
  const lines = kept.map((row) => columns.map((column) => `"${row[column.split('>')[0]]}"`).join())
  return write(name, [header, ...lines].join('\n'))
}

const whole = save('whole.csv', rows, ...Object.keys(rows[0]))
const logged = save('logged.csv', rows, 'id', 'account', 'seq', 'day', 'score')
const shuffled = rows.toSorted((left, right) => noise(left.id + 0.75) - noise(right.id + 0.75))
const positives = shuffled.filter(({ label }) => label)
const figuresOf = ({ rows, models, groups }) => ({
  rows,
  models: models.map(({ flagRate, acrossGroups, ...model }) => model),
  groups: groups?.map(({ group, rows, models }) => [
    group,
    rows,
    models[0].rocAuc,
    models[0].operatingPoint,
  ]),
})
const expectSame = (joined, alone) =>
  expect(figuresOf(report([logged, ...joined, ...alone]))).toEqual(
    figuresOf(report([whole, ...alone])),
  )

test.each([
  ['labels that are all 1', ['id', 'label'], []],
  ['only ids', ['id'], []],
  ['ids and a date', ['id', 'reported'], ['--label', 'listed']],
])('a list of chargebacks with %s', (_, columns, more) => {
  const joined = [
    '--labels',
    save('list.csv', positives, ...columns),
    '--on',
    'id',
    '--unlabelled',
    'negative',
    ...more,
  ]
  expectSame(joined, ['--by', 'day:day', '--where', 'seq<8'])
  expect(report([logged, ...joined])).toMatchObject({
    rows: 900,
    unlabelled: 900 - positives.length,
  })
})

test('labels that are all positive suggest it', () => {
  const { warnings } = report([
    logged,
    '--labels',
    save('list.csv', positives, 'id', 'label'),
    '--on',
    'id',
  ])
  expect(warnings.join()).toContain('give --unlabelled negative')
  expect(refusal([whole, '--unlabelled', 'negative'])).toContain('needs --on')
})

test('a miss may cost the amount of its chargeback', () => {
  const list = save('list.csv', positives, 'id', 'label', 'amount')
  expectSame(
    ['--labels', list, '--on', 'id', '--unlabelled', 'negative'],
    ['--cost-fp', '5', '--cost-fn', 'amount'],
  )
  expect(
    refusal([
      logged,
      '--labels',
      list,
      '--on',
      'id',
      '--unlabelled',
      'negative',
      '--cost-fp',
      'amount',
      '--cost-fn',
      '5',
    ]),
  ).toMatch(/logged.csv, line \d+, column "amount": the value is missing/)
})

test.each([
  ['account+seq', ['account', 'seq']],
  ['id=case_id', ['id>case_id']],
  ['account=holder+seq', ['seq', 'account>holder']],
])('the key %s', (on, columns) => {
  expectSame(['--labels', save('keyed.csv', shuffled, ...columns, 'label'), '--on', on], [])
})

test('a part of a key that lost its zeros is named', () => {
  const padded = shuffled.map((row) => ({ ...row, seq: row.seq < 5 ? `0${row.seq}` : row.seq }))
  expect(
    refusal([
      logged,
      '--labels',
      save('padded.csv', padded, 'account', 'seq', 'label'),
      '--on',
      'account+seq',
    ]),
  ).toContain('leading zeros')
})

test.each([
  ['--by reason --weight w'],
  ['--by reported:day --where reason=other'],
  ['--by amount:q4 --where reported<2026-04-15'],
  ['--by reason+day --where amount>=20000 --mistakes 3 --show reason'],
])('columns of the labels: %s', (flags) => {
  const columns = ['label', 'amount', 'w', 'reason', 'reported']
  expectSame(
    ['--labels', save('wide.csv', shuffled, 'id', ...columns), '--on', 'id'],
    flags.split(' '),
  )
  expectSame(['--labels', save('in-order.csv', rows, ...columns)], flags.split(' '))
})

test('an id with two values of such a column is refused', () => {
  const twice = save('twice.csv', [...rows, { ...rows[4], amount: 1 }], 'id', 'label', 'amount')
  expect(refusal([logged, '--labels', twice, '--on', 'id', '--weight', 'amount'])).toContain(
    'the id "4" has two values of "amount"',
  )
})

test('the rows to choose on, and the training rows, may take their labels from the same join', () => {
  const parts = [0, 1, 2].map((part) => rows.filter(({ id }) => id % 3 === part))
  const reportOf = (columns, more) => {
    const [main, valid, train] = parts.map((kept, at) =>
      save(`${at}.csv`, kept, 'id', 'score', ...columns),
    )
    return figuresOf(
      report([main, '--choose-on', valid, '--train', train, '--best', 'f1', ...more]),
    )
  }
  const joined = reportOf(
    [],
    ['--labels', save('list.csv', positives, 'id'), '--on', 'id', '--unlabelled', 'negative'],
  )
  expect(joined).toEqual(reportOf(['label'], []))
})

const shareFlagged = (kept, threshold) =>
  kept.filter(({ score }) => score >= threshold).length / kept.length

test.each([['--threshold 0.4'], ['--best f1']])(
  'with %s, the flag rate counts rows that have no label',
  (flags) => {
    const early = save(
      'early.csv',
      rows.filter(({ id, score }) => id < 600 || score > 0.5),
      'id',
      'label',
    )
    const args = [logged, '--labels', early, '--on', 'id', '--by', 'day:day', ...flags.split(' ')]
    const { models, groups } = report(args)
    const { threshold } = models[0].operatingPoint
    expect(models[0].flagRate).toBe(shareFlagged(rows, threshold))
    const last = shareFlagged(rows.slice(600), threshold)
    expect(groups[2].models[0].flagRate).toBe(last)
    expect(run([...args, '--metrics', 'flagRate']).stdout).toMatch(
      new RegExp(`2026-03-03.* ${last.toFixed(4)}`),
    )
    expect(report([...args, '--gate', 'flagRate<=1']).gates[0].value).toBe(models[0].flagRate)
  },
)

test('alerts are counted before any label comes', () => {
  const { models, groups, warnings } = report([logged, '--threshold', '0.4', '--by', 'day:day'])
  expect(models).toEqual([{ score: 'score', flagRate: shareFlagged(rows, 0.4) }])
  expect(groups[1].models[0].flagRate).toBe(shareFlagged(rows.slice(300, 600), 0.4))
  expect(warnings.join()).toContain('only alerts are counted')
  expect(run([logged, '--threshold', '0.4', '--gate', 'recall>=0']).status).toBe(1)
})

test('an amount that is taken for the labels of a list suggests listed', () => {
  const scores = write('few.csv', 'id,score\n1,0.1\n2,0.2\n3,0.3\n4,0.4\n')
  const list = write('losses.csv', 'id,loss\n1,137\n2,78\n3,24\n')
  expect(refusal([scores, '--labels', list, '--on', 'id', '--unlabelled', 'negative'])).toContain(
    'give --label listed',
  )
})
