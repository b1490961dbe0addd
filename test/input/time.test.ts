import { expect, test } from 'vitest'
import { readTime, timeProblem } from '../../src/input/time.js'
import { instantOf, isTimeZone, offsetAt } from '../../src/input/time-zone.js'

const startOf = (text, calendar = {}) => {
  const time = readTime(text, calendar)
  return time && new Date(time.start).toISOString().replace('.000Z', '')
}

test.each([
  '2026-03-02T08:57:13.25Z',
  '2026-03-02T08:57:13+05:30',
  '1969-12-31T23:00:00-01:00',
  '0050-01-01T00:00:00Z',
])('%s is the time that Date gives', (text) => {
  expect(readTime(text, {}).start).toBe(Date.parse(text))
})

test.each([
  '1770742800',
  '1770742800.0',
  '1770742800000',
  '1.7707428e+12',
  '1770742800000000',
  '1770742800000000000',
  '20260210170000',
  '202602101700',
  '20260210T170000Z',
  '10Feb2026:17:00:00',
  '10FEB26:17:00:00.000',
  '10/Feb/2026:18:00:00 +0100',
  'February 10th, 2026 at 5:00 PM',
  'Tue, 10 Feb 2026 17:00:00 GMT',
  'Tue Feb 10 12:00:00 EST 2026',
  'Tue Feb 10 2026 18:00:00 GMT+0100 (Central European Standard Time)',
  '2026-02-10 12:00:00.000 America/New_York',
  '2026-02-11T02:00:00+09:00[Asia/Tokyo]',
  '2026-02-10 17:00:00 +0000 UTC',
  '2026.02.10 17:00',
])('%s can be read only one way', (text) => expect(startOf(text)).toBe('2026-02-10T17:00:00'))

test.each([
  ['20260210', '2026-02-10', 1],
  ['30 Mar 2026', '2026-03-30', 1],
  ['30-Sept-26', '2026-09-30', 1],
  ['30.03.2026', '2026-03-30', 1],
  ['3/30/2026', '2026-03-30', 1],
  ['2026-W07', '2026-02-09', 7],
  ['2026-02', '2026-02-01', 28],
  ['202602', '2026-02-01', 28],
  ['March 2026', '2026-03-01', 31],
  ['2026Q2', '2026-04-01', 91],
])('%s starts on %s, and lasts %i days', (text, first, days) => {
  const { start, end } = readTime(text, {})
  expect([start, (end - start) / 86_400_000]).toEqual([Date.parse(first), days])
})

test.each([
  ['01.03.2026', '--date-order'],
  ['1/3/26 10:00', '--date-order'],
  ['2026021012', 'a date and an hour, or seconds'],
  ['46063', 'is a number'],
  ['2026.05', 'is a number'],
  ['2026-02-10 12:00 IST', 'zone'],
  ['2026-02-10 12:00 Mars/Olympus', 'zone'],
  ['2026-02-30', 'not a time'],
  ['2026-13-01', 'not a time'],
  ['31.02.2026', 'not a time'],
  ['2026-03-02T24:00', 'not a time'],
  ['2026-03-02T10:61', 'not a time'],
  ['10 Feb 2026 13:00 PM', 'not a time'],
])('%s is refused: %s', (text, cause) => {
  expect(readTime(text, {})).toBeUndefined()
  expect(timeProblem(text, {})).toContain(cause)
})

test('the order settles a date, and a date against it is refused', () => {
  expect(startOf('01.03.2026', { dateOrder: 'dmy' })).toBe('2026-03-01T00:00:00')
  expect(startOf('1/3/26 12:05 AM', { dateOrder: 'mdy' })).toBe('2026-01-03T00:05:00')
  expect(startOf('3/30/2026', { dateOrder: 'dmy' })).toBeUndefined()
  expect(timeProblem('3/30/2026', { dateOrder: 'dmy' })).toContain('Give --date-order mdy')
})

test("a zone's clocks are those of Intl, through a year's changes", () => {
  for (const timeZone of ['America/New_York', 'Australia/Lord_Howe', 'Asia/Kolkata']) {
    const clock = new Intl.DateTimeFormat('sv', {
      timeZone,
      dateStyle: 'short',
      timeStyle: 'medium',
    })
    for (let instant = Date.UTC(2026, 0); instant < Date.UTC(2027, 0); instant += 50 * 60_000) {
      const wall = Date.parse(`${clock.format(instant)}Z`)
      if (instant + offsetAt(instant, timeZone) !== wall) expect.fail(`${timeZone} at ${instant}`)
      const first = instantOf(wall, timeZone)
      if (first > instant || first + offsetAt(first, timeZone) !== wall) expect.fail(`${wall}`)
    }
  }
})

test('a day on which the clocks go forward has 23 hours', () => {
  const { start, end } = readTime('2026-03-08', { timeZone: 'America/New_York' })
  expect([start, end]).toEqual([Date.UTC(2026, 2, 8, 5), Date.UTC(2026, 2, 9, 4)])
})

test('a zone may be an offset, but no abbreviation', () => {
  for (const name of ['+05:30', '+0530', 'GMT+05:30', 'UTC+5:30'])
    expect(offsetAt(0, name)).toBe(5.5 * 3_600_000)
  expect(['UTC', 'Z', 'IST', 'Tokyo', 'local'].filter(isTimeZone)).toEqual(['UTC', 'Z'])
})
