import { expect, test } from 'vitest'
import { workspace } from '../support/cli.js'

const { write, report, refusal } = workspace()
write(
  'rows.csv',
  `label,score,a,b,a+b,amount,ts,c:day
0,0.1,x,1,p,20,2026-03-01T23:30:00-02:00,u
1,0.9,x,1,p,19.99,2026-03-01T23:59:59Z,u
0,0.4,y,1,q,1000,2026-03-08 23:00,u
1,0.3,x,,q,,2026-02-28,v
0,0.8,y,2,q,-5,NA,v
`,
)
const sizes = (...args) => report(args).groups.map(({ group, rows }) => [group, rows])

// biome-ignore format: a table
test.each([
  ['ts:day', { '2026-02-28': 1, '2026-03-01': 1, '2026-03-02': 1, '2026-03-08': 1, null: 1 }],
  ['ts:week', { '2026-02-23': 2, '2026-03-02': 2, null: 1 }],
  ['ts:month', { '2026-02-01': 1, '2026-03-01': 3, null: 1 }],
  ['amount:0,20,1e+3', { 'under 0': 1, '0 to under 20': 1, '20 to under 1000': 1, '1000 and over': 1, null: 1 }],
  ['a+b', { q: 3, p: 2 }],
  ['c:day', { u: 3, v: 2 }],
  ['b+a', { '1, x': 2, '1, y': 1, '2, y': 1, '(missing), x': 1 }],
  ['a+b+amount:20', { 'p, under 20': 1, 'p, 20 and over': 1, 'q, under 20': 1, 'q, 20 and over': 1, 'q, (missing)': 1 }],
])('--by %s', (by, expected) => {
  expect(sizes('rows.csv', '--by', by).map(([group, rows]) => [String(group), rows])).toEqual(Object.entries(expected))
})

test.each([
  ['ts:decade', /give hour, day, week, month, quarter, year/],
  ['amount:100,20', /ascending edges/],
  ['a+nothing', /no column "nothing"/],
  ['a+label', /is the label/],
  ['a:5', /line 2, column "a": "x" is not a number/],
  ['amount:week', /line 2, column "amount": "20" is a number/],
])('--by %s is refused', (by, message) => {
  expect(refusal(['rows.csv', '--by', by])).toMatch(message)
})

test('a date that could be day-first or month-first is refused', () => {
  write('dates.csv', 'label,score,ts\n0,0.1,03/02/2026\n')
  expect(refusal(['dates.csv', '--by', 'ts:day'])).toMatch(/line 2.*day-first or month-first/)
})

test('timestamps of any unit give the periods that their names give', () => {
  const folder = `${process.cwd()}/test/fixtures/faults/mixed-units`
  expect(sizes(folder, '--by', 'day:day')).toEqual(sizes(folder, '--by', 'day').sort())
})
