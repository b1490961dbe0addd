// A time is read as its stored integer for a number, and as text for a group's name or an id.

import { instantOf } from '../../input/time-zone.js'
import { TICKS_PER_SECOND, type TimeUnit, timestampText, timeText } from '../spelling.js'
import type { Batch, ColumnRef } from '../table.js'

/** What an integer counts: the time since 1970, or since midnight. */
export interface Clock {
  since: 'epoch' | 'midnight'
  unit: TimeUnit
  /** Whether it counts in UTC, and not on the clocks of some zone that the file does not name. */
  isUtc?: boolean
}

function millisecondsIn(batch: Batch, column: ColumnRef, unit: TimeUnit): Float64Array {
  if (unit !== 'ns') {
    const perMs = Number(TICKS_PER_SECOND[unit]) / 1000
    const ticks = batch.numbers(column) as Float64Array
    return ticks.map((each) => (perMs < 1 ? 1000 * each : each / perMs))
  }
  // A float64 cannot hold nanoseconds.
  const { codes, values } = batch.texts(column)
  const times = values.map((ticks) => (ticks === null ? NaN : Number(BigInt(ticks) / 1000n) / 1000))
  return new Float64Array(batch.rows).map((_, row) => times[codes[row]])
}

export function withClocks(batch: Batch, clockAt: (index: number) => Clock | undefined): Batch {
  return {
    ...batch,
    texts(column, only) {
      const [texts, clock] = [batch.texts(column, only), clockAt(column.index)]
      if (!clock) return texts
      const spell = clock.since === 'epoch' ? timestampText : timeText
      const values = texts.values.map((text) => text && spell(BigInt(text), clock.unit))
      return { ...texts, values }
    },
    times(column) {
      const clock = clockAt(column.index)
      if (clock?.since !== 'epoch') return undefined
      const times = millisecondsIn(batch, column, clock.unit)
      const zone = clock.isUtc ? undefined : column.timeZone
      return zone ? times.map((wall) => instantOf(wall, zone)) : times
    },
    wholeNumbers: (column) => (clockAt(column.index) ? undefined : batch.wholeNumbers?.(column)),
  }
}
