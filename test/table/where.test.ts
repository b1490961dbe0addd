import { expect, test } from 'vitest'
import { workspace } from '../support/cli.js'

const { write, report, refusal } = workspace()
write(
  'rows.csv',
  `label,score,country,zip,amount,ts,a=b
0,0.1,US,007,10,2026-03-01T23:30:00-02:00,x
1,0.9,US,7,50,2026-03-02,x
0,0.4,NA,7.0,50.5,2026-03-02 00:00:01,y
1,0.3,DE,8,,2026-03-01T23:59:59.9999999Z,y
0,0.8,,9,200,,x
`,
)
const where = (...conditions) => conditions.flatMap((condition) => ['--where', condition])

test.each([
  [['country=US,NA'], 3],
  [['country==US'], 2],
  [['country!=US'], 3],
  [['country='], 1],
  [['zip=7'], 2],
  [['zip=007'], 1],
  [['amount>=50'], 3],
  [['amount > 50'], 2],
  [['amount<50'], 1],
  [['amount<=50', 'country=US'], 2],
  [['ts<2026-03-02'], 1],
  [['ts>=2026-03-02T01:00+01:00'], 3],
  [['ts=2026-03-02T00:00:00Z'], 1],
  [['a=b=x'], 3],
  [['label=1'], 2],
])('%j keeps %d rows', (conditions, rows) => {
  expect(report(['rows.csv', ...where(...conditions)])).toMatchObject({ rows, filtered: 5 - rows })
})

test.each([
  ['country', /write a column, a comparison and a value/],
  ['land=US', /no column "land" for --where/],
  ['country=us', /none of its 5 rows has "country=us"/],
  ['country>5', /line 2, column "country": "US" is not a number/],
  ['amount>process.exit(0)', /needs a number or a time/],
  ['amount=>5', /write >=/],
  ['ts<03/02/2026', /day-first or month-first/],
  ['amount<2026-03-02', /line 2, column "amount": "10" is a number/],
])('%s is refused', (condition, message) => {
  expect(refusal(['rows.csv', ...where(condition)])).toMatch(message)
})

test('a listed value that no row has draws a warning', () => {
  expect(report(['rows.csv', ...where('country=US,CAN')]).warnings.join()).toMatch(
    /no row has "CAN"/,
  )
})

test('what is wrong in a row that is left out is no fault, and places stay true', () => {
  write(
    'odd.csv',
    'label,score,state\npending,error,new\n0,0.2,done\n1,0.7,done\n1,oops,late\n,0.5,blank\n',
  )
  expect(report(['odd.csv', ...where('state=done')]).models[0].rocAuc).toBe(1)
  expect(refusal(['odd.csv', ...where('state=done,late')])).toMatch(
    /line 5, column "score": "oops"/,
  )
  expect(refusal(['odd.csv', ...where('state=done,blank')])).toMatch(/line 6, column "label"/)
})

test('versions that are equal as numbers are not pooled in silence', () => {
  const versions = ['1.1', '1.10', '1.10', '1.20', '1.3']
  write(
    'versions.csv',
    `label,score,v\n${versions.map((v) => `0,0.1,${v}\n1,0.8,${v}\n`).join('')}`,
  )
  const kept = (condition) => report(['versions.csv', ...where(condition)]).rows / 2
  expect(['v="1.10"', 'v="1.1"', 'v!="1.10"', 'v=1.1,1.10', 'v=1.2', 'v=1.30'].map(kept)).toEqual([
    2, 1, 3, 3, 1, 1,
  ])
  for (const condition of ['v=1.10', 'v=1.1', 'v!=1.1'])
    expect(refusal(['versions.csv', ...where(condition)])).toMatch(
      /"1.1" and "1.10".*double quotes/,
    )
})
