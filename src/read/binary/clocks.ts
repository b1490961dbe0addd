// A time is its stored integer as a number, and is spelt out as the name of a group or an id.

import { TICKS_PER_SECOND, type TimeUnit, timestampText, timeText } from '../spelling.js'
import type { Batch } from '../table.js'

/** What an integer counts: the time since 1970, or since midnight. */
export interface Clock {
  since: 'epoch' | 'midnight'
  unit: TimeUnit
}

export function withClocks(batch: Batch, clockAt: (index: number) => Clock | undefined): Batch {
  return {
    ...batch,
    texts(column) {
      const [texts, clock] = [batch.texts(column), clockAt(column.index)]
      if (!clock) return texts
      const spell = clock.since === 'epoch' ? timestampText : timeText
      const values = texts.values.map((text) => text && spell(BigInt(text), clock.unit))
      return { ...texts, values }
    },
    times(column) {
      const clock = clockAt(column.index)
      // A float64 cannot hold nanoseconds.
      if (clock?.since !== 'epoch' || clock.unit === 'ns') return undefined
      const perMs = Number(TICKS_PER_SECOND[clock.unit]) / 1000
      return (batch.numbers(column) as Float64Array).map((ticks) =>
        perMs < 1 ? 1000 * ticks : ticks / perMs,
      )
    },
    wholeNumbers: (column) => (clockAt(column.index) ? undefined : batch.wholeNumbers?.(column)),
  }
}
