// Times as most programs write them, year first. These are read without a library, which is
// quicker.

const YEAR_FIRST =
  /^(\d{4})([-/])(\d\d?)\2(\d\d?)(?:[T ](\d\d?)(?::(\d\d)(?::(\d\d(?:[.,]\d+)?))?)? ?(?:(Z|UTC|GMT)|([+-])(\d\d):?(\d\d)?)?)?$/i

export interface WrittenTime {
  /** The local time, in milliseconds since midnight of 1 January 1970 on the same clock. */
  wall: number
  /** By how many milliseconds that clock is ahead of UTC, where the text says. */
  offset?: number
  /** Where the text names a whole period, which starts at `wall`. */
  period?: 'day' | 'week' | 'month' | 'quarter'
}

/** Milliseconds since midnight, or NaN if no clock shows this. */
export function clockOf(hours: number, minutes = '0', seconds = '0'): number {
  // Cut to microseconds, so that rounding cannot reach the next day.
  const exact = +seconds.slice(0, 9).replace(',', '.')
  if (hours > 23 || +minutes > 59 || exact >= 61) return NaN
  return 60_000 * (60 * hours + +minutes) + Math.round(1e6 * exact) / 1000
}

export function readIsoTime(text: string): WrittenTime | undefined {
  const parts = YEAR_FIRST.exec(text)
  if (!parts) return undefined
  const date = new Date(0)
  const midnight = date.setUTCFullYear(+parts[1], +parts[3] - 1, +parts[4])
  if (date.getUTCMonth() !== +parts[3] - 1) return undefined
  if (parts[5] === undefined) return { wall: midnight, period: 'day' }
  const wall = midnight + clockOf(+parts[5], parts[6], parts[7])
  const offset = parts[9] ? +`${parts[9]}1` * clockOf(+parts[10], parts[11]) : 0
  if (Number.isNaN(wall + offset)) return undefined
  return (parts[8] ?? parts[9]) ? { wall, offset } : { wall }
}
