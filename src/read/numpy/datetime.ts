// NumPy's datetime64, which counts any multiple of a unit from 1970.

import { TICKS_PER_SECOND, type TimeUnit, timestampText } from '../spelling.js'

const NOT_A_TIME = -(2n ** 63n)
const MONTHS: Record<string, bigint | undefined> = { Y: 12n, M: 1n }
const SECONDS: Record<string, bigint | undefined> = { W: 604_800n, D: 86_400n, h: 3600n, m: 60n }

function textOf(ticks: bigint, unit: string): string {
  const [months, seconds] = [MONTHS[unit], SECONDS[unit]]
  if (seconds) return timestampText(ticks * seconds, 's')
  if (!months) return timestampText(ticks, unit as TimeUnit)
  const time = Date.UTC(1970, Number(ticks * months))
  return Number.isNaN(time) ? `${ticks} ${unit}` : timestampText(BigInt(time), 'ms')
}

/** `step` is such as `D` or `10ms`. There is no spelling for units below a nanosecond. */
export function datetimeSpelling(step = '') {
  const [, multiple, unit] = /^(\d*)(.*)$/.exec(step) as string[]
  if (!Object.hasOwn({ ...MONTHS, ...SECONDS, ...TICKS_PER_SECOND }, unit)) return undefined
  return (value: bigint) =>
    value === NOT_A_TIME ? null : textOf(value * BigInt(multiple || 1), unit)
}
