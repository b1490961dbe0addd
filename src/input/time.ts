// What counts as a time in text, and which period it lies in. All of it is in UTC.

export const MS_PER_DAY = 86_400_000

const YEAR_FIRST =
  /^(\d{4})([-/])(\d\d?)\2(\d\d?)(?:[T ](\d\d?)(?::(\d\d)(?::(\d\d(?:[.,]\d+)?))?)? ?(?:Z|UTC|GMT|([+-])(\d\d):?(\d\d)?)?)?$/i
const YEAR_LAST = /^\d\d?([-/.])\d\d?\1\d\d(?:\d\d)?(?:$|[T ,])/

/** Milliseconds since 1970, or undefined if `text` is no time. Without an offset it is in UTC. */
export function parseTime(text: string): number | undefined {
  const parts = YEAR_FIRST.exec(text.trim())
  if (!parts) return undefined
  const [year, month, day] = [+parts[1], +parts[3] - 1, +parts[4]]
  const [hours, minutes] = [+(parts[5] ?? 0), +(parts[6] ?? 0)]
  // Cut to microseconds, so that rounding cannot reach the next day.
  const seconds = +(parts[7]?.slice(0, 9).replace(',', '.') ?? 0)
  const date = new Date(0)
  const midnight = date.setUTCFullYear(year, month, day)
  if (date.getUTCMonth() !== month || hours > 23 || minutes > 59 || seconds >= 61) return undefined
  const offset = parts[8] ? +`${parts[8]}1` * (60 * +parts[9] + +(parts[10] ?? 0)) : 0
  return midnight + 60_000 * (60 * hours + minutes - offset) + Math.round(1e6 * seconds) / 1000
}

export function isDateAlone(text: string): boolean {
  return parseTime(text) !== undefined && !/[T ]/i.test(text.trim())
}

/** Why `text` is no time, and the remedy. */
export function timeProblem(text: string): string {
  const remedy = 'Write times year first, as 2026-03-02 or 2026-03-02T08:30:00Z'
  if (YEAR_LAST.test(text.trim()))
    return `is a kind of date that could be day-first or month-first. ${remedy}.`
  if (/^-?[\d.]+$/.test(text.trim()))
    return `is a number, which does not say its unit of time. ${remedy}, or store them as timestamps.`
  return `is not a time. ${remedy}.`
}

/** 1970-01-01 was a Thursday. */
const DAYS_FROM_MONDAY = 3

/** From a day to the first day of its period. Days count from 1970. */
export const FIRST_DAY_OF = {
  day: (day: number) => day,
  week: (day: number) => 7 * Math.floor((day + DAYS_FROM_MONDAY) / 7) - DAYS_FROM_MONDAY,
  month: (day: number) => day + 1 - new Date(day * MS_PER_DAY).getUTCDate(),
}
