// Times, as the names of groups and ids.

import { type TimeUnit, timestampText, timeText } from '../spelling.js'
import type { Coded } from '../table.js'

/** What an integer counts: the time since 1970, or since midnight. */
export interface Clock {
  since: 'epoch' | 'midnight'
  unit: TimeUnit
}

const JULIAN_DAY_OF_1970 = 2_440_588n
const NANOSECONDS_PER_DAY = 86_400_000_000_000n

/** The low 64 bits count nanoseconds into a Julian day, which the rest give. */
export function int96Text(bits: bigint): string {
  const days = (bits >> 64n) - JULIAN_DAY_OF_1970
  return timestampText(days * NANOSECONDS_PER_DAY + BigInt.asIntN(64, bits), 'ns')
}

/** Respells a column of integers as the times that they count. */
export function clockTexts(integers: Coded, { since, unit }: Clock): Coded {
  const spell = since === 'epoch' ? timestampText : timeText
  return { ...integers, values: integers.values.map((text) => text && spell(BigInt(text), unit)) }
}
