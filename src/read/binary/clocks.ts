// A time is its stored integer as a number, and is spelt out as the name of a group or an id.

import { type TimeUnit, timestampText, timeText } from '../spelling.js'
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
    wholeNumbers: (column) => (clockAt(column.index) ? undefined : batch.wholeNumbers?.(column)),
  }
}
