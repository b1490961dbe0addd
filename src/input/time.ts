// What counts as a time in text: whatever can be read in only one way.

import { DateTime } from 'luxon'
import { spell } from '../option-names.js'
import { clockOf, readIsoTime, type WrittenTime } from './iso-time.js'
import { MS_PER_HOUR, nextStart } from './periods.js'
import { instantOf, isTimeZone } from './time-zone.js'

/** What the user has said of times. */
export interface Calendar {
  /** Settles dates such as 01.03.2026. */
  dateOrder?: 'dmy' | 'mdy'
  /**
   * The zone of periods, of dates in `where`, and of times that have no offset. The default is UTC.
   */
  timeZone?: string
}

// biome-ignore format: a table
/** In Luxon's tokens, with a space for any separator. */
const DATE_FORMS = {
  day: ['yyyy M d', 'yyyyMMdd', 'd MMM yyyy', 'd MMMM yyyy', 'MMM d yyyy', 'MMMM d yyyy', 'yyyy MMM d', 'd MMM yy'],
  week: ["kkkk 'W' WW"],
  month: ['yyyy MM', 'yyyyMM', 'MM yyyy', 'MMM yyyy', 'MMMM yyyy', 'yyyy MMM', "yyyy 'M' M"],
  quarter: ["yyyy 'Q' q", "'Q' q yyyy"],
}
const ORDERED_FORMS = {
  dmy: ['d M yyyy', 'd M yy', 'ddMMyyyy'],
  mdy: ['M d yyyy', 'M d yy', 'MMddyyyy'],
}

// biome-ignore format: a table
/** The abbreviations that have one usual meaning, in hours ahead of UTC. */
const ABBREVIATIONS = new Map(Object.entries({
  EST: -5, EDT: -4, CDT: -5, MST: -7, MDT: -6, PST: -8, PDT: -7,
  WET: 0, WEST: 1, CET: 1, CEST: 2, EET: 2, EEST: 3, JST: 9, KST: 9, AEST: 10, AEDT: 11,
}))

