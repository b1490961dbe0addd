// The periods of a calendar. Times here are local, in milliseconds since 1970 on the same clock.

export const MS_PER_HOUR = 3_600_000
export const MS_PER_DAY = 24 * MS_PER_HOUR

/** 1970-01-01 was a Thursday. */
const FROM_MONDAY = 3 * MS_PER_DAY

const floorTo = (time: number, step: number) => step * Math.floor(time / step)

function startOfMonths(time: number, months: number): number {
  const date = new Date(floorTo(time, MS_PER_DAY))
  return date.setUTCMonth(floorTo(date.getUTCMonth(), months), 1)
}

/** From the shortest up: where the period of a time starts, and the most days that it lasts. */
export const PERIODS = {
  hour: { days: 1 / 24, startOf: (time: number) => floorTo(time, MS_PER_HOUR) },
  day: { days: 1, startOf: (time: number) => floorTo(time, MS_PER_DAY) },
  week: {
    days: 7,
    startOf: (time: number) => floorTo(time + FROM_MONDAY, 7 * MS_PER_DAY) - FROM_MONDAY,
  },
  month: { days: 31, startOf: (time: number) => startOfMonths(time, 1) },
  quarter: { days: 92, startOf: (time: number) => startOfMonths(time, 3) },
  year: { days: 366, startOf: (time: number) => startOfMonths(time, 12) },
}

export type Period = keyof typeof PERIODS

export const PERIOD_NAMES = Object.keys(PERIODS) as Period[]

export function nextStart(start: number, period: Period): number {
  const { days, startOf } = PERIODS[period]
  return startOf(start + days * MS_PER_DAY)
}

/** The periods that a slicing's name, such as `shop+ts:week`, asks for. */
export function periodsIn(by: string): Period[] {
  const cuts = by.split('+').map((facet) => /:\s*(\w+)\s*$/.exec(facet)?.[1].toLowerCase())
  return PERIOD_NAMES.filter((period) => cuts.includes(period))
}