const YEAR_LAST = /^\d\d?([-/.])\d\d?\1\d\d(?:\d\d)?(?:$|[T ,])/
const NUMBER = /^-?\d+(?:\.\d+)?(?:e\+?\d+)?$/i
const RUN_TOGETHER = /^((?:19|20)\d{6})[T _]?(\d\d)(\d\d)(\d\d(?:\.\d+)?)?(?!\d)/
const CLOCK = /[T\s:](\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*(?:([ap])m\b)?\s*/i
/**
 * After the clock: an offset, which overrides any name, or a name. C's `ctime` ends with the year.
 */
const AFTER_CLOCK =
  /^(?:(?:GMT|UTC)?([+-])(\d\d?):?(\d\d)?\s*(?:[A-Z]+|\(.*\)|\[.*\])?|\[?([a-z][\w/+-]*)\]?)?\s*(\d{4})?$/i

/** Counts since 1970 are told apart by their size: these seconds lie in 1980 and in 2100. */
const EPOCH = { least: 315_532_800, most: 4_102_444_800, perSecond: [1, 1e3, 1e6, 1e9] }
const MAX_LENGTH = 100
const MAX_KNOWN_DATES = 100_000

function dateIn(words: string, forms: string[]): number | undefined {
  for (const form of forms) {
    const date = DateTime.fromFormat(words, form, { zone: 'utc', locale: 'en-US' })
    // Without separators, only a likely year tells a date from any other number.
    if (date.isValid && (form.includes(' ') || (date.year >= 1950 && date.year < 2100)))
      return +date
  }
  return undefined
}

function parseDate(text: string, order: Calendar['dateOrder']): WrittenTime | undefined {
  const words = text
    .replace(
      /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b|(?<=sep)t\b|\bat$/gi,
      '',
    )
    .match(/\d+|\p{L}+|[^-/.,\s]/gu)
    ?.join(' ')
  if (!words) return undefined
  for (const [period, forms] of Object.entries(DATE_FORMS)) {
    const wall = dateIn(words, forms)
    if (wall !== undefined) return { wall, period: period as WrittenTime['period'] }
  }
  const readings = order
    ? [dateIn(words, ORDERED_FORMS[order])]
    : Object.values(ORDERED_FORMS).map(([withFullYear]) => dateIn(words, [withFullYear]))
  const [wall, other = wall] = readings.filter((each) => each !== undefined)
  return wall === undefined || other !== wall ? undefined : { wall, period: 'day' }
}

const knownDates = new Map<string, WrittenTime | undefined>()

/** Dates repeat, and are slow to parse. */
function readDate(text: string, order: Calendar['dateOrder']): WrittenTime | undefined {
  const key = `${order} ${text}`
  if (knownDates.size === MAX_KNOWN_DATES) knownDates.clear()
  if (!knownDates.has(key)) knownDates.set(key, parseDate(text.trim(), order))
  return knownDates.get(key)
}

/** Such as 2026021012, which as seconds since 1970 lies in 2034. */
const mayBeDateAndHour = (text: string) =>
  /^20\d{6}(?:[01]\d|2[0-3])$/.test(text) && !!readDate(text.slice(0, 8), undefined)

function readEpoch(text: string): WrittenTime | undefined {
  const count = Number(text)
  const { least, most, perSecond } = EPOCH
  const unit = perSecond.find((each) => count >= least * each && count < most * each)
  if (!unit || mayBeDateAndHour(text)) return undefined
  // A float64 could round nanoseconds up to the next day.
  const isLong = unit === 1e9 && /^\d+$/.test(text)
  return { wall: isLong ? +text.slice(0, -6) : (1000 * count) / unit, offset: 0 }
}

function readAnyTime(given: string, order: Calendar['dateOrder']): WrittenTime | undefined {
  if (given.length > MAX_LENGTH || !/\d/.test(given)) return undefined
  const text = given.replace(
    RUN_TOGETHER,
    (_, date, hours, minutes, seconds = '00') => `${date} ${hours}:${minutes}:${seconds}`,
  )
  if (NUMBER.test(text) && !/^\d{6}(?:\d\d)?(?:\.0)?$/.test(text)) return readEpoch(text)
  const clock = CLOCK.exec(text)
  if (!clock) return readDate(text.replace(/^(\d+)\.0$/, '$1'), order)

  const [shown, hours, minutes, seconds, half] = clock
  const after = AFTER_CLOCK.exec(text.slice(clock.index + shown.length))
  if (!after || (half && +hours > 12)) return undefined
  const [, sign, offsetHours, offsetMinutes, zone, year = ''] = after
  const date = readDate(`${text.slice(0, clock.index)} ${year}`, order)
  const hour = half ? (+hours % 12) + (/p/i.test(half) ? 12 : 0) : +hours
  const wall = (date?.period === 'day' ? date.wall : NaN) + clockOf(hour, minutes, seconds)
  if (Number.isNaN(wall)) return undefined
  if (sign) return { wall, offset: +`${sign}1` * clockOf(+offsetHours, offsetMinutes) }
  if (zone === undefined) return { wall }
  const ahead = ABBREVIATIONS.get(zone)
  if (ahead !== undefined) return { wall, offset: ahead * MS_PER_HOUR }
  return isTimeZone(zone) ? { wall, offset: wall - instantOf(wall, zone) } : undefined
}

/**
 * In milliseconds since 1970. `end` equals `start` for a moment, and ends the period for a date.
 */
export interface Time extends Pick<WrittenTime, 'period'> {
  start: number
  end: number
}

export function readTime(text: string, { dateOrder, timeZone }: Calendar): Time | undefined {
  const trimmed = text.trim()
  const written = readIsoTime(trimmed) ?? readAnyTime(trimmed, dateOrder)
  if (!written || Number.isNaN(written.offset)) return undefined
  const { wall, offset, period } = written
  const start = offset === undefined ? instantOf(wall, timeZone) : wall - offset
  return { start, end: period ? instantOf(nextStart(wall, period), timeZone) : start, period }
}

export const needsDateOrder = (text: string) => YEAR_LAST.test(text.trim())

/** Why `text` is no time, and the remedy. */
export function timeProblem(text: string, { dateOrder }: Calendar): string {
  const remedy = 'Write times year first, as 2026-03-02 or 2026-03-02T08:30:00Z'
  if (mayBeDateAndHour(text.trim()))
    return `could be a date and an hour, or seconds since 1970. ${remedy}.`
  if (NUMBER.test(text.trim()))
    return `is a number, but no date such as 20260302, and no count since 1970 that ends between 1980 and 2100. ${remedy}.`
  const [, earlier, zone] = /^(.*\d\s*(?:[AP]M)?)\s+([a-z][\w/]*)$/i.exec(text.trim()) ?? []
  if (zone && !/^[ap]m$/i.test(zone) && readTime(earlier, { dateOrder }))
    return `has a zone that is unknown, or could mean several. Write an offset such as +05:30, or leave the zone out and give ${spell('timeZone')}.`
  if (!needsDateOrder(text)) return `is not a time. ${remedy}.`
  const orders = (['dmy', 'mdy'] as const).filter((order) => readTime(text, { dateOrder: order }))
  if (orders.length === 0) return `is not a time. ${remedy}.`
  return dateOrder
    ? `is no date by ${spell('dateOrder', dateOrder)}. Give ${spell('dateOrder', orders[0])}, or correct it.`
    : `could be day-first or month-first. Say which with ${spell('dateOrder', 'dmy')} or ${spell('dateOrder', 'mdy')}.`
}
